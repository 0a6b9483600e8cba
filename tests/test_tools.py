import subprocess
import sys

from tools.coverage_signal import auc_and_average_precision

from .support import DATA, HANDBOOK, QUESTIONS, ROOT, Case, needs


class ToolsTest(Case):
    def tool(self, name, *argv):
        command = [sys.executable, "-X", "utf8", "-m", f"tools.{name}", *map(str, argv)]
        return subprocess.check_output(command, cwd=ROOT).decode()

    def test_the_benchmarks_run_on_any_corpus_with_whatever_peers_there_are(self):
        chart = self.folder() / "chart.svg"
        engines = ("--engines", "purebm25,bm25s,tantivy,fts5,textbook,rank_bm25")
        out = self.tool(
            "benchmark", HANDBOOK, "--rounds", 1, "--sizes", "5,99", "--chart", chart, *engines
        )
        self.assertRegex(out, r"(?s)12 documents.*\| purebm25 \| \d.*\| textbook \| \d")
        self.assertIn(">purebm25</text>", chart.read_text(encoding="utf-8"))
        self.assertIn(
            "| coverage of 20 |",
            self.tool("features", HANDBOOK, "--rounds", 1, "--parts", "pipeline,apps,api,stand-in"),
        )
        if sys.implementation.name == "cpython":  # PyPy has no tracemalloc
            self.assertRegex(self.tool("memory", HANDBOOK), r"\| purebm25 \| 0\.\d+")

    def test_the_tools_for_find_and_for_whole_processes(self):
        self.assertIn("| A keystroke |", self.tool("typing_speed", HANDBOOK))
        self.assertRegex(self.tool("slips", HANDBOOK, "--queries", QUESTIONS), r"\| 0\.5 \| \d")
        self.assertIn("| sync, one changed |", self.tool("processes", HANDBOOK, "--rounds", 1))
        self.assertIn("| our transaction |", self.tool("transactions", HANDBOOK, "--count", 2))
        self.assertIn("| boosted_by |", self.tool("queries", HANDBOOK))

    def test_coverage_signal(self):
        values, right = [3, 2, 2, 1], [True, True, False, False]
        self.assert_close(auc_and_average_precision(values, right), [3.5 / 4, (1 + 2 / 3) / 2])
        self.assert_close(auc_and_average_precision([1] * 4, right), [0.5, 0.5])
        out = self.tool("coverage_signal", HANDBOOK, "--queries", QUESTIONS, "--per-query")
        self.assertEqual(out.count('"right": true'), 12)

    @needs("kiwipiepy", data=True)
    def test_the_korquad_reference_figures(self):
        self.assertGreater(self.tool("reference", DATA / "korquad").count("| ok |"), 30)
