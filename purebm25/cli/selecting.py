"""From `--where` and a typed id to the documents that they mean."""

from __future__ import annotations

import json
import re
from typing import Any, Sequence

from ..corpus.documents import Id
from ..index import Index
from ..search.values import as_number, clean_path
from ..text.lazy import regex
from .terminal import notice

_BOUNDS = {">": "gt", ">=": "gte", "<": "lt", "<=": "lte"}
_YEAR_LAST = regex(r"\d\d?[-./]\d\d?[-./]\d{4}\b")


def parse_where(index: Index, pairs: Sequence[str] | None) -> dict[str, Any] | None:
    """The flags must all hold, but those that give values for one key are alternatives."""
    where: dict[str, Any] = {}
    others = []
    for pair in pairs or ():
        if pair.startswith("{"):
            others.append(_from_json(pair))
            continue
        parts = re.fullmatch(r"(?s)(.+?)([<>]=?|!?=)(.*)", pair)
        if not parts:
            raise ValueError(
                f"--where needs KEY=VALUE, or one of != < <= > >= for the =, not {pair!r}"
            )
        key, sign, value = parts.groups()
        if sign == "!=":
            others.append({"$not": {key: _values(index, key, value)}})
            continue
        wanted = where.setdefault(key, [] if sign == "=" else {})
        if isinstance(wanted, list) != (sign == "="):
            raise ValueError(
                f"--where gives {key!r} both values and a range; give one or the other"
            )
        if sign == "=":
            wanted += _values(index, key, value)
        elif _BOUNDS[sign] in wanted:
            others.append({key: {_BOUNDS[sign]: _bound(index, key, value)}})
        else:
            wanted[_BOUNDS[sign]] = _bound(index, key, value)
    return {**where, "$and": others} if others else where or None


def mention_unknown(index: Index, keys: Sequence[str]) -> None:
    """After nothing was found, since a slip in a key's name matches nothing too."""
    for key in keys:
        if key != "$and" and not _all(index, key):
            known = [name for hit in index.find("")[:1] for name in hit.metadata]
            notice(f"no document has the metadata key {key!r}; the first one has {known[:20]}")


def resolve_id(index: Index, typed: str) -> Id:
    """`1` names the integer id too."""
    is_integer = typed not in index and re.fullmatch(r"-?\d{1,99}", typed) and int(typed) in index
    if not is_integer and typed not in index:
        raise ValueError(f"no document has the id {typed!r}; `search` shows ids")
    return int(typed) if is_integer else typed


def _from_json(text: str) -> Any:
    try:
        where = json.loads(text)
    except ValueError as error:
        raise ValueError(f"--where {text} is not JSON ({error}); check its quotes") from None
    if not where:
        raise ValueError("--where {} has no condition")
    return where


def _values(index: Index, key: str, value: str) -> list[Any]:
    """A value matches as typed, and as the number, truth value, date or paths that it spells."""
    if key == "path":
        glob = re.sub(r"^\./", "", clean_path(value))
        paths = _all(index, key) if re.search("[*?]", glob) else ()
        if not paths or glob in paths:
            return [value, glob]
        return list(index.find("", where={key: {"glob": glob}}).facets(key))
    if re.fullmatch(r"-?\d{1,99}(\.\d+)?", value):
        return [value, float(value) if "." in value else int(value)]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return [value, *[day for day in _all(index, key) if str(day) == value]]
    return [value, value.lower() == "true"] if value.lower() in ("true", "false") else [value]


def _bound(index: Index, key: str, value: str) -> Any:
    """2024 is a number beside prices, and text beside dates."""
    held, number = _all(index, key), as_number(value)
    if number is not None and any(as_number(v) is not None for v in held):
        return number
    if unclear := next(filter(_YEAR_LAST.match, map(str, held)), None):
        raise ValueError(
            f"--where cannot tell the day from the month in {unclear!r} of {key!r}; "
            "save the dates with the year first"
        )
    return value


def _all(index: Index, key: str) -> list[Any]:
    return list(index.find("").facets(key))
