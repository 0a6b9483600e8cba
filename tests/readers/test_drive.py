"""What an office's drive has: mail, archives, hidden text, misnamed files, statutes and code."""

import base64
import json
import os
import subprocess
import zipfile
from email.message import EmailMessage
from functools import partial
from io import BytesIO
from random import Random
from types import SimpleNamespace
from unicodedata import normalize

from purebm25 import Index, fuse
from purebm25.readers import join_passages, read_documents, split_documents

from ..support import Case, needs_program
from . import office_files
from .office_files import archive, hwp, p, relations, xlsx
from .pdf_files import pdf, show

docx = partial(office_files.docx, note="")


def with_format(book, code):
    parts = zipfile.ZipFile(BytesIO(book))
    return archive(
        {n: parts.read(n).decode().replace("000\\-0000", code) for n in parts.namelist()}
    )


class Reading(Case):
    def records(self, name, content, **options):
        self.notices = []
        path = self.file(name, content)
        return list(read_documents(path, notice=self.notices.append, **options))

    def words(self, name, content, **options):
        return " ".join(r["text"] for r in self.records(name, content, **options)).split()


class MembersTest(Reading):
    def test_mail(self):
        message = EmailMessage()
        message["Subject"], message["From"] = "연차 안내", "인사팀 <hr@example.com>"
        message["Date"] = "Tue, 05 Mar 2024 09:00:00 +0900"
        message.set_content("신청은 금요일까지", charset="euc-kr", cte="base64")
        message.add_attachment(pdf(show("kettle")), "application", "pdf", filename="양식.pdf")
        index = Index(self.records("a.eml", bytes(message)))
        for word in ("안내", "인사팀", "hr@example.com", "2024", "금요일"):
            self.assertEqual(index.find(word)[0].metadata["title"], "연차 안내", word)
        found = index.find("kettle")[0].metadata
        self.assertEqual((found["path"][-6:], found["member"]), ("/a.eml", "양식.pdf"))

    def test_odd_mail(self):
        message = EmailMessage()
        message.set_content("body")
        message.add_alternative("<img src=x>", "html")
        message.add_attachment("한글", charset="euc-kr", filename="a.txt")
        subject = b"Subject: =?utf-8?Q?caf=C3=A9?= C:\\users =?utf-8?B?a?=\n"
        records = self.records("a.eml", subject + bytes(message))
        self.assertEqual([record["text"] for record in records], ["body", "한글"])
        self.assertEqual(records[0]["title"], "café C:\\users =?utf-8?B?a?=")

    def test_mail_with_a_byte_order_mark_and_a_message_in_base64(self):
        inner = base64.encodebytes(b"Subject: in\n\ninner").decode()
        outer = "\ufeffContent-Type: multipart/mixed; boundary=b\n\n--b\n\nouter\n--b\n"
        outer += f"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{inner}--b--"
        self.assertEqual(self.words("a.eml", outer), ["outer", "inner"])

    def test_an_archive_s_members_are_under_the_rules_of_a_folder(self):
        inner = archive({"deep.txt": "deep"})
        members = {"../../up.txt": "up", "in.zip": inner, "id_rsa": "key", "old.doc": b"\0\1"}
        records = self.records("a.zip", archive(members))
        found = {r["member"]: r["text"] or r["unread"][:10] for r in records}
        self.assertEqual(
            found, {"../../up.txt": "up", "in.zip/deep.txt": "deep", "old.doc": "in the old"}
        )
        self.assertEqual(os.listdir(self.folder()), ["a.zip"])
        for _ in range(7):
            inner = archive({"z.zip": inner})
        self.assertRegex(self.records("a.zip", inner)[0]["unread"], "limits")

    def test_a_member_s_name_follows_the_encoding(self):
        file = BytesIO()
        with zipfile.ZipFile(file, "w") as zipped:
            zipped.writestr("XXXX.docx", docx(p("tea")))
        data = file.getvalue().replace(b"XXXX", "연차".encode("cp949"))
        self.assertEqual(self.records("a.zip", data, encoding="cp949")[0]["member"], "연차.docx")
        self.assertEqual(self.words("a.zip", data), ["tea"])


