"""Build and query times beside every installed peer, all on the same tokens."""

from __future__ import annotations

import argparse
from statistics import mean, median

from purebm25 import Tokenizer

from . import chart, corpora, engines

BLOCK, EARLY = 300, 2000  # queries


def parser(about: str | None) -> argparse.ArgumentParser:
    parser = corpora.parser(about)
    parser.add_argument("--tokenizer", default="auto")
    parser.add_argument("--engines", help="only these, with commas: purebm25,bm25s")
    return parser


def tokenize(args: argparse.Namespace) -> tuple[engines.Docs, engines.Docs]:
    texts, queries = corpora.load(args)
    tokenizer = Tokenizer(args.tokenizer)
    return list(tokenizer.many(texts)), list(filter(None, map(tokenizer.query, queries)))


def measure(names: list[str], docs: engines.Docs, queries: engines.Docs) -> dict[str, list[float]]:
    """Build seconds; then µs a query over the first 300, the first 2,000 and a second pass.

    The engines take turns in blocks, so that a busy spell on the machine falls on all of them.
    """
    built = {name: corpora.timed(engines.available()[name], docs) for name in names}
    blocks = [queries[at : at + BLOCK] for at in range(0, len(queries), BLOCK)]
    times: dict[str, list[float]] = {name: [] for name in names}
    for block in blocks * 2:
        for name, (_, search) in built.items():
            if name not in engines.SLOW or not times[name]:  # a whole pass would take minutes
                times[name] += [corpora.each(search, block, collect=False)] * len(block)
    return {
        name: [
            built[name][0],
            found[0],
            mean(found[:EARLY][: len(queries)]),
            mean(found[len(queries) :] or found),
        ]
        for name, found in times.items()
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--chart", metavar="FILE", help="draw query time against size, as SVG")
    args = options.parse_args()
    docs, queries = tokenize(args)
    corpora.freeze()
    names = list(engines.available(args.engines))
    if "bm25s-numba" in names:
        engines.bm25s_numba(docs[:100])(docs[0])  # compiles it
    lines: dict[str, list[tuple[int, float]]] = {name: [] for name in names}
    for size in args.sizes:
        if "bm25s" in names:
            engines.check_agreement(docs[:size], queries[:BLOCK])
        rounds = [measure(names, docs[:size], queries) for _ in range(args.rounds)]
        results = {name: list(map(median, zip(*[r[name] for r in rounds]))) for name in names}
        rows: list[list[object]] = [[name, *values] for name, values in results.items()]
        if {"purebm25", "bm25s"} <= results.keys():
            ratios = [f"{b / a:.2f}x" for a, b in zip(results["purebm25"], results["bm25s"])]
            rows.append(["our speed against bm25s", *ratios])
        heading = ["", "Build, s", f"First {BLOCK}, µs", f"First {EARLY:,}, µs", "Warm, µs"]
        title = f"{size:,} documents, {len(queries):,} queries, {args.tokenizer} tokens"
        corpora.table(title, heading, rows)
        for name, values in results.items():
            lines[name].append((size, values[3]))
    if args.chart:
        with open(args.chart, "w", encoding="utf-8") as file:
            file.write(chart.draw(lines))


if __name__ == "__main__":
    main()
