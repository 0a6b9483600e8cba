"""Favouring the matches with a high value of some key: the recent, the popular or the dear."""

from __future__ import annotations

from array import array
from heapq import heappop, heappush
from itertools import islice
from math import isfinite
from numbers import Real
from typing import Any, Iterator

from ..corpus.snapshot import Snapshot
from ..engine.masks import flags_of
from ..engine.ranker import Ranked
from ..search import values
from .ordering import groups_in_order
from .ranking import NEAR, Order


class Boosted(Order):
    """Each score times 1 + weight * the share of the documents that have a lower value."""

    def __init__(self, parent: Order, key: Any, weight: Any) -> None:
        if isinstance(weight, bool) or not isinstance(weight, Real):
            raise TypeError(f"weight must be a number, not {weight!r:.60}")
        if not (isfinite(weight) and float(weight) >= -1):
            raise ValueError(f"weight must be -1 or more, not {weight}")
        super().__init__(parent)
        self._key, self._weight = key, float(weight)

    @property
    def scored(self) -> Order:
        return self

    def size(self) -> int:
        return self.parent.size()

    def _exact_mask(self) -> int:
        return self.parent.mask()

    def within(self, mask: int) -> Iterator[Ranked]:
        """A hit is given once no later one could pass it, even with the largest factor."""
        shares, weight, given = self._shares(), self._weight, 0
        if self.parent is not self.parent.scored:  # which may have left some out
            mask &= self.parent.mask()
        waiting: list[tuple[float, int, int]] = []  # negated, so that the best is on top
        for score, minus_rank, doc in islice(self.parent.scored.within(mask), NEAR):
            heappush(waiting, (-score * (1 + weight * shares[doc]), -minus_rank, doc))
            while waiting and -waiting[0][0] > max(score, score * (1 + weight)):
                minus_score, rank, best = heappop(waiting)
                yield -minus_score, -rank, best
                given += 1
        yield from self._sorted(self.scores(mask), given)

    def scores(self, mask: int) -> dict[int, float]:
        shares, weight = self._shares(), self._weight
        scores = self.parent.scored.scores(mask & self.mask())
        return {doc: score * (1 + weight * shares[doc]) for doc, score in scores.items()}

    def _shares(self) -> array[float]:
        snapshot = self.ranking.snapshot
        return values.kept(snapshot, "shares", self._key, lambda: _shares(snapshot, self._key))


def _shares(snapshot: Snapshot, key: Any) -> array[float]:
    """A list counts by its highest item, and a document without a value gets 0."""
    is_live, highest = flags_of(snapshot.live(), snapshot.slots), {}
    for place, docs in enumerate(groups_in_order(snapshot, key)):
        highest.update(dict.fromkeys(filter(is_live.__getitem__, docs), place))
    shares = array("d", bytes(8 * snapshot.slots))
    lower: dict[int, int] = {}
    for count, doc in enumerate(sorted(highest, key=highest.__getitem__)):
        shares[doc] = lower.setdefault(highest[doc], count) / snapshot.size
    return shares