class ShownTest(Reading):
    def test_what_a_viewer_would_not_show_is_left_out_and_counted(self):
        vanished = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>SECRET</w:t></w:r>"
        row = '</row><row hidden="1"><c t="inlineStr"><is><t>SECRET</t></is></c>'
        for name, content in (
            ("a.docx", docx(p("salary", vanished))),
            ("a.xlsx", xlsx([["text"], ["salary", row]])),
            ("a.md", "salary<!-- SECRET -->"),
            ("a.md", "salary\n\n<div hidden>\n\nSECRET\n</div>"),
            ("a.md", "salary <script>SECRET</script>"),
            ("a.md", 'salary <DIV hidden="hidden">SECRET</DIV>'),
            ("a.md", 'salary <i style="visibility:hidden">SECRET</i>'),
            ("a.md", "<div hidden>\n<div>one</div>\nSECRET\n</div>\n\nsalary"),
            ("a.html", "<style>aside{display:none}body{display:none}</style>salary<aside>SECRET"),
            ("a.html", 'salary<svg><text display="none">SECRET</text></svg>'),
            ("a.xlsx", with_format(xlsx([["text"], ["salary", ("777", 6)]]), ";;;")),
            ("a.html", 'salary<p style="DISPLAY: NONE">SECRET'),
            ("a.html", 'salary<p style="visibility:hidden">SECRET'),
            ("a.html", "salary<dialog>SECRET</dialog>"),
            ("a.html", "salary<div hidden>x</p>SECRET</div>"),
            ("a.html", "<p>salary<span hidden/>SECRET</p>"),
        ):
            with self.subTest(content[:40]):
                self.assertEqual(self.words(name, content), ["salary"])
                self.assertRegex(self.notices[-1], "hidden text")
                self.assertRegex(str(self.records(name, content, hidden_text=True)), "SECRET|777")

    def test_what_it_would_show_is_read_and_apart(self):
        raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>'
        arrow = '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>'
        for name, content, expected in (
            ("a.html", "<table><tr><td><span hidden>x<td>tea</table>", "tea"),
            ("a.html", '<p hidden="until-found">tea', "tea"),
            ("a.html", '<svg style="display:none"><path/></svg><img hidden/>tea', "tea"),
            ("a.xhtml", "<div hidden/>tea", "tea"),
            ("a.html", "<style>body{display:none}</style><body>tea", "tea"),
            ("a.html", "<style>p{display:none}p.on{display:block}</style><p class=on>tea", "tea"),
            ("a.html", "<svg><text>tea</text><text>pot</text></svg>", "tea pot"),
            ("a.html", '<meta charset="euc-kr">똠방'.encode("cp949"), "똠방"),
            ("a.docx", docx(p("10", raised)), "10 6"),
            ("a.docx", docx(p("tea", arrow, "pot")), "tea pot"),
            ("a.xls", "<html><table><tr><td>tea</table>", "tea"),
            ("a.xls", xlsx([["text"], ["tea"]]), "tea"),
            ("a.doc", "<html><p>tea", "tea"),
            ("a.hwpx", hwp("연차"), "연차"),
            ("a.hwt", hwp("연차"), "연차"),
            ("a.dotx", docx(p("tea")), "tea"),
        ):
            self.assertEqual(
                [w for w in self.words(name, content) if w.isalnum()], expected.split()
            )

    def test_word_s_numbers_and_comments(self):
        level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:lvlText w:val="제%1조"/></w:lvl>'
        item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        item += "<w:r><w:t>tea</w:t></w:r></w:p>"
        parts = {
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/document.xml": f"<w:document>{item * 2}</w:document>",
            "word/_rels/document.xml.rels": relations(numbering="n.xml", comments="c.xml"),
            "word/c.xml": f"<w:comments><w:comment>{p('why')}</w:comment></w:comments>",
            "word/n.xml": f'<n><w:abstractNum w:abstractNumId="7">{level}</w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num></n>',
        }
        self.assertEqual(self.words("a.docx", archive(parts)), "제1조 tea 제2조 tea why".split())

    def test_numbers_as_a_sheet_shows_them(self):
        for value, code, shown in (
            (1012345678, "0##-####-####", "010-1234-5678"),
            (7, "&quot;EMP-&quot;0000", "EMP-0007"),
            (0.1234, "0.0%", "12.3%"),
            (45, "$0.00", "$45.00"),
        ):
            book = with_format(xlsx([["text"], [(value, 6)]]), code)
            self.assertIn(shown, self.words("a.xlsx", book))

    def test_a_note_goes_where_its_mark_goes(self):
        mark = '<w:r>{}<w:footnoteReference w:id="{}"/></w:r>'.format
        body = p(
            "tea",
            mark("", 1),
            mark("<w:rPr><w:vanish/></w:rPr>", 2),
            f"<w:del>{mark('', 3)}</w:del>",
        )
        notes = "".join(f'<w:footnote w:id="{n}">{p(f"note{n}")}</w:footnote>' for n in (1, 2, 3))
        content = archive({
            "word/document.xml": f"<w:document>{body}</w:document>",
            "word/_rels/document.xml.rels": relations(footnotes="n.xml"),
            "word/n.xml": f"<w:footnotes>{notes}</w:footnotes>",
        })  # fmt: skip
        self.assertEqual(self.words("a.docx", content), ["tea", "note1"])
        self.assertEqual(self.words("a.docx", content, hidden_text=True), ["tea", "note1", "note2"])

    def test_markdown_that_only_speaks_of_comments(self):
        for content in (
            "start with <!-- here\n\nand end with --> there",
            "a \\<!-- b --> `<!-- c -->`",
            'see <a title="show hidden files">this</a>',
        ):
            self.assertEqual(self.words("a.md", content), content.split())

    def test_markdown(self):
        content = "---\ntags: [kettle]\naliases:\n  - pot\n---\n"
        content += "**출장**비\n\n<pre>\n# no\n</pre>\n\n| a |\n---"
        records = self.records("a.md", content)
        for word in ("출장비", "kettle", "pot"):
            self.assertTrue(Index(records).find(word, match="all", fuzzy=False), word)
        self.assertEqual({record.get("title") for record in records}, {None})

    def test_a_private_key_is_left_out_however_it_is_written(self):
        head, body = "-----BEGIN RSA PRIVATE KEY-----", "MIIE" * 16
        self.file("d/a.py", f'KEY = "{head}\\n{body}"')
        self.file("d/b.js", f'k = "{head}\\n" +\n  "{body}"')
        self.file("d/c.txt", f"-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n{body}")
        self.file("d/d.csv", f"text,key\ntea,{head} {body}")
        self.file("d/e.txt", f"{head}\n{body}\n{body}")
        self.file("d/f.txt", f"It starts with {head}.")
        records = read_documents(self.folder() / "d", size=60, notice=len)
        self.assertEqual([record["path"][-5:] for record in records], ["f.txt"])

    def test_a_folder_s_records_have_their_date_and_what_is_unread_has_its_name(self):
        self.file("d/급여 대장.doc", b"\0\1")
        self.file("d/secrets.json", "{}")
        os.utime(self.file("d/a.txt", "tea"), (1e9, 1e9))
        read, named = read_documents(self.folder() / "d", notice=len)
        self.assertEqual(read["modified"], "2001-09-09T01:46:40+00:00")
        self.assertRegex(Index([read, named]).find("급여")[0].metadata["unread"], "old binary")


