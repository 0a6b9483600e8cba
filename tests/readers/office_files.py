"""Small Office and Hangul files, written by their specifications."""

import io
import struct
import zipfile
import zlib

END, NONE = 0xFFFFFFFE, 0xFFFFFFFF


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file.getvalue()


def relations(**targets):
    links = [
        f'<Relationship Id="{k}" Type="x/{k.rstrip("12")}" Target="{v}"/>'
        for k, v in targets.items()
    ]
    return f"<Relationships>{''.join(links)}</Relationships>"


def p(*runs, style=""):
    texts = "".join(run if run[0] == "<" else f"<w:r><w:t>{run}</w:t></w:r>" for run in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{texts}</w:p>'


def docx(body, note="a note"):
    styles = """<w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="mine"><w:basedOn w:val="1"/></w:style></w:styles>"""
    return archive({
        "_rels/.rels": relations(officeDocument="/word/main.xml"),
        "word/_rels/main.xml.rels": relations(styles="styles.xml", footnotes="notes.xml"),
        "word/main.xml": body if body.startswith("<!") else f"<w:document>{body}</w:document>",
        "word/styles.xml": styles,
        "word/notes.xml": f"<w:footnotes>{p(note) if note else ''}</w:footnotes>",
    })  # fmt: skip


def pptx():
    def shape(kind, text):
        return f'<p:sp><p:ph type="{kind}"/><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:sp>'

    number = '<a:p><a:fld type="slidenum"><a:t>7</a:t></a:fld></a:p>'
    return archive({
        "ppt/presentation.xml": '<p:presentation><p:sldId id="9" r:id="slide2"/>'
        '<p:sldId id="8" r:id="slide1"/></p:presentation>',
        "ppt/_rels/presentation.xml.rels": relations(slide1="s/1.xml", slide2="s/2.xml"),
        "ppt/s/1.xml": f"<p:sld>{shape('body', 'last')}</p:sld>",
        "ppt/s/2.xml": f"<p:sld>{shape('body', 'sales')}{shape('title', 'Plan')}</p:sld>",
        "ppt/s/_rels/2.xml.rels": relations(notesSlide="../n/1.xml"),
        "ppt/n/1.xml": f"<p:notes>{shape('body', 'smile')}{number}</p:notes>",
    })  # fmt: skip


def xlsx(*sheets, shared="tea"):
    """A cell is text, or a pair of a number and its style."""

    def cell(value):
        if isinstance(value, tuple):
            return f'<c s="{value[1]}"><v>{value[0]}</v></c>'
        return value if value[:1] == "<" else f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    names = {f"worksheet{n}": f"{n}.xml" for n in range(1, len(sheets) + 1)}
    listed = "".join(f'<sheet name="s{key[-1]}" r:id="{key}"/>' for key in names)
    codes = ["yyyy&quot;년&quot; m&quot;월&quot;", "#,##0&quot; days&quot;", "000\\-0000"]
    formats = "".join(
        f'<numFmt numFmtId="{n}" formatCode="{c}"/>' for n, c in enumerate(codes, 164)
    )
    styles = "".join(f'<xf numFmtId="{n}"/>' for n in (0, 14, 164, 165, 20, 9, 166))
    rows = ["".join(f"<row>{''.join(map(cell, row))}</row>" for row in sheet) for sheet in sheets]
    return archive({
        "xl/workbook.xml": f"<workbook>{listed}</workbook>",
        "xl/_rels/workbook.xml.rels": relations(styles="s.xml", sharedStrings="t.xml", **names),
        "xl/s.xml": f"<s><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></s>",
        "xl/t.xml": f"<sst><si><t>{shared}</t><rPh><t>reading</t></rPh></si></sst>",
        **{f"xl/{n}.xml": f"<sheetData>{xml}</sheetData>" for n, xml in enumerate(rows, 1)},
    })  # fmt: skip


def hwpx(manifest="<m/>"):
    deleted = "<hp:deleteBegin/>옛말<hp:deleteEnd/>"
    return archive({
        "META-INF/manifest.xml": manifest,
        "Contents/header.xml": '<h><hh:paraPr id="3">'
        '<hh:heading type="OUTLINE" level="0"/></hh:paraPr></h>',
        "Contents/section10.xml": f"<s><hp:p><hp:t>연{deleted}</hp:t>"
        "<hp:t>차<hp:tab/>신청</hp:t></hp:p></s>",
        "Contents/section9.xml": '<s><hp:p paraPrIDRef="3"><hp:t>휴가</hp:t></hp:p></s>',
    })  # fmt: skip


def hwp(text, flags=1):
    def record(tag, body):
        size = struct.pack("<I", len(body)) if len(body) >= 0xFFF else b""
        return struct.pack("<I", tag | min(len(body), 0xFFF) << 20) + size + body

    def paragraph(shape, text):
        return record(66, struct.pack("<8xH", shape)) + record(
            67, text.encode("utf-16-le", "surrogatepass")
        )

    def packed(data):
        return zlib.compress(data)[2:-4] if flags & 1 else data

    return compound({
        "FileHeader": b"HWP Document File".ljust(36, b"\0") + struct.pack("<I", flags),
        "DocInfo": packed(record(25, bytes(4)) + record(25, struct.pack("<I", 1 << 23))),
        "Section0": packed(paragraph(1, "휴가\r") + paragraph(0, text + "\r")),
    })  # fmt: skip


def compound(streams):
    """The last stream goes in the storage BodyText."""
    tables, areas = ([], []), (bytearray(), bytearray())

    def store(data, is_mini):
        table, unit = tables[is_mini], 64 if is_mini else 512
        start, count = len(table), -(-len(data) // unit)
        table.extend([*range(start + 1, start + count), END])
        areas[is_mini].extend(data.ljust(count * unit, b"\0"))
        return start

    def entry(name, kind, right=NONE, child=NONE, start=END, size=0):
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, NONE, right, child, start, size
        return struct.pack("<64sHBxIII36xIQ", *fields)

    def numbers(values, count):
        return struct.pack(f"<{count}I", *values, *[NONE] * (count - len(values)))

    entries = [
        entry(name, 2, right, start=store(data, len(data) < 4096), size=len(data))
        for (name, data), right in zip(streams.items(), (2, 4, NONE))
    ]
    root = entry("Root Entry", 5, child=1, start=store(bytes(areas[1]), False), size=len(areas[1]))
    directory = store(b"".join([root, *entries, entry("BodyText", 1, child=3)]), False)
    mini_table, count = store(numbers(tables[1], 128), False), len(tables[0]) // 127 + 1
    places = range(len(tables[0]), len(tables[0]) + count)
    fields = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, count, directory, 0, 4096
    head = struct.pack("<8s16x5H10x8I", *fields, mini_table, 1, END, 0)
    table = numbers([*tables[0], *[0xFFFFFFFD] * count], 128 * count)
    return head + numbers(places, 109) + areas[0] + table
