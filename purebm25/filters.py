"""Which documents a search may return: `where`, `must` and `must_not`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Callable, Iterable, Sequence

from .documents import Metadata, Store, field_texts
from .engine.postings import Postings
from .text.phrases import comparable, contains
from .text.tokenizer import strings

_MANY = (list, tuple, set, frozenset, range)
MASKS_KEPT = 64


class Filters:
    """For one state of a collection: an edit needs a new one."""

    def __init__(self, store: Store, postings: Postings, fields: Mapping[str, int]) -> None:
        self.store, self.postings, self.fields = store, postings, fields
        self._slots_by_value: dict[Any, dict[Any, list[int]]] = {}
        self._mask = lru_cache(MASKS_KEPT)(self._make_mask)

    def mask(self, where: Any) -> int | None:
        """255 in the byte of each document that a mapping allows; None if that is all of them."""
        if where is None or callable(where):
            return None
        if not isinstance(where, Mapping):
            raise TypeError(f'where must be like {{"year": 2024}} or a function, not {where!r:.60}')
        mask = None
        for key, wanted in where.items():
            try:
                values = frozenset(wanted if isinstance(wanted, _MANY) else [wanted])
            except TypeError:
                raise TypeError(
                    f"where[{key!r}] must be a value or a list of values, not {wanted!r:.60}; "
                    "for anything else, make `where` a function of the metadata"
                ) from None
            mask = self._mask(key, values) if mask is None else mask & self._mask(key, values)
        return mask

    def test(self, where: Any, must: Any, must_not: Any) -> Callable[[int], bool] | None:
        """What is left to ask about each document that the mask allows, if anything is."""
        needed, barred = _phrases("must", must), _phrases("must_not", must_not)
        predicate: Callable[[Metadata], Any] | None = where if callable(where) else None
        if not needed and not barred and predicate is None:
            return None

        def passes(slot: int) -> bool:
            text, metadata = self.store.texts[slot], self.store.metadata[slot]
            if predicate is not None and not predicate(metadata.copy()):
                return False
            if not needed and not barred:
                return True
            pieces = [comparable(piece) for piece, _ in field_texts(text, metadata, self.fields)]

            def holds(phrase: tuple[str, str]) -> bool:
                if text is None:
                    return self.postings.tf(phrase[0], slot) > 0
                return any(contains(piece, phrase[1]) for piece in pieces)

            return all(map(holds, needed)) and not any(map(holds, barred))

        return passes

    def _make_mask(self, key: Any, values: Iterable[Any]) -> int:
        if key not in self._slots_by_value:
            self._slots_by_value[key] = _group(self.store.metadata, key)
        mask = bytearray(len(self.store.ids))
        for value in values:
            for slot in self._slots_by_value[key].get(value, ()):
                mask[slot] = 255
        return int.from_bytes(mask, "little")


def _group(records: Sequence[Metadata], key: Any) -> dict[Any, list[int]]:
    holders = [(slot, record[key]) for slot, record in enumerate(records) if key in record]
    if not holders:
        known = sorted({str(name) for record in records for name in record})
        raise ValueError(f"no document has the metadata key {key!r}; the keys are {known[:20]}")
    slots = defaultdict(list)
    for slot, value in holders:
        for item in value if isinstance(value, _MANY) else [value]:
            try:
                slots[item].append(slot)
            except TypeError:  # a dict or the like, which no value in `where` can equal
                continue
    return slots


def _phrases(name: str, given: Any) -> list[tuple[str, str]]:
    """Each phrase as given, to match a token, and in the form that matches text."""
    phrases = [(phrase, comparable(phrase)) for phrase in strings(name, given)]
    for phrase, cleaned in phrases:
        if not cleaned:
            raise ValueError(f"{name} has the blank phrase {phrase!r}; leave it out")
    return phrases
