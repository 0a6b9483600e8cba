"""The matches by their metadata: counted, sorted, or one for each value."""

from __future__ import annotations

from collections import Counter
from heapq import merge
from itertools import chain, compress, groupby
from operator import itemgetter
from typing import Any, Iterator

from ...corpus.snapshot import Snapshot
from ...engine.masks import flags_of, mask_of
from ...engine.ranker import Ranked
from .. import values
from .ranking import Order

BATCH = 64  # documents that are ranked at once, at first


def facets(snapshot: Snapshot, mask: int, key: Any) -> dict[Any, int]:
    """Commonest first, and of equal counts the lower value."""
    counts: Counter[Any] = Counter()
    for row, count in _rows(snapshot, mask, key).items():
        for value in row:
            counts[value] += count
    return dict(sorted(counts.items(), key=lambda item: (-item[1], values.sort_key(item[0]))))


def _rows(snapshot: Snapshot, mask: int, key: Any) -> Counter[tuple[Any, ...]]:
    flags = flags_of(mask)
    rows: Counter[tuple[Any, ...]] = Counter()
    for first, shelf in snapshot.records.shelves():
        rows.update(compress(values.column(shelf, key), flags[first:]))
    return rows


def _row(snapshot: Snapshot, doc: int, key: Any) -> tuple[Any, ...]:
    first, shelf = snapshot.records.shelves()[doc >= snapshot.records.base.size]
    return values.column(shelf, key)[doc - first]


class OnePer(Order):
    """A document without the key stands for itself. A list counts as one value."""

    def __init__(self, parent: Order, key: Any) -> None:
        self.ranking, self.parent, self.key = parent.ranking, parent, key

    def size(self) -> int:
        rows = _rows(self.ranking.snapshot, self.parent.mask(), self.key)
        return rows.pop((), 0) + len(rows)

    def within(self, mask: int) -> Iterator[Ranked]:
        return self._firsts() if mask < 0 else self.parent.within(mask & self.mask())

    def _firsts(self) -> Iterator[Ranked]:
        seen, left = set(), self.size()
        for hit in self.parent.within(-1) if left else ():
            row = _row(self.ranking.snapshot, hit[2], self.key)
            if not row or row not in seen:
                seen.add(row)
                yield hit
                if not (left := left - 1):
                    break


class Sorted(Order):
    """Equal values keep the parent's order, and documents without one come last."""

    def __init__(self, parent: Order, key: Any, reverse: bool) -> None:
        self.ranking, self.parent, self.key, self.reverse = parent.ranking, parent, key, reverse

    def size(self) -> int:
        return self.parent.size()

    def _exact_mask(self) -> int:
        return self.parent.mask()

    def within(self, mask: int) -> Iterator[Ranked]:
        """Ranking has a cost for each call, so small groups of equal values share one."""
        snapshot, mask = self.ranking.snapshot, mask & self.mask()
        flags, room = bytearray(flags_of(mask, snapshot.slots)), BATCH
        places: dict[int, int] = {}
        for place, docs in enumerate(chain(self._groups(), [None])):
            docs = None if docs is None else list(filter(flags.__getitem__, docs))
            if places and (docs is None or len(places) + len(docs) > room):
                batch = self.parent.within(mask_of(places, snapshot.slots))
                yield from sorted(batch, key=lambda hit: places[hit[2]])
                places, room = {}, room * 2
            for doc in docs or ():
                flags[doc] = 0  # a list is sorted by the item that comes first
            if docs and len(docs) > room:
                yield from self.parent.within(mask_of(docs, snapshot.slots))
            elif docs:
                places.update(dict.fromkeys(docs, place))
        yield from self.parent.within(int.from_bytes(flags, "little"))

    def _groups(self) -> Iterator[list[int]]:
        """The documents with each value, in order."""
        shelves = self.ranking.snapshot.records.shelves()
        streams = [
            _from(first, values.in_order(shelf, self.key), self.reverse) for first, shelf in shelves
        ]
        if len(streams) == 1:
            return map(itemgetter(1), streams[0])
        merged = merge(*streams, key=itemgetter(0), reverse=self.reverse)
        return ([d for _, docs in same for d in docs] for _, same in groupby(merged, itemgetter(0)))


def _from(first: int, groups: list[tuple[Any, list[int]]], reverse: bool) -> Iterator[Any]:
    ordered = reversed(groups) if reverse else iter(groups)
    return ((key, [first + doc for doc in docs]) for key, docs in ordered) if first else ordered
