"""Times a 30-cell grid beside bm25s re-indexed for each cell, and the bootstrap beside two runs."""

from __future__ import annotations

import argparse
from itertools import product

from purebm25 import Index, Tokenizer
from purebm25.evaluation import Collection, bootstrap, load_collection, per_query, run_queries, tune

from .corpora import installed, table, timed
from .engines import bm25s_index

K1S, BS = (0.2, 0.5, 0.9, 1.2, 1.5, 2.0), (0, 0.25, 0.5, 0.75, 1)


def our_grid(collection: Collection) -> None:
    index = Index(collection.documents, tokenizer="bigram")
    tune(index, collection.queries, collection.qrels, k1=K1S, b=BS, extend=False)


def peer_grid(collection: Collection) -> None:
    """Retrieval alone: it is spared the metrics and the held-out gain."""
    bigram = Tokenizer("bigram")
    docs = [bigram(document["text"]) for document in collection.documents]
    queries = list(map(bigram, collection.queries.values()))
    for k1, b in product(K1S, BS):
        bm25s_index(docs, k1=k1, b=b).retrieve(queries, k=10, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", help="a BEIR folder or a SQuAD file")
    collection = load_collection(parser.parse_args().collection)
    rows = [("grid, purebm25", timed(our_grid, collection)[0])]
    if installed("bm25s"):
        rows.append(("grid, bm25s", timed(peer_grid, collection)[0]))

    index = Index(collection.documents, tokenizer="bigram")
    sides = [index.with_params(k1=2), index.with_params(k1=0.2, b=1)]
    seconds, runs = timed(lambda: [run_queries(side, collection.queries, 10) for side in sides])
    a, b = (per_query(run, collection.qrels, "nDCG@10") for run in runs)
    rows.append(("two runs", seconds))
    rows.append(("bootstrap of 1,000", timed(bootstrap, [y - x for x, y in zip(a, b)])[0]))
    table(f"{len(collection.queries):,} queries", ["", "Seconds"], rows)


if __name__ == "__main__":
    main()
