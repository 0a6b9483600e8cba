"""A zip archive of documents."""

from __future__ import annotations

import zipfile
import zlib
from functools import partial
from typing import Iterator

from .failures import Unreadable, locked, parsing
from .members import read_member
from .options import Record
from .source import Source

_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800  # flags
_ERRORS = zipfile.BadZipFile, zlib.error, NotImplementedError


def read(source: Source) -> Iterator[Record]:
    with source.open() as file:
        source.budget.room(file.seek(0, 2))
        with parsing(source.name, *_ERRORS):
            archive = zipfile.ZipFile(file)
        for info in archive.infolist():
            name = info.orig_filename
            if not info.flag_bits & _NAME_IS_UTF8:  # zipfile has then taken it for code page 437
                name = name.encode("cp437").decode(source.encoding or "utf-8", "replace")
            if not name.endswith(("/", "\\")):
                load = partial(_unpacked, archive, info, f"{source.name}/{name}")
                yield from read_member(source, name, info.file_size, load)


def _unpacked(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise locked(name)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # which have no bound
        raise Unreadable(f"{name} is packed by another method than deflate; unpack it")
    with parsing(name, *_ERRORS), archive.open(info) as member:
        return member.read(info.file_size)
