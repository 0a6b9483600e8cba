"""From a path to lines of text."""

from __future__ import annotations

import io
import os
import sys
from contextlib import ExitStack
from typing import IO, Any, Iterator

from ..storage.container import MAGIC

MAX_RECORD = 64_000_000  # characters in one line, table cell or JSON text

_OFFICE_TYPES = (".pdf", ".hwp", ".hwpx", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".rtf")
_OFFICE_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def extension(path: str) -> str:
    """In lower case, and looking past `.gz`."""
    root, last = os.path.splitext(path.lower())
    return os.path.splitext(root)[1] if last == ".gz" else last


def is_index(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_lines(path: str, encoding: str | None, limit: int = MAX_RECORD) -> Iterator[str]:
    """Lines with their endings, from a file, a gzipped file, or standard input for `-`."""
    with ExitStack() as stack:
        binary: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        start = binary.peek(len(MAGIC)) if hasattr(binary, "peek") else b""
        if start.startswith(MAGIC):
            raise ValueError(f"{path} is a saved index; name it alone, by its path")
        if extension(path) in _OFFICE_TYPES or start.startswith(_OFFICE_STARTS):
            raise ValueError(f"{path} is not a text file; convert it to text or CSV first")
        broken: tuple[type[Exception], ...] = ()
        if start.startswith(b"\x1f\x8b"):
            import gzip
            import zlib

            binary, broken = gzip.GzipFile(fileobj=binary), (EOFError, OSError, zlib.error)
        try:
            text = io.TextIOWrapper(binary, encoding or "utf-8", newline="")
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; try utf-8, cp949 or utf-16") from None
        try:
            yield from _checked_lines(text, path, limit)
        except UnicodeError:
            raise ValueError(
                f"{path} is not {encoding or 'UTF-8'} text; name its encoding, as in "
                "--encoding cp949 or --encoding utf-16, or convert it to text first"
            ) from None
        except broken as error:
            raise ValueError(f"{path} is a damaged gzip file: {error}") from None
        finally:
            text.detach()  # or it would close standard input


def _checked_lines(text: IO[str], path: str, limit: int) -> Iterator[str]:
    number = 0
    while line := text.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise ValueError(f"{path}:{number}: the line is over {limit:,} characters; split it")
        if "\0" in line and line.count("\0") * 4 > len(line):
            raise UnicodeError  # binary data or UTF-16, either of which can pass for UTF-8
        yield line.lstrip("\ufeff")  # files joined end to end have a mark on later lines too
