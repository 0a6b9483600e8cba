import base64
import json
import subprocess
import unicodedata
import zlib
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.readers import aes, limits, read_documents
from purebm25.readers.pdf import filters, glyphs

from ..support import DATA, Case, needs, needs_program
from .pdf_files import korean_font, objects_of, packed, pdf, show, stream, written

PROSE = "words that fill a whole line of a column"


def lines(*texts, x=72, y=700):
    return b"".join(show(text, x, y - 12 * n) for n, text in enumerate(texts))


class Reading(Case):
    def records(self, data, **options):
        self.notices = []
        return list(read_documents(self.file("a.pdf", data), notice=self.notices.append, **options))

    def text(self, data, **options):
        return "\n".join(record["text"] for record in self.records(data, **options))


class StructureTest(Reading):
    def test_tables_streams_and_a_broken_chain(self):
        objects = objects_of(show("one"), show("둘째 쪽"))
        for data in (written(objects), packed(objects)):
            for given in (data, b"junk\n" + data, data.replace(b"startxref", b"lost")):
                found = [(r["page"], r["text"]) for r in self.records(given)]
                self.assertEqual(found, [(1, "one"), (2, "둘째 쪽")])

    def test_replaced_text_does_not_come_back(self):
        updated = written({11: stream(show("new"))}, pdf(show("old")))
        self.assertEqual(self.text(updated), "new")
        stray = b"11 0 obj\n%s\nendobj\nstartxref" % stream(show("unlisted"))
        self.assertEqual(self.text(pdf(show("listed")).replace(b"startxref", stray)), "listed")

    def test_filters(self):
        content = show("tea")
        for names, data in (
            (b"[/A85/Fl]", base64.a85encode(zlib.compress(content)) + b"~>"),
            (b"/ASCIIHexDecode", content.hex().encode() + b">"),
            (b"/RunLengthDecode", bytes([len(content) - 1]) + content + b"\xfe \x80"),
        ):
            self.assertEqual(self.text(pdf(stream(data, b"/Filter" + names))), "tea")
        example = bytes.fromhex("800b6050220c0c8501")  # the standard's own
        self.assertEqual(filters.decode(example, "LZW", {}, 99), b"-----A---B")

    def test_aes_by_the_standard_s_vectors(self):
        plain = bytes.fromhex("00112233445566778899aabbccddeeff")
        for size, cipher in (
            (16, "69c4e0d86a7b0430d8cdb78070b4c55a"),
            (32, "8ea2b7ca516745bfeafc49904b496089"),
        ):
            self.assertEqual(
                aes.decrypt_ecb(bytes(range(size)), bytes.fromhex(cipher) * 3), plain * 3
            )
            self.assertEqual(aes.encrypt_cbc(bytes(range(size)), bytes(16), plain).hex(), cipher)

    @needs_program("qpdf")
    def test_encryption(self):
        plain, out = self.file("plain.pdf", pdf(show("연차 tea"))), self.folder() / "out.pdf"
        for how in ("40", "128 --use-aes=n", "128 --use-aes=y", "256 --force-R5", "256"):
            for password in ("", "secret"):
                options = [
                    "--allow-weak-crypto",
                    "--encrypt",
                    password,
                    "owner",
                    *how.split(),
                    "--",
                ]
                subprocess.run(
                    ["qpdf", "--warning-exit-0", "--no-warn", *options, plain, out], check=True
                )
                if password:
                    self.assertRaisesRegex(ValueError, "password", self.text, out.read_bytes())
                else:
                    self.assertEqual(self.text(out.read_bytes()), "연차 tea")

    def test_limits_and_cycles(self):
        form = b"/Subtype/Form/BBox[0 0 9 9]"
        fanned = {n: stream(b"/X%d Do " % (n + 1) * 9, form) for n in range(50, 70)}
        names = b"/XObject<<%s>>" % b"".join(b"/X%d %d 0 R" % (n, n) for n in fanned)
        bomb = stream(zlib.compress(b" " * 900_000), b"/Filter/FlateDecode")
        with mock.patch.object(limits, "FREE_UNPACKED", 50_000):
            for data in (pdf(bomb), pdf(b"/X50 Do", resources=names, extra=fanned)):
                self.assertRaisesRegex(ValueError, "limit on unpacked size", self.text, data)
        loops = {50: stream(show("once") + b"/X50 Do", form), 51: b"51 0 R"}
        data = pdf(b"/X50 Do /X51 Do", resources=names, extra=loops)
        self.assertEqual(self.text(data.replace(b"Kids[10 0 R", b"Kids[2 0 R 10 0 R")), "once")
        self.assertRaisesRegex(ValueError, "damaged", self.text, pdf(b"", page=b"/A" + b"[" * 999))

    def test_any_damage_is_a_value_error(self):
        random, outcomes = Random(1), set()
        objects = objects_of(show("연차") + show("tea", y=600), page=b"/Annots[<</Contents(a)>>]")
        pieces = b"0 -1 [ ] << >> ( / null 1e9 (x) /X 99999999999 2 0 R".split()
        for sample in (written(objects), packed(objects)) * 150:
            at = random.randrange(len(sample))
            data = sample[:at] + random.choice(pieces) + sample[at + random.randrange(6) :]
            try:
                outcomes.add(bool(self.records(data)))
            except ValueError:
                outcomes.add(None)
        self.assertEqual(outcomes, {True, None})


