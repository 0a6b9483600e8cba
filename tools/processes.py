"""Whole processes: `index` on one core and on all, `search` on a saved index, and `sync`."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path

from purebm25 import Index

from . import corpora

FILES = 1000
# A child's peak memory starts at its parent's, so a small process in between reports it.
_PEAK = """import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(os.wait4(child.pid, 0)[2].ru_maxrss)"""


def python(*argv: object) -> list[float]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, argv)], capture_output=True)
    if done.returncode > 1:
        raise SystemExit(f"failed: {argv}: {done.stderr.decode()}")
    return [(time.perf_counter() - start) * 1000]


def peak_megabytes(*argv: object) -> float:
    command = [sys.executable, "-S", "-c", _PEAK, sys.executable, *map(str, argv)]
    return int(subprocess.check_output(command)) / 1024


def write_folder(folder: Path, texts: list[str]) -> None:
    folder.mkdir()
    size = -(-len(texts) // FILES)
    for start in range(0, len(texts), size):
        paragraphs = [text.replace("\n", " ") for text in texts[start : start + size]]
        (folder / f"{start:07}.txt").write_bytes("\n\n".join(paragraphs).encode())


def measure(
    work: Path, texts: list[str], queries: list[str], rounds: int
) -> dict[str, list[float]]:
    ours, large, small = partial(python, "-m", "purebm25"), work / "large.bm25", work / "small.bm25"
    write_folder(work / "large", texts)
    write_folder(work / "small", texts[:100])
    ours("index", work / "small", "-o", small)
    index = partial(ours, "index", work / "large", "-o", large)
    jobs = {"index, one process": partial(index, "--processes", 1), "index": index}
    results = corpora.medians(1, jobs)

    def search(path: Path, asked: cycle[str], *flags: str) -> list[float]:
        return ours("search", next(asked), path, *flags)

    def sync_one_changed() -> list[float]:
        with open(min((work / "large").iterdir()), "r+b") as file:
            text = file.read()
            file.seek(0)
            file.write(b"changed\n\n" + text)  # which moves every passage of it
        return ours("sync", large)

    some = queries[:: len(queries) // (rounds * 5) or 1]
    jobs = {
        "search": partial(search, large, cycle(some)),
        "search --plain": partial(search, large, cycle(some), "--plain"),
        "search, 100 paragraphs": partial(search, small, cycle(some)),
        "python, doing nothing": partial(python, "-c", "pass"),
    }
    if corpora.installed("bm25s"):
        block = "import sys; sys.modules.update(numba=None, scipy=None); import bm25s"
        jobs["import bm25s, without numba and scipy"] = partial(python, "-c", block)
    results.update(corpora.medians(rounds * 5, jobs))
    jobs = {
        "sync, none changed": partial(ours, "sync", large),
        "sync, one changed": sync_one_changed,
        "Index.load": lambda: [corpora.timed(Index.load, large)[0] * 1000],
        "Index.open": lambda: [corpora.timed(Index.open, large)[0] * 1000],
    }
    results.update(corpora.medians(rounds, jobs))
    if hasattr(os, "wait4"):
        peaks = [peak_megabytes("-m", "purebm25", "search", query, large) for query in some]
        results["search, peak MB above python's"] = [max(peaks) - peak_megabytes("-c", "pass")]
        argv = "-m", "purebm25", "index", work / "large", "-o", large, "--processes", 1
        results["index, one process, peak MB"] = [peak_megabytes(*argv)]
    results["the index, MB"] = [large.stat().st_size / 1e6]
    return results


def main() -> None:
    args = corpora.parser(__doc__, size="100000").parse_args()
    texts, queries = corpora.load(args)
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            results = measure(Path(folder), texts[:size], queries, args.rounds)
        corpora.table(f"{size:,} paragraphs", ["", "ms"], [[n, *v] for n, v in results.items()])


if __name__ == "__main__":
    main()
