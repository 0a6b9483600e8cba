"""The texts that the benchmarks run on, and the small things that the tools share."""

from __future__ import annotations

import argparse
import gc
import importlib.util
import statistics
import time
from itertools import chain, islice
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

from purebm25.readers import read_documents
from purebm25.readers.jsons import read_json
from purebm25.readers.queries import read_queries
from purebm25.readers.source import read_lines


def parser(about: str | None, size: str = "10566") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    add = parser.add_argument
    add("corpus", help="any file or folder of documents; or the data folder, with --language")
    add("--queries", help="a file of queries (default: the openings of some documents)")
    add("--language", choices=("ko", "en"), help="use that speed corpus of the data folder")
    add("--sizes", default=size, type=lambda text: [int(n) for n in text.split(",")])
    add("--limit", type=int, help="use only this many queries")
    add("--rounds", type=int, default=3, help="each figure is the median of this many")
    return parser


def load(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The texts, as many as the largest size, and the queries."""
    data, queries = Path(args.corpus), args.queries
    if args.language:
        names = ["enwiki/corpus.jsonl.gz"]
        if args.language == "ko":
            names = ["korquad/corpus.jsonl", "kowiki/corpus.jsonl.gz"]
        paths = [str(data / name) for name in names]
        rows = chain.from_iterable(read_json(p, read_lines(p, None), True)[1] for p in paths)
        records: Iterable[dict[str, Any]] = (row for _, row in rows)
        queries = queries or str(Path(paths[0]).with_name("queries.jsonl"))
    else:
        records = read_documents(data)
    texts = [record["text"] for record in islice(records, max(args.sizes))]
    args.sizes = sorted({min(size, len(texts)) for size in args.sizes})
    asked = [query.text for query in read_queries(queries, None)] if queries else []
    return texts, (asked or [text[:40] for text in texts[:1000] if text.strip()])[: args.limit]


def installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def timed(work: Callable[..., Any], *arguments: Any, collect: bool = True) -> tuple[float, Any]:
    """Seconds, and the result."""
    if collect:
        gc.collect()
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def each(work: Callable[[Any], Any], items: Sequence[Any], collect: bool = True) -> float:
    """Microseconds for each item, at one item a call."""

    def loop() -> None:
        for item in items:
            work(item)

    return timed(loop, collect=collect)[0] / len(items) * 1e6


def medians(rounds: int, jobs: dict[str, Callable[[], Sequence[float]]]) -> dict[str, list[float]]:
    """The jobs take turns, so that a busy spell on the machine falls on all of them."""
    results: dict[str, list[Sequence[float]]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            results[name].append(job())
    return {name: list(map(statistics.median, zip(*rows))) for name, rows in results.items()}


def table(title: str, heading: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Markdown, ready for the docs."""

    def cell(value: Any) -> str:
        if not isinstance(value, float):
            return f"{value:,}" if isinstance(value, int) else str(value)
        return "-" if value != value else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    print(f"\n{title}\n\n| {' | '.join(heading)} |\n|---|{'---:|' * (len(heading) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


def freeze() -> None:
    """Or collecting the harness's own lists is charged to whichever engine sets it off."""
    gc.collect()
    if hasattr(gc, "freeze"):  # PyPy has none
        gc.freeze()
