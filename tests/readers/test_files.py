import gzip
import json
import os
import unicodedata
import unittest

from purebm25 import Index
from purebm25.readers import passages, read_documents, source

from ..support import Case, ids

CLEAN = [{"id": "1", "text": "red kettle, old"}, {"id": "2", "text": "똠양꿍 수프"}]


class Reading(Case):
    def whole(self, name, content, **options):
        self.notices = []
        return list(read_documents(self.file(name, content), notice=self.notices.append, **options))

    def read(self, name, content, **options):
        """The records without what says where they stand."""
        ours = ("path", "line", "item", "paragraph", "also_searched")
        records = self.whole(name, content, **options)
        return [{key: record[key] for key in record if key not in ours} for record in records]


class RecordsTest(Reading):
    def test_every_way_to_save_the_same_two_records(self):
        lines = "\n".join(map(json.dumps, CLEAN))
        for name, content in (
            ("a.csv", 'id,text\n1,"red kettle, old"\n2,똠양꿍 수프'),
            ("A.CSV", '\ufeffid,text\r\n\r\n1,"red kettle, old"\r\n,\r\n2,똠양꿍 수프\r\n'),
            ("a.csv", "ID;Text\r1;red kettle, old\r2;똠양꿍 수프\r"),
            ("a.csv", "sep=;\nID;Text;\n1;red kettle, old;\n2;똠양꿍 수프;\n"),
            ("a.csv", 'Stock list,\n\n번호, 내용\n1, "red kettle, old"\n번호,내용\n2, 똠양꿍 수프'),
            ("a.csv", "Body|Doc ID\nred kettle, old|1\n똠양꿍 수프|2"),
            ("a.csv", 'id,remarks\n1,"red kettle, old"\n2,똠양꿍 수프'),
            ("a.csv", '```csv\nid,text\n1,"red kettle, old"\n2,똠양꿍 수프\n```\n'),
            ("a.tsv", "1\tred kettle, old\n2\t똠양꿍 수프"),
            ("a.jsonl", "\ufeff\r\n" + lines.replace("\n", "\r\n\r\n")),
            ("a.jsonl", lines.replace('"id"', '"_id"').replace('"text"', '"Contents"', 1)),
            ("a.jsonl", json.dumps(CLEAN, indent=1)),
            ("a.json", lines),
            ("a.json", json.dumps(CLEAN)),
            ("a.json", json.dumps({"count": 2, "items": CLEAN}, indent=1)),
            ("a.json", json.dumps({row["id"]: {"text": row["text"]} for row in CLEAN})),
            ("a.json", json.dumps({row["id"]: row["text"] for row in CLEAN})),
            ("a.json", json.dumps({"description": "FAQ export", "data": CLEAN})),
            ("a.json", json.dumps({"links": [{"rel": "next"}], "tags": ["a"], "faq": CLEAN})),
            ("a.json", json.dumps({"result": {"total": 2, "items": CLEAN}})),
            ("a.csv", 'No.,Comment\n1,"red kettle, old"\n2,똠양꿍 수프'),
            ("a.csv", "sep=;\nid;Preis, netto\n1;red kettle, old\n2;똠양꿍 수프"),
            ("a.txt", "id\tx\r\n1\tred kettle, old\r\n2\t똠양꿍 수프\r\n".encode("utf-16")),
            ("no-extension", lines),
            ("no-extension", "id;text\n1;red kettle, old\n2;똠양꿍 수프"),
            ("a.jsonl.gz", gzip.compress(lines.encode())),
        ):
            with self.subTest(content=content):
                self.assertEqual(self.read(name, content), CLEAN)

    def test_titles_metadata_and_named_columns(self):
        table = "번호,제목,내용,팀\n7,연차,사흘 전에 신청,인사\n"
        record = {"id": "7", "title": "연차", "text": "사흘 전에 신청", "팀": "인사"}
        self.assertEqual(self.read("a.csv", table), [record])
        found = self.read("a.csv", table, text_column=["제목", "내용"], id_column="팀")
        self.assertEqual(found, [{"id": "인사", "text": "연차\n사흘 전에 신청", "번호": "7"}])

    def test_large_cells_line_breaks_and_stray_quotes(self):
        cell = "line\n" * 28_000 + "end"
        self.assertEqual(self.read("a.csv", f'id,text\n1,"{cell}"\n')[0]["text"], cell)
        self.assertEqual(
            self.read("a.tsv", 'id\ttext\n1\t"Hi" he said\n')[0]["text"], '"Hi" he said'
        )
        self.assertEqual(self.read("a.csv", "text\none, two\n")[0]["text"], "one, two")

    def test_no_row_of_data_is_taken_for_the_header(self):
        for content, options, count in (
            ("d1,red kettle\nd2,blue teapot", {}, 2),
            ("1,red kettle,yes,no\n2,teapot,yes,yes", {}, 2),
            ("id,text,on,off\n1,kettle,no,no\n2,text,id,name", {}, 2),
            ("word\ncat\ndog\nname\nfish", {}, 4),
            ("용어,뜻\n연차,휴가\n질문,답변", {"header_line": 1}, 2),
            ("용어,뜻\n연차,휴가\n질문,답변", {"text_column": "뜻"}, 2),
            ("a,kettle\nb,teapot", {"header_line": 0}, 2),
            ("Made by,Sales\n\nid,text\n1,kettle", {}, 1),
            ('id\ttext\n1\t"open\n2\tteapot\n3\tdisk 5"', {}, 3),
        ):
            self.assertEqual(len(self.read("a.csv", content, **options)), count, content)
        self.assertRaisesRegex(
            ValueError, "line 1 or line 3", self.read, "a.csv", "a,b\nc,d\n질문,답변"
        )

    def test_headers_that_look_a_little_like_data(self):
        for header, row in (
            ("Product,Review,Would you recommend?", "Kettle,It boils fast.,Yes"),
            ("Region,2023,2024", "Seoul,10,12"),
            ("Region,2023-01,2023-02", "Seoul,10,12"),
            ("부서,1,2,3", "재무,10,20,30"),
            ("Item,What the customer said today", "Kettle,fine"),
            ("id,_id,text,note,note", "1,x,tea,a,b"),
        ):
            self.assertEqual(len(self.read("a.csv", f"{header}\n{row}")), 1, header)

    def test_with_no_usual_text_column_every_column_is_searched(self):
        index = Index(
            self.whole(
                "a.csv", "이름,부서,전화\n김하나,인사팀,02-555-1234\n이두리,재무팀,02-555-5678"
            )
        )
        for query in ("재무팀", "5678", "이두리"):
            self.assertEqual([hit.metadata["line"] for hit in index.search(query)], [3])
        self.assertEqual(len(index.select({"부서": "인사팀"})), 1)

    def test_every_record_says_where_it_is_and_a_column_of_that_name_stays(self):
        (record,) = self.whole("a.csv", "\ntext,line\ntea,blue")
        self.assertEqual(
            [record[key] for key in ("path", "line", "line_")],
            [(self.folder() / "a.csv").as_posix(), "blue", 3],
        )
        records = self.whole("a.json", '{"documents": ["a", "b"]}')
        self.assertEqual(
            [(record["item"], record["text"]) for record in records], [(1, "a"), (2, "b")]
        )

    def test_odd_shapes_take_time_and_memory_in_step_with_their_size(self):
        self.assertEqual(len(self.read("a.csv", "1" * 200_000 + "x,y\n2,z")), 2)
        self.assertEqual(len(self.read("a.md", "`" * 300_000 + "x`")), 76)
        wide = self.read(
            "a.csv", ",".join(f"c{n}" for n in range(6000)) + "\na,b" * 10_000, header_line=1
        )
        self.assertLess(sum(map(len, wide)), 500_000)

    def test_json_lines_are_read_as_they_are_needed(self):
        records = read_documents(self.file("a.jsonl", '"tea"\n' * 9000 + "oops"))
        self.assertEqual(next(records)["text"], "tea")
        self.assertRaisesRegex(ValueError, "9001", list, records)

    def test_json_that_is_not_a_flat_list(self):
        lone = {"title": "Kettle", "summary": "how to boil", "tags": [{"name": "x"}]}
        text = self.read("a.json", json.dumps(lone))[0]["text"]
        self.assertEqual(text, "title: Kettle\nsummary: how to boil\ntags: x")
        links = {"data": [{"reply": "tea"}], "links": [{"description": "next"}]}
        self.assertEqual(self.read("a.json", json.dumps(links))[0]["text"], "tea")
        squad = {"data": [{"title": "t", "paragraphs": [{"context": "tea", "qas": []}]}]}
        self.assertEqual(self.read("a.json", json.dumps(squad)), [{"id": "p0", "text": "tea"}])

    def test_encodings_are_named_not_guessed(self):
        content = "id,text\n2,똠양꿍 수프".encode("cp949")
        self.assertRaisesRegex(ValueError, "k.csv.*--encoding cp949", self.read, "k.csv", content)
        self.assertEqual(self.read("k.csv", content, encoding="cp949"), CLEAN[1:])
        self.assertRaisesRegex(ValueError, "utf-16", self.read, "a.txt", "tea".encode("utf-16-le"))
        self.assertRaisesRegex(ValueError, "'cp0'", self.read, "a.txt", "", encoding="cp0")

    def test_errors_name_the_place_and_the_cause(self):
        for name, content, message in (
            ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "a.jsonl:3: not valid JSON"),
            ("a.jsonl", '{"text": \n{"text": "a"}\n', "a.jsonl:1: not valid JSON"),
            ("a.json", '[\n\n{"text": "a"},\n{oops}]', "a.json:4: not valid JSON"),
            ("a.jsonl", '{"text": "a"}\n{"id": 2}', "a.jsonl:2: the record has no text"),
            ("a.jsonl", '{"text": "a"}\n5', "a.jsonl:2: expected an object"),
            ("a.jsonl", '{"id": [], "text": "a"}', "a.jsonl:1: an id must"),
            ("a.json", '[{"id": 1, "text": "a"},{"id": 1, "text": "b"}]', "the id 1 is also"),
            ("a.csv", 'id,text\n1,"open\n2,b\n', "a.csv:2: cannot read the row"),
            ("a.csv", "id,text\n1,a\n2,b,c\n3,d\n", "a.csv:3: the row has 3 cells"),
            ("a.csv", "id,text\n1,broken\nline\n2,b\n", "a.csv:3: the record has no text"),
            ("a.csv", "id,text,Text\n1,a,b\n", "two columns"),
            ("a.pdf", "%PDF-1.4", "a.pdf is damaged"),
            ("a.json", json.dumps({"new": CLEAN, "old": CLEAN}), "could be 'new' or 'old'"),
            ("a.jsonl", '{"text": "", "a": ' + "[" * 600 + "]" * 600 + "}", "nested over 90"),
            ("renamed.txt", b"PK\x03\x04", "convert it to text"),
            ("a.txt.gz", gzip.compress(b"tea" * 99)[:-9], "damaged gzip"),
        ):
            with self.subTest(message):
                self.assertRaisesRegex(ValueError, message, self.read, name, content)
        self.assertRaisesRegex(
            ValueError, "no column 'x'", self.read, "a.csv", "text\na", id_column="x"
        )

    def test_a_line_past_the_limit(self):
        lines = source.read_lines(self.file("a.txt", "ok\n" + "x" * 11), None, limit=10)
        self.assertRaisesRegex(ValueError, "a.txt:2: the line is over 10", list, lines)


