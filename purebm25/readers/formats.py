"""One file to its records, by the reader that its extension calls for."""

from __future__ import annotations

import os
import re
from importlib import import_module
from itertools import chain, islice
from typing import Any, Callable, Container, Iterable, Iterator, Mapping

from ..corpus.metadata import ALSO_SEARCHED
from .columns import TEXT_NAMES, marks_of_a_header, simplify, to_records
from .folders import KEYS, LeftOut, is_key_name
from .jsons import read_json
from .options import Notice, Reading, Record, encoding_for
from .passages import paragraphs, to_passages
from .source import MAX_RECORD, Source, extension, read_lines, starts_with_utf16
from .splitting import split_documents
from .squad import is_squad, read_squad
from .tables import read_table

Converters = Mapping[str, Callable[[str], str]]  # by extension, from a file's path to its text

# Each format that has a module of its own, with a function `read(source)`.
_MODULES = {
    "markdown": "markdown",
    "html": "webpage",
    **{name: f"office.{name}" for name in ("docx", "pptx", "xlsx", "hwpx", "hwp")},
}
FORMATS = ("text", "jsonl", "json", "csv", "tsv", *_MODULES)
MAX_JSON = 2_000_000_000  # characters in the one line that a JSON array may be

_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS},
    ".txt": "text", ".md": "markdown", ".mdx": "markdown", ".ndjson": "jsonl", ".tab": "tsv",
    ".htm": "html", ".xhtml": "html", ".docm": "docx", ".xlsm": "xlsx", ".pptm": "pptx",
    ".ppsx": "pptx",
}  # fmt: skip
_OLD_OFFICE = (".doc", ".xls", ".ppt")
_NEED_CONVERTING = (".pdf", ".rtf", ".odt", ".ods", ".odp", ".epub", ".msg", ".xlsb")
_MEDIA = """.png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .ico .svg .psd .ai .mp3 .wav .m4a
    .mp4 .mov .avi .mkv .wmv .zip .7z .rar .tar .tgz .egg .alz .iso .dmg .exe .dll .so .pyc .class
    .jar .ttf .otf .woff .woff2 .lnk .db .sqlite""".split()
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*(?:[\w+/]{40}|Proc-Type)")
_LIKE_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|"|$))')


def read_file(
    path: str, name: str, reading: Reading, convert: Converters, notice: Notice, is_named: bool
) -> Iterator[Record]:
    """`name` is what ids and messages call the file. JSON Lines and text are read as they go."""
    if reading.format not in (None, *FORMATS):
        raise ValueError(f"unknown format {reading.format!r}; choose from {', '.join(FORMATS)}")
    source = Source(path, name, encoding_for(name, reading.encoding), reading, notice, is_named)
    try:
        format, records = _read(source, convert)
        if reading.size is not None:
            records = split_documents(records, size=reading.size, overlap=reading.overlap)
        elif reading.overlap:
            raise ValueError("an overlap needs a size")
        if not is_named and not is_key_name(os.path.basename(name)):
            records = list(records)
            if any(_PRIVATE_KEY.search(record["text"]) for record in records):
                raise LeftOut(f"{name} holds a private key", KEYS)
        for first in islice(records := iter(records), 1):
            # A JSON file that is named is a data set, whose scores its name should not move.
            if path != "-" and not (is_named and format in ("json", "jsonl")):
                stem = os.path.splitext(os.path.basename(re.sub(r"(?i)\.gz$", "", name)))[0]
                words = stem.replace("_", " "), first.get(ALSO_SEARCHED)
                first[ALSO_SEARCHED] = "\n".join(map(str, filter(None, words)))
            yield first
        yield from records
    except LeftOut as error:
        # A name that promises text deserves to hear what is wrong with it.
        if extension(name) in _BY_EXTENSION and error.reason not in ("", KEYS):
            raise ValueError(error) from None
        raise
    except (MemoryError, RecursionError):
        raise ValueError(f"{name} is too large or too deeply nested to read") from None


