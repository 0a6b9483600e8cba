"""Excel (ECMA-376, SpreadsheetML). A sheet is read as a table, or else row by row."""

from __future__ import annotations

import re
from bisect import bisect_left
from contextlib import suppress
from functools import partial
from typing import Callable, Dict, Iterator, List, Tuple

from ...corpus.metadata import ALSO_SEARCHED
from ..columns import marks_of_a_header, simplify, to_records
from ..headers import SAMPLE, find_header, known_names, to_table
from ..options import Record
from ..source import Source
from . import numbers
from .archive import Archive, Attributes, attribute, open_archive

_Rows = List[
    Tuple[int, Dict[str, str]]
]  # each one's number, and its filled cells by column letters
_SPAN = re.compile(r"([A-Z]+)(\d{1,9}):[A-Z]+(\d{1,9})")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        sheets = list(_sheets(archive))
    texts = {text for _, rows in sheets for _, cells in rows[:SAMPLE] for text in cells.values()}
    for column in source.reading.text_column:
        if not column.isdigit() and not known_names(list(texts), [simplify(column)]):
            raise ValueError(f"no sheet of {source.name} has the column {column!r}")
    records = [record for name, rows in sheets if rows for record in _records(source, name, rows)]
    if len({record["id"] for record in records}) < len(records):  # each sheet numbers from 1
        for record in records:
            row = record.get("row_", record["row"])
            record["id"] = f"{source.name}:{record.get('sheet_', record['sheet'])}:{row}"
    return records


def _records(source: Source, sheet: str, rows: _Rows) -> list[Record]:
    name, where = f"{source.name}:{sheet}", {"path": source.name, "sheet": sheet}
    loose, records, words = rows, [], [sheet] * (not re.fullmatch(r"(?i)(sheet|시트) ?\d*", sheet))
    columns = sorted({key for _, cells in rows for key in cells}, key=lambda key: (len(key), key))
    is_sparse = len(columns) * len(rows) > 20 * sum(len(cells) for _, cells in rows) + 10_000
    reading, known = source.reading, marks_of_a_header(source.reading)
    with suppress(ValueError):  # no tidy table, so every row is text
        above = [row for row in rows if row[0] < (reading.header_line or 0)]
        is_prose = len(columns) == 1 and not any(
            known_names([*r.values()], known) for _, r in rows[:2]
        )
        if not is_sparse and not is_prose and len(rows) > len(above) + 1:
            grid = [(n, [cells.get(key, "") for key in columns]) for n, cells in rows[len(above) :]]
            header = find_header(name, grid, known, reading, None)
            table = to_table(name, grid, header, reading)
            make = partial(to_records, name, table, notice=lambda _: None, where=where, unit="row")
            try:
                records = list(make(reading))
            except ValueError:  # a 번호 may well repeat, and the row then serves as the id
                records = list(make(reading._replace(id_column="")))
            loose = rows[: len(above) + header.at * header.is_present]
            words += filter(None, grid[header.at][1]) if header.is_present else ()
            for record, (_, row) in zip(records, table) if not reading.text_column else ():
                shown = record["text"], record.get("title")
                rest = [v for v in row.values() if v not in shown and v not in record["text"]]
                record.update({ALSO_SEARCHED: "\n".join(rest)} if rest else {})
            loose = loose if records else rows
    records[:0] = [
        {"id": f"{name}:{n}", "text": "\t".join(cells.values()), **where, "row": n}
        for n, cells in loose
    ]
    records[0][ALSO_SEARCHED] = "\n".join([*words, records[0].get(ALSO_SEARCHED, "")]).strip()
    return records


def _sheets(archive: Archive) -> Iterator[tuple[str, _Rows]]:
    main = archive.main_part("xl/workbook.xml")
    found, related = archive.elements(main, "workbookPr", "sheet"), archive.related(main)
    if not found:
        raise ValueError("it has no workbook")
    from_1904 = any(given.get("date1904") in ("1", "true") for _, given in found)
    styles, shared = [], []
    for part in archive.of_kind(main, "styles"):
        styles = [numbers.shown_as(code, from_1904) for code in _format_codes(archive, part)]
    for part in archive.of_kind(main, "sharedStrings"):
        shared = _Cells(archive, part, [], []).strings
    for tag, given in found:
        kind, part = related.get(attribute(given, "id"), ("", ""))
        if tag == "sheet" and kind == "worksheet":
            yield given["name"][:99], _Cells(archive, part, shared, styles).rows


