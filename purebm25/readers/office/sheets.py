"""The cells of an Excel workbook (ECMA-376, SpreadsheetML), as its sheets show them."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Callable, Dict, Iterator, List, NamedTuple, Tuple

from . import numbers
from .archive import Archive, Attributes, attribute, is_in, is_true
from .charts import chart_text
from .flow import Flow

Rows = List[Tuple[int, Dict[str, str]]]  # each one's number, and its filled cells by column letters

_SPAN = re.compile(r"\$?([A-Z]+)\$?(\d{1,9}):\$?[A-Z]+\$?(\d{1,9})")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
MAX_COLUMN = 16_384


class Sheet(NamedTuple):
    name: str
    rows: Rows
    values: dict[tuple[int, str], str]  # by row and text, the number behind a cell such as $45.00
    notes: list[tuple[str, str]]  # comments, text boxes and charts, each with its cell or kind


def sheets_of(archive: Archive) -> Iterator[Sheet]:
    main = archive.main_part("xl/workbook.xml")
    found, related = archive.elements(main, "workbookPr", "sheet"), archive.related(main)
    if not found:
        raise ValueError("it has no workbook")
    from_1904 = any(is_true(given.get("date1904")) for _, given in found)
    styles, shared = [], []
    for part in archive.of_kind(main, "styles"):
        styles = [numbers.Format(code, from_1904) for code in _format_codes(archive, part)]
    for part in archive.of_kind(main, "sharedStrings"):
        shared = _Cells(archive, [], []).read(part).strings
    for tag, given in found:
        kind, part = related.get(attribute(given, "id"), ("", ""))
        if tag != "sheet" or kind not in ("worksheet", "chartsheet"):
            continue
        if given.get("state", "visible") == "visible" or not archive.source.hides():
            cells = _Cells(archive, shared, styles).read(part)
            is_hidden = cells.hider(part)
            rows = _shown_rows(cells.rows, is_hidden, archive.source.hides)
            notes = [*_comments(archive, part, is_hidden), *_drawings(archive, part)]
            yield Sheet(given["name"][:99], rows, cells.values, notes)


def _shown_rows(
    rows: Rows, is_hidden: Callable[[int, str], bool] | None, hides: Callable[[str], bool]
) -> Rows:
    if is_hidden is None:
        return rows
    kept = [
        (
            n,
            {
                column: text
                for column, text in cells.items()
                if not (is_hidden(n, column) and hides(text))
            },
        )
        for n, cells in rows
    ]
    return [(n, cells) for n, cells in kept if cells]


def _comments(
    archive: Archive, sheet: str, is_hidden: Callable[[int, str], bool] | None
) -> Iterator[tuple[str, str]]:
    """A thread has a copy in the older kind of part too, with a notice that is no one's comment."""
    found: dict[str, list[str]] = {}
    for kind, tag, inner in (
        ("comments", "comment", "t"),
        ("threadedComment", "threadedComment", "text"),
    ):
        own: dict[str, list[str]] = {}
        for part in archive.of_kind(sheet, kind):
            cells = [given.get("ref", "") for _, given in archive.elements(part, tag)]
            for cell, text in zip(cells, archive.texts(part, [tag], is_in(inner))):
                own.setdefault(cell, []).append(_unescaped(text))
        found.update(own)
    for cell, texts in found.items():
        column, text = cell.rstrip("0123456789"), "\n".join(filter(None, texts))
        is_shown = not is_hidden or not is_hidden(int(cell[len(column) :] or 0), column)
        if text and (is_shown or not archive.source.hides(text)):
            yield cell, text


