"""Writing to a terminal. Whatever comes from a user's file goes through `safe` first."""

from __future__ import annotations

import json
import os
import re
import sys
import time
import unicodedata
from contextlib import suppress
from itertools import groupby
from typing import IO, Any, Iterable, Iterator, Sequence, TypeVar

from ..platforms import WINDOWS

T = TypeVar("T")

BOLD, DIM, MATCH = "1", "2", "1;31"

# Control characters, and those that reorder or break lines.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"(?<![ \t]) *[\r\n\t][ \t\r\n]*")


def safe(text: object) -> str:
    """One line, with anything that a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], _BREAKS.sub(" ", str(text)))


def obeys_codes(stream: IO[str] | None) -> bool:
    # The old Windows console prints escape codes as they are; its successors set one of these.
    capable = not WINDOWS or "WT_SESSION" in os.environ or "TERM" in os.environ
    return capable and os.environ.get("TERM") != "dumb" and stream is not None and stream.isatty()


def has_colour() -> bool:
    return not os.environ.get("NO_COLOR") and obeys_codes(sys.stdout)


def paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if text and has_colour() else text


def columns() -> int | None:
    """The terminal's width, or None if the output goes elsewhere."""
    try:
        size = os.get_terminal_size(sys.stdout.fileno()) if sys.stdout.isatty() else None
    except OSError:  # Windows calls NUL a terminal
        return None
    return None if size is None else max(30, size.columns or 80)


def width(text: str) -> int:
    """How many cells `text` takes."""
    cells = 0
    for char in text:
        if (
            unicodedata.category(char) not in ("Mn", "Me", "Cf")
            and not "\u1160" <= char <= "\u11ff"
        ):
            cells += 2 if unicodedata.east_asian_width(char) in "WF" else 1
    return cells


def wrap(pieces: Iterable[tuple[str, bool]], limit: int) -> list[str]:
    """Lines of at most `limit` cells, from pieces of safe text that are a match or are not."""
    lines: list[list[tuple[str, bool]]] = [[]]
    used = 0
    for char, is_match in ((char, flag) for text, flag in pieces for char in text):
        lines[-1].append((char, is_match))
        used += width(char)
        if used > limit:
            line = lines[-1]
            spaces = [at for at, (c, _) in enumerate(line) if c == " " and at > len(line) // 2]
            cut = spaces[-1] if spaces else len(line) - 1
            lines[-1:] = line[:cut], line[cut + bool(spaces) :]
            used = width("".join(c for c, _ in lines[-1]))
    return [mark(line) for line in lines if line]


def mark(pieces: Iterable[tuple[str, bool]]) -> str:
    """The pieces joined, with the matches in colour."""
    marked = []
    for is_match, group in groupby(pieces, key=lambda piece: piece[1]):
        text = "".join(text for text, _ in group)
        marked.append(paint(text, MATCH) if is_match else text)
    return "".join(marked)


def print_table(rows: Sequence[Sequence[object]], left: int = 1, indent: str = "") -> None:
    """The first row is the heading, and the first `left` columns are aligned left."""
    cells = [[safe(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells)]
    for number, row in enumerate(cells):
        gaps = [" " * (most - width(cell)) for cell, most in zip(row, widths)]
        padded = [c + gap if at < left else gap + c for at, (c, gap) in enumerate(zip(row, gaps))]
        line = "  ".join(padded).rstrip()
        print(indent + (line if number else paint(line, BOLD)))


def print_json(value: Any) -> None:
    unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    text = json.dumps(value, ensure_ascii=not unicode, default=str)
    if "NaN" in text or "Infinity" in text:  # JSON has neither
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=not unicode)
    print(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def notice(message: str) -> None:
    erase = "\r\x1b[K" if obeys_codes(sys.stderr) else ""  # a progress line may be there
    with suppress(OSError, ValueError, AttributeError):  # with standard error closed, no one hears
        sys.stderr.write(f"{erase}purebm25: {safe(message)}\n")


class Progress:
    """A count or a bar on standard error, only on a terminal and once the work has proved long."""

    def __init__(self, what: str = "") -> None:
        self.what, self.shown = what, False
        self.due = time.monotonic() + 0.5 if obeys_codes(sys.stderr) else float("inf")

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *error: object) -> None:
        if self.shown:
            self._show("")

    def __call__(self, count: int) -> None:
        if time.monotonic() > self.due:
            self._show(f"{count:,} {self.what}")

    def bar(self, what: str, share: float) -> None:
        if time.monotonic() > self.due:
            self._show(f"{what:<8} [{'#' * int(20 * share):<20}] {share:.0%}")

    def over(self, items: Iterable[T]) -> Iterator[T]:
        for count, item in enumerate(items, 1):
            yield item
            self(count)

    def _show(self, line: str) -> None:
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        self.due, self.shown = time.monotonic() + 0.1, True
