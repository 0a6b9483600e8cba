"""A segment: a dict from each term to its postings, for documents numbered from 0."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from operator import itemgetter
from typing import Any, NamedTuple, Sequence

from ..errors import damaged
from . import postings
from .grades import LARGE_TF


class Layer:
    """Postings by term, never changed once made. A saved index has a kind that reads its file."""

    def __init__(self, lists: dict[str, bytes]) -> None:
        self._lists = lists
        self.get = lists.get
        self._sorted: list[str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Layer, (self.lists(),)

    def lists(self) -> dict[str, bytes]:
        """All of them, for reading only."""
        return self._lists

    def copy(self) -> dict[str, bytes]:
        return dict(self._lists)

    def size(self) -> int:
        """Of all the postings, in bytes."""
        return sum(map(len, self._lists.values()))

    def between(self, low: str, high: str) -> list[str]:
        """The terms from `low` up to but without `high`, in order."""
        if self._sorted is None:
            self._sorted = sorted(self._lists)
        return self._sorted[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]


class Segment(NamedTuple):
    layers: tuple[Layer, ...]  # each of later documents than the one before
    large: postings.Large
    lengths: Sequence[int]
    ranks: Sequence[int]  # each document's place in the insertion order, which breaks ties
    dead: frozenset[int] = frozenset()  # removed, though their postings are still here
    file: str = ""  # where the postings came from, if they must be checked before use

    def get(self, term: str) -> bytes | None:
        if len(self.layers) == 1:
            data = self.layers[0].get(term)
        else:
            data = b"".join([layer.get(term) or b"" for layer in self.layers]) or None
        return self.checked(data) if self.file and data is not None else data

    def checked(self, data: bytes) -> bytes:
        if self.file and not postings.is_sound(data, len(self.lengths)):
            raise damaged(self.file, "a term's postings do not fit its documents")
        return data

    def df(self, term: str) -> int:
        data = self.get(term)
        if data is None or not self.dead:
            return postings.count(data) if data else 0
        if postings.is_column(data):
            tfs: tuple[int, ...] = itemgetter(-1, *self.dead)(
                data
            )  # one more makes it a tuple; that one is a 0
            return postings.count(data) - len(tfs) + tfs.count(0)
        return postings.count(data) - len(self.dead.intersection(postings.unpack(data)[0]))

    def read(self, term: str) -> tuple[Sequence[int], Sequence[int]]:
        """The documents that hold `term`, dead ones too, and the tf in each."""
        data = self.get(term)
        if data is None:
            return (), ()
        docs, tfs, _ = postings.unpack(data)
        return docs, self.true_tfs(term, docs, tfs)

    def true_tfs(self, term: str, docs: Sequence[int], tfs: bytes) -> Sequence[int]:
        if term not in self.large or LARGE_TF not in tfs:
            return tfs
        return array("Q", map(self.large[term].get, docs, tfs))


EMPTY = Segment((), {}, (), ())
