"""Hangul's binary format, version 5: streams of tagged records in a compound file.

The credit that Hancom's terms ask for:
본 제품은 한글과컴퓨터의 한글 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다.
"""

from __future__ import annotations

import re
import zlib
from struct import iter_unpack, unpack_from
from typing import Iterator, NamedTuple

from ..blocks import Block
from ..failures import Unreadable, locked, parsing
from ..options import Record
from ..passages import to_passages
from ..source import Source
from .compound import CompoundFile

_COMPRESSED, _FOR_DISTRIBUTION = 1, 4
_LOCKS = 2 | 16 | 256 | 1024  # a password, DRM, and each of those by certificate
_CHARACTER_SHAPE, _PARAGRAPH_SHAPE = 21, 25
_PARAGRAPH, _TEXT, _SHAPES_OF_TEXT, _CONTROL_HEAD = 66, 67, 68, 71
_OUTLINE = 1
_RAISED_OR_LOWERED = 3 << 15
_RUBY, _HIDDEN_COMMENT = b"tdut"[::-1], b"tcmt"[::-1]  # ids of controls

# Most control characters take eight code units: the code, six of data, and the code again.
_CONTROL = re.compile(r"[\x01-\x09\x0b\x0c\x0e-\x17].{0,7}|[\0-\x1f]", re.DOTALL)
# A table or a picture keeps apart the words around it.
_CHARACTERS = {"\t": "\t", "\n": "\n", "\x0b": " ", "\x18": "-", "\x1e": " ", "\x1f": " "}
_RUBY_CONTROL, _RUBY_PLACE = "\x17" + _RUBY.decode("utf-16-le"), "\ufffc"


class _Record(NamedTuple):
    tag: int
    depth: int
    body: bytes


def read(source: Source) -> list[Record]:
    data = source.read()
    if data.startswith((b"HWP Document File V", b"<?xml", b"\xef\xbb\xbf<?xml")):
        raise Unreadable(f"{source.name} is HWP 3 or HWPML; save it as .hwpx, or use --convert")
    with parsing(source.name, zlib.error):
        streams = _streams(CompoundFile(data), source, len(data))
        shapes = list(_records(next(streams)))
        blocks = _blocks(
            (record for stream in streams for record in _records(stream)), shapes, source
        )
    return list(to_passages(source.name, blocks, "paragraph", gather=True))


def _streams(file: CompoundFile, source: Source, size: int) -> Iterator[bytes]:
    """DocInfo and then each section, unpacked."""
    (flags,) = unpack_from("<I", file.stream("fileheader"), 36)
    if flags & _LOCKS:
        raise locked(source.name)
    folder = "viewtext" if flags & _FOR_DISTRIBUTION else "bodytext"
    sections = [path for path in file.streams if re.fullmatch(folder + r"/section\d+", path)]
    if not sections:
        raise ValueError("it has no section")
    # Beside the text as it now stands, a document with tracked changes has all of it.
    source.tally.is_partial |= folder == "bodytext" and "viewtext/section0" in file.streams
    for path in ("docinfo", *sorted(sections, key=lambda path: (len(path), path))):
        data = file.stream(path)
        size -= len(data)
        if size < 0:
            raise ValueError("its streams overlap")
        room = source.budget.room(len(data))
        if path.startswith("viewtext"):
            data = _deciphered(data)
        if flags & _COMPRESSED:
            inflater = zlib.decompressobj(-15)
            data = inflater.decompress(data, room + 1)
            if len(data) <= room and not inflater.eof:
                raise ValueError("a stream is cut short")
        source.budget.spend(len(data))
        yield data


def _deciphered(section: bytes) -> bytes:
    """A section for distribution (배포용 문서) opens with its own key, under a mask."""
    from ..aes import decrypt_ecb, xored

    scrambled = next(_records(section[:260])).body
    (state,) = unpack_from("<I", scrambled)
    start, draws = 4 + (state & 15), []
    for _ in range(2 * len(scrambled)):  # as Microsoft C's rand() gives them
        state = (state * 214013 + 2531011) & 0xFFFFFFFF
        draws.append(state >> 16)
    mask = b"".join(
        [bytes([byte & 255]) * (1 + (run & 15)) for byte, run in zip(draws[::2], draws[1::2])]
    )
    return decrypt_ecb(xored(scrambled, mask[: len(scrambled)])[start : start + 16], section[260:])


