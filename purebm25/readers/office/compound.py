"""A compound file (Microsoft's MS-CFB): a small file system of sectors, chained through a table."""

from __future__ import annotations

from itertools import islice
from struct import unpack_from
from typing import Iterator, Sequence

from ...storage.codec import to_numbers

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_LAST_SECTOR = 0xFFFFFFFA  # higher numbers end a chain or mean "none"
_ENTRY = 128  # bytes in the directory
_MINI_SECTOR = 64
_STORAGE, _STREAM = 1, 2


class CompoundFile:
    """Raises one of the errors that `failures.parsing` catches on anything out of shape."""

    def __init__(self, data: bytes) -> None:
        shift = int.from_bytes(data[30:32], "little")
        if not data.startswith(SIGNATURE) or shift not in (9, 12):
            raise ValueError("it is no compound file")
        self._size = size = 1 << shift
        self._sectors, self._sizes_are_short = memoryview(data)[size:], shift == 9
        table_count, directory, _, self._mini_below, mini_table, _, more = unpack_from(
            "<7I", data, 44
        )
        if table_count * size > len(data):
            raise ValueError("its sector table is larger than itself")

        # The head lists the table's first 109 sectors, and a chain of its own lists the rest.
        places = list(unpack_from("<109I", data, 76))
        while len(places) < table_count:
            *listed, more = unpack_from(f"<{size // 4}I", self._sectors, more * size)
            places += listed
        self._table = to_numbers("I", _join(self._sectors, size, places[:table_count]))
        self._mini_table = to_numbers("I", self._read(mini_table))
        self._directory = self._read(directory)
        self._mini_sectors = memoryview(self._read(unpack_from("<I", self._directory, 116)[0]))
        self.streams = dict(self._entries())  # where each one's entry is, by its path in lower case

    def stream(self, path: str) -> bytes:
        start, size = unpack_from("<IQ", self._directory, self.streams[path] + 116)
        size &= 0xFFFFFFFF if self._sizes_are_short else -1  # old writers left the rest unset
        sectors, unit, table = self._sectors, self._size, self._table
        if size < self._mini_below:
            sectors, unit, table = self._mini_sectors, _MINI_SECTOR, self._mini_table
        wanted = min(len(table), -(-size // unit))
        data = _join(sectors, unit, list(islice(_chain(table, start), wanted)))[:size]
        if len(data) < size:
            raise ValueError("a stream is cut short")
        return data

    def _read(self, start: int) -> bytes:
        return _join(self._sectors, self._size, list(_chain(self._table, start)))

    def _entries(self) -> Iterator[tuple[str, int]]:
        """The directory is a tree, where each entry names two siblings and a child."""
        waiting, seen = [(unpack_from("<I", self._directory, 76)[0], "")], set()
        while waiting:
            number, folder = waiting.pop()
            if number > _LAST_SECTOR or number in seen:
                continue
            seen.add(number)
            at = number * _ENTRY
            name, length, kind, left, right, child = unpack_from("<64sHBxIII", self._directory, at)
            path = folder + name[: max(0, length - 2)].decode("utf-16-le", "replace").lower()
            waiting += (left, folder), (right, folder)
            if kind == _STORAGE and path.count("/") < 8:
                waiting.append((child, path + "/"))
            elif kind == _STREAM:
                yield path, at


def _chain(table: Sequence[int], sector: int) -> Iterator[int]:
    seen = set()
    while sector <= _LAST_SECTOR:
        if sector in seen:
            raise ValueError("a chain of sectors runs in a circle")
        seen.add(sector)
        yield sector
        sector = table[sector]


def _join(sectors: memoryview, size: int, numbers: list[int]) -> bytes:
    return b"".join([sectors[number * size : (number + 1) * size] for number in numbers])
