"""Excel. A sheet is read as a table, or else row by row."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...corpus.metadata import ALSO_SEARCHED
from ..columns import marks_of_a_header, simplify, to_records
from ..headers import SAMPLE, find_header, known_names, to_table
from ..options import Record
from ..source import Source
from .archive import open_archive
from .sheets import Rows, Sheet, sheets_of

SPARSE = 20  # a sheet with fewer than one filled cell in this many is no table


class _Table(NamedTuple):
    above: Rows  # its title and the like
    header: list[str]
    records: list[Record]


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        sheets = list(sheets_of(archive))
    texts = {
        text for sheet in sheets for _, cells in sheet.rows[:SAMPLE] for text in cells.values()
    }
    for column in source.reading.text_column:
        if not column.isdigit() and not known_names(list(texts), [simplify(column)]):
            raise ValueError(f"no sheet of {source.name} has the column {column!r}")
    records = [record for sheet in sheets if sheet.rows for record in _records(source, sheet)]
    if len({record["id"] for record in records}) < len(records):  # each sheet numbers from 1
        for record in records:
            row = record.get("row_", record["row"])
            record["id"] = f"{source.name}:{record.get('sheet_', record['sheet'])}:{row}"
    return records + [record for sheet in sheets for record in _notes(source, sheet)]


def _records(source: Source, sheet: Sheet) -> list[Record]:
    name, where = f"{source.name}:{sheet.name}", {"path": source.name, "sheet": sheet.name}
    table = _Table(sheet.rows, [], [])
    with suppress(ValueError):  # no tidy table, so every row is text
        table = _as_table(source, sheet, name, where) or table
    records = [
        {"id": f"{name}:{n}", "text": "\t".join(cells.values()), **where, "row": n}
        for n, cells in table.above
    ] + table.records
    title = "" if re.fullmatch(r"(?i)(sheet|시트) ?\d*", sheet.name) else sheet.name
    words = title, *table.header, records[0].get(ALSO_SEARCHED)
    records[0][ALSO_SEARCHED] = "\n".join(map(str, filter(None, words)))
    return records


def _as_table(source: Source, sheet: Sheet, name: str, where: dict[str, str]) -> _Table | None:
    rows, reading, known = sheet.rows, source.reading, marks_of_a_header(source.reading)
    columns = sorted({key for _, cells in rows for key in cells}, key=lambda key: (len(key), key))
    is_sparse = len(columns) * len(rows) > SPARSE * sum(len(cells) for _, cells in rows) + 10_000
    is_prose = len(columns) == 1 and not any(known_names([*r.values()], known) for _, r in rows[:2])
    first = len([row for row in rows if row[0] < (reading.header_line or 0)])
    if is_sparse or is_prose or len(rows) <= first + 1:
        return None
    grid = [(n, [cells.get(key, "") for key in columns]) for n, cells in rows[first:]]
    header = find_header(name, grid, known, reading, None)
    table = to_table(name, grid, header, reading)
    make = partial(to_records, name, table, notice=lambda _: None, where=where, unit="row")
    try:
        records = list(make(reading))
    except ValueError:  # a 번호 may well repeat, and the row then serves as the id
        records = list(make(reading._replace(id_column="")))
    for record, (number, row) in zip(records, table):
        rest = [v for v in row.values() if v != record.get("title") and v not in record["text"]]
        for key in row.keys() & record.keys() - {"id", "text", "title"} if sheet.values else ():
            # The bare value, to sort and filter by.
            record[key] = sheet.values.get((number, record[key]), record[key])
        if rest and not reading.text_column:
            record[ALSO_SEARCHED] = "\n".join(rest)
    if not header.is_present:
        return _Table(rows[:first], [], records) if records else None
    return _Table(rows[: first + header.at], grid[header.at][1], records) if records else None


def _notes(source: Source, sheet: Sheet) -> list[Record]:
    records = []
    for place, text in sheet.notes:
        record: Record = {"id": f"{source.name}:{sheet.name}:{place}", "text": text}
        row = re.search(r"\d{1,9}$", place)
        records.append(
            {
                **record,
                "path": source.name,
                "sheet": sheet.name,
                **({"row": int(row[0])} if row else {}),
            }
        )
    return records
