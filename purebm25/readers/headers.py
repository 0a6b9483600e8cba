"""From rows of cells to a table: which row is the header, and what each column is called."""

from __future__ import annotations

import re
from typing import Container, List, NamedTuple, Sequence, Tuple

from .columns import TEXT_NAMES, simplify
from .options import Notice, Reading

SAMPLE = 40  # rows looked at to find the separator and the header
PADDED = 40  # columns up to which a short row gets empty cells

Cells = Tuple[int, List[str]]  # the line that a row starts on, and its cells

_NUMBER = re.compile(r"\W*\d[\d\W]*")
_YEAR = re.compile(r"(19|20)\d\d([-./]\d\d?){0,2}")  # or a month or a day


class Header(NamedTuple):
    at: int  # which row is the first of the table proper
    is_present: bool  # whether that row names the columns


def to_table(
    name: str, rows: Sequence[Cells], header: Header, reading: Reading, advice: str = ""
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column name. With no header, the names are 1, 2, 3..."""
    line, first = rows[header.at][0], [cell.strip() for cell in rows[header.at][1]]
    names: dict[str, None] = {}
    texts = set(map(simplify, reading.text_column)) or TEXT_NAMES
    simplified = [simplify(cell) for cell in first if header.is_present]
    if twice := [text for text in texts if simplified.count(text) > 1]:
        raise ValueError(f"{name}:{line}: two columns are named {twice[0]!r}; rename one")
    for number, cell in enumerate(first, 1):
        column = cell if header.is_present and cell else str(number)
        while column in names:
            column += f" ({number})"
        names[column] = None

    table = []
    for line, cells in rows[header.at + 1 :] if header.is_present else rows:
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise ValueError(
                f"{name}:{line}: the row has {len(cells)} cells and the table {len(names)} "
                f"columns{advice}"
            )
        cells = [cell.strip().replace("\r\n", "\n") for cell in cells]
        if not header.is_present or cells != first:  # files joined end to end repeat their header
            # Empty cells at a row's end may be left off, but a lone cell may be a stray line.
            padding = [""] * PADDED if 1 < len(cells) < len(names) else []
            table.append((line, dict(zip(names, cells + padding))))
    # A column with neither name nor content comes from a stray separator.
    if stray := {column for column, cell in zip(names, first) if not cell}:
        stray.difference_update(key for _, row in table for key in row if row[key])
        table = [(n, {k: v for k, v in row.items() if k not in stray}) for n, row in table]
    return table


def find_header(
    name: str, rows: Sequence[Cells], known: Container[str], reading: Reading, notice: Notice | None
) -> Header:
    """`known` has the simplified names that mark a header."""
    if reading.header_line is not None:
        return Header(0, reading.header_line > 0)
    rows = rows[:SAMPLE]
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    usual = max(filled, key=lambda count: (filled.count(count), count))
    names = [known_names(cells, known) for _, cells in rows]
    # A title fills fewer cells than the rows below it, so the header is no later than this row.
    first = next(at for at, count in enumerate(filled) if count >= usual)
    best = max(range(first + 1), key=names.__getitem__)
    asked = any(known_names(rows[best][1], [simplify(column)]) for column in reading.text_column)
    if names[best] > 1 or (names[best] and (asked or not _is_data(rows[best:]))):
        return Header(best, True)
    if usual == 1 and any(names[1:2]):
        return Header(1, True)
    for at, (line, _) in enumerate(rows):
        if names[at] > 1 and line > rows[at - 1][0] + 1:  # an empty row ends a wide title
            return Header(at, True)
        if names[at] > 1:
            raise ValueError(
                f"{name}: the header could be line {rows[first][0]} or line {line}; delete what is "
                "above the header, or name its line with --header-line (0 for none)"
            )
    is_data = _is_data(rows[first:])
    if is_data is None and notice:
        notice(
            f"{name}: line {rows[first][0]} is taken as the header; --header-line 0 says it is not"
        )
    return Header(first, not is_data)


def known_names(cells: list[str], known: Container[str]) -> int:
    return sum(name in known for name in {simplify(cell[:50]) for cell in cells})


def _is_data(rows: Sequence[Cells]) -> bool | None:
    """Whether the first row is like those below it, column by column. None if that is unclear."""
    top, below = rows[0][1][:PADDED], [cells for _, cells in rows[1:]]
    openings = [re.sub(r"\d+", "0", cells[0][:99].strip()) for _, cells in rows[:2]]
    if "0" in openings[0] and openings[1:] == openings[:1] and _kind(top[0]) != "year":
        return True  # numbered, as by d1 and d2
    if ",1,2,3," in ",".join([*map(str.strip, top), ""]):
        return False  # months, weeks or rounds
    alike = unlike = 0
    for at, kind in enumerate(map(_kind, top)):
        kinds = [_kind(cells[at]) for cells in below if at < len(cells) and cells[at].strip()]
        usual = max(kinds, key=kinds.count, default=kind if kind != "question" else "name")
        alike += kind == "number" or (kind != "name" and kind == usual)
        unlike += usual in ("number", "year") and kind not in ("number", usual)
    if unlike or alike:
        return not unlike
    is_plain = all(_kind(cell) != "sentence" and cell.count(" ") < 4 for cell in top)
    return False if is_plain else None


def _kind(cell: str) -> str:
    cell = cell.strip()
    if _NUMBER.fullmatch(cell[:40]):
        return "year" if _YEAR.fullmatch(cell) else "number"
    if cell.endswith("?"):
        return "question"
    is_sentence = len(cell) > 40 or (
        cell.endswith((".", "!")) and " " in cell and cell[-4:] != " No."
    )
    return "sentence" if is_sentence else "name"
