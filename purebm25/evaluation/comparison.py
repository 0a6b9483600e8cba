"""Two settings or two runs side by side: how much they differ, how surely, and on which queries."""

from __future__ import annotations

from math import inf
from typing import Mapping, NamedTuple, Sequence

from ..index import Index
from .collection import Qrels
from .metrics import Metric, by_string_id, mean, per_query
from .pieces import judged_in, pieces_of
from .runs import Run, ranked, run_queries
from .statistics import Interval, bootstrap, kendall_tau

TOP = 10


class FirstHit(NamedTuple):
    """Coverage and tf are None for a run file, which has no terms."""

    id: str | None
    coverage: float | None
    largest_tf: int | None


class Flip(NamedTuple):
    query_id: str
    query: str
    a: FirstHit
    b: FirstHit


class Comparison(NamedTuple):
    metric: str
    queries: int
    a: float
    b: float
    difference: Interval  # b - a
    same_first: float  # share of queries
    same_top_ten: float  # the same documents in the same order
    kendall_tau: float | None  # mean over queries, of both sides' scores for either's top ten
    largest_score_difference: float  # among those documents
    first_hit_length: tuple[float | None, float | None]  # mean, in terms
    won: list[Flip]  # the first hit is wrong under a and right under b
    lost: list[Flip]


def compare(
    a: Index | Run,
    b: Index | Run,
    queries: Mapping[str, str],
    qrels: Qrels,
    *,
    metric: str = "nDCG@10",
    samples: int = 1000,
    seed: int = 0,
) -> Comparison:
    measure, qrels = Metric(metric), by_string_id(qrels)
    asked = {query_id: queries.get(query_id, "") for query_id in qrels}
    left, right = (_Side(side, asked, max(TOP, measure.depth), judged_in(qrels)) for side in (a, b))
    values = [per_query(side.run, qrels, metric) for side in (left, right)]
    same_first = same_top = 0
    largest = 0.0
    taus: list[float] = []
    flips: dict[bool, list[Flip]] = {True: [], False: []}
    for query_id, text in asked.items():
        tops = left.top(query_id), right.top(query_id)
        same_first += tops[0][:1] == tops[1][:1]
        same_top += tops[0] == tops[1]
        union = list(dict.fromkeys(tops[0] + tops[1]))
        scores = left.scores(query_id, text, union), right.scores(query_id, text, union)
        largest = max([largest, *[abs(x - y) for x, y in zip(*scores) if -inf not in (x, y)]])
        if (tau := kendall_tau(*scores)) is not None:
            taus.append(tau)
        was, now = (bool(top) and qrels[query_id].get(top[0], 0) > 0 for top in tops)
        if was != now:
            hits = left.first_hit(query_id, text), right.first_hit(query_id, text)
            flips[now].append(Flip(query_id, text, *hits))
    size = len(asked) or 1
    return Comparison(
        measure.name, len(asked), mean(values[0]), mean(values[1]),
        bootstrap([y - x for x, y in zip(*values)], samples, seed),
        same_first / size, same_top / size, mean(taus) if taus else None, largest,
        (left.first_hit_length(), right.first_hit_length()), flips[True], flips[False],
    )  # fmt: skip


def without_frequent_terms(index: Index, share: float) -> Index:
    """A copy whose stop words include the terms in more than this share of the documents."""
    if not 0 < share <= 1:
        raise ValueError(f"the share of documents must be above 0 and at most 1, not {share}")
    frequent = [term for term, df in index.vocabulary().items() if df > share * len(index)]
    return index.with_params(stop_words=[*index.tokenizer.stop_words, *frequent])


class _Side:
    def __init__(
        self, source: Index | Run, queries: Mapping[str, str], depth: int, judged: set[str]
    ) -> None:
        self.index = source if isinstance(source, Index) else None
        run = (
            run_queries(source, queries, depth, judged=judged)
            if isinstance(source, Index)
            else source
        )
        self.run = {query_id: ranked(hits) for query_id, hits in run.items()}
        self.pieces = pieces_of(self.index, judged) if self.index else {}

    def top(self, query_id: str) -> list[str]:
        return [doc for doc, _ in self.run.get(query_id, [])[:TOP]]

    def scores(self, query_id: str, text: str, docs: Sequence[str]) -> list[float]:
        """A document that this side has no score for ranks below all the others."""
        known = dict(self.run.get(query_id, []))
        rest = [doc for doc in docs if doc not in known and doc in self.pieces]
        if rest and self.index is not None:
            pieces = [piece for doc in rest for piece in self.pieces[doc]]
            scores = dict(zip(pieces, self.index.scores(text, pieces)))
            known.update({doc: max(map(scores.__getitem__, self.pieces[doc])) for doc in rest})
        return [known.get(doc, -inf) for doc in docs]

    def first_hit(self, query_id: str, text: str) -> FirstHit:
        first = next(iter(self.top(query_id)), None)
        if first is None or self.index is None:
            return FirstHit(first, None, None)
        scores = self.index.scores(text, self.pieces[first])
        best = self.pieces[first][scores.index(max(scores))]
        tfs = [row.tf for row in self.index.explain(text, best)]
        return FirstHit(first, 1 - tfs.count(0) / len(tfs), max(tfs))

    def first_hit_length(self) -> float | None:
        if self.index is None:
            return None
        lengths = self.index.lengths()
        firsts = [self.pieces[hits[0][0]] for hits in self.run.values() if hits]
        return mean([sum(map(lengths.__getitem__, pieces)) for pieces in firsts])
