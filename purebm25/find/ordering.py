"""The matches by their metadata: counted, sorted, or one for each value."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import partial
from heapq import merge
from itertools import compress, groupby
from operator import itemgetter
from typing import Any, Iterator

from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..engine.masks import flags_of, mask_of
from ..engine.ranker import Ranked
from ..search import values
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
            if not _is_empty(value):
                docs[sort_key(value)] += holders
        return sorted(docs.items())

    return values.kept(records, "orders", key, make)


def _is_empty(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and not value.strip())


class OnePer(Order):
    """A document without a value stands for itself. A list counts as one value."""

    def __init__(self, parent: Order, key: Any) -> None:
        self.ranking, self.parent, self.key = parent.ranking, parent, key

    def size(self) -> int:
        groups = list(compress(self._groups(), flags_of(self.parent.mask())))
        return groups.count(()) + len(set(groups) - {()})

    def all(self) -> Iterator[Ranked]:
        groups, seen, left = self._groups(), set(), self.size()
        for hit in self.parent.all() if left else ():
            group = groups[hit[2]]
            if not group or group not in seen:
                seen.add(group)
                yield hit
                if not (left := left - 1):
                    break

    def within(self, mask: int) -> Iterator[Ranked]:
        return self.parent.within(mask & self.mask())

    def _exact_mask(self) -> int:
        return mask_of([doc for _, _, doc in self.all()], self.ranking.snapshot.slots)

    def _groups(self) -> list[tuple[Any, ...]]:
        """What each document is grouped by, which is empty if it stands for itself."""
        groups: list[tuple[Any, ...]] = []
        for records in [segment.records for segment in self.ranking.snapshot.segments]:
            groups += values.kept(records, "per", self.key, partial(_groups_of, records, self.key))
        return groups


def _groups_of(records: Records, key: Any) -> list[tuple[Any, ...]]:
    rows = values.column(records, key)
    groups = {
        row: tuple([str(v) if type(v) in (int, float) else v for v in row if not _is_empty(v)])
        for row in set(rows)
    }
    return list(map(groups.__getitem__, rows))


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
        slots, room = self.ranking.snapshot.slots, BATCH
        flags = bytearray(flags_of(mask & self.mask(), slots))
        places: dict[int, int] = {}  # of the group of each document that waits to be ranked

        def waiting() -> list[Ranked]:
            hits = self.parent.within(mask_of(places, slots)) if places else ()
            return sorted(hits, key=lambda hit: places[hit[2]])

        for place, group in enumerate(self._groups()):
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

    def _groups(self) -> Iterator[list[int]]:
        """The documents with each value, in order."""
        snapshot = self.ranking.snapshot
        streams = [
            _from(first, in_order(segment.records, self.key), self.reverse)
            for first, segment in zip(snapshot.firsts, snapshot.segments)
        ]
        if len(streams) == 1:
            return map(itemgetter(1), streams[0])
        merged = merge(*streams, key=itemgetter(0), reverse=self.reverse)
        return ([d for _, docs in same for d in docs] for _, same in groupby(merged, itemgetter(0)))


def _from(first: int, groups: list[tuple[Any, list[int]]], reverse: bool) -> Iterator[Any]:
    ordered = reversed(groups) if reverse else iter(groups)
    return ((key, [first + doc for doc in docs]) for key, docs in ordered) if first else ordered