class PassagesTest(Reading):
    def test_markdown(self):
        content = (
            "---\ntags: x\n---\n\n# Leave #\n\n## Sick\nBring a note.\n\n"
            "```sh\n# a comment\n```\n\n## Lonely\n\nC#\n==\nLast\nlines"
        )
        found = [(r["line"], r.get("title"), r["text"]) for r in self.whole("a.md", content)]
        expected = [
            (8, "Leave > Sick", "Bring a note.\n\n```sh\n# a comment\n```"),
            (14, "Leave > Lonely", "Lonely"),
            (18, "C#", "Last\nlines"),
        ]
        self.assertEqual(found, expected)
        path = (self.folder() / "a.md").as_posix()
        self.assertEqual(ids(Index(read_documents(path)).search("sick note", 1)), [f"{path}:8"])

    def test_headings_are_those_that_commonmark_finds(self):
        for content, titles in (
            ("- ```sh\n  # no\n  ```\n\n# A\ntext", [None, "A"]),
            ("- ```sh\n  code\n# A\ntext", [None, "A"]),
            ("````\n```sh\n````py\n# no\n````\n# A\ntext", [None, "A"]),
            ("---\ntitle: x\n...\n# A\ntext", ["A"]),
            ("---\n\n# A\ntext\n\n---\nmore", ["A", "A"]),
            ("- item\n---\ntext", [None, None]),
            ("two\nlines\n===\ntext", ["two lines"]),
            ("<!--\n# no\n-->\n# A\ntext", ["A"]),
        ):
            self.assertEqual([r.get("title") for r in self.read("a.md", content)], titles, content)

    def test_a_list_stays_with_its_lead_in(self):
        records = self.read("a.md", "필요 서류:\n\n- 진단서\n\n\n- 신청서\n\n끝")
        self.assertEqual(
            [r["text"] for r in records], ["필요 서류:\n\n- 진단서\n\n\n- 신청서", "끝"]
        )

    def test_a_file_s_name_finds_it(self):
        name = unicodedata.normalize("NFD", "2024_연봉협상_가이드.txt")
        (hit,) = Index(self.whole(name, "올해의 기준\n\n둘째 문단")).find("연봉협상")
        self.assertTrue(hit.id.endswith("/2024_연봉협상_가이드.txt:1"))

    def test_a_megabyte_with_no_blank_line(self):
        lines = [f"line {number} of many" for number in range(1, 55_000)]
        records = self.whole("a.txt", "\r\n".join(lines))
        self.assertEqual("\n".join(record["text"] for record in records), "\n".join(lines))
        for record in records:
            self.assertTrue(record["text"].startswith(f"line {record['line']} "))
            self.assertLessEqual(len(record["text"]), passages.MAX_PASSAGE)

    def test_a_megabyte_on_one_line(self):
        records = self.whole("a.txt", "\n" + "가" * 350_000)
        self.assertEqual(sum(len(record["text"]) for record in records), 350_000)
        self.assertEqual(len({record["id"] for record in records}), 88)
        self.assertEqual({record["line"] for record in records}, {2})


