"""How one term's postings are laid out in bytes. No other file knows.

A *list* has five bytes for each document that holds the term, in ascending order: the document's
number (three, little-endian), the grade (see grades.py) and the tf. A tf of `LARGE_TF` has its
true value in a dict beside the lists.

A *column* is for a frequent term: every document's tf, then every document's grade, then the
number of documents that hold it (four bytes), then 0. No list ends in 0.
"""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import compress
from operator import getitem
from typing import AbstractSet, Dict, Iterable, Mapping, NamedTuple, Sequence

from .grades import LARGE_TF, grades_at

MAX_DOCUMENTS = 1 << 24
COLUMN_SHARE = 16  # a term in one document of this many gets a column
_COLUMN_LEAST = 32  # documents; a shorter list is quick enough
_SHORT_LIST = 80  # bytes

Large = Dict[str, Dict[int, int]]  # by term and document


class Batch(NamedTuple):
    """The lists of consecutive documents, numbered from `first`."""

    first: int
    lists: dict[str, bytes]
    large: Large
    lengths: array[int]


@lru_cache(None)
def _ending(tf: int, grade: int) -> bytes:
    return bytes((grade, tf))


@lru_cache(256)
def _endings(grades: bytes) -> list[bytes]:
    return list(map(_ending, range(256), grades))


