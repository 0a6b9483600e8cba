"""The sorted terms of a saved index, and the postings of each."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import chain
from typing import Any, Mapping

from ..engine.inverted import Dictionary
from ..errors import blaming, damaged
from .codec import from_json, from_text, from_texts, to_strings, to_texts
from .container import Content
from .tables import Table, table

TERMS_IN_ROW = 128

_MARK = b"\xff"  # which no UTF-8 has


def term_sections(lists: Mapping[str, bytes]) -> dict[str, Content]:
    terms = sorted(lists)
    groups = [terms[at : at + TERMS_IN_ROW] for at in range(0, len(terms), TERMS_IN_ROW)]
    rows = [_MARK.join([b"", *from_texts(group), b""]) for group in groups]
    return {
        "first terms": from_json(terms[::TERMS_IN_ROW]),
        **table("terms", rows),
        **table("postings", list(map(lists.__getitem__, terms))),
    }


class SavedDictionary(Dictionary):
    """Finds a term by bisecting the first terms of the rows, and then reading one row."""

    def __init__(self, sections: Mapping[str, Any], file: str) -> None:
        terms, postings = Table(sections, "terms", file), Table(sections, "postings", file)
        firsts = to_strings(sections["first terms"][:])

        def get(term: str) -> bytes | None:
            number = bisect_right(firsts, term) - 1
            row = terms.row(number) if number >= 0 else b""
            at = row.find(_MARK + from_text(term) + _MARK)
            return None if at < 0 else postings.row(number * TERMS_IN_ROW + row.count(_MARK, 0, at))

        self._terms, self._postings, self._firsts = terms, postings, firsts
        self.get = lru_cache(64)(get)  # type: ignore[assignment]  # a query asks for each twice

    def lists(self) -> dict[str, bytes]:
        lists = dict(zip(self._terms_in(self._terms.rows()), self._postings.rows()))
        if not all(lists.values()):
            raise damaged(self._terms.file, "a term has no postings")
        return lists

    def size(self) -> int:
        return len(self._postings.data)

    def between(self, low: str, high: str) -> list[str]:
        rows = range(max(0, bisect_right(self._firsts, low) - 1), bisect_left(self._firsts, high))
        terms = self._terms_in(list(map(self._terms.row, rows)))
        return terms[bisect_left(terms, low) : bisect_left(terms, high)]

    def _terms_in(self, rows: list[bytes]) -> list[str]:
        with blaming(self._terms.file):
            return list(chain.from_iterable(to_texts(row.split(_MARK)[1:-1]) for row in rows))
