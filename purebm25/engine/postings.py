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
from operator import getitem, itemgetter
from typing import AbstractSet, Dict, Iterable, Mapping, Sequence

from .grades import LARGE_TF, grades_at

COLUMN_SHARE = 16  # a term in one document of this many gets a column
_COLUMN_LEAST = 32  # documents; a shorter list is quick enough
_SHORT_LIST = 80  # bytes

Large = Dict[str, Dict[int, int]]  # by term and document


@lru_cache(None)
def _ending(tf: int, grade: int) -> bytes:
    return bytes((grade, tf))


@lru_cache(256)
def _endings(grades: bytes) -> list[bytes]:
    return list(map(_ending, range(256), grades))


def invert(documents: Iterable[Mapping[str, int]]) -> tuple[dict[str, bytes], Large, array[int]]:
    """From each document's term counts: a list for each term, the large tfs, and the lengths."""
    lists: dict[str, bytes] = {}
    large: Large = {}
    lengths = array("Q")
    # Most lists stay short, and are simply made anew for each entry. Only long ones grow in
    # place, and their dict is small enough to stay in the CPU's cache.
    growing: dict[str, bytearray] = {}
    find_or_start, find_long = lists.setdefault, growing.get
    for doc, counts in enumerate(documents):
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
    return lists, large, lengths


def is_column(data: bytes) -> bool:
    """If so, `data[doc]` is that document's tf."""
    return not data[-1]


def count(data: bytes) -> int:
    """How many documents hold the term."""
    return len(data) // 5 if data[-1] else int.from_bytes(data[-5:], "little")


def count_among(data: bytes, docs: AbstractSet[int]) -> int:
    """How many of these documents, of which there is at least one, hold the term."""
    if is_column(data):
        tfs: tuple[int, ...] = itemgetter(-1, *docs)(data)  # with the last byte, 0, always a tuple
        return len(tfs) - tfs.count(0)
    return sum(map(docs.__contains__, unpack(data)[0]))


def tfs_of(data: bytes, docs: Sequence[int]) -> list[int]:
    """The tf in each of these documents."""
    if is_column(data):
        return [data[doc] for doc in docs]
    held, tfs, _ = unpack(data)
    last = len(held) - 1
    return [tfs[at] if held[(at := bisect_left(held, doc, 0, last))] == doc else 0 for doc in docs]


def column(data: bytes, slots: int) -> tuple[bytes, bytes]:
    """The tf and the grade of every document."""
    if data and is_column(data):
        return data[:slots], data[slots:-5]
    tfs, grades = bytearray(slots), bytearray(slots)
    for doc, tf, grade in zip(*unpack(data)) if data else ():
        tfs[doc] = tf
        grades[doc] = grade
    return bytes(tfs), bytes(grades)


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


def pack(docs: Sequence[int], tfs: bytes, grades: bytes) -> bytes:
    """The list that `unpack` would give these for."""
    numbers, data = array("I", docs), bytearray(5 * len(tfs))
    if sys.byteorder == "big":
        numbers.byteswap()
    raw = numbers.tobytes()
    data[0::5], data[1::5], data[2::5] = raw[0::4], raw[1::4], raw[2::4]
    data[3::5], data[4::5] = grades, tfs
    return bytes(data)


def graded(docs: Sequence[int], tfs: bytes, lengths: Sequence[int]) -> bytes:
    """A list, from documents and tfs alone. `lengths` has every document's."""
    tables = map(grades_at, map(lengths.__getitem__, docs))
    return pack(docs, tfs, bytes(map(getitem, tables, tfs)))


def shifted(data: bytes, by: int) -> bytes:
    """A list with `by` added to each document's number."""
    if not by or not data:
        return data
    steps = int.from_bytes(by.to_bytes(5, "little") * (len(data) // 5), "little")
    return (int.from_bytes(data, "little") + steps).to_bytes(len(data), "little")


def as_list(data: bytes) -> bytes:
    return pack(*unpack(data)) if is_column(data) else data


def as_column(data: bytes, slots: int) -> bytes:
    return joined_columns([data], [slots])


def joined_columns(pieces: Sequence[bytes], slots: Sequence[int]) -> bytes:
    """One column, from the postings of consecutive segments. A piece may be empty."""
    tfs, grades = zip(*map(column, pieces, slots))
    total = sum(map(count, filter(None, pieces)))
    return b"".join([*tfs, *grades, total.to_bytes(5, "little")])


def frequent_from(slots: int) -> int:
    """The number of documents from which a term is better off as a column."""
    return max(_COLUMN_LEAST, slots // COLUMN_SHARE)


def _slots(data: bytes) -> int:
    return (len(data) - 5) // 2


def long_ones(lists: Mapping[str, bytes], slots: int) -> list[str]:
    """The terms whose lists should be columns."""
    least = 5 * frequent_from(slots)
    return list(compress(lists, map(least.__le__, map(len, lists.values()))))


def longest_lists(lists: Mapping[str, bytes], least: int) -> list[str]:
    """The terms in this many documents or more that have no column, commonest first."""
    terms = compress(lists, map((5 * least).__le__, map(len, lists.values())))
    return sorted([t for t in terms if not is_column(lists[t])], key=lambda t: -len(lists[t]))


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
