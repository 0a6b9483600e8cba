import errno
import io
import json
import os
import subprocess
import sys
import unittest
from unittest import mock

from purebm25 import Index
from purebm25.cli import terminal
from purebm25.cli.main import COMMANDS, main

from ..support import HANDBOOK, ROOT, Case


class Commands(Case):
    def found(self, *argv, **options):
        status, out, err = self.cli("search", *argv, "--json", **options)
        self.assertEqual((status, err), (0 if out else 1, ""))
        return [json.loads(line)["id"] for line in out.splitlines()]

    def assert_fails(self, message, *argv):
        status, out, err = self.cli(*argv)
        self.assertEqual((status, out), (2, ""))
        self.assertRegex(err, f"^purebm25: .*{message}.*\n$")


class SearchTest(Commands):
    def test_readable_and_json_output(self):
        status, out, _ = self.cli("search", "연차 신청", HANDBOOK, "-k", 1)
        self.assertEqual(status, 0)
        self.assertRegex(
            out,
            r"^ 1\. leave-ko  [\d.]+  연차 휴가  \(.*jsonl:1\)\n"
            r"    연차는 .*\n\n2 matches; 1 to 1 shown\n$",
        )
        hit = json.loads(self.cli("search", "--json", "stolen", "-k", 1, HANDBOOK)[1])
        self.assertEqual(list(hit), ["rank", "id", "score", "text", "metadata", "total"])
        self.assertEqual(hit["metadata"]["title"], "Lost laptops")
        self.assertEqual(self.cli("search", "zebra", HANDBOOK), (1, "", ""))

    def test_flags(self):
        self.assertEqual(
            self.found("법인카드", HANDBOOK, "--must-not", "항공권", "-k", 1), ["card-ko"]
        )
        self.assertEqual(self.found("법인카드", HANDBOOK, "--must", "항공권"), ["travel-ko"])
        self.assertEqual(self.found("team", HANDBOOK, "--where", "team=people"), ["leave-en"])
        self.assertEqual(self.found("finance", HANDBOOK, "--field", "team"), ["expenses-en"])
        self.assertEqual(
            self.found("laptops", HANDBOOK, "--tokenizer", "whitespace"), ["laptop-en"]
        )
        synonyms, stops = (
            self.file("s.txt", "# mine\nnotebook → laptop\n"),
            self.file("w.txt", "park, x"),
        )
        found = self.found("notebook park", HANDBOOK, "--synonyms", synonyms, "--stop-words", stops)
        self.assertEqual(found, ["laptop-en"])
        years = '{"id": 1, "text": "a", "y": 2024}\n{"id": 2, "text": "a", "y": "2024"}\n'
        self.assertEqual(self.found("a", "-", "--where", "y=2024", stdin=years), [1, 2])
        self.assertEqual(
            self.cli("search", "--", "-tea", "-", stdin="pot\n\ntea")[1][:7], " 1. -:3"
        )

    def test_brackets_in_a_path_or_a_glob_are_only_text(self):
        notice = self.file("b/[공지] 안내.csv", "id,text\nn,one")
        self.file("b/공 안내.csv", "id,text\nother,one")
        for flags, expected in (
            (("--where", "path=b/[공지]*"), ["n"]),
            (("--where", f"path={notice}"), ["n"]),
            (("--include", "[공지]*"), ["n"]),
            (("--exclude", "[공지] 안내.csv"), ["other"]),
        ):
            out = self.cli("search", "one", os.path.dirname(notice), "--json", *flags)[1]
            self.assertEqual([json.loads(line)["id"] for line in out.splitlines()], expected, flags)

    def test_a_range_over_dates_with_the_year_last_is_refused(self):
        table = self.file("t.csv", "text,date\none,01/02/2024")
        status, _, err = self.cli("search", "one", table, "--where", "date>=2024-02")
        self.assertEqual((status, "'01/02/2024'" in err), (2, True))

    def test_the_flags_of_find(self):
        rows = "1,무선 키보드,가,900,2024-01-05\n"
        rows += "2,무료 키보드,나,12000,2023-12-31\n3,무선키보드,가,5000,2024-03-01"
        shop = self.file("d/shop.csv", f"id,text,brand,price,date\n{rows}")
        for argv, expected in (
            (("무선 키보드", "--match", "all", "--sort", "price", "--reverse"), "31"),
            (("", "--where", "date>=2024-01", "--where", "date<2024-02"), "1"),
            (("", "--where", "price>1000", "--sort", "price"), "32"),
            (("", "--where", "price>1000", "--where", "price>1", "--sort", "price"), "32"),
            (("", "--where", "date>=2024", "--where", "path=d/*.csv"), "13"),
            (("", "--one-per", "brand", "--offset", 1), "2"),
            (("키보드 무료", "--plain", "--offset", 1, "--where", "brand=가"), "3"),
            (("키보드 -무선", "--syntax"), "2"),
            (("무ㄹ", "--prefix"), "2"),
        ):
            self.assertEqual("".join(self.found(*argv[:1], shop, *argv[1:])), expected, argv)
        out = self.cli(
            "search", "키보드", shop, "--facet", "brand", "--json", "--highlights", "-k", 1
        )[1]
        hit, counts = map(json.loads, out.splitlines())
        self.assertEqual(
            (counts, len(hit["highlights"]["text"])),
            ({"total": 3, "facets": {"brand": {"가": 2, "나": 1}}}, 1),
        )
        self.assertRegex(
            self.cli("search", "zlqhem", shop)[2], "'zlqhem', so '키보드' was searched"
        )
        self.assertEqual(self.cli("search", "zlqhem", shop, "--no-fuzzy"), (1, "", ""))
        self.assertRegex(
            self.cli("search", "키보드", shop, "--where", "bradn=가")[2], "key 'bradn'"
        )
        self.assert_fails("--sort does not go", "search", "a", shop, "--plain", "--sort", "price")

    def test_plain_is_bm25_and_explain_adds_up_to_what_search_shows(self):
        def score(*flags):
            return json.loads(self.cli("search", "연차", HANDBOOK, "-k", 1, "--json", *flags)[1])[
                "score"
            ]

        explained = json.loads(self.cli("explain", "연차", HANDBOOK, "--json")[1])
        second = sum(signal["share"] for signal in explained["signals"].values())
        self.assert_close(
            [explained["score"], explained["score"] + second], [score("--plain"), score()]
        )
        self.assertRegex(self.cli("explain", "연차", HANDBOOK)[1], r"\ntitle +0\.\d+ +1\.5")

    def test_the_output_leads_to_the_line_of_the_match(self):
        path = self.file("a.txt", "\n" * 198 + "filler\n" * 9 + "the kettle\nend")
        self.assertRegex(self.cli("search", "kettle", path)[1], r"a.txt:199 .*a.txt:208\)")

    def test_running_out_of_memory_or_of_a_stream_is_an_error(self):
        with mock.patch.object(Index, "find", side_effect=MemoryError):
            self.assert_fails("out of memory", "search", "tea", HANDBOOK)
        for name, path in (("stdout", HANDBOOK), ("stdin", "-"), ("stderr", "nowhere")):
            with mock.patch.object(sys, "stderr", io.StringIO()), mock.patch.object(
                sys, name, None
            ):
                self.assertEqual(main(["search", "tea", path]), 2)

    def test_a_query_typed_under_an_ascii_locale(self):
        undecoded = "진단서".encode().decode("ascii", "surrogateescape")
        self.assertEqual(self.found(undecoded, HANDBOOK, "--must", undecoded), ["sick-ko"])

    def test_many_queries(self):
        out = self.cli(
            "search", "--queries", "-", HANDBOOK, "-k", 1, "--json", stdin="stolen\n\nzebra\npark\n"
        )[1]
        found = [(hit["query_id"], hit["id"]) for hit in map(json.loads, out.splitlines())]
        self.assertEqual(found, [("1", "laptop-en"), ("3", "parking-en")])

    def test_mistakes_get_one_line(self):
        self.assert_fails("nowhere.txt: No such file", "search", "tea", "nowhere.txt")
        self.assert_fails("name a file", "search", "tea")
        self.assert_fails("unknown command", "serach")
        self.assert_fails("k1 must be", "search", "tea", HANDBOOK, "--k1", "-1")
        self.assert_fails("invalid int", "search", "tea", HANDBOOK, "-k", "x")
        self.assert_fails("'taem'", "search", "tea", HANDBOOK, "--field", "taem=2")
        self.assert_fails("'zebra'", "explain", "tea", HANDBOOK, "--id", "zebra")

    def test_a_document_cannot_command_the_terminal(self):
        nasty = "tea \x1b[2J \x9b \u202e \ud800 \0"
        path = self.file("a.jsonl", json.dumps({"id": nasty, "title": nasty, "text": nasty}))
        for argv in (("search", "tea"), ("search", "tea", "--json"), ("explain", "tea")):
            self.assertRegex(self.cli(*argv, path)[1], r"^[ -~\n]+$")
        self.assertEqual(self.found("tea", path), [nasty])

    def test_a_console_that_cannot_encode_the_hit(self):
        path = self.file("a.jsonl", '{"id": "🍕", "text": "피자 🍕"}')
        self.assertIn("피자 \\U0001f355", self.cli("search", "피자", path, encoding="cp949")[1])
        self.assertEqual(self.found("피자", path, encoding="cp949"), ["🍕"])

    def test_explain_and_tokens(self):
        result = json.loads(self.cli("explain", "lost laptop", HANDBOOK, "--json")[1])
        self.assertEqual(
            [(row["term"], row["tf"]) for row in result["terms"]], [("lose", 2), ("laptop", 2)]
        )
        self.assertAlmostEqual(sum(row["share"] for row in result["terms"]), result["score"])
        self.assertEqual(self.cli("tokens", "도서관에서 the dogs")[1], "도 도서 서관 the dog\n")
        self.assertEqual(self.cli("tokens", "--query", "the dogs", "--json")[1], '["dog"]\n')

    def test_every_command_has_help_with_examples(self):
        for name in COMMANDS:
            with mock.patch("argparse.ArgumentParser.exit", side_effect=KeyboardInterrupt):
                status, out, err = self.cli(name, "--help")
            self.assertEqual((status, err), (130, ""))  # and Ctrl-C ends quietly
            self.assertIn(f"examples:\n  purebm25 {name} ", out)


