"""Hangul's binary format, version 5: streams of tagged records in a compound file.

The credit that Hancom's terms ask for:
본 제품은 한글과컴퓨터의 한글 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다.
"""

from __future__ import annotations

import re
import zlib
from struct import unpack_from
from typing import Iterator

from ..options import Record
from ..passages import Block, gathered, to_passages
from ..source import Source
from .compound import CompoundFile
from .limits import Budget, Refused, locked, reading

_COMPRESSED, _FOR_DISTRIBUTION = 1, 4
_LOCKS = 2 | 16 | 256 | 1024  # a password, DRM, and each of those by certificate
_PARAGRAPH_SHAPE, _PARAGRAPH, _TEXT = 25, 66, 67
_OUTLINE = 1

# Most control characters take eight code units: the code, six of data, and the code again.
_CONTROL = re.compile(r"[\x01-\x09\x0b\x0c\x0e-\x17].{0,7}|[\0-\x1f]", re.DOTALL)
_CHARACTERS = {"\t": "\t", "\n": "\n", "\x18": "-", "\x1e": " ", "\x1f": " "}


def read(source: Source) -> list[Record]:
    with open(source.path, "rb") as stream:
        data = stream.read()
    if data.startswith(b"PK"):
        from .hwpx import read as read_hwpx

        return read_hwpx(source)
    if data.startswith((b"HWP Document File V", b"<?xml", b"\xef\xbb\xbf<?xml")):
        raise Refused(f"{source.name} is HWP 3 or HWPML; save it as .hwpx, or use --convert")
    with reading(source.name, zlib.error):
        blocks = list(_blocks(CompoundFile(data), Budget(source.name), len(data)))
    return list(to_passages(source.name, gathered(blocks), "paragraph"))


def _blocks(file: CompoundFile, budget: Budget, size: int) -> Iterator[Block]:
    (flags,) = unpack_from("<I", file.stream("fileheader"), 36)
    if flags & _LOCKS:
        raise locked(budget.name)
    if flags & _FOR_DISTRIBUTION:
        raise Refused(
            f"{budget.name} is locked for distribution (배포용); read its original or a PDF"
        )

    def records(path: str) -> Iterator[tuple[int, int, bytes]]:
        nonlocal size
        data = file.stream(path)
        size -= len(data)
        if size < 0:
            raise ValueError("its streams overlap")
        room = budget.room(len(data))
        if flags & _COMPRESSED:
            inflater = zlib.decompressobj(-15)
            data = inflater.decompress(data, room + 1)
            if len(data) <= room and not inflater.eof:
                raise ValueError("a stream is cut short")
        budget.spend(len(data))
        return _records(data)

    shapes = [
        unpack_from("<I", body)[0] for tag, _, body in records("docinfo") if tag == _PARAGRAPH_SHAPE
    ]
    levels = {
        n: (bits >> 25 & 7) + 1 for n, bits in enumerate(shapes) if bits >> 23 & 3 == _OUTLINE
    }
    sections = [path for path in file.streams if re.fullmatch(r"bodytext/section\d+", path)]
    if not sections:
        raise ValueError("it has no section")
    level = number = 0
    for path in sorted(sections, key=lambda path: (len(path), path)):
        for tag, depth, body in records(path):
            if tag == _PARAGRAPH:  # a deeper one stands in a table, a text box or a note
                level = 0 if depth else levels.get(unpack_from("<H", body, 8)[0], 0)
            elif tag == _TEXT and (text := _text(body)):
                number += 1
                yield Block(level, number, text)


def _records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each one's tag, depth and body."""
    at = 0
    while at < len(data):
        (head,) = unpack_from("<I", data, at)
        size, at = head >> 20, at + 4
        if size == 0xFFF:
            (size,), at = unpack_from("<I", data, at), at + 4
        if at + size > len(data) or not head:
            raise ValueError("a record is cut short")
        yield head & 0x3FF, head >> 10 & 0x3FF, data[at : at + size]
        at += size


def _text(body: bytes) -> str:
    # A character for each code unit, since a control's data may look like half a surrogate pair.
    wide = bytearray(2 * len(body))
    wide[0::4], wide[1::4] = body[0::2], body[1::2]
    units = _CONTROL.sub(
        lambda m: _CHARACTERS.get(m[0][0], ""), wide.decode("utf-32-le", "surrogatepass")
    )
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").strip()
