"""Files and folders to one stream of records, with ids that stay apart."""

from __future__ import annotations

import os
import time
from collections import deque
from itertools import chain, islice
from typing import Any, Iterable, Iterator, NamedTuple

from ..platforms import long_path
from .failures import LeftOut, Passing, Unreadable
from .folders import Skipped, display_name, walk
from .formats import Converters, name_only, read_file
from .ids import with_distinct_ids
from .limits import Budget
from .options import Notice, Reading, Record, to_stderr
from .source import Source, Tally

HELD_RECORDS = 50_000  # of one file in a folder; one with more is read twice instead


class Found(NamedTuple):
    path: str  # to open
    name: str  # for ids and messages
    inside: str  # its path within the folder that was named, or "" if it was named itself
    error: OSError | None = None  # if it cannot be opened, or is a folder that cannot be listed


def read_documents(
    *paths: str | os.PathLike[str],
    convert: Converters | None = None,
    notice: Notice = to_stderr,
    list_skipped: bool = False,
    **options: Any,
) -> Iterator[Record]:
    """Records from files, folders and standard input (`-`), ready for `Index`.

    A file named here that cannot be read raises `ValueError` or `OSError`. One inside a folder is
    reported through `notice`, and found by its name alone. docs/files.md has the `options`:
    `encoding`, `format`, `text_column`, `id_column`, `title_column`, `header_line`, `include`,
    `exclude`, `size`, `overlap` and `hidden_text`.
    """
    reading, readers = Reading().given(options), Readers.of(convert, notice, list_skipped)
    return _records([os.fspath(path) for path in paths], reading, readers)


def _records(paths: Iterable[str], reading: Reading, readers: Readers) -> Iterator[Record]:
    seen: set[str] = set()
    taken: set[Any] = set()
    for path in paths:
        for found in find_files(path, path, reading, readers.skipped, seen):
            yield from with_distinct_ids(found.name, readers.read(found, reading), taken)
    readers.skipped.sum_up()


def find_files(
    path: str, typed: str, reading: Reading, skipped: Skipped, seen: set[str]
) -> Iterator[Found]:
    """Those not `seen` yet, so that a file is read once however often it is named."""
    real = os.path.realpath(path)
    listed = walk(path, typed, reading, skipped) if os.path.isdir(long_path(path)) else [("", None)]
    for inside, error in listed:
        if error and not inside:
            raise error
        if (key := os.path.join(real, inside) if inside else real) not in seen:
            seen.add(key)
            found = os.path.join(path, inside) if inside else path
            yield Found(long_path(found), display_name(typed, inside), inside, error)


def modified_of(found: Found, status: os.stat_result) -> str:
    """In UTC. Empty for a file that was named, which may be a data set with keys of its own."""
    seconds = min(max(0, int(status.st_mtime)), 32_503_679_999)  # which every system can convert
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds)) if found.inside else ""


class Readers(NamedTuple):
    """What one run reads files with."""

    convert: Converters
    skipped: Skipped

    @classmethod
    def of(cls, convert: Converters | None, notice: Notice, list_skipped: bool) -> Readers:
        if not all(map(callable, (convert or {}).values())):
            raise TypeError('convert needs functions, as in {"pdf": command("pdftotext {} -")}')
        by_extension = {
            "." + ending.lstrip("*.").lower(): f for ending, f in (convert or {}).items()
        }
        return cls(by_extension, Skipped(notice, list_skipped))

    def source(self, found: Found, reading: Reading, data: bytes | None = None) -> Source:
        is_named, budget = not found.inside, Budget(found.name)
        return Source(
            found.path,
            found.name,
            reading,
            self.convert,
            self.skipped,
            is_named,
            budget,
            Tally(),
            data,
        )

    def read(self, found: Found, reading: Reading) -> Iterable[Record]:
        if not found.inside:
            return self.strictly(self.source(found, reading), found)
        try:
            modified = modified_of(found, os.stat(found.path))
        except OSError as error:
            found, modified = found._replace(error=found.error or error), ""
        return self.leniently(self.source(found, reading), found, modified, False) or ()

    def strictly(self, source: Source, found: Found) -> Iterable[Record]:
        """For a file that was named. It is read as its records are used, and may raise."""
        if found.error:
            raise found.error
        records = read_file(source)
        opening = list(islice(records, 1))
        if not opening:
            self.skipped.notice(f"{found.name} holds no documents")
        return chain(opening, records)

    def leniently(
        self, source: Source, found: Found, modified: str, may_pass: bool
    ) -> Iterable[Record] | None:
        """All of a file's records, or else one with its name. None if it cannot be read just now.

        With `may_pass`, so it is with a damaged file, which may be half written.
        """
        try:
            if found.error:
                raise found.error
            records = self._whole(source)
        except LeftOut as error:
            source.tally.left_out = error.reason
            self.skipped.add(found.name, error.reason)
            return []
        except OSError as error:
            self.report_waiting(found._replace(error=error))
            return None
        except ValueError as error:
            self.skipped.notice(f"skipped: {error}")
            if isinstance(error, Passing) or (may_pass and not isinstance(error, Unreadable)):
                return None
            records = [name_only(source, error)]
        return (_stamped(record, modified) for record in records) if modified else records

    def report_waiting(self, found: Found) -> None:
        if found.error:
            self.skipped.notice(f"skipped: {found.name}: {found.error.strerror or found.error}")
        else:
            self.skipped.notice(f"stale: {found.name} is new or changed, and needs its --convert")

    def _whole(self, source: Source) -> Iterable[Record]:
        """It raises before it gives any record."""
        records = read_file(source)
        opening = list(islice(records, HELD_RECORDS))
        if len(opening) < HELD_RECORDS:
            return opening
        deque(records, 0)
        quiet = Skipped(lambda _: None, False)
        return read_file(source._replace(skipped=quiet, budget=Budget(source.name)))


def _stamped(record: Record, modified: str) -> Record:
    key = "modified_" if "modified" in record else "modified"  # a column of that name stays
    record[key] = modified
    return record
