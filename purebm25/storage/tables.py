"""Rows of bytes that are read one at a time, and the records and terms that are kept in them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import lru_cache
from io import BytesIO
from itertools import accumulate, chain
from operator import sub
from struct import Struct
from typing import Any, Callable, Iterator, Mapping, Sequence

from ..engine.segment import Layer
from ..errors import blaming, damaged
from .codec import from_json, from_numbers, from_text, from_texts, to_json, to_numbers, to_texts

TERMS_IN_ROW = 128
ROWS_READ = 2048  # at a time, so that a table is not held twice
ROWS_KEPT = 4096  # decoded, of each column

_MARK = b"\xff"  # which no UTF-8 has
_two_offsets = Struct("<QQ").unpack


def table(name: str, rows: Sequence[bytes]) -> dict[str, bytes]:
    """Two sections: the rows end to end, and where each starts."""
    offsets = from_numbers("Q", accumulate(map(len, rows), initial=0))
    return {name: b"".join(rows), f"{name}.offsets": offsets}


class Table:
    def __init__(self, sections: Mapping[str, Any], name: str, file: str) -> None:
        self.data, self._offsets, self.file = sections[name], sections[f"{name}.offsets"], file
        self.size = len(self._offsets) // 8 - 1

    def row(self, at: int) -> bytes:
        if not 0 <= at < self.size:
            raise damaged(self.file, "it names a row that it lacks")
        start, end = _two_offsets(self._offsets[8 * at : 8 * at + 16])
        return self.data[start:end]  # type: ignore[no-any-return]

    def rows(self) -> list[bytes]:
        rows: list[bytes] = []
        with blaming(self.file):
            offsets = to_numbers("Q", self._offsets[:])
            for at in range(0, self.size, ROWS_READ):
                ends = offsets[at : at + ROWS_READ + 1]
                if ends[0] > ends[-1]:
                    raise ValueError("rows run backwards")
                rows += map(BytesIO(self.data[ends[0] : ends[-1]]).read, map(sub, ends[1:], ends))
        return rows


class Column(Sequence[Any]):
    """The ids, texts or metadata of a saved index, decoded as they are asked for."""

    def __init__(self, table: Table, decode: Callable[[bytes], list[Any]], is_json: bool) -> None:
        def item(at: int) -> Any:
            with blaming(table.file):
                return decode(table.row(at))[0]

        self.table, self._decode, self._is_json = table, decode, is_json
        self._item = lru_cache(ROWS_KEPT)(item)

    def __len__(self) -> int:
        return self.table.size

    def __getitem__(self, at: Any) -> Any:
        return self._item(at)

    def __iter__(self) -> Iterator[Any]:
        with blaming(self.table.file):
            rows = [self.table.data[:]] if self._is_json else self.table.rows()
            items = list(chain.from_iterable(map(self._decode, rows)))
            if len(items) != len(self):
                raise ValueError("a column has the wrong number of rows")
        return iter(items)


def term_sections(lists: Mapping[str, bytes]) -> dict[str, bytes]:
    terms = sorted(lists)
    groups = [terms[at : at + TERMS_IN_ROW] for at in range(0, len(terms), TERMS_IN_ROW)]
    rows = [_MARK.join([b"", *from_texts(group), b""]) for group in groups]
    return {
        "first terms": from_json(terms[::TERMS_IN_ROW]),
        **table("terms", rows),
        **table("postings", list(map(lists.__getitem__, terms))),
    }


class SavedLayer(Layer):
    """Finds a term by bisecting the first terms of the rows, and then reading one row."""

    def __init__(self, sections: Mapping[str, Any], file: str) -> None:
        terms, postings = Table(sections, "terms", file), Table(sections, "postings", file)
        firsts = [term + "" for term in to_json(sections["first terms"][:])]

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
            return to_texts(b"".join([row[1:] for row in rows]).split(_MARK)[:-1])
