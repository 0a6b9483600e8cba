import io
import json
import os
import shutil
import sys
import zipfile
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.readers import command, limits, read_documents

from ..support import DATA, needs, needs_program
from .office_files import archive, compound, docx, hwp, hwpx, p, pptx, xlsx
from .test_files import Reading

TABLE = [
    ["Staff list"],
    [],
    ["번호", "내용", "팀"],
    [(1, 0), "연차 신청", "인사"],
    [(2, 0), "병가", "총무"],
]


class FormatsTest(Reading):
    def parts(self, name, content, *keys):
        return [tuple(record.get(key) for key in keys) for record in self.whole(name, content)]

    def test_word(self):
        box = f"<mc:Choice>{p('boxed')}</mc:Choice><mc:Fallback>{p('boxed')}</mc:Fallback>"
        body = p("Leave", style="1") + p("key", "<w:del><w:t>gone</w:t></w:del>", "board", box)
        body += f"<w:tr><w:tc>{p('left')}</w:tc><w:tc>{p('right', '<w:br/>', 'side')}</w:tc></w:tr>"
        found = self.parts(
            "a.docx", docx(body + p("Pay", style="mine") + p("monthly")), "title", "text", "section"
        )
        expected = [("Leave", "boxed\nkeyboard\nleft\tright\nside", 1), ("Pay", "monthly", 2)]
        self.assertEqual(found, [*expected, (None, "a note", 1)])

    def test_slides_in_their_order_with_notes(self):
        found = self.parts("a.pptx", pptx(), "slide", "title", "text")
        self.assertEqual(found, [(1, "Plan", "sales\nsmile"), (2, None, "last")])

    def test_hangul(self):
        self.assertEqual(self.parts("a.hwpx", hwpx(), "title", "text"), [("휴가", "연차\t신청")])
        for flags, tail in ((1, ""), (0, ""), (0, "끝" * 3000)):
            text = "연\x0bab\ud800\udc00\r\0\x0b차\t\0\0\0\0\0\0\t🍕" + tail
            found = self.parts("a.HWP", hwp(text, flags), "title", "text")
            self.assertEqual(found, [("휴가", "연 차\t🍕" + tail)])

    def test_a_sheet_is_a_table_and_every_cell_is_searched(self):
        found = self.parts("a.xlsx", xlsx(TABLE), "text", "팀", "sheet", "row")
        expected = [
            ("Staff list", None, "s1", 1),
            ("연차 신청", "인사", "s1", 4),
            ("병가", "총무", "s1", 5),
        ]
        self.assertEqual(found, expected)
        index = Index(self.whole("a.xlsx", xlsx(TABLE, TABLE)))
        self.assertEqual([hit.metadata["sheet"] for hit in index.search("총무")], ["s1", "s2"])

    def test_numbers_are_shown_as_the_sheet_shows_them(self):
        row = [
            (45322, 1),
            (45322.75, 2),
            (3, 3),
            (0.375, 4),
            (0.07, 5),
            (123456, 6),
            (0.1 + 0.2, 0),
        ]
        (record,) = self.whole("a.xlsx", xlsx([[*row, '<c t="s"><v>0</v></c>']]))
        shown = [
            "2024-01-31",
            "2024-01-31 18:00:00",
            "3 days",
            "09:00",
            "7%",
            "012-3456",
            "0.3",
            "tea",
        ]
        self.assertEqual(record["text"].split("\t"), shown)

    def test_an_untidy_sheet_gives_up_all_its_text(self):
        rows = [["text", "Text"], ["kettle", "lid"], ["pot", "cup", "stray"]]
        texts = [text for (text,) in self.parts("a.xlsx", xlsx(rows), "text")]
        self.assertEqual(texts, ["text\tText", "kettle\tlid", "pot\tcup\tstray"])

    def test_repeated_ids_merged_cells_and_a_misspelt_column(self):
        merge = '<c/><mergeCell ref="C2:C3"/>'
        sheet = xlsx([["id", "text", "팀"], ["1", "kettle", "재무"], ["1", "pot", merge]])
        self.assertEqual(
            self.parts("a.xlsx", sheet, "text", "팀"), [("kettle", "재무"), ("pot", "재무")]
        )
        self.assertRaisesRegex(ValueError, "'txet'", self.read, "a.xlsx", sheet, text_column="txet")

    def test_a_web_page(self):
        page = """<title>Leave</title><style>p {}</style><![odd]><h1>Leave</h1>
            <script>x = "<p>no"</script><p>key<b>board</b> &amp;
            tea<p hidden>no<p>yes<h2><div>Sick</div></h2><table><tr><td>a<td>b</table>end"""
        found = self.parts("a.html", page, "title", "text", "line")
        self.assertEqual(
            found, [("Leave", "keyboard & tea\nyes", 2), ("Leave > Sick", "a b\nend", 3)]
        )
        for page in (
            "<p><p hidden>no<hr>tea",
            "<div><p hidden>no</div>tea",
            "<li hidden><ul><li>no</ul><li>tea",
        ):
            self.assertEqual(self.parts("a.html", page, "text"), [("tea",)])
        self.assertEqual(self.parts("a.html", "tea" + "<a " * 20_000, "text"), [("tea",)])

    @needs(data=True)
    def test_real_files(self):
        for name, words in json.loads((DATA / "office" / "words.json").read_bytes()).items():
            records = read_documents(DATA / "office" / name, notice=len)
            if words is None:
                self.assertRaisesRegex(ValueError, "locked", list, records)
            else:
                index = Index(records)
                self.assertEqual([w for w in words if not index.search(w, must=w)], [], name)


