"""A document's metadata: private copies of it, and the text of its searched fields."""

from __future__ import annotations

from typing import Any, Dict, Mapping

Metadata = Dict[str, Any]

NO_METADATA: Metadata = {}  # shared, so never changed and never handed out
ALSO_SEARCHED = "also_searched"  # a key that is searched whatever the fields, for a file's name
MANY = (list, tuple, set, frozenset, range)  # a value of these kinds stands for each of its items

is_flat = frozenset((str, int, float, bool, type(None))).issuperset


def copied(metadata: Metadata) -> Metadata:
    """A copy that shares nothing changeable with the original."""
    if not metadata or is_flat(map(type, metadata.values())):
        return metadata.copy()
    return {key: _copied(value) for key, value in metadata.items()}


def _copied(value: Any) -> Any:
    if type(value) is list and is_flat(map(type, value)):
        return value[:]
    try:
        hash(value)  # what has a hash promises not to change, and may compare by identity
        return value
    except TypeError:
        from copy import deepcopy

        return deepcopy(value)


def field_texts(
    text: str | None, metadata: Metadata, fields: Mapping[str, int]
) -> list[tuple[str, int]]:
    """Each searched piece of text with its weight. A document given as tokens has none."""
    if text is None:
        return []
    if not metadata:
        return [(text, fields["text"])] if "text" in fields else []
    if ALSO_SEARCHED in metadata:
        fields = {ALSO_SEARCHED: 1, **fields}
    return [
        (piece, weight)
        for name, weight in fields.items()
        for piece in pieces_of(text if name == "text" else metadata.get(name))
    ]


def pieces_of(value: Any) -> list[str]:
    """A field's value as text. What has no text of its own, as None, NaN and a dict, gives none."""
    if isinstance(value, str):
        return [value] if value else []
    return [
        str(item)
        for item in (value if isinstance(value, (list, tuple)) else [value])
        if (isinstance(item, (str, int, float)) or _prints_as_text(item))
        and item == item
        and item != ""
    ]


def _prints_as_text(item: Any) -> bool:
    """As a date, a Decimal, a UUID and a path do."""
    kind: Any = type(item)
    return kind.__module__ != "builtins" and kind.__str__ is not object.__str__
