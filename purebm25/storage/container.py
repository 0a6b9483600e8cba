"""The envelope of an index file: magic number, format version, checksums and sized sections."""

from __future__ import annotations

import struct
from binascii import crc32
from io import SEEK_END, BytesIO
from typing import IO, Sequence

MAGIC = b"\x89BM25\r\n\x1a"
FORMAT = 1

_HEAD = struct.Struct("<8sIQI")  # magic, format, size of the body, checksum of the body
_CHECKSUM = struct.Struct("<I")  # of the head, so that damage is not mistaken for a newer format
_SIZE = struct.Struct("<Q")


class IndexFileError(ValueError):
    """The file is damaged, is not an index, or comes from a newer release."""


def damaged(name: str, why: str) -> IndexFileError:
    return IndexFileError(f"{name} is damaged ({why}); restore it or build the index again")


def pack(sections: Sequence[bytes]) -> list[bytes]:
    """The pieces of a file, to be written in order."""
    body = [piece for section in sections for piece in (_SIZE.pack(len(section)), section)]
    checksum = 0
    for piece in body:
        checksum = crc32(piece, checksum)
    head = _HEAD.pack(MAGIC, FORMAT, sum(map(len, body)), checksum)
    return [head, _CHECKSUM.pack(crc32(head)), *body]


def unpack(file: IO[bytes], name: str) -> list[bytes]:
    """The sections of a file. Nothing is allocated on the word of a size in it."""
    head = file.read(_HEAD.size + _CHECKSUM.size)
    if not isinstance(head, bytes):
        raise TypeError(f'{name} is open as text; open it with mode "rb"')
    if not head or not MAGIC.startswith(head[: len(MAGIC)]):
        raise IndexFileError(f"{name} is not a purebm25 index; give a file that `save` wrote")
    if len(head) < _HEAD.size + _CHECKSUM.size:
        raise damaged(name, "it is cut short")
    if (crc32(head[: _HEAD.size]),) != _CHECKSUM.unpack_from(head, _HEAD.size):
        raise damaged(name, "its header fails the checksum")
    _, version, size, checksum = _HEAD.unpack_from(head)
    if version != FORMAT:
        raise IndexFileError(
            f"{name} is in format {version}, and this release reads format {FORMAT}; "
            "upgrade to a newer purebm25"
        )
    if not file.seekable():
        file = BytesIO(file.read())
    start = file.tell()
    left = file.seek(0, SEEK_END) - start
    if left != size:
        raise damaged(name, "it is cut short" if left < size else "it runs past its end")
    file.seek(start)
    sections, found = [], 0
    while left:
        prefix = file.read(_SIZE.size)
        size = int.from_bytes(prefix, "little")
        left -= _SIZE.size + size
        if left < 0:
            raise damaged(name, "a section is larger than the file")
        sections.append(file.read(size))
        found = crc32(sections[-1], crc32(prefix, found))
    if found != checksum:
        raise damaged(name, "it fails the checksum")
    return sections
