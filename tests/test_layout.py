"""Each room imports only the rooms above it."""

import ast
import subprocess
import sys

from .support import ROOT, Case

ROWS = (
    "errors platforms",
    "text",
    "engine",
    "corpus",
    "search",
    "find storage",
    "index",
    "__init__",
    "readers evaluation rank_bm25 opensearch",
    "sync",
    "mcp web",
    "cli __main__",
)
ROW = {room: number for number, row in enumerate(ROWS) for room in row.split()}
KNOWS_NOTHING_OF = {"engine": "text", "search": "corpus.edits"}


def imports():
    """Each module of the package, with each of ours that it names."""
    for path in (ROOT / "purebm25").rglob("*.py"):
        parts = path.relative_to(ROOT / "purebm25").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                package = [*parts[: -node.level], *filter(None, [node.module])]
                for alias in node.names:
                    yield ".".join(parts), ".".join([*package, alias.name])


class LayoutTest(Case):
    def test_rows(self):
        for module, target in imports():
            room, wanted = module.split(".")[0], target.split(".")[0]
            self.assertLessEqual(ROW.get(wanted, ROW["__init__"]), ROW[room], (module, target))
            self.assertFalse(target.startswith(KNOWS_NOTHING_OF.get(room, "-")), (module, target))

    def test_a_program_that_only_searches_loads_only_the_core(self):
        code = "import sys, purebm25; purebm25.Index(['a']).search('a'); print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
        rooms = {name.split(".")[1] for name in loaded if name.startswith("purebm25.")}
        self.assertEqual(rooms, {"errors", "text", "engine", "corpus", "search", "index"})
        self.assertEqual("purebm25.search.where" in loaded, False)
