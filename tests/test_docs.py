"""What the README, the docs, the docstrings and the examples show must run as shown."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

from purebm25 import index
from purebm25.search import fusion
from purebm25.text import tokenizer

from .support import ROOT, Case, needs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


class DocsTest(Case):
    def setUp(self):
        shutil.copytree(ROOT / "examples", self.folder() / "examples")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder())

    def test_python_sessions(self):
        runner, report = (
            doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE),
            [],
        )
        for page in PAGES:
            text = "\n".join(blocks(page, "pycon"))
            test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
            runner.run(test, out=report.append)
        for module in (index, fusion, tokenizer):
            for test in doctest.DocTestFinder().find(module):
                runner.run(test, out=report.append)
        self.assertEqual("".join(report), "")
        self.assertGreater(runner.tries, 30)

    def test_shell_sessions(self):
        """A `console` block is run, and its output must begin as shown."""
        sessions = [block for page in PAGES for block in blocks(page, "console")]
        steps = [step for block in sessions for step in re.split(r"(?m)^\$ ", block)[1:]]
        self.assertGreater(len(steps), 5)
        for step in steps:
            command, _, shown = step.partition("\n")
            with self.subTest(command):
                self.assertEqual(shlex.split(command)[:3], ["python", "-m", "purebm25"])
                status, out, err = self.cli(*shlex.split(command)[3:])
                self.assertEqual((status, err), (0, ""))
                self.assertEqual(out.split()[: len(shown.split())], shown.split())

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)(?:#.*?)?\)", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


class ExamplesTest(Case):
    def test_rag_context(self):
        command = [sys.executable, "-X", "utf8", "-m", "examples.rag_context"]
        self.assertRegex(
            subprocess.check_output(command, cwd=ROOT).decode(),
            r"(?s)^\[loan-ko\] 근속.*No good answer to 구내식당",
        )

    @needs("langchain_core")
    def test_langchain_retriever(self):
        from langchain_core.documents import Document

        from examples.langchain_retriever import PureBM25Retriever

        documents = [
            Document(
                id="a", page_content="연차는 전자결재로 신청한다", metadata={"id": 7, "team": "hr"}
            ),
            Document(page_content="연차 수당", metadata={"team": "pay", "score": 3}),
        ]
        chain = PureBM25Retriever.from_documents(documents, where={"team": "hr"}) | list
        (found,), nothing = chain.batch(["연차", "zebra"])
        self.assertGreater(found.metadata.pop("score"), 0)
        self.assertEqual((found, nothing), (documents[0], []))
        retriever = PureBM25Retriever.from_documents(documents, k=1, k1=2)
        self.assertEqual(
            (retriever.index.k1, retriever.invoke("수당")[0].metadata["score"]), (2, 3)
        )
