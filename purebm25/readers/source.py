"""From a path to lines of text."""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import ExitStack
from typing import IO, Any, Iterator, NamedTuple

from ..storage.container import MAGIC
from .failures import LeftOut
from .folders import Skipped
from .limits import Budget
from .options import Converters, Reading, encoding_for

MAX_RECORD = 64_000_000  # characters in one line, table cell or JSON text

_PACKED_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # what `detect_encoding` calls a byte-order mark


class Tally:
    """What the reading of one file has left out."""

    hidden = 0  # stretches of text that its viewer would not show
    is_partial = False  # whether the file has any text that its records lack on purpose
    left_out = ""  # why it is no document, if it is none


class Source(NamedTuple):
    """One file, and all that a reader needs to know."""

    path: str
    name: str  # for ids and messages
    reading: Reading
    convert: Converters
    skipped: Skipped
    is_named: bool  # and not just met in a folder or an archive
    budget: Budget
    tally: Tally
    data: bytes | None = None  # its content, if that is in memory
    depth: int = 0  # how many archives and messages it is within

    @property
    def encoding(self) -> str | None:
        return encoding_for(self.name, self.reading.encoding)

    def notice(self, message: str) -> None:
        self.skipped.notice(message)

    def open(self) -> IO[bytes]:
        if self.data is None and self.path == "-":
            return io.BytesIO(sys.stdin.buffer.read())
        return open(self.path, "rb") if self.data is None else io.BytesIO(self.data)

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def start(self, size: int) -> bytes:
        """Empty for a pipe, which can be read only once."""
        if self.data is None and not os.path.isfile(self.path):
            return b""
        with self.open() as file:
            return file.read(size)

    def lines(self, declared: str | None = None) -> Iterator[str]:
        """`declared` is the encoding that the file names for itself, if it does."""
        return read_lines(self.path, declared or self.encoding, name=self.name, data=self.data)

    def hides(self, text: str = "?") -> bool:
        """Whether this text, which the viewer would not show, is left out. If so it counts."""
        if not self.reading.hidden_text and text.strip():
            self.tally.hidden += 1
            self.tally.is_partial = True
        return not self.reading.hidden_text


def extension(path: str) -> str:
    """In lower case, and looking past `.gz`."""
    root, last = os.path.splitext(path.lower())
    return os.path.splitext(root)[1] if last == ".gz" else last


def read_lines(
    path: str,
    encoding: str | None,
    limit: int = MAX_RECORD,
    name: str | None = None,
    data: bytes | None = None,
) -> Iterator[str]:
    """Lines with their endings, of `data` or of a file that may be gzipped or `-`."""
    name = name or path
    with ExitStack() as stack:
        binary: Any
        if data is not None:
            binary = io.BufferedReader(io.BytesIO(data))  # type: ignore[arg-type,unused-ignore]
        elif path != "-":
            binary = stack.enter_context(open(path, "rb"))
        elif sys.stdin is None:
            raise ValueError("standard input is closed")
        else:
            binary = sys.stdin.buffer
        start = binary.peek(len(MAGIC)) if hasattr(binary, "peek") else b""
        if start.startswith(MAGIC):
            raise LeftOut(f"{name} is a saved index; name it alone, by its path", "")
        if start.startswith(_PACKED_STARTS):
            advice = "give it its right extension, or convert it to text with --convert"
            raise LeftOut(f"{name} is not a text file; {advice}", "not text")
        broken: tuple[type[Exception], ...] = ()
        try:
            if start.startswith(b"\x1f\x8b"):
                import gzip
                import zlib

                binary, broken = gzip.GzipFile(fileobj=binary), (EOFError, OSError, zlib.error)
                start = binary.peek(4)
            declared = json.detect_encoding(start[:4])
            text = io.TextIOWrapper(
                binary, declared if declared in _MARKED else encoding or "utf-8", newline=""
            )
            stack.callback(text.detach)  # or it would close standard input
            yield from _checked_lines(text, name, limit)
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; try utf-8, cp949 or utf-16") from None
        except UnicodeError:
            raise LeftOut(
                f"{name} is not {encoding or 'UTF-8'} text; name its encoding, as in "
                f'--encoding cp949, --encoding "*{extension(name)}=cp949" or --encoding utf-16-le',
                f"not {encoding or 'UTF-8'} text",
            ) from None
        except broken as error:
            raise ValueError(f"{name} is a damaged gzip file: {error}") from None


def _checked_lines(text: IO[str], name: str, limit: int) -> Iterator[str]:
    number = 0
    while line := text.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise ValueError(f"{name}:{number}: the line is over {limit:,} characters; split it")
        if "\0" in line and line.count("\0") * 4 > len(line):
            raise UnicodeError  # binary data or UTF-16, either of which can pass for UTF-8
        yield line.lstrip("\ufeff")  # files joined end to end have a mark on later lines too
