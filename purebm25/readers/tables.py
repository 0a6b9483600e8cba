"""CSV and TSV as people save them: any common separator, empty rows, a title above the header."""

from __future__ import annotations

import csv
import re
from collections import Counter
from itertools import islice
from typing import Container, Iterable, Iterator

from .headers import SAMPLE, Cells, find_header, known_names, to_table
from .options import Notice, Reading
from .source import MAX_RECORD


def read_table(
    path: str,
    lines: Iterable[str],
    known: Container[str],
    usual: str,
    reading: Reading = Reading(),  # noqa: B008
    notice: Notice | None = None,
) -> list[tuple[int, dict[str, str]]]:
    """`known` has the simplified names that mark a header; `usual` is the likeliest separator."""
    lines, separators = list(lines), usual + ",;\t|"
    filled = [at for at, line in enumerate(lines) if not line.isspace()]
    if filled and lines[filled[0]].startswith("```") and lines[filled[-1]].strip() == "```":
        lines[filled[0]] = lines[filled[-1]] = ""  # pasted from a chat or from Markdown
    if lines and (hint := re.fullmatch(r'(?i)"?sep=([^"\r\n])"?[,;\s]*', lines[0])):  # Excel's own
        lines[0], separators = "", hint[1]
    for at in range(min(len(lines), (reading.header_line or 0) - 1)):
        lines[at] = ""
    before = csv.field_size_limit(MAX_RECORD)
    try:
        separator = max(separators, key=lambda char: _fit(lines, char, known))
        sample = list(islice(_rows(path, lines, separator), SAMPLE))
        if not sample:
            return []
        header = find_header(path, sample, known, reading, notice)
        if len(sample[header.at][1]) == 1:
            separator = "\x1f"  # with one column, a comma is just text
        rows = _all_rows(path, lines, separator)
    finally:
        csv.field_size_limit(before)
    advice = f"; put quotation marks around a cell that holds {separator!r}"
    return to_table(path, rows, header, reading, advice)


def _all_rows(path: str, lines: list[str], separator: str) -> list[Cells]:
    try:
        rows = list(_rows(path, lines, separator, strict=True))
    except ValueError:
        if separator not in "\t\x1f":
            raise
    else:
        tabs = [line.count("\t") for line in lines if line.strip()]
        joins_whole_rows = len(rows) < len(tabs) and min(tabs) == max(tabs)
        if separator != "\t" or not joins_whole_rows:
            return rows
    # Most programs that write TSV quote nothing, so a quotation mark is just text.
    return list(_rows(path, lines, separator, quoting=csv.QUOTE_NONE))


def _rows(path: str, lines: list[str], separator: str, **options: int) -> Iterator[Cells]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)  # type: ignore[arg-type]
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{path}:{line}: cannot read the row ({error}); a quoted cell must end with a "
            'quotation mark, and one inside it is written ""'
        ) from None


def _fit(lines: list[str], separator: str, known: Container[str]) -> tuple[int, float]:
    """How much the first rows look like a table with this separator."""
    try:
        rows = [cells for _, cells in islice(_rows("", lines, separator), SAMPLE)]
    except ValueError:
        return -1, 0
    names = max([known_names(cells, known) for cells in rows], default=0)
    width, count = max(Counter(map(len, rows)).items(), key=lambda w: w[::-1], default=(0, 0))
    return names, count / len(rows) if width > 1 else 0
