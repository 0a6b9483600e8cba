"""Rows of bytes, which are read one at a time and copied many at a time."""

from __future__ import annotations

from functools import lru_cache
from io import BytesIO
from itertools import accumulate, chain
from operator import sub
from struct import Struct
from typing import AbstractSet, Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence

from ..errors import blaming, damaged
from .codec import from_numbers, to_numbers
from .container import Content

ROWS_AT_ONCE = 512  # read or written, so that a table is not held twice
ROWS_KEPT = 256  # decoded, of each column

_two_offsets = Struct("<QQ").unpack


def table(name: str, rows: Sequence[bytes]) -> dict[str, Content]:
    def pieces() -> Iterator[bytes]:
        for at in range(0, len(rows), ROWS_AT_ONCE):
            yield b"".join(rows[at : at + ROWS_AT_ONCE])

    return _sections(name, pieces, map(len, rows))


def _sections(name: str, rows: Content, sizes: Iterable[int]) -> dict[str, Content]:
    """The rows end to end, and where each starts."""
    return {name: rows, f"{name}.offsets": from_numbers("Q", accumulate(sizes, initial=0))}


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
            for _, data, ends in self.runs():
                rows += _split(data, ends)
        return rows

    def runs(self) -> Iterator[tuple[int, bytes, Sequence[int]]]:
        """Some rows at a time: the number of the first, their bytes, and their offsets."""
        offsets = self.offsets()
        for first in range(0, self.size, ROWS_AT_ONCE):
            ends = offsets[first : first + ROWS_AT_ONCE + 1]
            if ends[0] > ends[-1]:
                raise damaged(self.file, "rows run backwards")
            yield first, self.data[ends[0] : ends[-1]], ends

    def offsets(self) -> Sequence[int]:
        with blaming(self.file):
            return to_numbers("Q", self._offsets[:])


class Edited(NamedTuple):
    """A saved table, in which the rows with these numbers give way to another."""

    table: Table
    gone: AbstractSet[int]
    instead: bytes

    def sections(self, name: str) -> dict[str, Content]:
        return _sections(name, self._pieces, self._sizes())

    def _sizes(self) -> list[int]:
        offsets = self.table.offsets()
        sizes = list(map(sub, offsets[1:], offsets))
        if sum(sizes) != len(self.table.data) or min(sizes, default=0) < 0 or offsets[0]:
            raise damaged(self.table.file, "rows do not fill their table")
        for at in self.gone:
            sizes[at] = len(self.instead)
        return sizes

    def _pieces(self) -> Iterator[bytes]:
        touched = {at - at % ROWS_AT_ONCE for at in self.gone}
        for first, data, ends in self.table.runs():
            if first in touched:
                rows = enumerate(_split(data, ends), first)
                data = b"".join([self.instead if at in self.gone else row for at, row in rows])
            yield data


def _split(data: bytes, ends: Sequence[int]) -> Iterator[bytes]:
    return map(BytesIO(data).read, map(sub, ends[1:], ends))


class Column(Sequence[Any]):
    """A table whose rows are decoded as they are asked for."""

    def __init__(
        self, table: Table, decode: Callable[[bytes], list[Any]], is_json: bool = False
    ) -> None:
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
