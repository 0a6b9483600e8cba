"""The envelope of an index file: its head, and bundles of named sections checked in blocks."""

from __future__ import annotations

import json
import struct
from binascii import crc32
from functools import lru_cache
from typing import Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Union

from ..errors import IndexFileError, blaming, damaged
from .codec import from_numbers, to_numbers

MAGIC = b"\x89BM25\r\n\x1a"
FORMAT = 3
BLOCK = 8192  # bytes under one checksum
BLOCKS_KEPT = 48  # of each section
BLOCKS_AT_ONCE = 32  # that are copied
HEAD_SIZE = 28

_HEAD = struct.Struct("<8sIQI")  # magic, format, size of the body, checksum of the directory
_CHECKSUM = struct.Struct("<I")  # of the head, so that damage is not mistaken for a newer format
_SIZES = struct.Struct("<QQ")  # of the two parts of a bundle's directory

Read = Callable[[int, int], bytes]  # given a size and an offset, as os.pread is
Content = Union[bytes, Callable[[], Iterable[bytes]]]  # a large section is made piece by piece


class Head(NamedTuple):
    version: int
    end: int  # of what is committed
    checksum: int  # of the directory, which has the checksums of everything else

    def to_bytes(self) -> bytes:
        head = _HEAD.pack(MAGIC, self.version, self.end - HEAD_SIZE, self.checksum)
        return head + _CHECKSUM.pack(crc32(head))


class Place(NamedTuple):
    """Where a bundle is in a file."""

    start: int
    size: int
    checksum: int


class Bundle(NamedTuple):
    """A directory and its sections, ready to be written anywhere."""

    size: int
    checksum: int  # of its directory
    pieces: Callable[[], Iterable[bytes]]


def parse_head(head: bytes, name: str) -> Head:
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
    return Head(version, HEAD_SIZE + size, checksum)


def pack(sections: Mapping[str, Content]) -> Bundle:
    """Each section is gone through twice, for its checksums and then to be written.

    That is quicker than holding it, since fresh memory is slow to get.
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

    def pieces() -> Iterator[bytes]:
        for content in (directory, *sections.values()):
            yield from _pieces(content)

    return Bundle(len(directory) + sum(sizes.values()), crc32(directory), pieces)


def unpack(read: Read, place: Place, name: str, lazily: bool) -> tuple[dict[str, Any], Bundle]:
    """The sections, which slice as bytes do; and the bundle, for copying it whole.

    `place` must lie in the file. Nothing is allocated on the word of a size in the bundle.
    """
    end = place.start + place.size
    sizes = read(_SIZES.size, place.start)
    names_size, checksums_size = _SIZES.unpack(sizes.ljust(_SIZES.size, b"\xff"))
    start = place.start + _SIZES.size + names_size + checksums_size
    rest = read(names_size + checksums_size, place.start + _SIZES.size) if start <= end else b""
    if start > end or crc32(rest, crc32(sizes)) != place.checksum:
        raise damaged(name, "its directory fails the checksum")
    sections: dict[str, Any] = {}
    with blaming(name):
        checksums, block = to_numbers("I", rest[names_size:]), 0
        for key, size in json.loads(rest[:names_size]).items():
            blocks = len(range(0, size, BLOCK))
            if size < 0 or start + size > end or block + blocks > len(checksums):
                raise ValueError("a section is larger than the file")
            section = Section(read, start, size, checksums[block : block + blocks], name)
            sections[key] = section if lazily else section[:]
            start, block = start + size, block + blocks
        if start != end:
            raise ValueError("the sections do not fill the file")

    def pieces() -> Iterator[bytes]:
        yield sizes + rest
        for section in sections.values():
            for at in range(0, len(section), BLOCK * BLOCKS_AT_ONCE):
                yield section[at : at + BLOCK * BLOCKS_AT_ONCE]

    return sections, Bundle(place.size, place.checksum, pieces)


class Section:
    """Slices as bytes do. No byte is handed out before its block has passed its checksum."""

    def __init__(self, read: Read, start: int, size: int, checksums: Any, name: str) -> None:
        def blocks(first: int, end: int) -> bytes:
            wanted = min(size, end * BLOCK) - first * BLOCK
            data = read(wanted, start + first * BLOCK)
            if len(data) != wanted or _checksums(data) != checksums[first:end].tolist():
                raise damaged(name, "it fails a checksum, or was cut short or rewritten in place")
            return data

        self._size, self._blocks, self._recent_block = size, blocks, lru_cache(BLOCKS_KEPT)(blocks)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice) -> bytes:
        start, stop, _ = part.indices(self._size)
        if stop <= start:
            return b""
        first, end = start // BLOCK, (stop - 1) // BLOCK + 1
        data = (self._recent_block if end - first == 1 else self._blocks)(first, end)
        return data[start - first * BLOCK : stop - first * BLOCK]


def _pieces(content: Content) -> Iterable[bytes]:
    return content() if callable(content) else [content]


def _checksums(data: bytes | memoryview) -> list[int]:
    view = memoryview(data)
    return [crc32(view[at : at + BLOCK]) for at in range(0, len(data), BLOCK)]
