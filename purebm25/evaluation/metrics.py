"""Recall, reciprocal rank, nDCG and average precision, as trec_eval defines them."""

from __future__ import annotations

import re
from math import fsum, log2
from typing import Iterable, Mapping, Sequence

from .collection import Qrels
from .runs import Run, ranked

METRICS = ("R@1", "R@5", "R@10", "MRR@10", "nDCG@10", "MAP")
FULL_DEPTH = 1000  # how far down MAP looks, by TREC's custom


class Metric:
    def __init__(self, name: str) -> None:
        match = re.fullmatch(r"(r|mrr|ndcg)@([1-9]\d*)|map", name.lower())
        if match is None:
            raise ValueError(f"unknown metric {name!r}; use R@k, MRR@k, nDCG@k or MAP, as in R@1")
        self.kind = match[1] or "map"
        self.depth = int(match[2] or FULL_DEPTH)
        self.name = name.upper().replace("NDCG", "nDCG")

    def __call__(self, docs: Sequence[str], grades: Mapping[str, int]) -> float:
        gains = sorted([grade for grade in grades.values() if grade > 0], reverse=True)
        top = docs[: self.depth]
        ranks = [rank for rank, doc in enumerate(top, 1) if doc in grades and grades[doc] > 0]
        if not ranks:
            return 0.0
        if self.kind == "r":
            return len(ranks) / len(gains)
        if self.kind == "mrr":
            return 1 / ranks[0]
        if self.kind == "map":
            return sum([found / rank for found, rank in enumerate(ranks, 1)]) / len(gains)
        ideal = sum([gain / log2(rank + 1) for rank, gain in enumerate(gains[: self.depth], 1)])
        return sum([grades[top[rank - 1]] / log2(rank + 1) for rank in ranks]) / ideal


def by_string_id(qrels: Qrels) -> Qrels:
    """Hits are judged by their ids as strings, and a caller's qrels may hold integers."""
    return {query: {str(doc): grade for doc, grade in qrels[query].items()} for query in qrels}


def per_query(run: Run, qrels: Qrels, metric: str) -> list[float]:
    """One value for each judged query, in the order of `qrels`. One with no hits scores 0."""
    measure = Metric(metric)
    return [
        measure([str(doc) for doc, _ in ranked(run.get(query_id, []))[: measure.depth]], grades)
        for query_id, grades in by_string_id(qrels).items()
    ]


def evaluate(run: Run, qrels: Qrels, metrics: Iterable[str] = METRICS) -> dict[str, float]:
    """Each metric's mean over the judged queries."""
    return {Metric(name).name: mean(per_query(run, qrels, name)) for name in metrics}


def mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values) if values else 0.0
