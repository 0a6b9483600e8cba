"""The filters that a stream of text may be packed by (7.4). Each stops once it is past `room`."""

from __future__ import annotations

import zlib
from base64 import a85decode
from contextlib import suppress
from itertools import accumulate
from typing import Any, Mapping

from .syntax import from_hex

_CLEAR, _END = 256, 257  # LZW's codes


def decode(data: bytes, name: str, options: Mapping[str, Any], room: int) -> bytes:
    if name in ("FlateDecode", "Fl"):
        return _unpredicted(_inflated(data, room), options, room)
    if name in ("LZWDecode", "LZW"):
        return _unpredicted(_lzw(data, options.get("EarlyChange", 1), room), options, room)
    if name in ("ASCII85Decode", "A85"):
        return a85decode(data.partition(b"~>")[0].rpartition(b"<~")[2], ignorechars=b" \t\r\n\f\0")
    if name in ("ASCIIHexDecode", "AHx"):
        return from_hex(data.partition(b">")[0])
    if name in ("RunLengthDecode", "RL"):
        return _run_lengths(data, room)
    if name == "Crypt":
        return data
    raise ValueError(f"its text is packed by the unknown filter {name}")


def _inflated(data: bytes, room: int) -> bytes:
    with suppress(zlib.error):
        return zlib.decompressobj().decompress(data, room + 1)
    try:  # viewers mind neither the header nor the checksum
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data[2:], room + 1)
    except zlib.error as error:
        raise ValueError(error) from None


def _lzw(data: bytes, early: int, room: int) -> bytes:
    table = [bytes([byte]) for byte in range(256)] + [b"", b""]
    out, previous, bits, count = bytearray(), b"", 0, 0
    for byte in data:
        bits, count = bits << 8 | byte, count + 8
        width = min(12, (len(table) + early).bit_length())
        if count < width:
            continue
        count -= width
        code, bits = divmod(bits, 1 << count)
        if code == _END or len(out) > room:
            break
        if code == _CLEAR:
            del table[_END + 1 :]
            previous = b""
            continue
        entry = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < 4096:
            table.append(previous + entry[:1])
        out += entry
        previous = entry
    return bytes(out)


def _run_lengths(data: bytes, room: int) -> bytes:
    out, at = bytearray(), 0
    while at < len(data) and data[at] != 128 and len(out) <= room:
        length = data[at]
        end = at + 2 + (length if length < 128 else 0)
        out += data[at + 1 : end] * (1 if length < 128 else 257 - length)
        at = end
    return bytes(out)


def _unpredicted(data: bytes, options: Mapping[str, Any], room: int) -> bytes:
    """Outside images, a sample is one byte. Tables of cross-references are packed this way."""
    predictor, size = options.get("Predictor", 1), options.get("Columns", 1)
    if predictor == 1 or len(data) > room:
        return data
    if predictor == 2:
        return b"".join([_row(1, data[at : at + size], b"") for at in range(0, len(data), size)])
    rows = [bytes(min(size, len(data)))]
    for at in range(0, len(data), size + 1):
        rows.append(_row(data[at], data[at + 1 : at + 1 + size], rows[-1]))
    return b"".join(rows[1:])


def _row(kind: int, row: bytes, above: bytes) -> bytes:
    """By PNG's five kinds of prediction."""
    if kind == 0:
        return row
    if kind == 1:
        return bytes([total & 255 for total in accumulate(row)])
    if kind == 2:
        return bytes([(byte + up) & 255 for byte, up in zip(row, above)])
    out, left = bytearray(), 0
    for byte, up, corner in zip(row, above, b"\0" + above):
        left = (byte + ((left + up) // 2 if kind == 3 else _paeth(left, up, corner))) & 255
        out.append(left)
    return bytes(out)


def _paeth(left: int, up: int, corner: int) -> int:
    return min(left, up, corner, key=lambda near: abs(left + up - corner - near))
