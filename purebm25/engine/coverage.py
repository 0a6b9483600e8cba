"""What share of a query's terms each of a few documents holds."""

from __future__ import annotations

from bisect import bisect_left
from math import sqrt
from operator import itemgetter
from typing import Collection, NamedTuple, Sequence

from .ranker import Ranker


class QueryCoverage(NamedTuple):
    """A diagnostic, and not the probability that a hit is right. What is undefined is 0.0."""

    terms: int  # distinct terms in the query
    unknown: int  # how many of them no document holds
    matched: list[int]  # how many of them each document holds
    ratios: list[float]  # matched / terms
    first: float  # the first ratio
    mean: float
    stdev: float  # of the population
    unknown_ratio: float


def measure(ranker: Ranker, terms: Collection[str], docs: Sequence[int]) -> QueryCoverage:
    """Bisect each term's sorted postings for each document, unless search has just unpacked it."""
    postings, count = ranker.postings, len(docs)
    unknown = 0
    rows: list[Sequence[int]] = [[0] * count]  # a row per term, true where a document holds it
    from_column = itemgetter(0, 0, *docs)  # the padding makes it return a tuple for any count
    keys = "".join(map(chr, docs)) if ranker.has_keys else ""
    for token in terms:
        term = ranker.cache.get(token)
        if term and term.column:
            rows.append(from_column(term.column)[2:])
        elif term and keys:
            rows.append([key in term.keys for key in keys])
        elif token in postings.lists:
            entries = postings.entries(token)
            last = len(entries) - 1
            rows.append([entries[bisect_left(entries, d << 8, 0, last)] >> 8 == d for d in docs])
        else:
            unknown += 1

    matched = [len(rows) - column.count(0) for column in zip(*rows)]
    size = len(terms) or 1
    ratios = [held / size for held in matched]
    total, scale = sum(matched), size * count or 1
    spread = sqrt(count * sum([held * held for held in matched]) - total * total)
    first = ratios[0] if ratios else 0.0
    return QueryCoverage(
        len(terms), unknown, matched, ratios, first, total / scale, spread / scale, unknown / size
    )