class TextTest(Reading):
    def test_fonts(self):
        differences = b"<</Subtype/Type1/Encoding<</Differences[1/f_i/eacute/uniD55C/afii10017]>>>>"
        cmap = b"1 beginbfchar<01><0066006c>endbfchar 1 beginbfrange<02><03><AC00>endbfrange"
        for font, string, expected in (
            (differences, b"01020304", "fié한А"),
            (b"<</Subtype/TrueType/ToUnicode 5 0 R>>", b"010203", "fl가각"),
            (korean_font(b"Identity-H"), b"0022 043e 0d6b 2475 0d6c", "A가힝갂伽"),
            (korean_font(b"UniKS-UTF16-H"), b"b620d83cdf55", "똠🍕"),
            (korean_font(b"KSCms-UHC-H"), b"8c6341", "똠A"),
        ):
            data = pdf(b"BT/F 9 Tf 72 700 Td<%s>Tj ET" % string, font=font, extra={5: stream(cmap)})
            self.assertEqual(self.text(data), expected)
        self.assertEqual([glyphs.korea1()[cid] for cid in (8055, 18154)], ["詰", "힣"])

    def test_spaces_come_from_gaps(self):
        content = b"BT/F 10 Tf 72 700 Td[(k)20(et)-30(tle)-300(l\\151d)]TJ 12 TL(\\(a(b)\\))' ET"
        self.assertEqual(self.text(pdf(content)).split(), ["kettle", "lid", "(a(b))"])

    def test_words_are_whole_across_lines_and_pages(self):
        first = lines("a well-known case of an exam-", "ple that is also a well-", "known inter-")
        self.assertEqual(
            self.text(pdf(first, lines("national matter"))),
            "a well-known case of an example that is also a well-known international\nmatter",
        )
        korean = lines(
            "모든 근로자에게 알리고 또 근로", "자에게 휴가를 주어야 하며 휴가", "신청을 받는다"
        )
        self.assertIn("또 근로자에게 휴가를 주어야 하며 휴가 신청을", self.text(pdf(korean)))

    def test_columns_are_read_in_turn_however_they_were_drawn(self):
        rows = [
            (f"{side}{n} {PROSE}", x, 700 - 12 * n)
            for n in (2, 1, 0)
            for side, x in (("b", 330), ("a", 72))
        ]
        words = self.text(pdf(b"".join(show(*row) for row in rows))).split()
        self.assertEqual([w for w in words if w[-1].isdigit()], "a0 a1 a2 b0 b1 b2".split())

    def test_right_to_left(self):
        font = b"<</Subtype/Type1/Encoding<</Differences[1/uni05E9/uni05DC/uni05D5/uni05DD]>>>>"
        self.assertEqual(self.text(pdf(show("25 \4\3\2\1"), font=font)), "שלום 25")

    def test_a_running_head_is_kept_once_and_page_numbers_go(self):
        pages = [
            show("Acme Ltd", y=760) + show(f"body {'abc'[n]}") + show(f"- {n + 7} -", y=30)
            for n in range(3)
        ]
        self.assertEqual(self.text(pdf(*pages)), "Acme Ltd\nbody a\nbody b\nbody c")

    def test_a_number_that_rises_with_the_page_may_be_an_invoice_s(self):
        for head, kept in (("Invoice 700{}", 4), ("No. {}", 4), ("INV-{}", 4), ("Report 2{}", 1)):
            heads = [head.format(n) for n in range(1, 5)]
            text = self.text(pdf(*[show(each, y=760) + show(PROSE) for each in heads]))
            self.assertEqual([each for each in heads if each in text], heads[:kept])

    def test_titles(self):
        body = lines(PROSE, PROSE, y=680)
        self.assertEqual(self.records(pdf(show("Leave", size=16) + body))[0]["title"], "Leave")
        outline = {5: b"<</Title(Leave)/Dest[10 0 R/Fit]/Next 5 0 R>>"}
        data = pdf(
            show("1. Leave", y=692) + body, catalog=b"/Outlines<</First 5 0 R>>", extra=outline
        )
        self.assertEqual([r["title"] for r in self.records(data)], ["1. Leave"])

    def test_hidden_text_is_left_out_but_not_text_over_a_scan_or_a_comment(self):
        content = (
            show("shown") + b"/OC/L BDC " + show("layer", y=600) + b"EMC " + show("off", x=900)
        )
        content += b"3 Tr " + show("invisible", y=500)
        options = {
            "catalog": b"/OCProperties<</D<</OFF[5 0 R]>>>>",
            "resources": b"/Properties<</L 5 0 R>>",
            "page": b"/Annots[<</Subtype/Text/Contents(note)>><</F 2/Contents(gone)>>]",
            "extra": {5: b"<</Type/OCG>>"},
        }
        self.assertEqual(self.text(pdf(content, **options)), "shown\nnote")
        self.assertRegex(self.notices[0], "hidden text")
        self.assertEqual(
            len(self.text(pdf(content, **options), hidden_text=True).replace("|", "").split()), 6
        )
        picture = b"q 612 0 0 792 0 0 cm BI/W 1/H 1 ID (\xff EI Q "
        self.assertEqual(self.text(pdf(picture + b"3 Tr " + show("recognised"))), "recognised")

    def test_what_has_no_way_to_unicode_is_named_with_its_pages(self):
        scan, garbage = b"612 0 0 792 0 0 cm BI ID x EI ", b"BT/F 9 Tf 72 700 Td<034b0350>Tj ET"
        data = pdf(show("연차"), scan, scan, garbage, font=korean_font(b"Identity-H", b"Japan1"))
        read, named = self.records(data)
        self.assertEqual((read["text"], named["text"]), ("연차", ""))
        self.assertRegex(named["unread"], "^pages 2-3: a scan.*; page 4: a font")
        self.assertEqual(self.text(data, convert={"pdf": lambda path: "theirs"}), "theirs")


@needs(data=True)
class RealFilesTest(Case):
    def test_words(self):
        for name, words in json.loads((DATA / "drive" / "words.json").read_bytes()).items():
            records = read_documents(DATA / "drive" / name, notice=len)
            if words is None:
                self.assertRaisesRegex(ValueError, "locked", list, records)
                continue
            text = " ".join(f"{r.get('title', '')} {r['text']}" for r in records)
            text = unicodedata.normalize("NFKC", text).lower()
            if (
                "arabic" in name
            ):  # the list has the two letters of each lam-alef the wrong way round
                words = [w for w in words if not any(a + "ل" in w[1:] for a in "اأإآ")]
            missed = [word for word in words if word.lower() not in text]
            self.assertLessEqual(len(missed), 0.01 * len(words), (name, missed))

    def test_a_statute_s_article_comes_first(self):
        index = Index(read_documents(DATA / "drive" / "statute-itext.pdf"))
        for query in ("제60조", "연차 유급휴가"):
            self.assertRegex(
                index.find(query)[0].metadata["title"], r"제4장.*제60조\(연차 유급휴가\)$"
            )
        self.assertEqual(index.find("회사 사정으로 쉬면 돈 나오나").corrected, {})
