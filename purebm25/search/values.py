"""The documents that have each value of a metadata key, for filters, facets and sorting.

Everything here is kept with the segment that it was made from, so an edit redoes only a small one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from numbers import Number
from typing import Any, Callable, TypeVar
from unicodedata import normalize

from ..corpus.metadata import MANY
from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..text.lazy import regex

T = TypeVar("T")

KEPT = 32  # things of one kind, in one segment

_NUMBER = regex(r"[-+]?(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?")
_DATE = r"(\d{4})[-./년] ?(\d\d?)(?:[-./월] ?(\d\d?)(?!\d)[.일]?|월?$)"  # 2024. 1. 5. and the like


def kept(owner: Records | Snapshot, kind: str, key: Any, make: Callable[[], T]) -> T:
    made = owner.derived.setdefault(kind, {})
    value = made.get(key)
    if value is None:
        if len(made) >= KEPT:
            made.clear()
        value = made[key] = make()
    return value  # type: ignore[no-any-return]


def may_have(records: Records, key: Any) -> bool:
    """False if no document has the key, which then need not be looked for in each."""
    if key == "id" or key in records.derived.get("columns", ()):
        return True
    keys = kept(records, "keys", None, lambda: set().union(*records.metadata))
    return key in keys or (isinstance(key, str) and key.partition(".")[0] in keys)


def column(records: Records, key: Any) -> list[tuple[Any, ...]]:
    """Each document's distinct values: none, one, or the items of a list."""

    def make() -> list[tuple[Any, ...]]:
        if key == "id":
            return list(zip(records.ids))
        is_nested = isinstance(key, str) and "." in key
        rows = [
            values_of(row[key], key) if key in row else _nested(row, key) if is_nested else ()
            for row in records.metadata
        ]
        shared: dict[Any, Any] = {}
        return list(map(shared.setdefault, rows, rows))

    return kept(records, "columns", key, make)


def _nested(metadata: Any, key: str) -> tuple[Any, ...]:
    """The values at a key such as seller.name, through any lists on the way."""
    found = [metadata]
    for name in key.split("."):
        inner = [item[name] for item in found if isinstance(item, Mapping) and name in item]
        found = [
            item for value in inner for item in (value if isinstance(value, MANY) else [value])
        ]
    return values_of(found, key)


def groups(records: Records, key: Any) -> dict[Any, list[int]]:
    def make() -> dict[Any, list[int]]:
        docs = defaultdict(list)
        for doc, values in enumerate(column(records, key)):
            for value in values:
                docs[value].append(doc)
        return dict(docs)

    return kept(records, "groups", key, make)


def is_empty(value: Any) -> bool:
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def clean_path(path: Any) -> Any:
    """Paths compare in NFC and with /, whichever system wrote them."""
    return normalize("NFC", path).replace("\\", "/") if isinstance(path, str) else path


def as_number(value: Any) -> Any:
    """A number, also one in a table's cell, which is text; or else None."""
    if isinstance(value, str):
        if not _NUMBER.fullmatch(value):
            return None
        return (float if "." in value else int)(value.replace(",", ""))
    is_number = isinstance(value, Number) and not isinstance(value, complex)
    return value if is_number and value == value else None


def as_text(value: Any) -> str | None:
    """Text, or a date in the ISO form that sorts as dates do; or else None."""
    if isinstance(value, str):
        date = re.match(_DATE, value) if value[4:5] in "-./년" and value[:4].isdigit() else None
        if not date:
            return value
        return "-".join([part.zfill(2) for part in date.groups() if part]) + value[date.end() :]
    return value.isoformat() if hasattr(value, "isoformat") else None


def as_day(value: Any) -> str | None:
    """`as_text` without any time of day, so that "up to the 30th" takes in all of the 30th."""
    text = as_text(value)
    return text[:10] if text and text[10:11] in "T " else text


def values_of(value: Any, key: Any) -> tuple[Any, ...]:
    if type(value) is str:
        return (clean_path(value) if key == "path" else value,)
    found: dict[Any, None] = {}
    for item in value if isinstance(value, MANY) else [value]:
        try:
            found[item] = None
        except TypeError:  # a dict or the like, which no value in `where` can equal
            continue
    return tuple(found)


def paths_in(snapshot: Snapshot) -> set[str]:
    """That its live documents have."""
    return {
        path
        for segment in snapshot.segments
        for path, docs in groups(segment.records, "path").items()
        if isinstance(path, str) and not segment.dead.issuperset(docs)
    }


def check_fields(snapshot: Snapshot) -> None:
    """A field that no document has is a slip of the hand."""
    for name in snapshot.settings.fields.keys() - {"title", "text"}:
        rows = (row for segment in snapshot.segments for row in segment.records.metadata)
        if snapshot.size and not any(name in row for row in rows):
            keys = ["text", *snapshot.record(snapshot.order()[0])[2]]
            raise ValueError(f"no document has the field {name!r}; the first one has {keys}")
