"""The matches in order of relevance, worked out only as far as they are asked for."""

from __future__ import annotations

from heapq import merge
from itertools import islice
from typing import Iterator, Sequence

from ...corpus.snapshot import Snapshot
from ...engine.masks import flags_of, mask_of, size_of
from ...engine.ranker import Ranked
from ..filters import Filter
from .reranking import DEPTH, Signals, signals_of


class Order:
    """Some documents of one snapshot, in some order."""

    ranking: Ranking
    _mask: int | None = None

    def within(self, mask: int) -> Iterator[Ranked]:
        """Those that are in `mask`, in order."""
        raise NotImplementedError

    def mask(self) -> int:
        if self._mask is None:
            self._mask = self._exact_mask()
        return self._mask

    def size(self) -> int:
        return size_of(self.mask())

    def _exact_mask(self) -> int:
        return mask_of([doc for _, _, doc in self.within(-1)], self.ranking.snapshot.slots)


class Ranking(Order):
    """A score is BM25, plus each of `boosts` whose mask has the document, plus the second stage."""

    def __init__(
        self,
        snapshot: Snapshot,
        terms: list[str],
        words: int,
        boosts: Sequence[tuple[int, float]],
        only: Filter,
    ) -> None:
        self.ranking, self.snapshot, self.terms, self.only = self, snapshot, terms, only
        self._words = words
        self._tiers = [(only.mask or 0, 0.0)]
        for boosted, boost in boosts:
            self._tiers = [
                tier
                for mask, before in self._tiers
                for tier in ((mask & boosted, before + boost), (mask & ~boosted, before))
                if tier[0]
            ]
        self._head: dict[int, tuple[Ranked, Signals]] | None = None

    def head(self) -> dict[int, tuple[Ranked, Signals]]:
        """The hits that the second stage has read, in their new order."""
        if self._head is None:
            first = list(islice(self._by_first_stage(-1), DEPTH))
            plain = sorted([(bm25, rank, doc) for _, rank, doc, bm25 in first], reverse=True)
            signals = dict(
                zip(
                    [hit[2] for hit in plain],
                    signals_of(self.snapshot, self.terms, self._words, plain),
                )
            )
            best = plain[0][0] if plain else 0.0
            scored = [(score + best * signals[d].bonus(), rank, d) for score, rank, d, _ in first]
            self._head = {hit[2]: (hit, signals[hit[2]]) for hit in sorted(scored, reverse=True)}
        return self._head

    def within(self, mask: int) -> Iterator[Ranked]:
        head = self.head() if self.terms else {}
        yield from (hit for doc, (hit, _) in head.items() if mask < 0 or mask >> 8 * doc & 1)
        if len(head) == DEPTH or not self.terms:
            yield from (hit[:3] for hit in self._by_first_stage(mask) if hit[2] not in head)

    def _exact_mask(self) -> int:
        return self.only.passing(-1)

    def _by_first_stage(self, mask: int) -> Iterator[tuple[float, int, int, float]]:
        """Each hit, and then its BM25 alone."""

        def tier(docs: int, boost: float) -> Iterator[tuple[float, int, int, float]]:
            return ((bm25 + boost, rank, doc, bm25) for bm25, rank, doc in self._by_bm25(docs))

        return merge(*[tier(docs & mask, boost) for docs, boost in self._tiers], reverse=True)

    def _by_bm25(self, mask: int) -> Iterator[Ranked]:
        snapshot, test, k = self.snapshot, self.only.test, DEPTH
        hits: list[Ranked] = []
        done = 0
        while mask and self.terms and (not done or len(hits) == k // 8):
            hits = snapshot.ranker().top(self.terms, k, mask, test)
            yield from (hit for hit in hits[done:] if hit[0] > 0)
            done, k = len(hits) or -1, k * 8
        # A match may hold no term that ranks: a blank query has none, and a completion is none.
        mask &= ~mask_of([doc for _, _, doc in hits], snapshot.slots)
        is_few = size_of(mask) * 50 < snapshot.slots
        docs = snapshot.in_order(mask) if is_few else snapshot.order()
        passing = filter(
            test or (lambda _: True), filter(flags_of(mask, snapshot.slots).__getitem__, docs)
        )
        unscored = ((0.0, -snapshot.inverted.rank(doc), doc) for doc in passing)
        yield from merge(unscored, [hit for hit in hits if hit[0] <= 0], reverse=True)