def _drawings(archive: Archive, sheet: str) -> Iterator[tuple[str, str]]:
    for part in archive.of_kind(sheet, "drawing"):
        related = archive.related(part)

        def watch(
            flow: Flow, tag: str, given: Attributes, related: dict[str, tuple[str, str]] = related
        ) -> None:
            if tag == "cNvPr" and is_true(given.get("hidden")):
                flow.hide("sp", "grpSp", "graphicFrame")
            elif tag == "chart" and not (flow.is_hidden and archive.source.hides()):
                flow.add(chart_text(archive, related[attribute(given, "id")][1]))

        flow = Flow(archive, watch)
        flow.read(part)
        if flow.blocks:
            yield "drawing", "\n".join([block.text for block in flow.blocks])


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

    def __init__(self, archive: Archive, shared: list[str], styles: list[numbers.Format]) -> None:
        self.rows: Rows = []
        self.values: dict[tuple[int, str], str] = {}
        self.strings: list[str] = []
        self._archive, self._shared = archive, shared
        self._styles = {str(number): style for number, style in enumerate(styles)}
        self._cell: Attributes = {}
        self._filled: dict[str, str] = {}
        self._pieces: list[str] = []
        self._column = ""
        self._number = self._copied = 0
        self._in_value = self._in_reading = self._is_raised = self._was_raised = False
        self._merged: list[str] = []
        self._hidden_rows: set[int] = set()
        self._hidden_columns = bytearray(MAX_COLUMN + 1)
        self._filters: list[tuple[str, Attributes]] = []

    def read(self, part: str) -> _Cells:
        self._archive.parse(part, self._start, self._end, self._text)
        self._fill_merged()
        return self

    def hider(self, part: str) -> Callable[[int, str], bool] | None:
        """Whether a cell is hidden; None if none is. A row that a filter folds away is not."""
        filters, rows = list(self._filters), self._hidden_rows
        for table in self._archive.of_kind(part, "table") if rows else ():
            filters += self._archive.elements(table, "autoFilter", "filterColumn")
        for (tag, given), (following, _) in zip(filters[:1000], filters[1:]):
            if (tag, following) == ("autoFilter", "filterColumn") and (
                span := _SPAN.fullmatch(given.get("ref", ""))
            ):
                rows = {row for row in rows if not int(span[2]) < row <= int(span[3])}
        if not rows and not any(self._hidden_columns):
            return None
        return lambda row, column: row in rows or self._hidden_columns[_number_of(column)] > 0

    def _fill_merged(self) -> None:
        """A cell that is merged down a column belongs to each of those rows."""
        numbers = [number for number, _ in self.rows]
        for span in filter(None, map(_SPAN.fullmatch, self._merged)):
            first, end = bisect_left(numbers, int(span[2])), bisect_left(numbers, int(span[3]) + 1)
            if first < end and (text := self.rows[first][1].get(span[1])):
                self._archive.budget.spend((end - first) * (len(text) // 8 + 8))
                for _, cells in self.rows[first + 1 : end]:
                    cells.setdefault(span[1], text)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "c" or tag == "si":
            self._cell, self._pieces = attributes, []
        elif tag == "v" or tag == "t":
            self._in_value = not self._in_reading
        elif tag == "row":
            self._number = max(self._number + 1, int(attributes.get("r", 0)))
            self._filled, self._column = {}, ""
            if _is_hidden(attributes):
                self._hidden_rows.add(self._number)
        elif tag == "col" and _is_hidden(attributes):
            columns = range(MAX_COLUMN + 1)[int(attributes["min"]) : int(attributes["max"]) + 1]
            self._hidden_columns[columns.start : columns.stop] = b"\1" * len(columns)
        elif tag == "mergeCell":
            self._merged.append(attributes.get("ref", ""))
        elif tag in ("autoFilter", "filterColumn"):
            self._filters.append((tag, attributes))
        elif tag == "rPh":  # how a Japanese word is read, which the cell does not show
            self._in_reading = True
        elif tag in ("r", "vertAlign"):
            self._is_raised = attributes.get("val", "baseline") != "baseline"

    def _text(self, text: str) -> None:
        if self._in_value:
            is_in_number = self._pieces and self._pieces[-1][-1].isdigit() and text[0].isdigit()
            self._pieces += (
                [" ", text] if is_in_number and self._is_raised != self._was_raised else [text]
            )
            self._was_raised = self._is_raised

    def _end(self, tag: str) -> None:
        self._in_value = False
        if tag == "c":
            self._column = self._cell.get("r", "").rstrip("0123456789") or _after(self._column)
            if self._pieces and (text := self._shown("".join(self._pieces))):
                self._filled[self._column] = text
        elif tag == "row" and self._filled:
            self.rows.append((self._number, self._filled))
            # One long string may be in a million cells.
            self._archive.budget.spend(self._copied // 8)
            self._copied = 0
        elif tag == "si":
            self.strings.append(_unescaped("".join(self._pieces)))
        elif tag == "rPh":
            self._in_reading = False

    def _shown(self, stored: str) -> str:
        kind = self._cell.get("t", "n")
        format = self._styles.get(self._cell.get("s", "0"), numbers.GENERAL)
        if format.is_blank and self._archive.source.hides(stored):
            return ""
        if kind == "s":
            text = self._shared[int(stored)]
            self._copied += len(text)
            return text
        if kind != "n":
            return ("FALSE" if stored == "0" else "TRUE") if kind == "b" else _unescaped(stored)
        try:
            text, value = format.read(stored)
        except (ValueError, ArithmeticError):
            return stored.strip()
        if text != value:
            self.values[self._number, text] = value
        return text


def _is_hidden(attributes: Attributes) -> bool:
    """A row or a column that an outline folds away is not."""
    return is_true(attributes.get("hidden")) and attributes.get("outlineLevel", "0") == "0"


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")
    return text.strip()


def _number_of(column: str) -> int:
    number = 0
    for letter in column[:4]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number if 0 < number <= MAX_COLUMN else 0


def _after(column: str) -> str:
    """A cell that does not say where it is follows the one before it."""
    if not column or column[-1] == "Z":
        return (_after(column[:-1]) + "A") if column else "A"
    return column[:-1] + chr(ord(column[-1]) + 1)
