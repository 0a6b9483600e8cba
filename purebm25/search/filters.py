"""Which documents a search may return: `where`, `must` and `must_not`."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any, Callable, NamedTuple

from ..corpus.metadata import copied
from ..corpus.records import Shelf
from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, flags_of, mask_of
from ..text.phrases import Phrase, comparable
from ..text.tokenizer import strings
from . import values

_BOUNDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


class Filter(NamedTuple):
    """A document passes if it is in `mask` and passes `test`. None rules nothing out."""

    mask: int | None = None
    test: Callable[[int], bool] | None = None
    doubtful: int = -1  # a mask; the others are sure to pass `test`

    def narrowed(self, mask: int) -> Filter:
        return self._replace(mask=mask if self.mask is None else self.mask & mask)

    def passing(self, mask: int) -> int:
        """Those of these documents that pass."""
        mask = mask if self.mask is None else mask & self.mask
        if self.test is None:
            return mask
        failed = [doc for doc in docs_in(mask & self.doubtful) if not self.test(doc)]
        return mask ^ mask_of(failed, mask.bit_length() // 8)


def make_filter(snapshot: Snapshot, where: Any, must: Any = (), must_not: Any = ()) -> Filter:
    needed, barred = _phrases("must", must), _phrases("must_not", must_not)
    predicate = where if callable(where) else None
    found = Filter() if where is None or predicate else _where(snapshot, where)
    if not needed and not barred and predicate is None:
        return found
    # Reading a text is slow, so the postings settle what they can.
    for phrase in needed:
        if (holders := _perhaps_holding(snapshot, phrase)) != -1:
            found = found.narrowed(holders)
    doubtful = -1 if needed or predicate else 0
    for phrase in barred if not doubtful else ():
        doubtful |= _perhaps_holding(snapshot, phrase)
    is_doubtful = None if doubtful == -1 else flags_of(doubtful, snapshot.slots)

    def passes(doc: int) -> bool:
        if is_doubtful and not is_doubtful[doc]:
            return True
        _, text, metadata = snapshot.records.get(doc)
        if predicate is not None and not predicate(copied(metadata)):
            return False
        if not needed and not barred:
            return True
        pieces = list(map(comparable, snapshot.texts(doc)))

        def holds(phrase: Phrase) -> bool:
            if text is None:
                return snapshot.ranker().tfs(phrase.given, [doc]) != [0]
            return any(map(phrase.is_in, pieces))

        return all(map(holds, needed)) and not any(map(holds, barred))

    return Filter(found.mask, passes, doubtful)


def _perhaps_holding(snapshot: Snapshot, phrase: Phrase) -> int:
    ranker, token_lists = snapshot.ranker(), snapshot.records.token_lists
    mask = 0 if token_lists == snapshot.size else -1
    sure = snapshot.settings.tokenizer.sure_terms(phrase.text) if mask else []
    for term in sorted(set(sure), key=snapshot.inverted.df)[:2]:
        mask &= ranker.holders([term])
    return mask | ranker.holders([phrase.given]) if token_lists else mask


def _where(snapshot: Snapshot, where: Any) -> Filter:
    if not isinstance(where, Mapping):
        raise TypeError(f'where must be like {{"year": 2024}} or a function, not {where!r:.60}')
    found = Filter()
    for key, given in where.items():
        wanted, mask = _wanted(key, given), 0
        for first, shelf in snapshot.records.shelves():
            part = values.kept(shelf, "masks", (key, wanted), partial(_mask, shelf, key, wanted))
            mask = mask | part << 8 * first if first else part
        found = found.narrowed(mask)
    return found


def _wanted(key: Any, given: Any) -> Any:
    """A frozenset of values, or a tuple with the name and value of each bound."""
    if isinstance(given, Mapping):
        bounds = tuple(given.items())
        if bounds and all(name in _BOUNDS and _scale_of(value) for name, value in bounds):
            return bounds
    elif not callable(given):
        many = isinstance(given, Iterable) and not isinstance(given, (str, bytes))
        try:
            wanted = frozenset(given if many else [given])
            return frozenset(map(values.clean_path, wanted)) if key == "path" else wanted
        except TypeError:
            pass
    raise TypeError(
        f'where[{key!r}] must be a value, a list of values, or a range like {{"gte": 1, "lt": 9}}, '
        f"not {given!r:.60}; for anything else, make `where` a function of the metadata"
    )


def _scale_of(bound: Any) -> Callable[[Any], Any] | None:
    """What makes a value comparable with this bound."""
    scales = values.as_text, values.as_number
    if re.fullmatch(r"\d{4}-\d\d-\d\d", values.as_text(bound) or ""):
        return values.as_day
    return next((scale for scale in scales if scale(bound) is not None), None)


def _mask(shelf: Shelf, key: Any, wanted: Any) -> int:
    if isinstance(wanted, tuple):
        bounds, wanted = wanted, values.groups(shelf, key)
        for name, bound in bounds:
            scale: Any = _scale_of(bound)
            holds, limit = _BOUNDS[name], scale(bound)
            wanted = [v for v in wanted if (at := scale(v)) is not None and holds(at, limit)]
    elif key == "id":
        return mask_of(map(shelf.numbers.__getitem__, shelf.numbers.keys() & wanted), shelf.size)
    groups = values.groups(shelf, key)
    return mask_of(chain.from_iterable(groups.get(value, ()) for value in wanted), shelf.size)


def _phrases(name: str, given: Any) -> list[Phrase]:
    phrases = list(map(Phrase, strings(name, given)))
    for phrase in phrases:
        if not phrase.text:
            raise ValueError(f"{name} has the blank phrase {phrase.given!r}; leave it out")
    return phrases
