"""Numbers, text and metadata as bytes. Reading them back never runs code from the file."""

from __future__ import annotations

import json
import sys
from array import array
from importlib import import_module
from itertools import repeat
from typing import Any, Iterable

from ..corpus.metadata import is_flat

MAX_DEPTH = 100

_UTF8 = "utf-8", "surrogatepass"

# What JSON lacks is saved as {"\0date": "2024-01-31"}. Each kind's module and class:
_KINDS = {
    "\0datetime": ("datetime", "datetime"),
    "\0date": ("datetime", "date"),
    "\0time": ("datetime", "time"),
    "\0decimal": ("decimal", "Decimal"),
    "\0uuid": ("uuid", "UUID"),
}


def from_numbers(typecode: str, values: Iterable[int]) -> bytes:
    return to_numbers(typecode, values).tobytes()


def to_numbers(typecode: str, values: Iterable[int]) -> array[int]:
    """Between this machine's byte order and the file's, in either direction."""
    numbers = array(typecode, values)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def from_text(text: str) -> bytes:
    return text.encode(*_UTF8)


def to_text(data: bytes) -> str:
    return data.decode(*_UTF8)


def from_texts(texts: Iterable[str]) -> Iterable[bytes]:
    return map(str.encode, texts, *map(repeat, _UTF8))


def to_texts(pieces: Iterable[bytes]) -> list[str]:
    return list(map(bytes.decode, pieces, *map(repeat, _UTF8)))


def from_json(value: Any) -> bytes:
    return from_text(_ENCODER.encode(value))


def to_json(data: bytes) -> Any:
    text = to_text(data)
    return json.loads(text, object_hook=_untagged) if '{"\\u0000' in text else json.loads(text)


def check_storable(value: Any, doc_id: Any, depth: int = 0) -> None:
    """JSON would fail without naming the document, or silently turn a key into a string."""
    if value is None or isinstance(value, (str, int, float)):
        return
    keyed = isinstance(value, dict) and all(isinstance(k, str) and k not in _KINDS for k in value)
    if depth <= MAX_DEPTH and (keyed or isinstance(value, (list, tuple))):
        items = value.values() if keyed else value
        for item in () if is_flat(map(type, items)) else items:
            check_storable(item, doc_id, depth + 1)
    elif _tagged(value) is None:
        raise TypeError(
            f"the metadata of document {doc_id!r} holds {value!r:.60}, which cannot be saved; use "
            "strings, numbers, None, dates, Decimals, UUIDs, and lists and dicts with string keys, "
            f"at most {MAX_DEPTH} deep"
        )


def _tagged(value: Any) -> dict[str, str] | None:
    for tag, (module, name) in _KINDS.items():
        if module in sys.modules and isinstance(value, getattr(sys.modules[module], name)):
            return {tag: value.isoformat() if module == "datetime" else str(value)}
    return None


def _untagged(value: dict[str, Any]) -> Any:
    for tag in _KINDS.keys() & value.keys():
        module, name = _KINDS[tag]
        kind = getattr(import_module(module), name)
        return getattr(kind, "fromisoformat", kind)(value[tag])
    return value


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_tagged)


def to_strings(data: bytes) -> list[str]:
    """From a JSON array. Raises `TypeError` if it has anything else."""
    strings = list(to_json(data))
    "".join(strings)
    return strings
