"""Our engine, scoring by a model's own counts, lengths and idf."""

from __future__ import annotations

from array import array
from typing import Any, Mapping, NamedTuple, Sequence

from ..engine import postings
from ..engine.inverted import Inverted, Joined
from ..engine.lanes import Lanes
from ..engine.ranker import Plan, Ranker, Statistics
from ..engine.scoring import Scoring


class _Segment(NamedTuple):
    inverted: Inverted
    ranks: array[int]
    stale: frozenset[int] = frozenset()


class GivenIdfRanker(Ranker):
    """Reads `idfs` afresh for each query. None of them may be above `highest`."""

    def __init__(
        self, inverted: Inverted, mean_length: float, scoring: Scoring, highest: float
    ) -> None:
        self.highest = highest
        self.idfs: Mapping[Any, float] = {}
        size = inverted.slots
        # rank_bm25 reverses an ascending sort, and so ranks the later of a tie higher.
        segment = _Segment(inverted, array("I", reversed(range(size))))
        super().__init__([segment], Statistics(size, mean_length * size), scoring)

    def _plan(self, lanes: Lanes, tokens: Sequence[str]) -> Plan:
        for term in map(lanes.cache.terms.get, tokens):
            if term and term.idf != self.idfs.get(term.token):  # the caller has changed it
                term.state = None
        return super()._plan(lanes, tokens)

    def idf(self, df: int) -> float:
        return self.highest

    def _weight(self, token: str, df: int) -> float | None:
        idf = self.idfs.get(token)
        return float(idf) if idf else None


def invert(doc_freqs: Sequence[Mapping[Any, int]], doc_len: Sequence[int]) -> Inverted:
    try:
        counts = (d if all(d.values()) else {t: n for t, n in d.items() if n} for d in doc_freqs)
        lists, large, counted = postings.invert(counts)
        lengths = array("Q", doc_len)
    except (TypeError, OverflowError):
        raise TypeError(
            "doc_freqs and doc_len must hold whole numbers of 0 or more; an _initialize that makes "
            "other weights needs a get_scores of its own, or rank_bm25 itself"
        ) from None
    if len(lengths) != len(doc_freqs) or any(map(int.__lt__, lengths, map(_peak, doc_freqs))):
        raise ValueError(
            "doc_len must have a length for each of doc_freqs, no less than its counts"
        )
    if lengths != counted:
        for term, data in lists.items():
            lists[term] = postings.graded(*postings.unpack(data)[:2], lengths)
    return Inverted.of_lists(lists, large, lengths)


def counts_of(inverted: Inverted) -> list[dict[Any, int]]:
    counts: list[dict[Any, int]] = [{} for _ in range(inverted.slots)]
    read = Joined([inverted]).read
    for term in inverted.dictionary.lists():
        for doc, tf in zip(*read(term)):
            counts[doc][term] = tf
    return counts


def _peak(counts: Mapping[Any, int]) -> int:
    return max(counts.values(), default=0)
