"""The matches in order of relevance, worked out only as far as they are asked for."""

from __future__ import annotations

from heapq import merge
from itertools import islice
from typing import Iterator, NamedTuple

from ..corpus.snapshot import Snapshot
from ..engine.masks import flags_of, mask_of, size_of, without
from ..engine.ranker import Ranked
from ..search.matcher import Matcher
from .query import Boost, Query
from .reranking import DEPTH, Signals, signals_of

GROWTH = 8  # how many times as many hits are ranked when those that were have run out


class Order:
    """Some documents of one snapshot, in some order."""

    ranking: Ranking
    _mask: int | None = None

    def within(self, mask: int) -> Iterator[Ranked]:
        """Those that are in `mask`, in order."""
        raise NotImplementedError

    def all(self) -> Iterator[Ranked]:
        return self.within(self.ranking.snapshot.live())

    def mask(self) -> int:
        if self._mask is None:
            self._mask = self._exact_mask()
        return self._mask

    def size(self) -> int:
        return size_of(self.mask())

    def _exact_mask(self) -> int:
        raise NotImplementedError


class _Scored(NamedTuple):
    score: float  # of the first stage
    minus_rank: int
    doc: int
    bm25: float


class Reread(NamedTuple):
    hit: Ranked
    signals: Signals


class Ranking(Order):
    """A score is BM25, plus each of the query's boosts that applies, plus the second stage."""

    def __init__(self, snapshot: Snapshot, query: Query, matcher: Matcher) -> None:
        self.ranking, self.snapshot, self.query, self._matcher = self, snapshot, query, matcher
        self._terms = [*query.terms, *query.guesses]
        self._head: dict[int, Reread] | None = None

    def head(self) -> dict[int, Reread]:
        """The hits that the second stage has read, in their new order."""
        if self._head is None:
            first = list(
                islice(self._by_first_stage(self._matcher.candidates), DEPTH if self._terms else 0)
            )
            best = max([0.0, *[hit.bm25 for hit in first]])
            signals = signals_of(self.snapshot, self.query, [hit.doc for hit in first])
            reread = [
                Reread((hit.score + best * its.bonus(), hit.minus_rank, hit.doc), its)
                for hit, its in zip(first, signals)
            ]
            self._head = {each.hit[2]: each for each in sorted(reread, reverse=True)}
        return self._head

    def within(self, mask: int) -> Iterator[Ranked]:
        head, flags = self.head(), flags_of(mask, self.snapshot.slots)
        yield from (each.hit for doc, each in head.items() if flags[doc])
        if len(head) == DEPTH or not self._terms:
            rest = self._by_first_stage(mask & self._matcher.candidates)
            yield from (hit[:3] for hit in rest if hit.doc not in head)

    def _exact_mask(self) -> int:
        return self._matcher.all()

    def _by_first_stage(self, mask: int) -> Iterator[_Scored]:
        """The documents that have the same boosts are ranked together, and then all are merged."""
        tiers = [Boost(mask, 0.0)]
        for boost in self.query.boosts:
            boosted = [Boost(tier.mask & boost.mask, tier.score + boost.score) for tier in tiers]
            tiers = [
                *boosted,
                *[Boost(without(tier.mask, boost.mask), tier.score) for tier in tiers],
            ]

        def ranked(tier: Boost) -> Iterator[_Scored]:
            for bm25, minus_rank, doc in self._by_bm25(tier.mask):
                yield _Scored(bm25 + tier.score, minus_rank, doc, bm25)

        return merge(*[ranked(tier) for tier in tiers if tier.mask], reverse=True)

    def _by_bm25(self, mask: int) -> Iterator[Ranked]:
        snapshot, matcher = self.snapshot, self._matcher
        accept = None if matcher.is_exact else matcher.has
        hits: list[Ranked] = []
        k = DEPTH
        while True:
            given, hits = len(hits), snapshot.ranker().top(self._terms, k, mask, accept)
            yield from (hit for hit in hits[given:] if hit[0] > 0)
            if len(hits) < k:
                break
            k *= GROWTH
        # A match may hold no term that ranks: a blank query has none, and a completion is none.
        mask = without(mask, mask_of([doc for _, _, doc in hits], snapshot.slots))
        if size_of(mask) * 50 < snapshot.slots:
            docs: Iterator[int] = iter(snapshot.in_order(mask))
        else:
            docs = filter(flags_of(mask, snapshot.slots).__getitem__, snapshot.order())
        ranks = snapshot.ranks()
        unscored = ((0.0, -ranks[doc], doc) for doc in docs if accept is None or accept(doc))
        yield from merge(unscored, [hit for hit in hits if hit[0] <= 0], reverse=True)
