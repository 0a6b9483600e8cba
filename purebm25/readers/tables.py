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
    path: str,
    lines: Iterable[str],
    known: Container[str],
    usual: str,
    header_line: int | None = None,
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
    for at in range(min(len(lines), (header_line or 0) - 1)):
        lines[at] = ""
    before = csv.field_size_limit(MAX_RECORD)
    try:
        separator = max(usual + ",;\t|", key=lambda char: _fit(lines, char, known))
        sample = list(islice(_rows(path, lines, separator), SAMPLE))
        if not sample:
            return []
        if header_line is None:
            at, has_header = _find_header(path, sample, known)
        else:
            at, has_header = 0, header_line > 0
        if len(sample[at][1]) == 1:
            separator = "\x1f"  # with one column, a comma is just text
        rows = _all_rows(path, lines, separator)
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


def _all_rows(path: str, lines: list[str], separator: str) -> list[_Row]:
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
    names = max([_known_names(cells, known) for cells in rows], default=0)
    width, count = max(Counter(map(len, rows)).items(), key=lambda w: w[::-1], default=(0, 0))
    return names, count / len(rows) if width > 1 else 0


def _find_header(path: str, rows: list[_Row], known: Container[str]) -> tuple[int, bool]:
    """Which row is the first of the table proper, and whether it names the columns."""
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    usual = max(filled, key=lambda count: (filled.count(count), count))
    names = [_known_names(cells, known) for _, cells in rows]
    # A title fills fewer cells than the rows below it, so the header is no later than this row.
    first = next(at for at, count in enumerate(filled) if count >= usual)
    best = max(range(first + 1), key=names.__getitem__)
    if names[best] > 1 or (names[best] and not _is_data(rows, best)):
        return best, True
    if usual == 1 and any(names[1:2]):
        return 1, True
    for at, (line, _) in enumerate(rows):
        if names[at] > 1 and line > rows[at - 1][0] + 1:  # an empty row ends a wide title
            return at, True
        if names[at] > 1:
            raise ValueError(
                f"{path}: the header could be line {rows[first][0]} or line {line}; delete what is "
                "above the header, or name its line with --header-line (0 for none)"
            )
    return first, not _is_data(rows, first)


def _known_names(cells: list[str], known: Container[str]) -> int:
    return sum(name in known for name in {simplify(cell[:50]) for cell in cells})


def _is_data(rows: list[_Row], at: int) -> bool:
    """Whether a row has a number or a sentence, or an id like the next row's: d1, d2."""
    openings = [re.sub(r"\d+", "0", cells[0]) for _, cells in rows[at : at + 2]]
    numbered = "0" in openings[0] and openings[1:] == openings[:1]
    return numbered or any(_LIKE_DATA.match(cell.strip()) for cell in rows[at][1])