class EditTest(Commands):
    def setUp(self):
        self.index = self.folder() / "a.bm25"
        self.notes = self.file("notes.txt", "old kettle\n\nteapot\n")
        self.assertEqual(self.cli("index", HANDBOOK, self.notes, "-o", self.index, "--k1", 2)[0], 0)

    def test_a_saved_index_keeps_its_settings_and_takes_new_ones(self):
        for flags in ((), ("--b", 1), ("--tokenizer", "word"), ("--field", "title=3")):
            direct = self.cli(
                "search", "lost laptops", HANDBOOK, self.notes, "--k1", 2, "--json", *flags
            )
            self.assertEqual(
                self.cli("search", "lost laptops", self.index, "--json", *flags), direct
            )

    def test_add_replace_and_remove(self):
        self.file("notes.txt", "\nnew kettle\n\n\n\nspoon")
        self.assertEqual(self.cli("add", self.index, self.notes, "--replace")[0], 0)
        self.assertEqual(self.found("kettle teapot", self.index), [f"{self.notes}:2"])
        self.assert_fails("--replace", "add", self.index, self.notes)
        self.cli("add", self.index, "-", stdin='{"id": 1, "text": "fork"}')
        self.assert_fails("'zebra'", "remove", self.index, "1", "zebra")
        self.assertEqual(self.found("fork", self.index), [1])
        self.cli("remove", self.index, "1")
        self.cli("remove", self.index, "--where", f"path={self.notes}")
        self.assertEqual(len(Index.load(self.index)), 12)

    def test_replace_knows_a_file_however_it_is_named_and_whatever_is_left_in_it(self):
        self.file("notes.txt", "")
        self.cli("add", self.index, os.path.join(self.folder(), ".", "notes.txt"), "--replace")
        self.assertEqual(len(Index.load(self.index)), 12)

    def test_replace_spares_the_same_id_from_another_table(self):
        first, second = self.file("a.csv", "id,text\n1,fork"), self.file("b.csv", "id,text\n1,lid")
        self.cli("index", first, second, "-o", self.index)
        self.cli("add", self.index, self.file("b.csv", "id,text\n1,spoon"), "--replace")
        self.assertEqual(self.found("fork lid spoon", self.index), ["1", f"{second}#1"])

    def test_only_an_index_is_overwritten(self):
        self.assert_fails("not an index", "index", HANDBOOK, "-o", self.notes)
        status, _, err = self.cli("index", self.file("empty.txt", ""), "-o", self.index)
        self.assertEqual((status, err[-18:]), (2, "nothing was saved\n"))
        self.assert_fails("saved index", "search", "tea", self.index, self.notes)
        self.assertEqual(len(Index.load(self.index)), 14)