class RefusalsTest(Reading):
    def test_each_names_the_cause(self):
        bomb = '<!DOCTYPE x [<!ENTITY a "aaaa">]><w:t>&a;</w:t>'
        for name, content, message in (
            (
                "a.docx",
                compound({"EncryptedPackage": b"x", "b": b"x", "c": b"x"}),
                "locked by a password",
            ),
            ("a.hwp", hwp("x", 3), "locked by a password"),
            ("a.hwp", b"HWP Document File V3.00", "HWP 3"),
            ("a.hwpx", hwpx("<m><odf:encryption-data/></m>"), "locked"),
            ("a.xls", compound({"Workbook": b"x", "b": b"x", "c": b"x"}), "save it as .xlsx"),
            ("a.docx", docx(bomb), "entities"),
            ("a.docx", docx("<a>" * 300 + "</a>" * 300), "nesting"),
            ("a.docx", docx(" " * 300_000), "unpacked size"),
            ("a.hwp", hwp(" " * 300_000), "unpacked size"),
            ("a.xlsx", xlsx([['<c t="s"><v>0</v></c>'] * 200], shared="x" * 9000), "unpacked size"),
            ("a.pptx", docx("")[:-30], "damaged"),
            ("a.xlsx", b"", "damaged"),
        ):
            with self.subTest(message), mock.patch.object(limits, "FREE_UNPACKED", 50_000):
                self.assertRaisesRegex(ValueError, f"{name}.*{message}", self.read, name, content)

    def test_any_damage_is_a_value_error(self):
        random, outcomes = Random(1), set()
        samples = {"a.hwp": hwp("끝" * 2100, 0), "b.hwp": hwp("연차"), "a.hwpx": hwpx()}
        samples.update(
            {"a.docx": docx(p("tea", style="1")), "a.pptx": pptx(), "a.xlsx": xlsx(TABLE)}
        )

        def damaged(data):
            data = bytearray(data)
            for _ in range(random.choice([1, 2, 9])):
                at = random.randrange(min(len(data), random.choice([80, 10**6])))
                data[at : at + 1] = random.choice(
                    [b"\0", b"\xff", b"\xfe\xff\xff\xff", b"\x01", b"9", b"-"]
                )
            return bytes(data[: random.choice([None] * 9 + [at])])

        for _ in range(int(os.environ.get("PUREBM25_FUZZ", 900))):
            name = random.choice([*samples, "a.hwp", "b.hwp"])
            data = damaged(samples[name])
            if (
                not name.endswith("hwp") and random.random() < 0.7
            ):  # inside a part, past the zip's check
                with zipfile.ZipFile(io.BytesIO(samples[name])) as zipped:
                    parts = {part: zipped.read(part) for part in zipped.namelist()}
                part = random.choice(list(parts))
                data = archive({**parts, part: damaged(parts[part])})
            try:
                outcomes.add(bool(self.read(name, data)))
            except ValueError as error:
                self.assertIn(name, str(error))
                outcomes.add("refused")
        self.assertLessEqual({True, "refused"}, outcomes)


class ConvertTest(Reading):
    def test_a_function_and_its_pages(self):
        records = self.whole("a.PDF", "x", convert={"pdf": lambda path: "one\n\ntwo\fthree\f"})
        found = [(record["page"], record["line"], record["text"]) for record in records]
        self.assertEqual(found, [(1, 1, "one"), (1, 3, "two"), (2, 1, "three")])

    def test_a_command_has_no_shell_and_a_time_limit(self):
        def run(code, name="a.x", **options):
            convert = {"x": command([sys.executable, "-c", code, "{}"], **options)}
            return self.read(name, "", convert=convert)

        name = "-$(echo a); b.x"
        self.assertEqual(run("import sys; print(sys.argv[1][-15:])", name)[0]["text"], name)
        self.assertRaisesRegex(ValueError, "status 1: no", run, "exit('no')")
        self.assertRaisesRegex(ValueError, "time limit", run, "while True: pass", timeout=0.1)
        self.assertRaisesRegex(ValueError, "needs {}", command, "pdftotext")

    @needs_program("pdftotext")
    def test_pdftotext(self):
        def page(number):
            return (
                f"<</Type/Page/Parent 2 0 R/Contents {number} 0 R/Resources<</Font<</F 7 0 R>>>>>>"
            )

        def text(words):
            drawn = f"BT /F 12 Tf 9 99 Td ({words}) Tj ET"
            return f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"

        objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>"]
        objects += [page(5), page(6), text("red kettle"), text("annual leave")]
        objects += ["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
        body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
        path = self.file("a.pdf", f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n%%EOF")
        convert = f"pdf={shutil.which('pdftotext')} {{}} -"
        self.assertIn(
            "a.pdf, page 2, line 1", self.cli("search", "leave", path, "--convert", convert)[1]
        )
