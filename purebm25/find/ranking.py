"""The matches in order of relevance, worked out only as far as they are asked for."""

from __future__ import annotations

from heapq import merge
from itertools import islice
from typing import Any, Iterator, NamedTuple

from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, flags_of, mask_of, size_of, without
from ..engine.ranker import Ranked
from ..search.matcher import Matcher
from .query import Boost, Query
from .reranking import DEPTH, Signals, signals_of

GROWTH = 8  # how many times as many hits are ranked when those that were have run out
NEAR = 200  # hits that are ranked by top k; for any beyond them, all the matches are scored


class Order:
    """Some documents of one snapshot, in some order. Each kind refines its `parent`."""

    _mask: int | None = None

    def __init__(self, parent: Order) -> None:
        self.parent = parent

    @property
    def ranking(self) -> Ranking:
        return self.parent.ranking

    @property
    def scored(self) -> Order:
        """The order that gave the scores, and goes by them."""
        return self.parent.scored

    def within(self, mask: int) -> Iterator[Ranked]:
        """Those that are in `mask`, in order."""
        raise NotImplementedError

    def merits(self, mask: int) -> dict[int, float]:
        """As `within`, but unsorted: the higher a merit, the sooner. Equals go as listed."""
        if self.scored is self:
            return self.scores(mask)
        return {doc: -place for place, (_, _, doc) in enumerate(self.within(mask))}

    def scores(self, mask: int) -> dict[int, float]:
        """Of those that are in `mask`, in insertion order. Only a `scored` order has them."""
        raise NotImplementedError

    def _sorted(self, scores: dict[int, float], start: int) -> Iterator[Ranked]:
        ranks = self.ranking.snapshot.ranks()
        for doc in sorted(scores, key=scores.__getitem__, reverse=True)[start:]:
            yield scores[doc], -ranks[doc], doc

    def all(self) -> Iterator[Ranked]:
        return self.within(self.ranking.snapshot.live())

    def mask(self) -> int:
        if self._mask is None:
            self._mask = self._exact_mask()
        return self._mask

    def counted_for(self, key: Any) -> int:
        """A mask whose documents have the same values of this key as those of `mask()`."""
        return self.mask()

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

    def __init__(
        self, snapshot: Snapshot, query: Query, matcher: Matcher, depth: int = DEPTH
    ) -> None:
        """`depth` hits are read by the second stage."""
        self.snapshot, self.query, self._matcher = snapshot, query, matcher
        self._terms = [*query.terms, *query.guesses]
        self._depth = depth if self._terms else 0
        self._head: dict[int, Reread] | None = None

    @property
    def ranking(self) -> Ranking:
        return self

    @property
    def scored(self) -> Order:
        return self

    def head(self) -> dict[int, Reread]:
        """The hits that the second stage has read, in their new order."""
        if self._head is None:
            first = list(islice(self._by_first_stage(self._matcher.candidates), self._depth))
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
        near = [each.hit for doc, each in head.items() if flags[doc]]
        yield from near
        if len(head) < self._depth:
            return
        given, rest = len(near), self._by_first_stage(mask & self._matcher.candidates)
        for count, hit in enumerate(islice(rest, NEAR), 1):
            if hit.doc not in head:
                given += 1
                yield hit[:3]
            if count == NEAR:
                yield from self._sorted(self.scores(mask), given)

    def scores(self, mask: int) -> dict[int, float]:
        mask &= self.mask()
        docs = self.snapshot.in_order(mask)
        scores = dict(zip(docs, self.snapshot.ranker().scores_of(self._terms, docs)))
        for tier in self._tiers(mask):
            for doc in docs_in(tier.mask) if tier.score else ():
                scores[doc] += tier.score
        scores.update({doc: each.hit[0] for doc, each in self.head().items() if doc in scores})
        return scores

    def _exact_mask(self) -> int:
        return self._matcher.all()

    def _tiers(self, mask: int) -> list[Boost]:
        """The documents that have the same boosts, with the sum of those."""
        tiers = [Boost(mask, 0.0)]
        for boost in self.query.boosts:
            boosted = [Boost(tier.mask & boost.mask, tier.score + boost.score) for tier in tiers]
            others = [Boost(without(tier.mask, boost.mask), tier.score) for tier in tiers]
            tiers = boosted + others
        return [tier for tier in tiers if tier.mask]

    def _by_first_stage(self, mask: int) -> Iterator[_Scored]:
        """Each tier is ranked by itself, and then all are merged."""

        def ranked(tier: Boost) -> Iterator[_Scored]:
            for bm25, minus_rank, doc in self._by_bm25(tier.mask):
                yield _Scored(bm25 + tier.score, minus_rank, doc, bm25)

        return merge(*map(ranked, self._tiers(mask)), reverse=True)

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
