"""A set of documents as one integer, with 255 in the byte of each. `&` and `|` then run in C."""

from __future__ import annotations

from itertools import compress
from typing import Iterable

_FULL = b"\0" + b"\xff" * 255


def mask_of(docs: Iterable[int], slots: int) -> int:
    flags = bytearray(slots)
    for doc in docs:
        flags[doc] = 255
    return int.from_bytes(flags, "little")


def nonzero(values: bytes | bytearray) -> int:
    """The documents whose byte is not 0."""
    return int.from_bytes(values.translate(_FULL), "little")


def flags_of(mask: int, slots: int = 0) -> bytes:
    """A byte for each document, for at least `slots` of them."""
    return mask.to_bytes(max(slots, mask.bit_length() // 8), "little")


def size_of(mask: int) -> int:
    return flags_of(mask).count(255)


def docs_in(mask: int) -> list[int]:
    return docs_of(flags_of(mask))


def docs_of(flags: bytes | bytearray) -> list[int]:
    if flags.count(255) * 8 > len(flags):
        return list(compress(range(len(flags)), flags))
    docs, doc = [], flags.find(255)
    while doc >= 0:
        docs.append(doc)
        doc = flags.find(255, doc + 1)
    return docs


def among(docs: Iterable[int], mask: int | None, slots: int) -> Iterable[int]:
    return docs if mask is None else filter(flags_of(mask, slots).__getitem__, docs)


def without(mask: int, others: int) -> int:
    """As `mask & ~others`, which is ten times slower for having a negative number in it."""
    return mask ^ (mask & others)
