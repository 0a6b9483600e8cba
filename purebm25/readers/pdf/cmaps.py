"""CMaps (9.7.5, 9.10.3): how a string is cut into codes, and each code's glyph or its text."""

from __future__ import annotations

import re
from bisect import bisect_right
from operator import itemgetter
from typing import Any, Iterable, NamedTuple

from .syntax import from_hex

_SECTION = re.compile(rb"begin(codespacerange|(?:bf|cid)(?:char|range))([^n]*)")  # to "end…"
_HEX = rb"<[0-9A-Fa-f\s]*>"
_TARGET = rb"\s*(%s|\d{1,9}|\[[^\[\]]*\])" % _HEX
_PAIR = re.compile(rb"(%s)%s" % (_HEX, _TARGET))
_TRIPLE = re.compile(rb"(%s)\s*(%s)%s" % (_HEX, _HEX, _TARGET))
MAX_TEXT = 512  # bytes for one code, as the standard has it

# The predefined CMaps are the usual encodings, under other names.
_CODECS = {
    "UCS2": "utf-16-be", "UTF16": "utf-16-be", "UTF8": "utf-8", "UTF32": "utf-32-be",
    "Johab": "johab", "KSC": "cp949", "RKSJ": "cp932", "GB": "gb18030", "B5": "cp950",
    "EUC-": "euc_jp",
}  # fmt: skip


class Ranges:
    """A value for each code of some ranges. They are not spelled out, as one may be vast."""

    def __init__(self, rows: Iterable[tuple[int, int, Any]] = ()) -> None:
        rows = list(rows)
        self._single = {low: value for low, high, value in rows if low == high}
        self._rows = sorted([row for row in rows if row[0] < row[1]], key=itemgetter(0))
        self._lows = [row[0] for row in self._rows]

    def find(self, code: int) -> tuple[Any, int]:
        """The value of its range, or None; and how far into the range it is."""
        if code in self._single:
            return self._single[code], 0
        at = bisect_right(self._lows, code) - 1
        if at < 0 or code > self._rows[at][1]:
            return None, 0
        return self._rows[at][2], code - self._lows[at]


class CMap(NamedTuple):
    spaces: list[tuple[bytes, bytes]]  # the lowest and highest code of each length
    targets: Ranges  # as they are written

    def text(self, code: int) -> str | None:
        target, offset = self.targets.find(code)
        if target is None or target[:1] != b"<":
            return None
        data = from_hex(target)[:MAX_TEXT].rjust(2, b"\0")
        data = (int.from_bytes(data, "big") + offset).to_bytes(len(data) + 4, "big")[4:]
        return data.decode("utf-16-be", "replace")

    def cid(self, code: int) -> int | None:
        target, offset = self.targets.find(code)
        return int(target) + offset if target and target.isdigit() else None

    def code_pattern(self) -> bytes:
        def span(low: int, high: int) -> bytes:
            return b"[\\x%02x-\\x%02x]" % (min(low, high), max(low, high))

        spaces = [b"".join(map(span, low, high)) for low, high in self.spaces[:100] if low and high]
        return b"|".join([*spaces, b"..?"])


def parse_cmap(data: bytes) -> CMap:
    spaces: list[tuple[bytes, bytes]] = []
    rows: list[tuple[int, int, Any]] = []
    for kind, body in _SECTION.findall(re.sub(rb"%[^\r\n]*", b"", data)):
        if kind == b"codespacerange":
            spaces += [(from_hex(low)[:4], from_hex(high)[:4]) for low, high in _PAIR.findall(body)]
        elif kind.endswith(b"char"):
            rows += [(code := _number(key), code, target) for key, target in _PAIR.findall(body)]
        else:
            for low, high, target in _TRIPLE.findall(body):
                if target[:1] == b"[":
                    listed = enumerate(re.findall(_HEX, target), _number(low))
                    rows += [(code, code, text) for code, text in listed]
                else:
                    rows.append((_number(low), _number(high), target))
    return CMap(spaces, Ranges(rows))


def codec_of(name: str) -> str | None:
    """Of a predefined CMap."""
    return next((codec for part, codec in _CODECS.items() if part in name), None)


def _number(token: bytes) -> int:
    return int.from_bytes(from_hex(token)[:4], "big")
