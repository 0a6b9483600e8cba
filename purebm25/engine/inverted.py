"""One segment's inverted index: a dict from each term to its sorted postings."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from itertools import chain
from typing import AbstractSet, Any, Iterable, Mapping, Sequence

from ..errors import damaged
from . import postings
from .grades import LARGE_TF


class Dictionary:
    """Postings by term. A saved index has a kind that reads its file."""

    def __init__(self, lists: dict[str, bytes]) -> None:
        self._lists = lists
        self.get = lists.get
        self._sorted: list[str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self.lists(),)

    def lists(self) -> dict[str, bytes]:
        """All of them, for reading only."""
        return self._lists

    def size(self) -> int:
        """Of all the postings, in bytes."""
        return sum(map(len, self._lists.values()))

    def between(self, low: str, high: str) -> list[str]:
        """The terms from `low` up to but without `high`, in order."""
        if self._sorted is None:
            self._sorted = sorted(self._lists)
        return self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]


class Inverted:
    """Never changed once made. Its documents are numbered from 0."""

    def __init__(
        self, dictionary: Dictionary, large: postings.Large, lengths: Sequence[int], file: str = ""
    ) -> None:
        self.dictionary = dictionary
        self.large = large  # the tfs that do not fit in a posting's byte
        self.lengths, self.slots = lengths, len(lengths)
        self.file = file  # where the postings came from, if they must be checked before use

    @classmethod
    def of_lists(
        cls, lists: dict[str, bytes], large: postings.Large, lengths: Sequence[int]
    ) -> Inverted:
        """It takes the dict over, and turns the long lists in it into columns."""
        for term in postings.long_ones(lists, len(lengths)):
            lists[term] = postings.as_column(lists[term], len(lengths))
        return cls(Dictionary(lists), large, lengths)

    @classmethod
    def of_counts(cls, documents: Iterable[Mapping[str, int]]) -> Inverted:
        return cls.of_lists(*postings.invert(documents))

    def get(self, term: str) -> bytes | None:
        data = self.dictionary.get(term)
        return self._checked(data) if self.file and data is not None else data

    def items(self) -> Iterable[tuple[str, bytes]]:
        lists = self.dictionary.lists()
        return zip(lists, map(self._checked, lists.values())) if self.file else lists.items()

    def df(self, term: str, dead: AbstractSet[int]) -> int:
        """How many documents hold the term, apart from the dead."""
        data = self.get(term) if dead else self.dictionary.get(term)  # any bytes can be counted
        if not data:
            return 0
        return postings.count(data) - (postings.count_among(data, dead) if dead else 0)

    def dfs(self) -> dict[str, int]:
        return {term: postings.count(data) for term, data in self.items()}

    def tfs(self, term: str, docs: Sequence[int]) -> list[int]:
        """Its tf in each of these documents, by `bisect` over its sorted postings."""
        data = self.get(term)
        tfs = postings.tfs_of(data, docs) if data else [0] * len(docs)
        return list(map(self.large[term].get, docs, tfs)) if term in self.large else tfs

    def _checked(self, data: bytes) -> bytes:
        if not postings.is_sound(data, self.slots):
            raise damaged(self.file, "a term's postings do not fit its documents")
        return data


class Joined:
    """Inverted indexes side by side, read as one. Each one's documents follow those before it."""

    def __init__(self, parts: Sequence[Inverted]) -> None:
        self.parts, self.firsts = tuple(parts), [0]
        self.large: postings.Large = {}
        self.lengths = array("Q")
        for part in parts:
            for term, tfs in part.large.items():
                moved = {self.firsts[-1] + doc: tf for doc, tf in tfs.items()}
                self.large.setdefault(term, {}).update(moved)
            self.lengths.extend(part.lengths)
            self.firsts.append(len(self.lengths))
        self.slots = self.firsts.pop()
        self.is_resident = len(parts) == 1 and not parts[0].file  # so `get` copies nothing

    def get(self, term: str) -> bytes | None:
        if len(self.parts) == 1:
            return self.parts[0].get(term)
        found = [part.get(term) or b"" for part in self.parts]
        if any(map(postings.is_column, filter(None, found))):
            return postings.joined_columns(found, [part.slots for part in self.parts])
        return b"".join(map(postings.shifted, found, self.firsts)) or None

    def read(
        self, term: str, wanted: Sequence[int] | None = None
    ) -> tuple[Sequence[int], Sequence[int]]:
        """The documents that hold `term`, and the tf in each. Any not `wanted` may be left out."""
        data = self.get(term)
        if data is None:
            return (), ()
        docs: Sequence[int]
        if wanted is not None and postings.is_column(data):
            docs = [doc for doc in wanted if data[doc]]
            tfs = bytes(postings.tfs_of(data, docs))
        else:
            docs, tfs, _ = postings.unpack(data)
        return docs, self.true_tfs(term, docs, tfs)

    def true_tfs(self, term: str, docs: Sequence[int], tfs: bytes) -> Sequence[int]:
        if term not in self.large or LARGE_TF not in tfs:
            return tfs
        return array("Q", map(self.large[term].get, docs, tfs))

    def size(self) -> int:
        return sum([part.dictionary.size() for part in self.parts])


def terms_between(parts: Sequence[Inverted], low: str, high: str) -> list[str]:
    """The distinct terms from `low` up to `high`, in order."""
    found = [part.dictionary.between(low, high) for part in parts]
    return found[0] if len(found) == 1 else sorted(set(chain.from_iterable(found)))
