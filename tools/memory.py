"""Bytes that each engine allocates, by tracemalloc. The input is not counted, and nothing is timed.

tantivy and SQLite allocate where tracemalloc cannot see, so they are left out.
"""

from __future__ import annotations

import gc
import tracemalloc
from typing import Any, Callable, Sequence

from purebm25 import Index

from . import benchmark, corpora, engines


def probe(build: Callable[[Any], Any], docs: Sequence[Any], queries: Sequence[Any]) -> list[Any]:
    """MB as built, at the peak of building and after the queries; then bytes a paragraph."""
    build(docs[:20])(queries[0])  # imports are not the index's
    gc.collect()
    tracemalloc.start()
    search = build(docs)
    gc.collect()
    built, peak = tracemalloc.get_traced_memory()
    for query in queries:
        search(query)
    gc.collect()
    full, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return [built / 1e6, peak / 1e6, full / 1e6, built // len(docs), full // len(docs)]


def main() -> None:
    parser = benchmark.parser(__doc__)
    parser.add_argument("--text", action="store_true", help="only purebm25, from raw text")
    args = parser.parse_args()
    docs, queries = corpora.load(args) if args.text else benchmark.tokenize(args)
    builders = engines.available(args.engines or "purebm25,bm25s,textbook,rank_bm25")
    if args.text:
        builders = {"purebm25": lambda texts: Index(texts, tokenizer=args.tokenizer).search}
    heading = [
        "",
        "Built, MB",
        "Peak, MB",
        "Caches full, MB",
        "Built, B a paragraph",
        "Full, B a paragraph",
    ]
    for size in args.sizes:
        # The documents' own terms, after the queries, fill a cache to its bound.
        filling = [*queries, *[doc[: 100 if args.text else 40] for doc in docs[:2000] if doc]]
        rows = [
            [name, *probe(build, docs[:size], filling if name == "purebm25" else queries[:3])]
            for name, build in builders.items()
        ]
        corpora.table(f"{size:,} documents, {args.tokenizer} tokens", heading, rows)


if __name__ == "__main__":
    main()
