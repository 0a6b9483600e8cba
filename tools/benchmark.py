"""Build and query times beside every installed peer, all on the same tokens."""

from __future__ import annotations

import argparse
from functools import partial
from math import nan

from purebm25 import Tokenizer

from . import chart, corpora, engines

FIRST = 300


def parser(about: str | None) -> argparse.ArgumentParser:
    parser = corpora.parser(about)
    parser.add_argument("--tokenizer", default="auto")
    parser.add_argument("--engines", help="only these, with commas: purebm25,bm25s")
    return parser


def tokenize(args: argparse.Namespace) -> tuple[engines.Docs, engines.Docs]:
    texts, queries = corpora.load(args)
    tokenizer = Tokenizer(args.tokenizer)
    return list(tokenizer.many(texts)), list(filter(None, map(tokenizer.query, queries)))


def measure(name: str, docs: engines.Docs, queries: engines.Docs) -> list[float]:
    """Build seconds; then µs a query over the first queries, the first pass and the second."""
    seconds, search = corpora.timed(engines.available()[name], docs)
    head, rest = queries[:FIRST], queries[FIRST:]
    first = corpora.each(search, head)
    if name in engines.SLOW:  # they keep no cache, and a whole pass would take minutes
        return [seconds, first, nan, nan]
    total = first * len(head) + (corpora.each(search, rest) * len(rest) if rest else 0)
    return [seconds, first, total / len(queries), corpora.each(search, queries)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--chart", metavar="FILE", help="draw query time against size, as SVG")
    args = options.parse_args()
    docs, queries = tokenize(args)
    names = list(engines.available(args.engines))
    if "bm25s-numba" in names:
        engines.bm25s_numba(docs[:100])(docs[0])  # compiles it
    lines: dict[str, list[tuple[int, float]]] = {name: [] for name in names}
    for size in args.sizes:
        if "bm25s" in names:
            engines.check_agreement(docs[:size], queries[:FIRST])
        jobs = {name: partial(measure, name, docs[:size], queries) for name in names}
        results = corpora.medians(args.rounds, {n: jobs[n] for n in names if n not in engines.SLOW})
        results.update((name, jobs[name]()) for name in names if name in engines.SLOW)
        rows: list[list[object]] = [[name, *values] for name, values in results.items()]
        if {"purebm25", "bm25s"} <= results.keys():
            ratios = [f"{b / a:.2f}x" for a, b in zip(results["purebm25"], results["bm25s"])]
            rows.append(["our speed against bm25s", *ratios])
        heading = ["", "Build, s", f"First {FIRST}, µs", "First pass, µs", "Warm, µs"]
        title = f"{size:,} documents, {len(queries):,} queries, {args.tokenizer} tokens"
        corpora.table(title, heading, rows)
        for name, values in results.items():
            lines[name].append((size, values[1 if name in engines.SLOW else 3]))
    if args.chart:
        with open(args.chart, "w", encoding="utf-8") as file:
            file.write(chart.draw(lines))


if __name__ == "__main__":
    main()
