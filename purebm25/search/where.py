"""The documents whose metadata fits a `where` mapping."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Mapping
from functools import partial, reduce
from itertools import chain
from typing import Any, Callable, NamedTuple

from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..engine.masks import mask_of, without
from . import values

MAX_DEPTH = 200  # of $and, $or and $not

_BOUNDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


class _Condition(NamedTuple):
    """On one key. A value must be one of `equal`, or else pass every one of `tests`."""

    key: Any
    equal: frozenset[Any] = frozenset()
    tests: tuple[tuple[str, Any], ...] = ()  # "glob" or a bound's name, with what it is given


def matching(snapshot: Snapshot, where: Any, depth: int = 0) -> int:
    """A mask, in which removed documents may be."""
    if not isinstance(where, Mapping):
        raise TypeError(f'where must be like {{"year": 2024}} or a function, not {where!r:.60}')
    if depth > MAX_DEPTH:
        raise ValueError(f"where is nested over {MAX_DEPTH} deep")
    mask = snapshot.live() if not where else None
    for key, given in where.items():
        if key == "$not":
            part = without(snapshot.live(), matching(snapshot, given, depth + 1))
        elif key in ("$and", "$or"):
            if not isinstance(given, (list, tuple)):
                raise TypeError(f"where[{key!r}] must be a list of mappings, not {given!r:.60}")
            parts = (matching(snapshot, item, depth + 1) for item in given)
            part = (
                reduce(operator.or_, parts, 0)
                if key == "$or"
                else reduce(operator.and_, parts, snapshot.live())
            )
        else:
            part = _fitting(snapshot, _condition(key, given))
        mask = part if mask is None else mask & part
    return mask or 0


def _fitting(snapshot: Snapshot, condition: _Condition) -> int:
    mask = 0
    for first, segment in zip(snapshot.firsts, snapshot.segments):
        records = segment.records
        if values.may_have(records, condition.key):
            part = values.kept(records, "masks", condition, partial(_mask, records, condition))
            mask = mask | part << 8 * first if first else part
    return mask


def _condition(key: Any, given: Any) -> _Condition:
    if isinstance(given, Mapping):
        if given and all(map(_is_test, given, given.values())):
            return _Condition(key, tests=tuple(given.items()))
    elif not callable(given):
        many = isinstance(given, Iterable) and not isinstance(given, (str, bytes))
        try:
            wanted = frozenset(given if many else [given])
            return _Condition(
                key, frozenset(map(values.clean_path, wanted)) if key == "path" else wanted
            )
        except TypeError:
            pass
    raise TypeError(
        f'where[{key!r}] must be a value, a list of values, a range like {{"gte": 1, "lt": 9}} or '
        f'a glob like {{"glob": "*.docx"}}, not {given!r:.60}; for anything else, make `where` a '
        "function of the metadata"
    )


def _is_test(name: Any, given: Any) -> bool:
    return isinstance(given, str) if name == "glob" else name in _BOUNDS and bool(_scale_of(given))


def _mask(records: Records, condition: _Condition) -> int:
    key, tests = condition.key, condition.tests
    if key == "id" and not tests:
        numbers = records.numbers
        return mask_of([numbers[i] for i in condition.equal if i in numbers], records.size)
    groups = values.groups(records, key)
    wanted: Iterable[Any] = groups if tests else condition.equal
    for name, given in tests:
        wanted = filter(_glob_test(given) if name == "glob" else _bound_test(name, given), wanted)
    return mask_of(chain.from_iterable(groups.get(value, ()) for value in wanted), records.size)


def _glob_test(glob: str) -> Callable[[Any], Any]:
    """Only * and ? are special, and it may start after any folder. [공지] is a name, not a set."""
    from fnmatch import translate

    glob = re.sub(r"^\./", "", values.clean_path(glob)).replace("[", "[[]")
    forms = [re.compile(translate(form)) for form in {glob, f"*/{glob}", glob.replace("**/", "")}]
    return lambda value: isinstance(value, str) and any(form.match(value) for form in forms)


def _bound_test(name: str, bound: Any) -> Callable[[Any], Any]:
    scale: Any = _scale_of(bound)
    holds, limit = _BOUNDS[name], scale(bound)
    return lambda value: (at := scale(value)) is not None and holds(at, limit)


def _scale_of(bound: Any) -> Callable[[Any], Any] | None:
    """What makes a value comparable with this bound."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", values.as_text(bound) or ""):
        return values.as_day
    return next((s for s in (values.as_text, values.as_number) if s(bound) is not None), None)
