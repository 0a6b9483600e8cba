"""One hit for each group of matches: those with one value of a key, or with one text."""

from __future__ import annotations

from functools import partial
from itertools import compress
from math import inf
from typing import Any, Callable, Iterator

from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, flags_of, mask_of, without
from ..engine.ranker import Ranked
from ..search import values
from .ranking import Order

TEXT = object()  # in place of a key


class OnePer(Order):
    def __init__(self, parent: Order, key: Any) -> None:
        super().__init__(parent)
        self._key = key

    def _groups(self) -> list[Any]:
        """Each document's group, or None if it stands for itself."""
        snapshot = self.ranking.snapshot
        return _by_text(snapshot) if self._key is TEXT else by_key(self._key, snapshot)

    def size(self) -> int:
        if self._mask is not None:
            return super().size()
        # Counting the groups needs no scores.
        groups = list(compress(self._groups(), flags_of(self.parent.mask())))
        distinct = set(groups)
        return len(distinct) - 1 + groups.count(None) if None in distinct else len(distinct)

    def all(self) -> Iterator[Ranked]:
        groups, seen = self._groups(), set()
        for hit in self.parent.all():
            group = groups[hit[2]]
            if group is None or group not in seen:
                seen.add(group)
                yield hit

    def within(self, mask: int) -> Iterator[Ranked]:
        return self.parent.within(mask & self.mask())

    def others_in_group(self, doc: int) -> list[int]:
        """The matches that were folded into this one, in their order."""
        groups, slots = self._groups(), self.ranking.snapshot.slots
        if groups[doc] is None:
            return []
        same = mask_of(_places_of(groups[doc], groups), slots)
        others = without(same, mask_of([doc], slots))
        return [hit[2] for hit in self.parent.within(others)] if others else []

    def counted_for(self, key: Any) -> int:
        """Where all the documents of a group agree, as a file's passages do, any will do."""
        snapshot, groups = self.ranking.snapshot, self._groups()

        def all_agree() -> bool:
            pairs = {pair for pair in zip(groups, by_key(key, snapshot)) if pair[0] is not None}
            return len(pairs) == len(dict(pairs))

        if values.kept(snapshot, "agreement", (self._key, key), all_agree):
            return self._best_of_each(dict.fromkeys(docs_in(self.parent.mask()), 0.0))
        return self.mask()

    def _exact_mask(self) -> int:
        return self._best_of_each(self.parent.merits(self.parent.mask()))

    def _best_of_each(self, merits: dict[int, float]) -> int:
        groups, alone, best = self._groups(), [], {}
        highest: dict[Any, float] = {}
        for doc, merit in merits.items():
            group = groups[doc]
            if group is None:
                alone.append(doc)
            elif merit > highest.get(group, -inf):
                best[group], highest[group] = doc, merit
        return mask_of([*best.values(), *alone], self.ranking.snapshot.slots)


def by_key(key: Any, snapshot: Snapshot) -> list[Any]:
    """A list counts as one value, and a table's cell "5" is the 5 of another file."""

    def groups_of(records: Records) -> list[Any]:
        rows = values.column(records, key)
        groups = {row: _as_group(row) for row in set(rows)}
        return list(map(groups.__getitem__, rows))

    return _of_each_segment(snapshot, "per", key, groups_of)


def _by_text(snapshot: Snapshot) -> list[Any]:
    from hashlib import blake2b

    def digest(text: str) -> bytes:
        return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=15).digest()

    def groups_of(records: Records) -> list[Any]:
        return [digest(text) if text else None for text in records.texts]

    return _of_each_segment(snapshot, "texts", None, groups_of)


def _as_group(row: tuple[Any, ...]) -> Any:
    filled = [str(v) if type(v) in (int, float) else v for v in row if not values.is_empty(v)]
    return tuple(filled) if len(filled) > 1 else next(iter(filled), None)


def _of_each_segment(
    snapshot: Snapshot, kind: str, key: Any, make: Callable[[Records], list[Any]]
) -> list[Any]:
    def joined() -> list[Any]:
        groups: list[Any] = []
        for segment in snapshot.segments:
            groups += values.kept(segment.records, kind, key, partial(make, segment.records))
        return groups

    return values.kept(snapshot, kind, key, joined)


def _places_of(group: Any, groups: list[Any]) -> Iterator[int]:
    at = -1
    for _ in range(groups.count(group)):
        at = groups.index(group, at + 1)
        yield at
