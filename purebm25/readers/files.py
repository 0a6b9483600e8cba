"""Files and folders: which reader each one needs, and ids that stay apart."""

from __future__ import annotations

import os
import re
import sys
from itertools import chain
from typing import Any, Callable, Container, Dict, Iterable, Iterator

from ..text.tokenizer import strings
from .columns import TEXT_NAMES, Columns, to_records
from .jsons import read_json
from .passages import read_passages
from .source import MAX_RECORD, extension, read_lines
from .squad import is_squad, read_squad
from .tables import read_table, simplify

Record = Dict[str, Any]

FORMATS = ("text", "markdown", "jsonl", "json", "csv", "tsv")
MAX_JSON = 2_000_000_000  # characters in the one line that a JSON array may be

_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS},
    ".txt": "text", ".md": "markdown", ".mdx": "markdown", ".ndjson": "jsonl", ".tab": "tsv",
}  # fmt: skip
_LIKE_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|"|$))')


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def read_documents(
    *paths: str | os.PathLike[str],
    encoding: str | None = None,
    format: str | None = None,
    text_column: str | Iterable[str] = (),
    id_column: str | None = None,
    title_column: str | None = None,
    header_line: int | None = None,
    notice: Callable[[str], None] = _to_stderr,
) -> Iterator[Record]:
    """Records from files, folders and standard input (`-`), ready for `Index`.

    A file named here that cannot be read raises `ValueError` or `OSError`. One inside a folder is
    left out whole, and named through `notice`. docs/files.md says how each format is read.
    """
    columns = Columns(strings("text_column", text_column), id_column, title_column, header_line)
    return with_distinct_ids(read_files(paths, encoding, format, columns, notice))


def read_files(
    paths: Iterable[str | os.PathLike[str]],
    encoding: str | None,
    format: str | None,
    columns: Columns,
    notice: Callable[[str], None],
) -> Iterator[tuple[str, list[Record]]]:
    """The path and records of each file that could be read, once however often it is named."""
    if format is not None and format not in FORMATS:
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    seen: set[str] = set()
    for named in [os.fspath(path) for path in paths]:
        is_folder = os.path.isdir(named)
        for path in _walk(named, notice) if is_folder else [named]:
            if os.path.realpath(path) in seen:
                continue
            try:
                records = _read_file(path, encoding, format, columns, notice)
            except (ValueError, OSError) as error:
                if not is_folder:
                    raise
                why = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
                notice(f"skipped: {why}")
                continue
            if not records and not is_folder:
                notice(f"{path} holds no documents")
            seen.add(os.path.realpath(path))
            yield path, records


def with_distinct_ids(
    files: Iterable[tuple[str, list[Record]]], earlier: Iterable[Any] = ()
) -> Iterator[Record]:
    """Two tables may each number their rows from 1, so an id met again becomes `path#id`.

    One that was renamed so among the `earlier` ids keeps that name.
    """
    renamed: dict[str, dict[str, str]] = {}  # by the path as it was typed, then by the bare id
    for doc_id in earlier:
        for mark in re.finditer("#", str(doc_id)):
            renamed.setdefault(doc_id[: mark.start()], {})[doc_id[mark.end() :]] = doc_id
    by_file = {os.path.realpath(path): ids for path, ids in renamed.items() if os.path.isfile(path)}
    seen: set[Any] = set()
    for path, records in files:
        known = by_file.get(os.path.realpath(path), {})
        for record in records:
            fresh = f"{path}#{record['id']}" if record["id"] in seen else record["id"]
            record["id"] = known.get(str(record["id"]), fresh)
            seen.add(record["id"])
            yield record


def detect_format(path: str, encoding: str | None, format: str | None) -> tuple[str, Iterator[str]]:
    """A file's format and lines. Where the name has no extension, the first line decides."""
    format = format or _BY_EXTENSION.get(extension(path))
    lines = read_lines(path, encoding, MAX_JSON if format == "json" else MAX_RECORD)
    if format or extension(path):
        return format or "text", lines
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    line = "".join(opening)
    if _LIKE_JSON.match(line):
        return "json", chain(opening, lines)
    cells = [simplify(cell).strip('"') for cell in re.split("[,;\t]", line[:1000])]
    is_header = len(cells) > 1 and not set(TEXT_NAMES).isdisjoint(cells)
    return "csv" if is_header else "text", chain(opening, lines)


def read_rows(
    path: str,
    format: str,
    lines: Iterable[str],
    known: Container[str],
    header_line: int | None = None,
) -> list[tuple[int, Any]]:
    """The rows of a table or the values of a JSON file, each with its line."""
    if format in ("json", "jsonl"):
        return list(read_json(path, lines, by_line=format == "jsonl"))
    return read_table(path, lines, known, "," if format == "csv" else "\t", header_line)


def _read_file(
    path: str,
    encoding: str | None,
    format: str | None,
    columns: Columns,
    notice: Callable[[str], None],
) -> list[Record]:
    format, lines = detect_format(path, encoding, format)
    if format in ("text", "markdown"):
        return list(read_passages(path, lines, markdown=format == "markdown"))
    rows = read_rows(path, format, lines, columns.marks_of_a_header(), columns.header_line)
    if is_squad(rows):
        return read_squad(path, rows)[0]
    records = list(to_records(path, rows, columns, notice))
    lines_by_id: dict[Any, int] = {}
    for (line, _), record in zip(rows, records):
        first = lines_by_id.setdefault(record["id"], line)
        if first != line:
            raise ValueError(
                f"{path}:{line}: the id {record['id']!r} is also on line {first}; "
                "name a column of distinct ids with --id-column, or none with --id-column ''"
            )
    return records


def _walk(folder: str, notice: Callable[[str], None]) -> Iterator[str]:
    """Regular files in name order. Hidden names are passed over, and no link is followed."""

    def report(error: OSError) -> None:
        notice(f"skipped: {error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        for name in sorted(files):
            path = os.path.normpath(os.path.join(parent, name))
            if name[0] == ".":
                continue
            if os.path.isfile(path) and not os.path.islink(path):
                yield os.path.join(os.curdir, path) if path == "-" else path
            else:
                notice(f"skipped: {path} is a link or a device; name it to have it read")