def is_binary(name: str, convert: Converters) -> bool:
    """Whether its name alone says that there is nothing to read."""
    return extension(name) in (*_MEDIA, *_NEED_CONVERTING) and extension(name) not in convert


def _read(source: Source, convert: Converters) -> tuple[str, Iterable[Record]]:
    name, reading, ending = source.name, source.reading, extension(source.name)
    if ending in convert:
        from .converting import read_converted

        return "text", read_converted(source, convert[ending])
    if ending in _OLD_OFFICE and not reading.format:
        raise ValueError(
            f"{name} is in the old binary format; save it as {ending}x, or use --convert"
        )
    if ending in _NEED_CONVERTING and not reading.format:
        example = "'pdf=pdftotext {} -'" if ending == ".pdf" else f"'{ending[1:]}=COMMAND {{}}'"
        raise LeftOut(f"{name} needs a converter: add --convert {example}", "needing --convert")
    if ending in _MEDIA and not reading.format and not source.is_named:
        raise LeftOut(f"{name} is not a text file", "not text")
    format = reading.format or _BY_EXTENSION.get(ending)
    if format in _MODULES:
        return format, import_module(f".{_MODULES[format]}", __package__).read(source)

    format, lines = detect_format(source.path, source.encoding, reading.format, name)
    if format == "text" and not reading.format:
        opening = list(islice(lines, 40))
        format = "tsv" if _is_tabbed_table(source, opening) else format
        lines = chain(opening, lines)
    if format == "text":
        return format, to_passages(name, paragraphs(lines))
    unit, rows = read_rows(name, format, lines, marks_of_a_header(reading), reading, source.notice)
    first = list(islice(rows, 1))
    if is_squad(first):
        found = enumerate(read_squad(name, [*first, *rows])[0], 1)
        return format, [{**record, "path": name, "paragraph": n} for n, record in found]
    return format, to_records(
        name, chain(first, rows), reading, source.notice, {"path": name}, unit
    )


def detect_format(
    path: str, encoding: str | None, format: str | None, name: str | None = None
) -> tuple[str, Iterator[str]]:
    """A file's format and lines. Where the name has no extension, the first line decides."""
    format = format or _BY_EXTENSION.get(extension(path))
    lines = read_lines(path, encoding, MAX_JSON if format == "json" else MAX_RECORD, name)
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
    return "csv" if _names_a_text_column(line, "[,;\t]") else "text", chain(opening, lines)


def read_rows(
    name: str,
    format: str,
    lines: Iterable[str],
    known: Container[str],
    reading: Reading = Reading(),  # noqa: B008
    notice: Notice | None = None,
) -> tuple[str, Iterator[tuple[int, Any]]]:
    """What the numbers count; and the rows of a table or the values of a JSON file, numbered."""
    if format in ("json", "jsonl"):
        return read_json(name, lines, by_line=format == "jsonl")
    usual = "," if format == "csv" else "\t"
    return "line", iter(read_table(name, lines, known, usual, reading, notice))


def _names_a_text_column(line: str, separators: str) -> bool:
    cells = [simplify(cell).strip('"') for cell in re.split(separators, line[:1000])]
    return len(cells) > 1 and not set(TEXT_NAMES).isdisjoint(cells)


def _is_tabbed_table(source: Source, lines: list[str]) -> bool:
    """As Excel saves "Unicode Text" and "Text (Tab delimited)", both under .txt."""
    lines, reading = [line for line in lines if line.strip()], source.reading
    tabs = [line.count("\t") for line in lines if "\t" in line.strip()]
    if len(tabs) < 2 or 2 * max(map(tabs.count, tabs)) <= len(lines):
        return False
    named = reading.text_column or reading.id_column or reading.title_column or reading.header_line
    return bool(named) or _names_a_text_column(lines[0], "\t") or starts_with_utf16(source.path)