class FolderTest(Case):
    @unittest.skipUnless(os.name == "posix", "needs links and pipes")
    def test_only_the_readable_text_files(self):
        for name in ("a.csv", "sub/b.csv"):
            self.file(name, "id,text\n1,tea\n")
        self.file(".git/c.txt", "hidden")
        self.file(".env", "hidden")
        self.file("logo.png", b"\x89PNG\r\n\x1a\n\0\0")
        self.file("half.jsonl", '{"text": "a"}\noops\n')
        os.symlink(self.folder(), self.folder() / "sub" / "loop")
        os.symlink(self.folder() / ".env", self.folder() / "link.txt")
        os.mkfifo(self.folder() / "pipe")
        notices = []
        records = read_documents(self.folder(), self.folder() / "a.csv", notice=notices.append)
        self.assertEqual(
            [record["id"] for record in records],
            ["1", f"{self.folder()}/half.jsonl", f"{self.folder()}/sub/b.csv#1"],
        )
        self.assertIn("half.jsonl:2", notices[0])
        self.assertRegex(notices[1], r"^skipped 3 links or devices .*link.txt, \.\.\..* 1 not text")
        self.assertEqual(len(notices), 2)

    def names(self, **options):
        self.notices = []
        records = read_documents(self.folder(), notice=self.notices.append, **options)
        return [
            os.path.relpath(record["path"], self.folder()).replace(os.sep, "/")
            for record in records
        ]

    def test_globs_and_what_is_left_out_unless_named(self):
        for name in "a.MD d/b.md d/c.txt node_modules/n.md py/lib/v.md key.pem prod.env".split():
            self.file(name, "tea")
        self.file("py/pyvenv.cfg", "")
        self.file("credentials.json", '["tea"]')
        self.file("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "b3Bl" * 16)
        self.assertEqual(self.names(list_skipped=True), ["a.MD", "d/b.md", "d/c.txt"])
        self.assertEqual(len(self.notices), 7)
        self.assertRegex(self.notices[-1], "4 keys or credentials .*2 dependency folders")
        for options, expected in (
            ({"include": "*.md"}, ["a.MD", "d/b.md"]),
            ({"include": "**/*.md", "exclude": "d"}, ["a.MD"]),
            ({"include": ["d/*.txt", "*.json"]}, ["d/c.txt"]),
            ({"include": ["*.pem", "node_modules"]}, ["key.pem", "node_modules/n.md"]),
        ):
            self.assertEqual(self.names(**options), expected, options)

    def test_an_encoding_for_each_glob_and_a_byte_order_mark_above_all(self):
        self.file("a.md", "똠")
        self.file("b.csv", "text\n똠".encode("cp949"))
        self.file("c.csv", "text\n똠".encode("utf-16"))
        records = read_documents(self.folder(), encoding={"*.csv": "cp949"})
        self.assertEqual([record["text"] for record in records], ["똠"] * 3)
