"""CSV and TSV as people save them: any common separator, empty rows, a title above the header."""

from __future__ import annotations

import csv
import re
from collections import Counter
from itertools import islice
from typing import Container, Iterable, Iterator, List, Tuple

from .source import MAX_RECORD

SAMPLE = 40  # rows looked at to find the separator and the header

_Row = Tuple[int, List[str]]  # the line it starts on, and its cells
_LIKE_DATA = re.compile(r"[\d\W]*\d[\d\W]*$|.{41}|.*[.?!]$|(\S+ ){4}", re.DOTALL)


def simplify(name: str) -> str:
    """A column's name without regard to letter case, spaces or joiners."""
    return re.sub(r"[\s_-]", "", name).casefold()


def read_table(
    path: str, lines: Iterable[str], known: Container[str], usual: str
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column name. With no header, the names are 1, 2, 3...

    `known` has the simplified names that mark a header; `usual` is the separator to try first.
    """
    lines = list(lines)
    filled = [at for at, line in enumerate(lines) if not line.isspace()]
    if filled and lines[filled[0]].startswith("```") and lines[filled[-1]].strip() == "```":
        lines[filled[0]] = lines[filled[-1]] = ""  # pasted from a chat or from Markdown
    if lines and re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):  # Excel's own hint
        lines[0] = ""
    before = csv.field_size_limit(MAX_RECORD)
    try:
        separator = max(usual + ",;\t|", key=lambda char: _fit(lines, char, known))
        sample = list(islice(_rows(path, lines, separator), SAMPLE))
        if not sample:
            return []
        at, has_header = _find_header(sample, known)
        if len(sample[at][1]) == 1:
            separator = "\x1f"  # with one column, a comma is just text
        try:
            rows = list(_rows(path, lines, separator, strict=True))
        except ValueError:
            if separator not in "\t\x1f":
                raise
            # Most programs that write TSV quote nothing, so a quotation mark is just text.
            rows = list(_rows(path, lines, separator, quoting=csv.QUOTE_NONE))
    finally:
        csv.field_size_limit(before)

    header = [cell.strip() for cell in rows[at][1]]
    names = [name if has_header and name else str(n) for n, name in enumerate(header, 1)]
    for name, count in Counter(map(simplify, names)).items():
        if count > 1:
            raise ValueError(f"{path}:{rows[at][0]}: two columns are named {name!r}; rename one")
    table = []
    for line, cells in rows[at + 1 :] if has_header else rows:
        if any(map(str.strip, cells[len(names) :])):
            raise ValueError(
                f"{path}:{line}: the row has {len(cells)} cells and the table {len(names)} "
                f"columns; put quotation marks around a cell that holds {separator!r}"
            )
        cells = [cell.strip().replace("\r\n", "\n") for cell in cells]
        if not has_header or cells != header:  # files joined end to end repeat their header
            # Empty cells at a row's end may be left off, but a lone cell may be a stray line.
            padding = [""] * len(names) if len(cells) > 1 else []
            table.append((line, dict(zip(names, cells + padding))))
    # A column with neither name nor content comes from a stray separator.
    for name, given in zip(names, header):
        if not given and not any(row.get(name) for _, row in table):
            for _, row in table:
                row.pop(name, None)
    return table


def _rows(path: str, lines: list[str], separator: str, **options: int) -> Iterator[_Row]:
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
    names = max([sum(simplify(cell[:50]) in known for cell in cells) for cells in rows], default=0)
    width, count = max(Counter(map(len, rows)).items(), key=lambda w: w[::-1], default=(0, 0))
    return names, count / len(rows) if width > 1 else 0


def _find_header(rows: list[_Row], known: Container[str]) -> tuple[int, bool]:
    """Which row is the first of the table proper, and whether it names the columns."""
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    usual = max(filled, key=lambda count: (filled.count(count), count))
    names = [sum(simplify(cell[:50]) in known for cell in cells) for _, cells in rows]
    # A title fills fewer cells than the rows below it. A header comes before any full data row.
    first = next(at for at, count in enumerate(filled) if count >= usual)
    best = max(range(len(rows)), key=names.__getitem__)
    if names[best] > 1 or (names[best] and (best <= first or usual == 1)):
        return best, True
    return first, not any(_LIKE_DATA.match(cell.strip()) for cell in rows[first][1])
