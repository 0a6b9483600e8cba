"""Query terms unpacked for scoring, and the bounded cache that keeps them."""

from __future__ import annotations

import codecs
import sys
from array import array
from typing import Sequence

TERM_OVERHEAD = 340  # about the bytes of object headers and cache slots for one term
LANES_PART = 0.78  # of the cache; past it, terms that can do without lanes go without

_IS_LITTLE = sys.byteorder == "little"
_encode = codecs.utf_32_le_encode if _IS_LITTLE else codecs.utf_32_be_encode
_decode = codecs.utf_32_le_decode if _IS_LITTLE else codecs.utf_32_be_decode


class Term:
    """One run's postings in the form that answers "what is the tf in this document?" fastest.

    A *dense* term has a `column`, the tf of every document. A *sparse* one has `tfs`, and beside
    them `keys`, its documents as the characters of a string: `in` scans a short string several
    times faster than `bisect` halves a list. lanes.py explains `lanes` and `levels`.
    """

    __slots__ = "column due idf keys lanes levels limit size state tfs token top used".split()

    def __init__(self, token: str, limit: float, top: int) -> None:
        self.token = token
        self.idf = 0.0
        self.state: object = None  # of the collection, in which that is its idf
        self.limit = limit  # the weight up to which its levels are bounds
        self.top = top  # no level is higher
        self.due = 0  # on which use from now it gets lanes, if any
        self.column: Sequence[int] = b""
        self.tfs: Sequence[int] = b""
        self.keys = ""
        self.levels = b""
        self.lanes = 0
        self.used = False  # since the cache last made room
        self.size = TERM_OVERHEAD

    def weighing(self, idf: float, state: object) -> Term:
        """A copy with another idf. This one may be in use in another thread."""
        term = Term(self.token, self.limit, self.top)
        term.column, term.keys, term.tfs, term.due = self.column, self.keys, self.tfs, self.due
        term.levels, term.lanes, term.size = self.levels, self.lanes, self.size
        term.idf, term.state = idf, state
        return term


def to_keys(docs: array[int]) -> str:
    return _decode(docs, "surrogatepass", True)[0]


def from_keys(keys: str) -> Sequence[int]:
    return array("I", _encode(keys, "surrogatepass")[0])


def scatter(docs: Sequence[int], values: bytes, slots: int) -> bytearray:
    """One value per document, 0 where none is given."""
    column = bytearray(slots)
    for doc, value in zip(docs, values):
        column[doc] = value
    return column


class TermCache:
    """Holds terms up to a budget in bytes, and then drops those that were not used lately.

    It has no lock, so a fork cannot leave one held. A term is usable before it is put and
    while it gains lanes, and a dropped one stays valid for whoever holds it. A race can only
    miscount, until the cache next makes room.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.terms: dict[str, Term] = {}
        self.used = self.in_lanes = 0

    def has_room_for_lanes(self) -> bool:
        return self.in_lanes < self.budget * LANES_PART

    def put(self, term: Term) -> None:
        if term.token in self.terms:
            self.drop(term.token)
        self.terms[term.token] = term
        self.used += term.size
        if term.lanes:
            self.in_lanes += term.size
        if self.used > self.budget:
            self._make_room()

    def drop(self, token: str) -> None:
        if term := self.terms.pop(token, None):
            self.used -= term.size
            self.in_lanes -= term.size if term.lanes else 0

    def _make_room(self) -> None:
        """Keep those used since the last time, and of each kind first those with lanes."""
        terms = sorted(self.terms.copy().values(), key=lambda t: (not t.used, not t.lanes))
        self.terms, self.used, self.in_lanes = {}, 0, 0
        for term in terms:
            if self.used + term.size <= self.budget * 0.8:
                term.used = False
                self.put(term)
