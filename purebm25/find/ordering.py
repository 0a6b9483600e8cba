"""The matches by their metadata: counted, narrowed or sorted."""

from __future__ import annotations

from collections import Counter, defaultdict
from heapq import merge
from itertools import compress, groupby
from operator import itemgetter
from typing import Any, Iterator

from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..engine.masks import flags_of, mask_of
from ..engine.ranker import Ranked
from ..search import values
from ..search.matcher import Matcher
from ..text.characters import fold_accents
from ..text.phrases import comparable
from .ranking import Order

BATCH = 64  # documents that are ranked at once, at first


def facets(snapshot: Snapshot, mask: int, key: Any) -> dict[Any, int]:
    """Commonest first, and of equal counts the lower value."""
    flags = flags_of(mask)
    rows: Counter[tuple[Any, ...]] = Counter()
    for first, segment in zip(snapshot.firsts, snapshot.segments):
        rows.update(compress(values.column(segment.records, key), flags[first:]))
    # A table's cell "5" is the 5 of another file.
    numbers = {str(value): value for row in rows for value in row if type(value) in (int, float)}
    counts: Counter[Any] = Counter()
    for row, count in rows.items():
        for value in {numbers.get(value, value) for value in row} if numbers else row:
            counts[value] += count
    return dict(sorted(counts.items(), key=lambda item: (-item[1], sort_key(item[0]))))


def sort_key(value: Any) -> tuple[int, Any, str]:
    """Numbers, also those written as text, come first; then text and dates, as in a dictionary."""
    number = values.as_number(value)
    if number is not None:
        return 0, number, ""
    text = values.as_text(value) or str(value)
    return 1, fold_accents(comparable(text)), text


def in_order(records: Records, key: Any) -> list[tuple[Any, list[int]]]:
    """Each value's `sort_key` with its documents, lowest first."""

    def make() -> list[tuple[Any, list[int]]]:
        docs: dict[Any, list[int]] = defaultdict(list)
        for value, holders in values.groups(records, key).items():
            if not values.is_empty(value):
                docs[sort_key(value)] += holders
        return sorted(docs.items())

    return values.kept(records, "orders", key, make)


def groups_in_order(snapshot: Snapshot, key: Any, reverse: bool = False) -> Iterator[list[int]]:
    """The documents with each value, removed ones too."""
    streams = [
        _from(first, in_order(segment.records, key), reverse)
        for first, segment in zip(snapshot.firsts, snapshot.segments)
    ]
    if len(streams) == 1:
        return map(itemgetter(1), streams[0])
    merged = merge(*streams, key=itemgetter(0), reverse=reverse)
    return ([d for _, docs in same for d in docs] for _, same in groupby(merged, itemgetter(0)))


class Narrowed(Order):
    """Those that a filter allows, in the same order."""

    def __init__(self, parent: Order, only: Matcher) -> None:
        super().__init__(parent)
        self._only = only

    def within(self, mask: int) -> Iterator[Ranked]:
        hits = self.parent.within(mask & self._only.candidates)
        return hits if self._only.is_exact else (hit for hit in hits if self._only.has(hit[2]))

    def merits(self, mask: int) -> dict[int, float]:
        return self.parent.merits(mask & self.mask())

    def _exact_mask(self) -> int:
        return self._only.among(self.parent.mask())


class Sorted(Order):
    """Equal values keep the parent's order, and documents without one come last."""

    def __init__(self, parent: Order, key: Any, reverse: bool) -> None:
        super().__init__(parent)
        self.key, self.reverse = key, reverse

    def size(self) -> int:
        return self.parent.size()

    def _exact_mask(self) -> int:
        return self.parent.mask()

    def within(self, mask: int) -> Iterator[Ranked]:
        """Ranking has a cost for each call, so small groups of equal values share one."""
        slots, room = self.ranking.snapshot.slots, BATCH
        flags = bytearray(flags_of(mask & self.mask(), slots))
        places: dict[int, int] = {}  # of the group of each document that waits to be ranked

        def waiting() -> list[Ranked]:
            hits = self.parent.within(mask_of(places, slots)) if places else ()
            return sorted(hits, key=lambda hit: places[hit[2]])

        for place, group in enumerate(
            groups_in_order(self.ranking.snapshot, self.key, self.reverse)
        ):
            docs = list(filter(flags.__getitem__, group))
            if places and len(places) + len(docs) > room:
                yield from waiting()
                places, room = {}, room * 2
            for doc in docs:
                flags[doc] = 0  # a list is sorted by the item that comes first
            if len(docs) > room:
                yield from self.parent.within(mask_of(docs, slots))
            else:
                places.update(dict.fromkeys(docs, place))
        yield from waiting()
        yield from self.parent.within(int.from_bytes(flags, "little"))


def _from(first: int, groups: list[tuple[Any, list[int]]], reverse: bool) -> Iterator[Any]:
    ordered = reversed(groups) if reverse else iter(groups)
    return ((key, [first + doc for doc in docs]) for key, docs in ordered) if first else ordered
