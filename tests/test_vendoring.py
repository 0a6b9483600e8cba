"""The package as a folder that is copied, renamed and zipped, where nothing can be installed."""

import ast
import re
import shutil
import subprocess
import sys
import unittest

from .support import HANDBOOK, QUESTIONS, ROOT, Case

FRAGILE = ("mmap", "fcntl", "resource", "ssl", "sqlite3", "multiprocessing", "zlib", "lzma")

PROGRAM = f"""
import runpy, sys
archive, corpus, questions, saved = sys.argv[1:]
sys.path.insert(0, archive)
sys.modules.update(dict.fromkeys({FRAGILE!r}))

from host.vendor.finder import Index
clients = ("cli", "readers", "evaluation", "rank_bm25")
print([name for name in clients if "host.vendor.finder." + name in sys.modules])
Index(["도서관에서 책을", "tea"]).save(saved)
print(Index.open(saved).search("도서관")[0].id)

from host.vendor.finder.rank_bm25 import BM25Plus
print(BM25Plus([["a"], ["b"]]).get_top_n(["a"], "xy", 1))

tune = ["tune", corpus, "--queries", questions]
for sys.argv[1:] in (["search", "tea", saved], ["add", saved, corpus], tune):
    try:
        runpy.run_module("host.vendor.finder", run_name="__main__")
    except SystemExit as end:
        print("status", end.code)
"""


class VendoringTest(Case):
    def test_renamed_nested_zipped_and_without_fragile_modules(self):
        host = self.folder() / "app" / "host"
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "purebm25", host / "vendor" / "finder", ignore=ignore)
        for package in (host, host / "vendor"):
            (package / "__init__.py").touch()
        archive = str(self.folder() / "app.zip")
        subprocess.run(
            [sys.executable, "-m", "zipapp", str(host.parent), "-m", "host:x", "-o", archive],
            check=True,
        )
        arguments = [archive, HANDBOOK, QUESTIONS, str(self.folder() / "a.bm25")]
        command = [sys.executable, "-I", "-S", self.file("program.py", PROGRAM), *arguments]
        done = subprocess.run(command, capture_output=True, cwd=self.folder(), text=True)
        self.assertEqual(done.stderr, "")
        self.assertRegex(
            done.stdout, r"(?s)^\[\]\n0\n\['x'\]\n 1\. 1 .*status 0\n.*Keep.*status 0\n$"
        )

    def test_the_docs_count_each_room_and_a_copy_works_without_those_that_may_go(self):
        page = (ROOT / "docs" / "vendoring.md").read_text(encoding="utf-8")
        rows = re.findall(r"(?m)^\| `([\w./]+)`.*?\| ([\d,]+) \| (Yes|No)", page)
        copy = self.folder() / "bm25"
        shutil.copytree(ROOT / "purebm25", copy, ignore=shutil.ignore_patterns("__pycache__"))
        for name, lines, may_go in rows:  # a folder's row comes after those of the folders in it
            room = copy / name
            files = [room] if room.is_file() else list(room.rglob("*.py"))
            counted = sum(len(path.read_bytes().splitlines()) for path in files)
            self.assertAlmostEqual(
                int(lines.replace(",", "")), counted, delta=50 + counted / 20, msg=name
            )
            if may_go == "Yes":
                room.unlink() if room.is_file() else shutil.rmtree(room)
        code = "import bm25; index = bm25.Index(['a']); index.add(['빌렸다'])\n"
        code += "print(index.search('빌리다')[0].id)"
        done = subprocess.run(
            [sys.executable, "-S", "-X", "utf8", self.file("p.py", code)],
            capture_output=True,
            text=True,
        )
        self.assertEqual((done.stdout, done.stderr), ("1\n", ""))
        self.assertEqual(
            {path.name for path in copy.iterdir() if path.is_dir()} - {"__pycache__"},
            {"text", "engine", "corpus", "search"},
        )

    @unittest.skipUnless(hasattr(sys, "stdlib_module_names"), "needs Python 3.10")
    def test_only_the_standard_library_is_imported(self):
        imported = set()
        for path in (ROOT / "purebm25").rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    imported.update(alias.name.split(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module.split(".")[0])
        self.assertEqual(imported - sys.stdlib_module_names, {"kiwipiepy"})