def check_room(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise ValueError(f"an index holds at most {MAX_DOCUMENTS:,} documents; split it")


def invert(documents: Iterable[Mapping[str, int]], first: int = 0) -> Batch:
    """Index each document's term counts."""
    batch = _, lists, large, lengths = Batch(first, {}, {}, array("Q"))
    # Most lists stay short, and are simply made anew for each entry. Only long ones grow in
    # place, and their dict is small enough to stay in the CPU's cache.
    growing: dict[str, bytearray] = {}
    find_or_start, find_long = lists.setdefault, growing.get
    for doc, counts in enumerate(documents, first):
        check_room(doc + 1)
        lengths.append(sum(counts.values()))
        number, endings = doc.to_bytes(3, "little"), _endings(grades_at(lengths[-1]))
        single = number + endings[1]  # the terms that no other document has all share this list
        for term, tf in counts.items():
            entry = single
            if tf > 1:
                if tf >= LARGE_TF:
                    large.setdefault(term, {})[doc], tf = tf, LARGE_TF
                entry = number + endings[tf]
            long = find_long(term)
            if long is not None:
                long += entry
            elif (short := find_or_start(term, entry)) is not entry:
                if len(short) < _SHORT_LIST:
                    lists[term] = short + entry
                else:
                    growing[term] = bytearray(short + entry)
    while growing:
        term, long = growing.popitem()
        lists[term] = bytes(long)
    if len(lengths) > 1000:  # these hold a table for each length by now
        _endings.cache_clear()
        grades_at.cache_clear()
    return batch


def is_column(data: bytes) -> bool:
    """If so, `data[doc]` is that document's tf."""
    return not data[-1]


def count(data: bytes) -> int:
    """How many documents hold the term."""
    return len(data) // 5 if data[-1] else int.from_bytes(data[-5:], "little")


def column(data: bytes, slots: int) -> tuple[bytes, bytes]:
    """The tf and the grade of every document."""
    if not is_column(data):
        data = _extended(b"", data, slots)
    return data[:slots], data[slots:-5]


def unpack(data: bytes) -> tuple[array[int], bytes, bytes]:
    """The documents that hold the term, ascending, and the tf and the grade of each."""
    if not data[-1]:
        tfs, grades = column(data, _slots(data))
        docs = array("I", compress(range(len(tfs)), tfs))
        return docs, tfs.translate(None, b"\0"), grades.translate(None, b"\0")
    numbers = bytearray(data)
    del numbers[4::5]
    numbers[3::4] = bytearray(len(data) // 5)
    docs = array("I", numbers)
    if sys.byteorder == "big":
        docs.byteswap()
    return docs, data[4::5], data[3::5]


def pack(docs: Sequence[int], tfs: bytes, lengths: Sequence[int]) -> bytes:
    """A list, from documents and tfs. `lengths` has every document's."""
    numbers, data = array("I", docs), bytearray(5 * len(tfs))
    if sys.byteorder == "big":
        numbers.byteswap()
    raw = numbers.tobytes()
    data[0::5], data[1::5], data[2::5], data[4::5] = raw[0::4], raw[1::4], raw[2::4], tfs
    data[3::5] = bytes(map(getitem, map(grades_at, map(lengths.__getitem__, docs)), tfs))
    return bytes(data)


def shifted(data: bytes, by: int) -> bytes:
    """A list with `by` added to each document's number."""
    ones = int.from_bytes(b"\1\0\0\0\0" * (len(data) // 5), "little")
    return (int.from_bytes(data, "little") + by * ones).to_bytes(len(data), "little")


def joined(data: bytes, later: bytes, slots: int) -> bytes:
    """`data` and a list of later documents, in the form that suits a segment of `slots`."""
    if data and is_column(data):
        return _extended(data, later, slots) if later or _slots(data) != slots else data
    data += later
    return data if len(data) < 5 * frequent_from(slots) else _extended(b"", data, slots)


def frequent_from(slots: int) -> int:
    """The number of documents from which a term is better off as a column."""
    return max(_COLUMN_LEAST, slots // COLUMN_SHARE)


def _slots(data: bytes) -> int:
    return (len(data) - 5) // 2


def _extended(data: bytes, later: bytes, slots: int) -> bytes:
    """A column of `slots`, from a column or nothing, and a list."""
    parts = column(data, _slots(data)) if data else (b"", b"")
    tfs, grades = [bytearray(part.ljust(slots, b"\0")) for part in parts]
    for doc, tf, grade in zip(*unpack(later)) if later else ():
        tfs[doc] = tf
        grades[doc] = grade
    total = (count(data) if data else 0) + len(later) // 5
    return b"".join((tfs, grades, total.to_bytes(5, "little")))


def long_ones(lists: Mapping[str, bytes], slots: int) -> list[str]:
    """The terms that have a column, or should get one, and perhaps a few more."""
    least = min(5 * frequent_from(slots), 2 * slots)
    return list(compress(lists, map(least.__le__, map(len, lists.values()))))


def longest_lists(lists: Mapping[str, bytes], least: int) -> list[str]:
    """The terms in this many documents or more that have no column, commonest first."""
    terms = compress(lists, map((5 * least).__le__, map(len, lists.values())))
    return sorted([t for t in terms if not is_column(lists[t])], key=lambda t: -len(lists[t]))


def perhaps_holding(lists: Mapping[str, bytes], docs: AbstractSet[int]) -> list[str]:
    """The terms of these documents, and others where ruling them out would not pay."""
    if len(docs) > 8:
        return list(lists)
    needles = [doc.to_bytes(3, "little") for doc in docs]
    found = [[term for term, data in lists.items() if n in data or not data[-1]] for n in needles]
    return list(set().union(*found))


def without(data: bytes, dead: AbstractSet[int], span: tuple[int, int]) -> tuple[bytes, int]:
    """What is left without these documents, whose lowest and highest are `span`; and their tf."""
    if is_column(data):
        gone = [doc for doc in dead if data[doc]]
        left, slots, edited = count(data) - len(gone), _slots(data), bytearray(data)
        for doc in gone:
            edited[doc] = edited[slots + doc] = 0
        edited[-5:] = max(left, 0).to_bytes(5, "little")
        return bytes(edited) if left > 0 else b"", sum([data[doc] for doc in gone])
    docs, tfs, _ = unpack(data)
    near = range(bisect_left(docs, span[0]), bisect_right(docs, span[1]))
    gone = list(compress(near, map(dead.__contains__, docs[near.start : near.stop])))
    kept = [data[5 * a + 5 : 5 * b] for a, b in zip([-1, *gone], [*gone, len(docs)])]
    return b"".join(kept), sum([tfs[at] for at in gone])


def is_sound(data: bytes, slots: int) -> bool:
    """Whether bytes from a file can be searched without an error."""
    if data and is_column(data):
        return len(data) == 2 * slots + 5 and 0 < count(data) <= slots
    if not data or len(data) % 5:
        return False
    docs, tfs, _ = unpack(data)
    return max(docs) < slots and 0 not in tfs
