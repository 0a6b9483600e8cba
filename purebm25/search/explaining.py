"""Why a document scores as it does: each term's share, and how much of the query it holds."""

from __future__ import annotations

from collections import Counter
from math import sqrt
from typing import Any, NamedTuple

from ..corpus.documents import parse_ids
from ..corpus.snapshot import Snapshot
from .query import Query, read

MAX_COVERAGE_QUERY = 8192  # UTF-8 bytes


class TermScore(NamedTuple):
    """One query term's part in one document's score."""

    term: str
    repeats: int  # in the query
    tf: int
    df: int
    idf: float
    length_factor: float  # 1 - b + b * length / mean length
    share: float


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


def explain(snapshot: Snapshot, query: Query, doc: int) -> list[TermScore]:
    ranker, scoring = snapshot.ranker(), snapshot.settings.scoring
    factor = scoring.length_factor(snapshot.length_of(doc), ranker.mean_length)
    rows = []
    counts = Counter(read(snapshot, query).terms)
    for (term, repeats), (tf,) in zip(counts.items(), snapshot.tfs(counts, [doc])):
        df = ranker.df(term)
        idf = ranker.idf(df) if df else 0.0
        share = repeats * idf * scoring.tf_part(tf, factor) if tf else 0.0
        rows.append(TermScore(term, repeats, tf, df, idf, factor, share))
    return rows


def coverage(snapshot: Snapshot, query: Query, ids: Any, max_ids: int) -> QueryCoverage:
    terms, text = set(read(snapshot, query).terms), "".join(query)
    if not text.strip():
        raise ValueError(f"the query {query!r:.60} is blank; coverage needs something to cover")
    if len(text.encode("utf-8", "surrogatepass")) > MAX_COVERAGE_QUERY:
        raise ValueError(f"the query is over {MAX_COVERAGE_QUERY:,} UTF-8 bytes; shorten it")
    ids = parse_ids(ids)
    if len(ids) > max_ids:
        raise ValueError(f"{len(ids)} ids are more than {max_ids}; pass max_ids={len(ids)}")

    docs = snapshot.numbers(ids)
    rows = snapshot.tfs(filter(snapshot.ranker().df, terms), docs)
    matched = [len(rows) + 1 - column.count(0) for column in zip([0] * len(docs), *rows)]
    size, unknown = len(terms) or 1, len(terms) - len(rows)
    ratios = [held / size for held in matched]
    total, scale = sum(matched), size * len(docs) or 1
    spread = sqrt(len(docs) * sum([held * held for held in matched]) - total * total)
    first = ratios[0] if ratios else 0.0
    return QueryCoverage(
        len(terms), unknown, matched, ratios, first, total / scale, spread / scale, unknown / size
    )
