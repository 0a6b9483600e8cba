"""One file to its records, by the reader that its extension or its first bytes call for."""

from __future__ import annotations

import posixpath
import re
from importlib import import_module
from itertools import chain, islice
from typing import Any, Container, Iterable, Iterator

from ..corpus.metadata import ALSO_SEARCHED
from .blocks import paragraphs
from .columns import TEXT_NAMES, marks_of_a_header, simplify, to_records
from .failures import LeftOut, Unreadable
from .folders import KEYS, is_key_name
from .ids import with_distinct_ids
from .jsons import read_json
from .keys import without_keys
from .options import FORMATS as FORMATS
from .options import Converters as Converters
from .options import Notice, Reading, Record
from .passages import to_passages
from .source import MAX_RECORD, Source, extension, read_lines
from .splitting import split_documents
from .squad import is_squad, read_squad
from .tables import read_table

# Raise it whenever a file's records change. The next `sync` then reads every file again.
REVISION = 1
MAX_JSON = 2_000_000_000  # characters in the one line that a JSON array may be

# Each format that has a module of its own, with a function `read(source)`.
_MODULES = {
    "markdown": "markdown", "html": "webpage", "code": "code", "pdf": "pdf.document",
    "eml": "mail", "msg": "office.msg", "zip": "zips",
    **{name: f"office.{name}" for name in ("docx", "pptx", "xlsx", "hwpx", "hwp")},
}  # fmt: skip
_EXTENSIONS = {
    "text": "txt", "markdown": "md mdx", "jsonl": "ndjson", "tsv": "tab", "html": "htm xhtml",
    "docx": "docm dotx dotm", "xlsx": "xlsm xltx xltm", "pptx": "pptm ppsx potx", "hwp": "hwt",
    "hwpx": "hwtx", "eml": "mht mhtml",
    "code": """py pyi pyw js mjs cjs jsx ts tsx java kt scala cs go rs c h cc cpp hpp cxx swift
        rb php lua dart sh bash ps1 pl r groovy""",
}  # fmt: skip
_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS if name != "code"},
    **{f".{ending}": name for name, endings in _EXTENSIONS.items() for ending in endings.split()},
}
_WITH_MEMBERS = ("zip", "eml", "msg")
_OLD_OFFICE = (".doc", ".xls", ".ppt")
_NEED_CONVERTING = (".rtf", ".odt", ".ods", ".odp", ".epub", ".xlsb", ".cell", ".show")
_OFTEN_MISNAMED = ("docx", "pptx", "xlsx", "hwpx", "hwp", "pdf", "msg")
_MEDIA = """.png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .ico .svg .psd .ai .mp3 .wav .m4a
    .mp4 .mov .avi .mkv .wmv .7z .rar .tar .tgz .egg .alz .iso .dmg .exe .dll .so .pyc .class
    .jar .ttf .otf .woff .woff2 .lnk .db .sqlite .bm25""".split()
_LIKE_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|"|$))')


def read_file(source: Source) -> Iterator[Record]:
    """JSON Lines and text are read as they go."""
    name, reading = source.name, source.reading
    try:
        format, records = _read(source)
        if format in _WITH_MEMBERS:
            records = with_distinct_ids(name, records, set())
        if not source.is_named and not is_key_name(posixpath.basename(name)):
            records = without_keys(name, records)
        if reading.size is not None and not source.depth:
            records = split_documents(records, size=reading.size, overlap=reading.overlap)
        for first in islice(records := iter(records), 1):
            # A JSON file that is named is a data set, whose scores its name should not move.
            if source.path != "-" and not (source.is_named and format in ("json", "jsonl")):
                words = words_of_name(name), first.get(ALSO_SEARCHED)
                first[ALSO_SEARCHED] = "\n".join(map(str, filter(None, words)))
            yield first
        yield from records
    except LeftOut as error:
        # A name that promises text deserves to hear what is wrong with it.
        if _BY_EXTENSION.get(extension(name), "code") != "code" and error.reason not in ("", KEYS):
            raise ValueError(error) from None
        raise
    except (MemoryError, RecursionError):
        raise Unreadable(f"{name} is too large or too deeply nested to read") from None
    if source.tally.hidden and not source.depth:
        source.skipped.add_hidden(name, source.tally.hidden)


def name_only(source: Source, error: ValueError) -> Record:
    """The record by which a document whose text cannot be read is still found."""
    name, message = source.name, str(error)
    cause = message[len(name) :].lstrip(": ") if message.startswith(name) else message
    cause = re.sub(r"^(\d+): ", r"line \1: ", re.sub("^is ", "", cause))
    return {
        "id": name,
        "text": "",
        "path": name,
        "unread": cause,
        ALSO_SEARCHED: words_of_name(name),
    }


def words_of_name(name: str) -> str:
    stem = posixpath.splitext(posixpath.basename(re.sub(r"(?i)\.gz$", "", name)))[0]
    return stem.replace("_", " ")


def is_media(name: str) -> bool:
    """Whether its name alone says that there is nothing to read."""
    return extension(name) in _MEDIA


def _read(source: Source) -> tuple[str, Iterable[Record]]:
    if extension(source.name) in source.convert:
        from .converters import read_converted

        return "text", read_converted(source)
    format = source.reading.format or _format_of(source)
    if format in _MODULES:
        try:
            module = import_module(f".{_MODULES[format]}", __package__)
        except ModuleNotFoundError as error:  # its folder was deleted, or Python lacks zlib
            raise Unreadable(f"{source.name} needs --convert, as {error.name} is missing") from None
        return format, module.read(source)
    return _read_text(source, format)


def _format_of(source: Source) -> str | None:
    name, ending = source.name, extension(source.name)
    format = _BY_EXTENSION.get(ending)
    if ending in _NEED_CONVERTING:
        raise Unreadable(f'{name} needs a converter: add --convert "{ending[1:]}=COMMAND {{}}"')
    if ending in _MEDIA and not source.is_named:
        raise LeftOut(f"{name} is not a text file", "" if ending == ".bm25" else "not text")
    if format in _OFTEN_MISNAMED or ending in _OLD_OFFICE:
        from .signatures import format_by_content

        format = format_by_content(source) or format
        if format is None:
            raise Unreadable(
                f"{name} is in the old binary format; save it as {ending}x, or use --convert"
            )
    return format


def _read_text(source: Source, format: str | None) -> tuple[str, Iterable[Record]]:
    name, reading = source.name, source.reading
    format, lines = detect_format(source.path, source.encoding, format, name, source.data)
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
    path: str,
    encoding: str | None,
    format: str | None,
    name: str | None = None,
    data: bytes | None = None,
) -> tuple[str, Iterator[str]]:
    """A file's format and lines. Where the name has no extension, the first line decides."""
    ending = extension(name or path)
    format = format or _BY_EXTENSION.get(ending)
    lines = read_lines(path, encoding, MAX_JSON if format == "json" else MAX_RECORD, name, data)
    if format or ending:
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
    is_utf16 = source.start(2) in (b"\xff\xfe", b"\xfe\xff")
    return bool(named) or _names_a_text_column(lines[0], "\t") or is_utf16
