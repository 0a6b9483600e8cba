"""Makes the postings of terms from the postings of keys that stand for them."""

from __future__ import annotations

from array import array
from collections import defaultdict
from typing import Callable, Iterable, List, Mapping, Sequence, TypeVar, Union

from .postings import LARGE_TF, Postings

BATCH_SIZE = 2000  # keys

T = TypeVar("T")
Terms = Union[str, Sequence[str]]  # of one key: a term, or any number of them
TermsOf = Callable[[List[str]], Sequence[Terms]]


class Merger:
    """Gathers each term's entries, in any order and with repeats, until `finish` adds them up."""

    def __init__(self, postings: Postings, first: int, terms_of: TermsOf) -> None:
        """Moves each key's entries to its terms. The documents are numbered from `first`."""
        self._postings, self._first = postings, first
        self._further: dict[str, bytearray] = defaultdict(bytearray)  # besides those in `lists`
        # Held last first, so that each batch can be let go once it is read.
        keys, key_lists = list(postings.lists)[::-1], list(postings.lists.values())[::-1]
        large, postings.large, postings.lists = postings.large, {}, {}
        self.lists = postings.lists
        while keys:
            self._gather(terms_of(_pop_batch(keys)), _pop_batch(key_lists))
        for terms, tfs in zip(terms_of(list(large)), large.values()):
            for doc, tf in tfs.items():  # what the key's entry could not hold
                postings.lengths[doc - first] -= tf - LARGE_TF
                for term in [terms] if isinstance(terms, str) else terms:
                    self.add(doc, {term: tf - LARGE_TF})

    def documents_with(self, terms: Iterable[str]) -> list[int]:
        data = b"".join([self.lists.get(t, b"") + self._further.get(t, b"") for t in terms])
        return sorted({entry >> 8 for entry in array("I", data)})

    def add(self, doc: int, counts: Mapping[str, int]) -> None:
        for term, tf in counts.items():
            # A large tf always comes as several entries, and adding them up records it.
            full, rest = divmod(tf, LARGE_TF)
            self._further[term] += array("I", [doc << 8 | LARGE_TF] * full + [doc << 8 | rest])
            self._postings.lengths[doc - self._first] += tf
            self._raise_peak(doc, rest)  # in case this is the only entry

    def finish(self) -> Postings:
        postings, lists = self._postings, self.lists
        while self._further:
            term, data = self._further.popitem()
            lists[term] = self._added_up(term, sorted(array("I", data + lists.get(term, b""))))
        postings.count = sum(map(len, lists.values())) // 4
        # A key that has no terms may have set its document's peak, which is then only a bound.
        postings.peaks = bytearray(map(min, postings.peaks, postings.lengths))
        return postings

    def _gather(self, found: Sequence[Terms], key_lists: list[bytes | bytearray]) -> None:
        lists, further, lengths = self.lists, self._further, self._postings.lengths
        for terms, data in zip(found, key_lists):
            if isinstance(terms, str):
                terms = (terms,)
            else:
                for entry in memoryview(data).cast("I"):
                    lengths[(entry >> 8) - self._first] += (len(terms) - 1) * (entry & 255)
            for term in terms:
                if term in lists:
                    further[term] += data
                else:
                    lists[term] = data

    def _added_up(self, term: str, entries: list[int]) -> bytes:
        merged: list[int] = []
        end = -1  # the highest entry that the last document could have
        for entry in entries:
            if entry > end:
                merged.append(entry)
                end = entry | 255
                continue
            doc, tf = entry >> 8, (merged[-1] & 255) + (entry & 255)
            if tf >= LARGE_TF:
                large = self._postings.large.setdefault(term, {})
                large[doc], tf = large.get(doc, merged[-1] & 255) + (entry & 255), LARGE_TF
            merged[-1] = doc << 8 | tf
            self._raise_peak(doc, tf)
        return array("I", merged).tobytes()

    def _raise_peak(self, doc: int, tf: int) -> None:
        if tf > self._postings.peaks[doc - self._first]:
            self._postings.peaks[doc - self._first] = tf


def _pop_batch(stack: list[T]) -> list[T]:
    batch = stack[-BATCH_SIZE:]
    del stack[-BATCH_SIZE:]
    return batch[::-1]
