"""What the tests share: the plain scorer that every fast path is checked against, and helpers."""

import contextlib
import gc
import importlib.util
import io
import math
import os
import shutil
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from unittest import mock

from purebm25.cli.main import main
from purebm25.platforms import WINDOWS

ROOT = Path(__file__).resolve().parent.parent
HANDBOOK = str(ROOT / "examples" / "handbook.jsonl")
QUESTIONS = str(ROOT / "examples" / "questions.csv")
DATA = Path(os.environ.get("PUREBM25_DATA", ROOT / "data"))
VARIANTS = ("lucene", "robertson", "atire", "okapi", "bm25l", "bm25+")


def needs(*modules, data=False):
    """Skip without these peers or the public data, unless PUREBM25_NO_SKIPS is set, as in CI."""
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if data and not DATA.is_dir():
        missing.append("the data folder, named by PUREBM25_DATA")
    return _unless_missing(missing)


def needs_program(name):
    return _unless_missing([] if shutil.which(name) else [name])


def _unless_missing(missing):
    skip = missing and not os.environ.get("PUREBM25_NO_SKIPS")
    return unittest.skipIf(skip, f"needs {', '.join(missing)}")


def plain_scores(docs, query, variant="lucene", k1=0.9, b=0.5):
    """BM25 as docs/scoring.md writes it, sharing no code with the package."""
    size = len(docs)
    counts = [Counter(doc) for doc in docs]
    dfs = Counter(term for count in counts for term in count)
    mean_length = sum(map(len, docs)) / max(1, size)
    odds = {term: math.log((size - n + 0.5) / (n + 0.5)) for term, n in dfs.items()}
    floor = 0.25 * sum(odds.values()) / max(1, len(odds))
    scores = [0.0] * size
    for term, repeats in Counter(query).items():
        n = dfs[term]
        for at, count in enumerate(counts):
            tf = count.get(term)
            if not tf:
                continue
            norm = 1 - b + b * len(docs[at]) / mean_length
            part = tf / (tf + k1 * norm)
            if variant == "lucene":
                score = math.log(1 + (size - n + 0.5) / (n + 0.5)) * part
            elif variant == "robertson":
                score = max(0, odds[term]) * part
            elif variant == "atire":
                score = math.log(size / n) * (k1 + 1) * part
            elif variant == "okapi":
                score = (odds[term] if odds[term] >= 0 else floor) * (k1 + 1) * part
            elif variant == "bm25l":
                c = tf / norm + 0.5
                score = math.log((size + 1) / (n + 0.5)) * (k1 + 1) * c / (k1 + c)
            else:
                score = math.log((size + 1) / n) * ((k1 + 1) * part + 1)
            scores[at] += repeats * score
    return scores


def random_tokens(random, count, vocabulary):
    """Zipf-like, so that some terms are in nearly every document and most are in few."""
    return [f"t{int(vocabulary ** random.random())}" for _ in range(count)]


def random_corpus(random, size, vocabulary=300, length=30):
    docs = [random_tokens(random, random.randrange(length), vocabulary) for _ in range(size)]
    for _ in range(size // 10):  # copies make ties
        docs[random.randrange(size)] = random.choice(docs)
    return docs


def ids(hits):
    return [hit.id for hit in hits]


class Case(unittest.TestCase):
    def assert_close(self, actual, expected, tolerance=1e-9):
        self.assertEqual(len(actual), len(expected))
        for at, (a, e) in enumerate(zip(actual, expected)):
            if not abs(a - e) <= tolerance * max(1, abs(e)):
                self.fail(f"item {at} is {a}, not {e}")

    def folder(self):
        if not hasattr(self, "_folder"):
            self._folder = tempfile.TemporaryDirectory()
            self.addCleanup(self._folder.cleanup)
            if WINDOWS:  # which removes no folder while an index in it is open
                self.addCleanup(gc.collect)
        return Path(self._folder.name)

    def file(self, name, content):
        path = self.folder() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path.as_posix()

    def cli(self, *argv, stdin="", encoding="utf-8"):
        """The exit status, standard output and standard error."""
        out, err = io.TextIOWrapper(io.BytesIO(), encoding, newline=""), io.StringIO()
        given = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), "utf-8")
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch.object(sys, "stdin", given))
            stack.enter_context(contextlib.redirect_stdout(out))
            stack.enter_context(contextlib.redirect_stderr(err))
            status = main([str(word) for word in argv])
        out.flush()
        return status, out.buffer.getvalue().decode(encoding), err.getvalue()
