"""Query terms unpacked for scoring, and the bounded cache that keeps them."""

from __future__ import annotations

import sys
from array import array
from operator import attrgetter
from typing import Sequence

TERM_OVERHEAD = 330  # bytes of object headers and cache slots for one term, measured
LANES_PART = 0.7  # of the cache; past it, terms that can do without lanes go without

_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"


class Term:
    """One segment's postings in the form that answers "what is the tf in this document?" fastest.

    A *dense* term has a `column`, the tf of every document. A *sparse* one has `tfs`, and beside
    them `keys`, its documents as the characters of a string: `in` scans a short string several
    times faster than `bisect` halves a list. lanes.py explains `lanes` and `levels`.
    """

    __slots__ = "column due keys lanes levels limit size tfs token top uses".split()

    def __init__(self, token: str, limit: float, top: int) -> None:
        self.token = token
        self.limit = limit  # the weight up to which its levels are bounds
        self.top = top  # no level is higher
        self.due = -1  # after how many uses it gets lanes
        self.column: Sequence[int] | None = None
        self.tfs: Sequence[int] = b""
        self.keys = ""
        self.levels = b""
        self.lanes = self.uses = 0
        self.size = TERM_OVERHEAD

    def __hash__(self) -> int:
        return hash(self.token)

    def __eq__(self, other: object) -> bool:  # a term may be made anew between two uses in a query
        return isinstance(other, Term) and self.token == other.token


def to_keys(docs: array[int]) -> str:
    return str(docs, _UTF32, "surrogatepass")


def from_keys(keys: str) -> Sequence[int]:
    return array("I", keys.encode(_UTF32, "surrogatepass"))


def scatter(docs: Sequence[int], values: bytes, slots: int) -> bytearray:
    """One value per document, 0 where none is given."""
    column = bytearray(slots)
    for doc, value in zip(docs, values):
        column[doc] = value
    return column


class TermCache:
    """Holds terms up to a budget in bytes, and then drops those that were used least.

    It has no lock, so a fork cannot leave one held. A term is complete before it is put, and a
    dropped one stays valid for whoever holds it. A race can only miscount, until the next drop.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.terms: dict[str, Term] = {}
        self.used = self.in_lanes = 0

    def has_room_for_lanes(self) -> bool:
        return self.in_lanes < self.budget * LANES_PART

    def put(self, term: Term) -> None:
        if old := self.terms.get(term.token):
            self._charge(old, -1)
        self.terms[term.token] = term
        self._charge(term, 1)
        if self.used > self.budget:
            terms = sorted(self.terms.copy().values(), key=attrgetter("uses"), reverse=True)
            self.terms, self.used, self.in_lanes = {}, 0, 0
            for term in terms:
                if self.used + term.size <= self.budget * 0.8:
                    term.uses //= 2
                    self.terms[term.token] = term
                    self._charge(term, 1)

    def _charge(self, term: Term, sign: int) -> None:
        self.used += sign * term.size
        if term.lanes:
            self.in_lanes += sign * term.size