class TerminalTest(Case):
    def test_wide_characters_take_two_cells(self):
        self.assertEqual(
            terminal.wrap([("가나다라 ab ", False), ("마바사", True)], 7),
            ["가나다", "라 ab", "마바사"],
        )

    def test_a_long_run_of_spaces(self):
        self.assertEqual(terminal.safe("a" + " " * 300_000 + "b \n c")[-4:], " b c")

    def test_nul_a_dumb_terminal_and_a_closed_pipe_on_windows(self):
        class Device(io.StringIO):
            isatty = staticmethod(lambda: True)

        with mock.patch.multiple(sys, stdout=Device(), stderr=Device()), mock.patch.dict(
            os.environ, TERM="dumb"
        ):
            self.assertEqual(main(["search", "stollen", HANDBOOK]), 0)
            self.assertRegex(sys.stderr.getvalue(), "^purebm25: no document")
            closed = OSError(errno.EINVAL, "Invalid argument")
            with mock.patch("purebm25.cli.main._run", side_effect=closed), mock.patch(
                "purebm25.cli.main.WINDOWS", True
            ):
                status = main(["search"])
        self.assertEqual(status, 141)

    @unittest.skipUnless(os.name == "posix", "needs a pseudo-terminal")
    def test_colour_only_on_a_terminal_that_wants_it(self):
        for no_colour, expected in (("", b"\x1b[1;31mstolen\x1b[0m"), ("1", b" stolen ")):
            ours, theirs = os.openpty()
            command = [sys.executable, "-m", "purebm25", "search", "stolen", HANDBOOK]
            environment = {**os.environ, "NO_COLOR": no_colour, "TERM": "xterm"}
            subprocess.run(command, stdout=theirs, cwd=ROOT, env=environment, check=True)
            self.assertIn(expected, os.read(ours, 9999))
            os.close(ours)
            os.close(theirs)

    @unittest.skipUnless(os.name == "posix", "Windows reports a closed pipe in another way")
    def test_a_closed_pipe_ends_quietly(self):
        reading, writing = os.pipe()
        os.close(reading)
        command = [sys.executable, "-m", "purebm25", "search", "stolen", HANDBOOK]
        done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=ROOT)
        os.close(writing)
        self.assertEqual((done.returncode, done.stderr), (141, b""))
