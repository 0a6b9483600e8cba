"""The envelope of an index file: a head, a directory, and named sections checked in blocks."""

from __future__ import annotations

import json
import struct
from binascii import crc32
from functools import lru_cache
from itertools import chain
from typing import Any, Callable, Iterable, Iterator, Mapping, Union

from ..errors import IndexFileError, blaming, damaged
from .codec import from_numbers, to_numbers

MAGIC = b"\x89BM25\r\n\x1a"
FORMAT = 2
BLOCK = 8192  # bytes under one checksum
HEAD_SIZE = 28

_HEAD = struct.Struct("<8sIQI")  # magic, format, size of the body, checksum of the directory
_CHECKSUM = struct.Struct("<I")  # of the head, so that damage is not mistaken for a newer format
_SIZES = struct.Struct("<QQ")  # of the directory's two parts

Read = Callable[[int, int], bytes]  # given a size and an offset, as os.pread is
Content = Union[bytes, Callable[[], Iterable[bytes]]]  # a large section is made piece by piece


def pack(sections: Mapping[str, Content]) -> tuple[bytes, Iterator[bytes]]:
    """The head of a file, and the pieces that follow it.

    Each section is gone through twice, for its checksums and then to be written. That is quicker
    than holding it, since fresh memory is slow to get.
    """
    sizes: dict[str, int] = {}
    sums: list[int] = []
    for name, content in sections.items():
        sizes[name], rest = 0, b""
        for piece in _pieces(content):
            sizes[name] += len(piece)
            data = memoryview(rest + piece)
            end = len(data) - len(data) % BLOCK
            sums += _checksums(data[:end])
            rest = bytes(data[end:])
        sums += _checksums(rest)
    names, checksums = json.dumps(sizes).encode(), from_numbers("I", sums)
    directory = _SIZES.pack(len(names), len(checksums)) + names + checksums
    head = _HEAD.pack(MAGIC, FORMAT, len(directory) + sum(sizes.values()), crc32(directory))
    body = chain.from_iterable(map(_pieces, [directory, *sections.values()]))
    return head + _CHECKSUM.pack(crc32(head)), body


def _pieces(content: Content) -> Iterable[bytes]:
    return content() if callable(content) else [content]


def read_head(head: bytes, file_size: int, name: str) -> tuple[int, int]:
    """The format, and the checksum that follows the size."""
    if not head or not MAGIC.startswith(head[: len(MAGIC)]):
        raise IndexFileError(f"{name} is not a purebm25 index; give a file that `save` wrote")
    if len(head) < HEAD_SIZE:
        raise damaged(name, "it is cut short")
    if (crc32(head[: _HEAD.size]),) != _CHECKSUM.unpack_from(head, _HEAD.size):
        raise damaged(name, "its header fails the checksum")
    _, version, size, checksum = _HEAD.unpack_from(head)
    if not 1 <= version <= FORMAT:
        raise IndexFileError(
            f"{name} is in format {version}, and this release reads up to format {FORMAT}; "
            "upgrade to a newer purebm25"
        )
    if file_size != HEAD_SIZE + size:
        is_short = file_size < HEAD_SIZE + size
        raise damaged(name, "it is cut short" if is_short else "it runs past its end")
    return version, checksum


def read_directory(read: Read, file_size: int, checksum: int, name: str) -> dict[str, Section]:
    """Nothing is allocated on the word of a size in the file."""
    sizes = read(_SIZES.size, HEAD_SIZE)
    names_size, checksums_size = _SIZES.unpack(sizes.ljust(_SIZES.size, b"\xff"))
    start = HEAD_SIZE + _SIZES.size + names_size + checksums_size
    rest = read(names_size + checksums_size, HEAD_SIZE + _SIZES.size) if start <= file_size else b""
    if start > file_size or crc32(rest, crc32(sizes)) != checksum:
        raise damaged(name, "its directory fails the checksum")
    sections, block = {}, 0
    with blaming(name):
        checksums = to_numbers("I", rest[names_size:])
        for key, size in json.loads(rest[:names_size]).items():
            blocks = len(range(0, size, BLOCK))
            if size < 0 or start + size > file_size or block + blocks > len(checksums):
                raise ValueError("a section is larger than the file")
            sections[key] = Section(read, start, size, checksums[block : block + blocks], name)
            start, block = start + size, block + blocks
        if start != file_size:
            raise ValueError("the sections do not fill the file")
    return sections


class Section:
    """Slices as bytes do. No byte is handed out before its block has passed its checksum."""

    def __init__(self, read: Read, start: int, size: int, checksums: Any, name: str) -> None:
        def blocks(first: int, end: int) -> bytes:
            wanted = min(size, end * BLOCK) - first * BLOCK
            data = read(wanted, start + first * BLOCK)
            if len(data) != wanted or _checksums(data) != checksums[first:end].tolist():
                raise damaged(name, "it fails a checksum, or was cut short or rewritten in place")
            return data

        self._size, self._blocks, self._recent_block = size, blocks, lru_cache(128)(blocks)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice) -> bytes:
        start, stop, _ = part.indices(self._size)
        if stop <= start:
            return b""
        first, end = start // BLOCK, (stop - 1) // BLOCK + 1
        data = (self._recent_block if end - first == 1 else self._blocks)(first, end)
        return data[start - first * BLOCK : stop - first * BLOCK]


def _checksums(data: bytes | memoryview) -> list[int]:
    view = memoryview(data)
    return [crc32(view[at : at + BLOCK]) for at in range(0, len(data), BLOCK)]
