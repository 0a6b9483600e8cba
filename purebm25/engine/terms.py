"""Query terms unpacked for scoring, and the bounded cache that keeps them."""

from __future__ import annotations

import sys
from _thread import allocate_lock
from array import array
from collections import deque
from typing import Iterable, Sequence

TERM_OVERHEAD = 340  # bytes of object headers and cache slots for one term, measured
LANES_PART = 0.65  # of the cache; past it, terms that can do without lanes go without

_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"


class Term:
    """A posting list in the form that answers "what is the tf in this document?" fastest.

    A *dense* term has a `column`, the tf of every document. A *sparse* one has `tfs`, and beside
    them `keys`, its documents as the characters of a string: `in` scans a short string several
    times faster than `bisect` halves a list. `top`, `lanes` and `levels` belong to lanes.py.
    """

    __slots__ = ("column", "idf", "keys", "lanes", "levels", "tfs", "token", "top", "used")

    def __init__(self, token: str, idf: float) -> None:
        self.token, self.idf = token, idf
        self.column: Sequence[int] = b""
        self.tfs: Sequence[int] = b""
        self.keys = ""
        self.levels = b""
        self.top = self.lanes = 0
        self.used = False

    def times(self, count: int) -> Term:
        """What scores as `count` uses of this term. It has no levels."""
        term = Term(self.token, self.idf * count)
        term.column, term.tfs, term.keys = self.column, self.tfs, self.keys
        return term

    def size(self) -> int:
        """About how many bytes this holds, apart from its lanes."""
        held = self.column or self.tfs
        tfs = len(held) * (8 if isinstance(held, array) else 1)
        keys = len(self.keys) * (4 if self.keys[-1:] > "\uffff" else 2)
        return TERM_OVERHEAD + tfs + keys + len(self.levels)


def to_keys(docs: array[int]) -> str:
    return docs.tobytes().decode(_UTF32, "surrogatepass")


def from_keys(keys: str) -> Sequence[int]:
    return array("I", keys.encode(_UTF32, "surrogatepass"))


def scatter(docs: Iterable[int], values: Sequence[int], slots: int) -> bytearray | array[int]:
    """One value per document, 0 where none is given."""
    column = array("Q", bytes(8 * slots)) if isinstance(values, array) else bytearray(slots)
    for doc, value in zip(docs, values):
        column[doc] = value
    return column


class TermCache:
    """Holds terms up to a budget in bytes. A term used since its last turn gets a second chance.

    Readers call `get` with no lock: a term is complete before it is put, and an evicted one stays
    valid for whoever holds it.
    """

    def __init__(self, budget: int) -> None:
        self.room = budget
        self.lanes_room = int(budget * LANES_PART)
        self._terms: dict[str, Term] = {}
        self._queue: deque[Term] = deque()
        self._lock = allocate_lock()
        self.get = self._terms.get

    def put(self, term: Term) -> None:
        with self._lock:
            if self._terms.setdefault(term.token, term) is not term:
                return
            self._queue.append(term)
            self._charge(term, 1)
            chances = len(self._queue)  # finite, though readers keep marking terms as used
            while self.room < 0:
                oldest = self._queue.popleft()
                if oldest.used and chances:
                    oldest.used = False
                    chances -= 1
                    self._queue.append(oldest)
                else:
                    self._charge(self._terms.pop(oldest.token), -1)

    def _charge(self, term: Term, sign: int) -> None:
        lanes = term.lanes.bit_length() * 2 // 15  # CPython keeps 30 bits in 4 bytes
        self.lanes_room -= sign * lanes
        self.room -= sign * (lanes + term.size())
