import json
from pathlib import Path

from ..support import HANDBOOK, QUESTIONS
from .test_commands import Commands

JUDGED = (HANDBOOK, "--queries", QUESTIONS)


class MeasuringTest(Commands):
    def json(self, *argv):
        status, out, _ = self.cli(*argv, "--json")
        self.assertEqual(status, 0)
        return json.loads(out)

    def test_eval_counts_misses_and_reports_missing_ids(self):
        questions = self.file(
            "q.csv", "질문,정답\nstolen,laptop-en\nzebra,card-ko\npark,gone\n책,library-ko\n"
        )
        status, out, err = self.cli("eval", HANDBOOK, "--queries", questions, "--json")
        metrics = dict.fromkeys(["R@1", "R@5", "R@10", "MRR@10", "nDCG@10", "MAP"], 0.5)
        self.assertEqual(json.loads(out), {**metrics, "queries": 4, "documents": 12, "missing": 1})
        self.assertRegex(err, "missing from the corpus.*gone")

    def test_a_saved_index_and_its_run_files(self):
        index, a, b = (self.folder() / name for name in ("i.bm25", "a.trec", "b.trec"))
        self.cli("index", HANDBOOK, "-o", index)
        ours = self.json("eval", index, "--queries", QUESTIONS, "--run", a)
        theirs = self.json("eval", *JUDGED, "--run", b, "--tokenizer", "whitespace")
        self.assertGreater(ours["nDCG@10"], theirs["nDCG@10"])
        for sides in ((a, b), ("default", "tokenizer=whitespace"), ("k1=0.9,stop-df=1", b)):
            result = self.json("compare", *JUDGED, *sides)
            self.assert_close([result["a"], result["b"]], [ours["nDCG@10"], theirs["nDCG@10"]])
        self.assertIn("Too few queries", self.cli("compare", *JUDGED, a, "default")[1])

    def test_find_and_beir_s_rule_can_be_measured(self):
        corpus = self.file(
            "c.jsonl", '{"id": "q", "text": "kettle"}\n{"id": "d", "text": "red kettle"}'
        )
        judged = (
            corpus,
            "--queries",
            self.file("q.csv", "id,query,answer_id\nq,kettle,d\nr,redd kettel,d"),
        )
        flags = [], ["--skip-own-id"], ["--skip-own-id", "--find"]
        self.assertEqual([self.json("eval", *judged, *f)["R@5"] for f in flags], [0.5, 0.5, 1])
        self.assertEqual([self.json("eval", *judged, *f)["R@1"] for f in flags[:2]], [0, 0.5])
        result = self.json("compare", *judged, "default", "find", "--metric", "R@5")
        self.assertEqual((result["a"], result["b"]), (0.5, 1))

    def test_tune(self):
        page = self.folder() / "grid.html"
        result = self.json(
            "tune", *JUDGED, "--tokenizer", "whitespace,auto", "--metric", "r@1", "--html", page
        )
        self.assertEqual(result["best"], {"tokenizer": "auto", "k1": 0.9, "b": 0.5, "score": 1.0})
        self.assertEqual(len(result["grid"]), 70)
        self.assertEqual(page.read_text().count("<td class"), 70)
        self.assertNotRegex(page.read_text(), "src=|href=|<script")
        self.assertRegex(
            self.cli("tune", *JUDGED)[1], r"(?s)\nk1 0 .*No real gain.*--k1 0.9 --b 0.5\n$"
        )

    def test_info(self):
        path = self.file("a.json", '["tea cup", "tea tea pot", "tea", "lid"]')
        facts = self.json("info", path, "--k1", 1)
        self.assertEqual(
            facts["lengths"], {"min": 1, "median": 2, "mean": 1.75, "p95": 3, "max": 3}
        )
        (row,) = facts["frequent_terms"]
        self.assertEqual((row["term"], row["df"], row["idf"]["robertson"]), ("tea", 3, 0))
        self.assertEqual(facts["saturation"]["3"], 1.5)
        self.assertIn("4 documents, 4 terms", self.cli("info", path)[1])

    def test_mistakes(self):
        precious = self.file("qrels.txt", "1 Q0 a 1\n")
        self.assert_fails("not a run file", "eval", *JUDGED, "--run", precious)
        self.assert_fails("not a page", "tune", *JUDGED, "--html", precious)
        self.assertEqual(Path(precious).read_text(), "1 Q0 a 1\n")
        self.assert_fails("--queries", "eval", HANDBOOK)
        self.assert_fails("unknown metric", "tune", *JUDGED, "--metric", "F1")
        self.assert_fails("'k2=1'", "compare", *JUDGED, "default", "k2=1")
