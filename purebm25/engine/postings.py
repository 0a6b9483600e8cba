"""A dict from each term to its sorted posting list.

Documents are numbered by position. A posting is one 32-bit entry, `document << 8 | tf`, so
entries sort by document. A list is the `bytes` of its entries, which has half the overhead of an
`array` and can be shared; it becomes a `bytearray` once edited.
"""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_left
from struct import Struct
from typing import Iterable, Mapping, Sequence

MAX_DOCUMENTS = 1 << 24
LARGE_TF = 255  # an entry with this tf has its true value in `Postings.large`
_SHORT_LIST = 64  # bytes
_LOW_BYTE = 0 if sys.byteorder == "little" else 3
_pack = Struct("=I").pack


class Postings:
    def __init__(self) -> None:
        self.lists: dict[str, bytes | bytearray] = {}
        self.large: dict[str, dict[int, int]] = {}
        self.lengths = array("Q")
        self.peaks = bytearray()  # a bound on each document's entries' tfs, at most its length
        self.count = 0  # entries in all the lists

    @classmethod
    def build(cls, documents: Iterable[Mapping[str, int]], first: int = 0) -> Postings:
        """Index each document's term counts, numbering from `first`."""
        self = cls()
        # Most lists stay short, and are simply made anew for each entry. Only long ones grow in
        # place, and their dict is small enough to stay in the CPU's cache.
        growing: dict[str, bytearray] = {}
        lists, find_or_start, find_long = self.lists, self.lists.setdefault, growing.get
        for doc, counts in enumerate(documents, first):
            if doc >= MAX_DOCUMENTS:
                raise ValueError(f"an index holds at most {MAX_DOCUMENTS:,} documents; split it")
            length = len(counts)
            peak, base = min(length, 1), doc << 8
            single = _pack(base + 1)  # the terms that no other document has all share this list
            for term, tf in counts.items():
                entry = single
                if tf > 1:
                    length += tf - 1
                    if tf >= LARGE_TF:
                        self.large.setdefault(term, {})[doc], tf = tf, LARGE_TF
                    if tf > peak:
                        peak = tf
                    entry = _pack(base + tf)
                long = find_long(term)
                if long is not None:
                    long += entry
                elif (short := find_or_start(term, entry)) is not entry:
                    if len(short) < _SHORT_LIST:
                        lists[term] = short + entry
                    else:
                        growing[term] = bytearray(short + entry)
            self.lengths.append(length)
            self.peaks.append(peak)
            self.count += len(counts)
        while growing:
            term, long = growing.popitem()
            lists[term] = bytes(long)
        return self

    def entries(self, term: str) -> Sequence[int]:
        return memoryview(self.lists.get(term, b"")).cast("I")

    def df(self, term: str) -> int:
        return len(self.lists.get(term, b"")) // 4

    def unpack(self, term: str) -> tuple[array[int], Sequence[int]]:
        """The documents that hold `term`, ascending, and the tf in each."""
        data = self.lists[term]
        tfs: Sequence[int] = bytes(data[_LOW_BYTE::4])
        # Clearing the tfs and shifting the whole list shifts every entry, with no Python loop.
        cleared = bytearray(data)
        cleared[_LOW_BYTE::4] = bytes(len(tfs))
        docs = array("I", cleared[1:] + b"\0" if _LOW_BYTE == 0 else b"\0" + cleared[:-1])
        if term in self.large:
            tfs = array("Q", map(self.large[term].get, docs, tfs))
        return docs, tfs

    def tf(self, term: str, doc: int) -> int:
        entries = self.entries(term)
        at = bisect_left(entries, doc << 8)
        if at == len(entries) or entries[at] >> 8 != doc:
            return 0
        tf = entries[at] & 255
        return self.large[term][doc] if tf == LARGE_TF else tf

    def copy(self) -> Postings:
        new = Postings()
        new.lists = {term: bytes(data) for term, data in self.lists.items()}
        new.large = {term: dict(tfs) for term, tfs in self.large.items()}
        new.lengths, new.peaks, new.count = self.lengths[:], self.peaks[:], self.count
        return new

    def extend(self, tail: Postings) -> None:
        """Append documents that were built with `first=len(self.lengths)`."""
        if self.lists:
            for term, data in tail.lists.items():
                if term in self.lists:
                    self._editable(term).extend(data)
                else:
                    self.lists[term] = data
        else:
            self.lists = tail.lists
        for term, tfs in tail.large.items():
            self.large.setdefault(term, {}).update(tfs)
        self.lengths += tail.lengths
        self.peaks += tail.peaks
        self.count += tail.count

    def fill(self, docs: Sequence[int], source: Postings) -> None:
        """Give each cleared document `docs[i]` the terms of document i of `source`."""
        for term in source.lists:
            data = self._editable(term)
            for i, tf in zip(*source.unpack(term)):
                at = 4 * bisect_left(self.entries(term), docs[i] << 8)
                data[at:at] = _pack(docs[i] << 8 | min(tf, LARGE_TF))
                if tf >= LARGE_TF:
                    self.large.setdefault(term, {})[docs[i]] = tf
        for doc, length, peak in zip(docs, source.lengths, source.peaks):
            self.lengths[doc], self.peaks[doc] = length, peak
        self.count += source.count

    def clear(self, hints: Mapping[int, Iterable[str]]) -> None:
        """Take every term out of these documents.

        Each comes with the terms it probably holds. Whatever they miss shows as a length above 0,
        and is found by a pass over all the lists.
        """
        for doc, terms in hints.items():
            self._discard(doc, terms)
        left = {doc for doc in hints if self.lengths[doc]}
        if len(left) > 16:
            self._rewrite([-1 if doc in left else doc for doc in range(len(self.lengths))])
        else:
            for doc in left:
                needle = doc.to_bytes(3, sys.byteorder)
                self._discard(doc, [term for term, data in self.lists.items() if needle in data])
        for doc in hints:
            self.lengths[doc] = self.peaks[doc] = 0

    def keep(self, docs: Sequence[int]) -> None:
        """Keep only these documents, given ascending, and renumber them from 0."""
        numbers = [-1] * len(self.lengths)
        for number, doc in enumerate(docs):
            numbers[doc] = number
        self._rewrite(numbers)
        self.lengths = array("Q", map(self.lengths.__getitem__, docs))
        self.peaks = bytearray(map(self.peaks.__getitem__, docs))

    def _editable(self, term: str) -> bytearray:
        data = self.lists.get(term, b"")
        if not isinstance(data, bytearray):
            data = self.lists[term] = bytearray(data)
        return data

    def _discard(self, doc: int, terms: Iterable[str]) -> None:
        for term in terms:
            tf = self.tf(term, doc)
            if not tf:
                continue
            self.lengths[doc] -= tf
            self.count -= 1
            at = 4 * bisect_left(self.entries(term), doc << 8)
            del self._editable(term)[at : at + 4]
            if not self.lists[term]:
                del self.lists[term]
            if tf >= LARGE_TF:
                del self.large[term][doc]
                if not self.large[term]:
                    del self.large[term]

    def _rewrite(self, numbers: Sequence[int]) -> None:
        """Move each document to `numbers[document]`, or drop it where that is -1."""
        bases = [number << 8 for number in numbers]
        lists: dict[str, bytes | bytearray] = {}
        for term in self.lists:
            kept = [base | e & 255 for e in self.entries(term) if (base := bases[e >> 8]) >= 0]
            if kept:
                lists[term] = array("I", kept).tobytes()
        large = {
            term: {numbers[doc]: tf for doc, tf in tfs.items() if numbers[doc] >= 0}
            for term, tfs in self.large.items()
        }
        self.lists, self.large = lists, {term: tfs for term, tfs in large.items() if tfs}
        self.count = sum(map(len, lists.values())) // 4
