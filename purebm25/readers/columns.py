"""Which column or key holds the text, the id and the title."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, islice
from typing import Any, Callable, Iterable, Iterator, Mapping

from .options import Notice, Reading, Record

# Simplified names, the likeliest first.
TEXT_NAMES = """text content contents body pagecontent passage paragraph context 내용 본문 텍스트
    answer 답변 abstract description 설명""".split()
ID_NAMES = "id docid documentid corpusid pid uid 번호 아이디 문서번호 no".split()
TITLE_NAMES = "title 제목 subject heading question 질문 name 이름".split()
SAMPLE = 5000  # rows whose keys decide
MAX_LABEL = 60  # characters of a column's name that are repeated in every row's text

Row = Mapping[str, Any]


def simplify(name: str) -> str:
    """A column's name without regard to letter case, spaces, joiners or a final point."""
    return re.sub(r"[\s_-]", "", name).casefold().rstrip(".")


def marks_of_a_header(reading: Reading) -> set[str]:
    named = *reading.text_column, reading.id_column, reading.title_column
    given = [name for name in named if name and not name.isdigit()]
    return {*map(simplify, given), *TEXT_NAMES, *ID_NAMES, *TITLE_NAMES}


def find(row: Iterable[str], names: Iterable[str]) -> str | None:
    """The key of `row` that has the earliest of these simplified names."""
    keys = {simplify(key): key for key in sorted(row, key=len)[::-1]}  # id before _id
    return next((keys[name] for name in names if name in keys), None)


def to_records(
    name: str,
    rows: Iterable[tuple[int, Any]],
    given: Reading,
    notice: Notice,
    where: Mapping[str, Any],
    unit: str,
) -> Iterator[Record]:
    """Each record gets the keys of `where`, and its row's number under `unit`."""
    rows = iter(rows)
    opening = list(islice(rows, SAMPLE))
    roles = _roles(name, [row for _, row in opening if isinstance(row, dict)], given, notice)
    lines_by_id: dict[Any, int] = {}
    for line, row in chain(opening, rows):
        place = f"{name}:{line}"
        if isinstance(row, str):
            record: Record = {"id": place, "text": row}
        else:
            record = _record(place, row, *roles(tuple(row)))
        for key, value in (*where.items(), (unit, line)):
            record[key + "_" if key in record else key] = value  # the file's own column stays
        if (first := lines_by_id.setdefault(record["id"], line)) != line:
            raise ValueError(
                f"{place}: the id {record['id']!r} is also on {unit} {first}; "
                "name a column of distinct ids with --id-column, or none with --id-column ''"
            )
        yield record


def _roles(
    name: str, objects: list[Row], given: Reading, notice: Notice
) -> Callable[[tuple[str, ...]], tuple[list[str] | None, str | None, str | None]]:
    """From a row's keys to those of its text, or None for all; that of its id; of its title."""
    layouts = dict.fromkeys(map(tuple, objects))
    keys = list(dict.fromkeys(key for layout in layouts for key in layout))
    for column in filter(None, (*given.text_column, given.id_column, given.title_column)):
        if objects and find(keys, [simplify(column)]) is None:
            raise ValueError(f"{name} has no column {column!r}; its columns are {keys[:20]}")

    id_names = ID_NAMES if given.id_column is None else [simplify(given.id_column)]
    title_names = TITLE_NAMES if given.title_column is None else [simplify(given.title_column)]
    text_names = [[simplify(column)] for column in given.text_column] or [TEXT_NAMES]
    if given.id_column is None and keys[:2] == ["1", "2"] and ["1"] not in text_names:
        firsts = {row.get("1") for row in objects if isinstance(row.get("1"), str)}
        id_names = ["1"] if len(firsts) == len(objects) else []  # a table with no header
    rivals = [] if given.text_column else [key for key in keys if simplify(key) in TEXT_NAMES]
    if len(rivals := [key for key in rivals if key in objects[0]] or rivals[:1]) > 1:
        picked = find(rivals, TEXT_NAMES)
        notice(f"{name}: searching only {picked!r} of {rivals}; --text-column picks others")
    if objects and not rivals and not given.text_column:
        roles = find(keys, id_names), find(keys, title_names)
        cells = [(key, row[key]) for row in objects for key in row if key not in roles]
        plain = {key for key, value in cells if value == "" or _has_text(value)}
        is_flat = not any(isinstance(value, (dict, list)) for _, value in cells)
        text_names = [[simplify(*plain)]] if len(plain) == 1 and is_flat else []

    @lru_cache(1000)
    def choose(layout: tuple[str, ...]) -> tuple[list[str] | None, str | None, str | None]:
        texts = [key for names in text_names if (key := find(layout, names)) is not None]
        title = find([key for key in layout if key not in texts], title_names)
        return texts if text_names else None, find(layout, id_names), title

    return choose


def _record(
    place: str, row: Row, texts: list[str] | None, id_key: str | None, title_key: str | None
) -> Record:
    doc_id = None if id_key is None else row[id_key]
    if isinstance(doc_id, float) and doc_id.is_integer():
        doc_id = int(doc_id)
    if doc_id is not None and type(doc_id) not in (str, int):
        raise ValueError(f"{place}: an id must be a string or an integer, not {doc_id!r:.60}")
    if texts is None:  # no column stands out, so all are searched
        texts = []
        lines = [_labelled(key, "\n".join(_leaves(v))) for key, v in row.items() if _has_text(v)]
    elif texts:
        lines = [_as_text(place, row[key]) for key in texts]
    else:
        raise ValueError(f"{place}: the record has no text; its keys are {list(row)[:20]}")
    record = {"id": place if doc_id in (None, "") else doc_id, "text": "\n".join(lines)}
    for key, value in row.items():
        if key == title_key:
            record["title"] = value
        elif key != id_key and key not in texts:
            taken = key in ("id", "text") or (key == "title" and title_key is not None)
            record[key + "_" if taken else key] = value
    return record


def _labelled(key: str, text: str) -> str:
    return text if key.isdigit() and len(key) < 4 else f"{key[:MAX_LABEL]}: {text}"


def _has_text(value: Any) -> bool:
    return any(_leaves(value))


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None and value != "":
        yield str(value)


def _as_text(place: str, value: Any) -> str:
    if isinstance(value, dict):
        raise ValueError(f"{place}: the text is an object, {value!r:.60}; it must be a string")
    if isinstance(value, list):
        return "\n".join([_as_text(place, item) for item in value])
    return "" if value is None else str(value)
