"""Small PDFs, written by the specification."""

import struct
import zlib

HELVETICA = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"


def stream(data, entries=b""):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(data), data)


def korean_font(encoding, ordering=b"Korea1"):
    inner = b"<</Subtype/CIDFontType0/CIDSystemInfo<</Registry(Adobe)/Ordering(%s)>>>>" % ordering
    return b"<</Type/Font/Subtype/Type0/Encoding/%s/DescendantFonts[%s]>>" % (encoding, inner)


def show(text, x=72, y=700, size=10):
    """Korean goes in the font K, and all else in F."""
    if text.isascii():
        return b"BT/F %d Tf %d %d Td(%s)Tj ET\n" % (size, x, y, text.encode())
    return b"BT/K %d Tf %d %d Td<%s>Tj ET\n" % (size, x, y, text.encode("cp949").hex().encode())


def objects_of(*pages, font=HELVETICA, catalog=b"", resources=b"", page=b"", extra=()):
    """The first page is object 10 and its content 11. `extra` objects go by their numbers."""
    kids = b" ".join(b"%d 0 R" % (10 + 2 * n) for n in range(len(pages)))
    shared = b"/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R/K 4 0 R>>%s>>" % resources
    objects = {
        1: b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        2: b"<</Type/Pages/Kids[%s]/Count %d%s>>" % (kids, len(pages), shared),
        3: font,
        4: korean_font(b"KSCms-UHC-H"),
    }
    for n, content in enumerate(pages):
        objects[10 + 2 * n] = b"<</Type/Page/Parent 2 0 R/Contents %d 0 R%s>>" % (11 + 2 * n, page)
        objects[11 + 2 * n] = content if content.startswith(b"<<") else stream(content)
    return {**objects, **dict(extra)}


def written(objects, before=b"%PDF-1.7\n"):
    """With a table of cross-references. After a whole file, it is an update."""
    data, rows = before, b"0 1\n0000000000 65535 f \n"
    previous = b"/Prev " + before.split()[-2] if b"startxref" in before else b""
    for number, body in objects.items():
        rows += b"%d 1\n%010d 00000 n \n" % (number, len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer<</Root 1 0 R/Size %d%s>>" % (max(objects) + 1, previous)
    return b"%sxref\n%s%s\nstartxref\n%d\n%%%%EOF\n" % (data, rows, trailer, len(data))


def packed(objects):
    """With an object stream, and a cross-reference stream under PNG's "up" predictor."""
    inner = {n: body for n, body in objects.items() if b"endstream" not in body}
    listing, bodies, data = b"", b"", b"%PDF-1.7\n"
    rows = {n: struct.pack(">BHB", 2, 98, at) for at, n in enumerate(inner)}
    for number, body in inner.items():
        listing, bodies = listing + b"%d %d " % (number, len(bodies)), bodies + body + b" "
    holder = stream(listing + bodies, b"/Type/ObjStm/N %d/First %d" % (len(inner), len(listing)))
    for number, body in {**objects, 98: holder}.items():
        if number not in inner:
            rows[number] = struct.pack(">BHB", 1, len(data), 0)
            data += b"%d 0 obj%s endobj\n" % (number, body)
    table = [bytes(4), *[rows.get(n, bytes(4)) for n in range(99)]]
    ups = [bytes([2, *[(b - a) % 256 for a, b in zip(*pair)]]) for pair in zip(table, table[1:])]
    entries = b"/Type/XRef/W[1 2 1]/Size 99/Root 1 0 R/Filter/FlateDecode"
    last = stream(
        zlib.compress(b"".join(ups)), entries + b"/DecodeParms<</Predictor 12/Columns 4>>"
    )
    return b"%s99 0 obj%s endobj\nstartxref\n%d\n%%%%EOF" % (data, last, len(data))


def pdf(*pages, **options):
    return written(objects_of(*pages, **options))
