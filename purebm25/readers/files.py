"""Files and folders to one stream of records, with ids that stay apart."""

from __future__ import annotations

import os
from itertools import chain, islice
from typing import Any, Iterable, Iterator, NamedTuple

from .folders import LeftOut, Skipped, display_name, walk
from .formats import Converters, read_file
from .options import Notice, Reading, Record, to_stderr


class Found(NamedTuple):
    path: str  # to open
    name: str  # for ids and messages
    inside: str  # its path within the folder that was named, or "" if it was named itself
    error: OSError | None = None  # for a folder that cannot be listed


def read_documents(
    *paths: str | os.PathLike[str],
    convert: Converters | None = None,
    notice: Notice = to_stderr,
    list_skipped: bool = False,
    **options: Any,
) -> Iterator[Record]:
    """Records from files, folders and standard input (`-`), ready for `Index`.

    A file named here that cannot be read raises `ValueError` or `OSError`. One inside a folder is
    left out whole, and reported through `notice`. docs/files.md has the `options`: `encoding`,
    `format`, `text_column`, `id_column`, `title_column`, `header_line`, `include`, `exclude`,
    `size` and `overlap`.
    """
    reading, converters = Reading().given(options), by_extension(convert)
    return _records(
        [os.fspath(path) for path in paths], reading, converters, Skipped(notice, list_skipped)
    )


def _records(
    paths: Iterable[str], reading: Reading, convert: Converters, skipped: Skipped
) -> Iterator[Record]:
    seen: set[str] = set()
    taken: set[Any] = set()
    for path in paths:
        for found in find_files(path, path, reading, skipped, seen):
            for record in read_found(found, reading, convert, skipped) or ():
                record["id"] = distinct(found.name, record["id"], taken)
                yield record
    skipped.sum_up()


def find_files(
    path: str, typed: str, reading: Reading, skipped: Skipped, seen: set[str]
) -> Iterator[Found]:
    """Those not `seen` yet, so that a file is read once however often it is named."""
    real = os.path.realpath(path)
    for inside, error in (
        walk(path, typed, reading, skipped) if os.path.isdir(path) else [("", None)]
    ):
        if error and not inside:
            raise error
        if (key := os.path.join(real, inside) if inside else real) not in seen:
            seen.add(key)
            found = os.path.join(path, inside) if inside else path
            yield Found(found, display_name(typed, inside), inside, error)


def read_found(
    found: Found, reading: Reading, convert: Converters, skipped: Skipped
) -> Iterable[Record] | None:
    """None for a file in a folder that could not be read just now, of which nothing is given."""
    records = read_file(found.path, found.name, reading, convert, skipped.notice, not found.inside)
    try:
        if found.error:
            raise found.error
        opening = list(islice(records, None if found.inside else 1))
    except (ValueError, OSError) as error:
        if not found.inside:
            raise
        if isinstance(error, LeftOut):
            skipped.add(found.name, error.reason)
            return []
        why = f"{found.name}: {error.strerror or error}" if isinstance(error, OSError) else error
        skipped.notice(f"skipped: {why}")
        return None
    if not opening and not found.inside:
        skipped.notice(f"{found.name} holds no documents")
    return chain(opening, records)


def distinct(name: str, doc_id: Any, taken: set[Any]) -> Any:
    """Two tables may each number their rows from 1, so an id met again becomes `path#id`."""
    while doc_id in taken:
        doc_id = f"{name}#{doc_id}"
    taken.add(doc_id)
    return doc_id


def by_extension(convert: Converters | None) -> Converters:
    for function in (convert or {}).values():
        if not callable(function):
            raise TypeError('convert needs functions, as in {"pdf": command("pdftotext {} -")}')
    return {"." + ending.lstrip("*.").lower(): f for ending, f in (convert or {}).items()}