class PassagesTest(Reading):
    def test_articles(self):
        text = "제4장 휴식\n제60조(연차 유급휴가) 15일을 준다.\n제60조에 따라 정한다.\n"
        text += "제76조의2 괴롭힘을 금한다."
        for name, content in (
            ("a.txt", text),
            ("a.md", normalize("NFD", text)),
            ("a.docx", docx("".join(map(p, text.split("\n"))))),
        ):
            titles = [r["title"] for r in self.records(name, content)]
            self.assertEqual(
                titles, ["제4장 휴식 > 제60조(연차 유급휴가)", "제4장 휴식 > 제76조의2"]
            )

    def test_an_article_may_start_with_this_law(self):
        text = (
            "제1조 5만원이다.\n제2조 이 규정은 같다.\n제3조(뜻)이 법은 같다.\n제3조(뜻)이 정한다."
        )
        titles = [record["title"] for record in self.records("a.txt", text)]
        self.assertEqual(titles, ["제1조", "제2조", "제3조(뜻)"])

    def test_names_in_c_and_javascript(self):
        c = "int f(void);\n#if A\nstruct node *make(void) {\n  a;\n#else\n  b;\n#endif\n}\n"
        script = "export const load = async (\n  a,\n) => {\n  b;\n};\n"
        for name, content, title in (("a.c", c, "make"), ("a.js", script, "load")):
            (record,) = [r for r in self.records(name, content) if "title" in r]
            self.assertEqual((record["title"], "b;" in record["text"]), (title, True))

    def test_code(self):
        python = "class Response:\n    @x\n    def raise_for_status(self):\n"
        python += "        a = 1\n\n        return a\n"
        script = "class Cart {\n  total() {\n    let a;\n\n    return a;\n  }\n}\n"
        script += "function main() {\n  go();\n}\n"
        for name, content, title in (
            ("a.py", python, "Response.raise_for_status"),
            ("a.js", script, "Cart.total"),
        ):
            (record,) = [r for r in self.records(name, content) if title in r.get("title", "")]
            self.assertRegex(record["text"], r"(?s)\(.*\n\n.*return a")

    @needs_program("git")
    def test_gitignore_as_git_reads_it(self):
        names = "a b.txt build docs [x].txt".split()
        rules = "a /a a/ *.txt !f.txt build/** **/docs a/*/f.txt !a/ d?cs [ab] \\[x].txt".split()
        rules += ["!*", "docs/**/a"]
        for seed in range(12):
            random, root = Random(seed), self.folder() / str(seed)
            subprocess.run(["git", "init", "-q", root], check=True)
            paths = {
                "/".join(
                    [
                        *random.choices(names, k=random.randrange(4)),
                        random.choice(["f.txt", "f.md"]),
                    ]
                )
                for _ in range(25)
            }
            for path in paths:
                self.file(f"{seed}/{path}", "tea")
            for folder in ("", "a/"):
                self.file(f"{seed}/{folder}.gitignore", "\n".join(random.sample(rules, 3)))
            asked = subprocess.run(
                ["git", "check-ignore", "--stdin"], cwd=root, input="\n".join(paths),
                capture_output=True, text=True,
            )  # fmt: skip
            read = {r["path"][len(str(root)) + 1 :] for r in read_documents(root, notice=len)}
            self.assertEqual(read, paths - set(asked.stdout.split()), seed)

    def test_an_ignored_path_is_read_if_it_is_named_or_spelled_out(self):
        self.file("r/.gitignore", "build/")
        self.file("r/build/a.txt", "copy")
        for name, include, count in (("r", "*.txt", 0), ("r", "build", 1), ("r/build", (), 1)):
            records = read_documents(self.folder() / name, include=include, notice=len)
            self.assertEqual(len(list(records)), count)

    def test_a_piece_counts_as_its_parent_once(self):
        rows = [
            {"id": "long", "text": "kettle pot. " * 40},
            {"id": "short", "text": "kettle lid and a cup"},
        ]
        corpus = self.file("c.jsonl", "\n".join(map(json.dumps, rows)))
        queries = self.file("q.csv", "question,answer_id\nkettle,short\npot,long")
        common = corpus, "--queries", queries, "--size", 50, "--overlap", 10, "--json"
        scores = json.loads(self.cli("eval", *common)[1])
        self.assertEqual((scores["R@10"], scores["MRR@10"], scores["missing"]), (1, 0.75, 0))
        self.assertEqual(
            json.loads(self.cli("compare", corpus, "default", "k1=2", *common[1:])[1])["a"] > 0.8,
            True,
        )

    def test_overlapping_pieces_are_joined_and_others_documents_are_fused(self):
        text = "One two. Three four. Five six. Seven."
        index = Index(split_documents({"a": text}, size=22, overlap=12))
        self.assertEqual(join_passages(index.context("a#2", 9, 9)), text)
        theirs = [SimpleNamespace(id="a#2", name="a#3")]
        self.assertEqual(fuse(["a#1", "a#2"], theirs)[0][0], "a#2")
        self.assertEqual(fuse(theirs, key=lambda document: document.name)[0][0], "a#3")
