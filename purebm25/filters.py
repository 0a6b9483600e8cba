"""Which documents a search may return: `where`, `must` and `must_not`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import Any, Callable, Iterable, List, Sequence, Tuple

from .documents import Metadata, Store, field_texts
from .engine.postings import Postings
from .engine.ranker import mask_of
from .text.phrases import comparable, contains
from .text.tokenizer import Tokenizer, strings

_MANY = (list, tuple, set, frozenset, range)
MASKS_KEPT = 64

_Phrases = List[Tuple[str, str]]  # as given, to match a token; and in the form that matches text


class Filters:
    """For one state of a collection: an edit needs a new one."""

    def __init__(
        self, store: Store, postings: Postings, fields: Mapping[str, int], tokenizer: Tokenizer
    ) -> None:
        self.store, self.postings, self.fields, self.tokenizer = store, postings, fields, tokenizer
        self._slots_by_value: dict[Any, dict[Any, list[int]]] = {}
        self._masks: dict[tuple[Any, frozenset[Any]], int] = {}

    def prepare(
        self, where: Any, must: Any = (), must_not: Any = ()
    ) -> tuple[int | None, Callable[[int], bool] | None]:
        """A mask with 255 in the byte of each document that may pass, and what is left to ask.

        Either is None where it would rule nothing out.
        """
        needed, barred = _phrases("must", must), _phrases("must_not", must_not)
        mask = self._where_mask(where)
        # Reading a text is slow, so the postings rule out what they can.
        for given, cleaned in needed:
            if self.store.token_lists:
                terms = [given] if self.store.token_lists == len(self.store.slots) else []
            else:
                terms = self.tokenizer.sure_terms(cleaned)
            if terms:
                rarest = min(terms, key=self.postings.df)
                holders = self._mask_of(entry >> 8 for entry in self.postings.entries(rarest))
                mask = holders if mask is None else mask & holders
        return mask, self._test(where if callable(where) else None, needed, barred)

    def _where_mask(self, where: Any) -> int | None:
        if where is None or callable(where):
            return None
        if not isinstance(where, Mapping):
            raise TypeError(f'where must be like {{"year": 2024}} or a function, not {where!r:.60}')
        mask = None
        for key, wanted in where.items():
            try:
                many = isinstance(wanted, Iterable) and not isinstance(
                    wanted, (str, bytes, Mapping)
                )
                values = frozenset(wanted if many else [wanted])
                if callable(wanted):
                    raise TypeError
            except TypeError:
                raise TypeError(
                    f"where[{key!r}] must be a value or a list of values, not {wanted!r:.60}; "
                    "for anything else, make `where` a function of the metadata"
                ) from None
            allowed = self._mask(key, values)
            mask = allowed if mask is None else mask & allowed
        return mask

    def _test(
        self, predicate: Callable[[Metadata], Any] | None, needed: _Phrases, barred: _Phrases
    ) -> Callable[[int], bool] | None:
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

    def _mask(self, key: Any, values: frozenset[Any]) -> int:
        mask = self._masks.get((key, values))
        if mask is None:
            if key not in self._slots_by_value:
                self._slots_by_value[key] = _group(self.store.metadata, key)
            if len(self._masks) >= MASKS_KEPT:
                self._masks.clear()
            groups = self._slots_by_value[key]
            slots = chain.from_iterable(groups.get(value, ()) for value in values)
            mask = self._masks[key, values] = self._mask_of(slots)
        return mask

    def _mask_of(self, slots: Iterable[int]) -> int:
        return mask_of(slots, len(self.store.ids))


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


def _phrases(name: str, given: Any) -> _Phrases:
    phrases = [(phrase, comparable(phrase)) for phrase in strings(name, given)]
    for phrase, cleaned in phrases:
        if not cleaned.strip():
            raise ValueError(f"{name} has the blank phrase {phrase!r}; leave it out")
    return phrases
