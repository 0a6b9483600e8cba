"""Reproduces the KorQuAD reference figures through the public API, and fails on a mismatch."""

from __future__ import annotations

import argparse
from typing import Iterator, Tuple

from purebm25 import Index
from purebm25.evaluation import (
    Collection,
    compare,
    describe,
    evaluate,
    load_collection,
    run_queries,
    tune,
)

from .corpora import table

TIES = 0.001  # how ties are broken moves the last digit
RESAMPLING = 0.002  # an interval's ends vary with the random draws

Check = Tuple[str, float, float, float]  # what, reference, ours, tolerance


def checks(collection: Collection) -> Iterator[Check]:
    judged = collection.queries, collection.qrels

    def build(tokenizer: str) -> Index:
        return Index(collection.documents, tokenizer=tokenizer, k1=1.5, b=0.75)

    def score(index: Index, metric: str = "R@1") -> float:
        return evaluate(run_queries(index, collection.queries, 10), collection.qrels)[metric]

    def interval(
        name: str, references: tuple[float, ...], ours: tuple[float, ...]
    ) -> Iterator[Check]:
        names = (name, f"{name}, low end", f"{name}, high end")
        return zip(names, references, ours, (TIES, RESAMPLING, RESAMPLING))

    kiwi = build("kiwi")
    for variant, figure in {
        "lucene": 0.8890,
        "robertson": 0.8864,
        "atire": 0.8893,
        "okapi": 0.8779,
    }.items():
        yield f"kiwi, {variant}", figure, score(kiwi.with_params(variant=variant)), TIES
    gap = compare(kiwi, kiwi.with_params(variant="okapi"), *judged, metric="R@1")
    yield from interval("okapi less lucene", (-0.0111, -0.0159, -0.0062), gap.difference)
    yield "same first hit", 0.959, gap.same_first, TIES
    yield "same top ten", 0.003, gap.same_top_ten, TIES
    yield "Kendall's tau", 0.587, gap.kendall_tau or 0, TIES
    yield "terms in over half the documents", 34, len(describe(kiwi)["frequent_terms"]), 0

    content = build("kiwi-content")
    yield "kiwi-content", 0.8971, score(content), TIES
    yield "kiwi-content, nDCG@10", 0.9473, score(content, "nDCG@10"), TIES
    for k1, figure in ((0.9, 0.907), (0.3, 0.909)):
        yield f"kiwi-content, k1 {k1}", figure, score(content.with_params(k1=k1)), TIES + 0.0005

    bigram, whitespace = build("bigram"), build("whitespace")
    for index, figures in (
        (bigram, {0: 0.9002, 0.5: 0.9106, 1.2: 0.9020, 1.5: 0.8961, 2.0: 0.8867}),
        (whitespace, {0.5: 0.7598, 1.5: 0.7503, 2.0: 0.7456}),
    ):
        for k1, figure in figures.items():
            yield f"{index.tokenizer.name}, k1 {k1}", figure, score(index.with_params(k1=k1)), TIES
    best = tune(bigram, *judged, metric="R@1").best
    yield "bigram, best k1", 0.2, best.k1, 0
    yield "bigram, best b", 1.0, best.b, 0
    yield "bigram, best cell", 0.9136, best.score, TIES
    high = bigram.with_params(k1=2)
    gain = compare(high, bigram.with_params(k1=best.k1, b=best.b), *judged, metric="R@1")
    yield from interval("best less k1 2.0", (0.0268, 0.0206, 0.0336), gain.difference)
    ends = compare(high.with_params(b=0), high.with_params(b=1), *judged).first_hit_length
    lengths = ends[0], gain.first_hit_length[0], ends[1]
    for b, figure, length in zip((0, 0.75, 1), (635.5, 533.6, 522.4), lengths):
        yield f"length of the first hit, b {b}", figure, length or 0, figure * TIES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("korquad", help="KorQuAD 1.0 dev, as a BEIR folder or its own JSON")
    rows = [
        (
            name,
            f"{reference:g}",
            f"{ours:.4f}",
            "ok" if abs(ours - reference) <= most else "MISMATCH",
        )
        for name, reference, ours, most in checks(load_collection(parser.parse_args().korquad))
    ]
    table("R@1 at k1 1.5 and b 0.75 unless said", ["", "Reference", "Ours", ""], rows)
    if any(row[-1] != "ok" for row in rows):
        raise SystemExit("some figures differ from the reference")


if __name__ == "__main__":
    main()
