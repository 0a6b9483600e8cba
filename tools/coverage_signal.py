"""How well each coverage feature tells a right first hit from a wrong one."""

from __future__ import annotations

import argparse
import json
from itertools import groupby
from math import nan
from typing import Any, Iterator, Sequence

from purebm25 import Index
from purebm25.evaluation import Collection, load_collection

from .corpora import table

# Fixed before any score was seen: a right first hit should hold more of the query, among
# candidates that hold more and differ more, for a query with fewer unknown terms.
DIRECTIONS = {"first": 1, "mean": 1, "stdev": 1, "unknown_ratio": -1}


def auc_and_average_precision(
    values: Sequence[float], right: Sequence[bool]
) -> tuple[float, float]:
    """Equal values are one threshold, so their order cannot matter."""
    positives, seen, found = sum(right), 0, 0
    negatives = len(right) - positives
    area = precision = 0.0
    for _, group in groupby(sorted(zip(values, right), reverse=True), key=lambda pair: pair[0]):
        labels = [label for _, label in group]
        good = sum(labels)
        area += (len(labels) - good) * (found + good / 2)
        seen, found = seen + len(labels), found + good
        precision += good * found / seen
    if not positives or not negatives:
        return nan, nan
    return area / (positives * negatives), precision / positives


def features(index: Index, collection: Collection) -> Iterator[dict[str, Any]]:
    for query_id, text in collection.queries.items():
        ids = [hit.id for hit in index.search(text, 20)]
        coverage = index.coverage(text, ids)
        right = bool(ids) and collection.qrels[query_id].get(str(ids[0]), 0) > 0
        yield {"query": query_id, "right": right, **{f: getattr(coverage, f) for f in DIRECTIONS}}


def strength(auc: float) -> str:
    if not auc >= 0.5:
        return "none, or against its direction"
    return "weak" if auc < 0.7 else "moderate" if auc < 0.85 else "strong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", help="a BEIR folder or a SQuAD file; or documents")
    parser.add_argument("--queries", help="with documents: a table of question and answer id")
    parser.add_argument("--tokenizer", default="auto")
    parser.add_argument("--per-query", action="store_true", help="print the features as JSON Lines")
    args = parser.parse_args()
    collection = load_collection(args.collection, queries=args.queries)
    rows = list(features(Index(collection.documents, tokenizer=args.tokenizer), collection))
    if args.per_query:
        print("\n".join(map(json.dumps, rows)))
        return
    right, report = [row["right"] for row in rows], []
    for name, sign in DIRECTIONS.items():
        auc, precision = auc_and_average_precision([sign * row[name] for row in rows], right)
        report.append([name, "higher" if sign > 0 else "lower", auc, precision, strength(auc)])
    title = (
        f"{len(rows):,} queries. Chance: AUC 0.5, average precision {sum(right) / len(rows):.3f}"
    )
    table(title, ["Feature", "Right when", "AUC", "Average precision", "Signal"], report)


if __name__ == "__main__":
    main()