def _blocks(records: Iterator[_Record], shapes: list[_Record], source: Source) -> list[Block]:
    bits = [unpack_from("<I", shape.body)[0] for shape in shapes if shape.tag == _PARAGRAPH_SHAPE]
    levels = {n: (b >> 25 & 7) + 1 for n, b in enumerate(bits) if b >> 23 & 3 == _OUTLINE}
    bits = [
        unpack_from("<I", shape.body, 46)[0] for shape in shapes if shape.tag == _CHARACTER_SHAPE
    ]
    raised = {n for n, b in enumerate(bits) if b & _RAISED_OR_LOWERED}
    blocks: list[Block] = []
    latest: dict[int, int] = {}  # by depth, the block that a control there belongs to
    level, units, hidden_below = 0, "", None
    for tag, depth, body in records:
        if hidden_below is not None and depth <= hidden_below:
            hidden_below = None
        if tag == _PARAGRAPH:  # a deeper one stands in a table, a text box or a note
            level, units = 0 if depth else levels.get(unpack_from("<H", body, 8)[0], 0), ""
            latest.pop(depth + 1, None)
        elif tag == _TEXT and (text := _text(_units(body))):
            if hidden_below is None or not source.hides(text):
                latest[depth], units = len(blocks), _units(body)
                blocks.append(Block(level, len(blocks) + 1, text))
        elif tag == _SHAPES_OF_TEXT and units and raised:
            blocks[-1] = blocks[-1]._replace(text=_text(_parted(units, body, raised)))
        elif tag == _CONTROL_HEAD and body.startswith(_HIDDEN_COMMENT) and hidden_below is None:
            hidden_below = depth
        elif tag == _CONTROL_HEAD and body.startswith(_RUBY) and depth in latest:
            block = blocks[latest[depth]]
            blocks[latest[depth]] = block._replace(
                text=block.text.replace(_RUBY_PLACE, _ruby(body), 1).strip()
            )
    return blocks


def _parted(units: str, runs: bytes, raised: set[int]) -> str:
    """With a space between digits where raised text starts or ends, or 10 and 6 would be 106."""
    pieces, done, was_raised = [], 0, False
    for at, shape in iter_unpack("<II", runs[: len(runs) // 8 * 8]):
        is_within_a_number = done < at < len(units) and units[at - 1 : at + 1].isdigit()
        if is_within_a_number and (shape in raised) != was_raised:
            pieces.append(units[done:at])
            done = at
        was_raised = shape in raised
    return " ".join([*pieces, units[done:]])


def _ruby(body: bytes) -> str:
    """The words of a 덧말, and then those that are set above them."""
    words, at = [], 4
    for _ in range(2):
        size = 2 * unpack_from("<H", body, at)[0]
        words.append(body[at + 2 : at + 2 + size].decode("utf-16-le", "replace"))
        at += 2 + size
    return f"{words[0]}({words[1]})" if words[1] else words[0]


def _records(data: bytes) -> Iterator[_Record]:
    at = 0
    while at < len(data):
        (head,) = unpack_from("<I", data, at)
        size, at = head >> 20, at + 4
        if size == 0xFFF:
            (size,), at = unpack_from("<I", data, at), at + 4
        if at + size > len(data) or not head:
            raise ValueError("a record is cut short")
        yield _Record(head & 0x3FF, head >> 10 & 0x3FF, data[at : at + size])
        at += size


def _units(body: bytes) -> str:
    """A character for each code unit, as a control's data may look like half a surrogate pair."""
    wide = bytearray(2 * len(body))
    wide[0::4], wide[1::4] = body[0::2], body[1::2]
    return wide.decode("utf-32-le", "surrogatepass")


def _text(units: str) -> str:
    def shown(control: re.Match[str]) -> str:
        is_ruby = control[0].startswith(_RUBY_CONTROL)
        return _RUBY_PLACE if is_ruby else _CHARACTERS.get(control[0][0], "")

    text = _CONTROL.sub(shown, units)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").strip()