def _format_codes(archive: Archive, part: str) -> list[str]:
    """That of each cell style."""
    codes, styles, section = dict(numbers.BUILT_IN), [], ""
    sections = "numFmts", "cellStyleXfs", "cellXfs", "dxfs"
    for tag, given in archive.elements(part, *sections, "numFmt", "xf"):
        if tag in sections:
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[int(given["numFmtId"])] = given.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(codes.get(int(given.get("numFmtId", 0)), ""))
    return styles


class _Cells:
    """Reads the `rows` of a sheet, or the `strings` that sheets share, which are written alike."""

    def __init__(
        self, archive: Archive, part: str, shared: list[str], styles: list[Callable[[str], str]]
    ) -> None:
        self.rows: _Rows = []
        self.strings: list[str] = []
        self._shared, self._styles = shared, dict(zip(map(str, range(len(styles))), styles))
        self._cell: Attributes = {}
        self._filled: dict[str, str] = {}
        self._value = self._column = ""
        self._number = self._copied = 0
        self._in_value = self._in_reading = False
        self._budget = archive.budget
        self._merged: list[str] = []
        archive.parse(part, self._start, self._end, self._text)
        self._fill_merged()

    def _fill_merged(self) -> None:
        """A cell that is merged down a column belongs to each of those rows."""
        numbers = [number for number, _ in self.rows]
        for span in filter(None, map(_SPAN.fullmatch, self._merged)):
            first, end = bisect_left(numbers, int(span[2])), bisect_left(numbers, int(span[3]) + 1)
            if first < end and (text := self.rows[first][1].get(span[1])):
                self._budget.spend((end - first) * (len(text) // 8 + 8))
                for _, cells in self.rows[first + 1 : end]:
                    cells.setdefault(span[1], text)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "c" or tag == "si":
            self._cell, self._value = attributes, ""
        elif tag == "v" or tag == "t":
            self._in_value = not self._in_reading
        elif tag == "row":
            self._number = max(self._number + 1, int(attributes.get("r", 0)))
            self._filled, self._column = {}, ""
        elif tag == "mergeCell":
            self._merged.append(attributes.get("ref", ""))
        elif tag == "rPh":  # how a Japanese word is read, which the cell does not show
            self._in_reading = True

    def _text(self, text: str) -> None:
        if self._in_value:
            self._value += text

    def _end(self, tag: str) -> None:
        self._in_value = False
        if tag == "c":
            self._column = self._cell.get("r", "").rstrip("0123456789") or _after(self._column)
            if self._value and (text := self._shown(self._value)):
                self._filled[self._column] = text
        elif tag == "row" and self._filled:
            self.rows.append((self._number, self._filled))
            self._budget.spend(self._copied // 8)  # a long string may be used in a million cells
            self._copied = 0
        elif tag == "si":
            self.strings.append(_unescaped(self._value))
        elif tag == "rPh":
            self._in_reading = False

    def _shown(self, value: str) -> str:
        kind = self._cell.get("t", "n")
        if kind == "s":
            value = self._shared[int(value)]
            self._copied += len(value)
            return value
        if kind == "n":
            try:
                return self._styles.get(self._cell.get("s", "0"), numbers.plain)(value)
            except (ValueError, OverflowError):
                return value.strip()
        return ("FALSE" if value == "0" else "TRUE") if kind == "b" else _unescaped(value)


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")
    return text.strip()


def _after(column: str) -> str:
    """A cell that does not say where it is follows the one before it."""
    if not column or column[-1] == "Z":
        return (_after(column[:-1]) + "A") if column else "A"
    return column[:-1] + chr(ord(column[-1]) + 1)
