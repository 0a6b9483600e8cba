"""Which column or key holds the text, the id and the title."""

from __future__ import annotations

from collections import Counter
from typing import Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence

from .tables import simplify

# Simplified names, the likeliest first.
TEXT_NAMES = """text content contents body pagecontent passage paragraph context 내용 본문 텍스트
    answer 답변 abstract description 설명""".split()
ID_NAMES = "id docid documentid corpusid pid uid 번호 아이디 문서번호 no".split()
TITLE_NAMES = "title 제목 subject heading question 질문 name 이름".split()

Row = Mapping[str, Any]


class Columns(NamedTuple):
    """The names that the user gave, if any."""

    text: Sequence[str] = ()
    id: str | None = None
    title: str | None = None
    header_line: int | None = None

    def marks_of_a_header(self) -> set[str]:
        given = [name for name in (*self.text, self.id, self.title) if name and not name.isdigit()]
        return {*map(simplify, given), *TEXT_NAMES, *ID_NAMES, *TITLE_NAMES}


def find(row: Iterable[str], names: Iterable[str]) -> str | None:
    """The key of `row` that has the earliest of these simplified names."""
    keys = {simplify(key): key for key in sorted(row, key=len, reverse=True)}  # id before _id
    return next((keys[name] for name in names if name in keys), None)


def to_records(
    path: str, rows: Sequence[tuple[int, Any]], given: Columns, notice: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    for line, row in rows:
        if not isinstance(row, (dict, str)):
            raise ValueError(f"{path}:{line}: expected an object or a string, not {row!r:.60}")
    objects = [row for _, row in rows if isinstance(row, dict)]
    layouts = dict.fromkeys(map(tuple, objects))
    keys = list(dict.fromkeys(key for layout in layouts for key in layout))
    for name in filter(None, (*given.text, given.id, given.title)):
        if objects and find(keys, [simplify(name)]) is None:
            raise ValueError(f"{path} has no column {name!r}; its columns are {keys[:20]}")

    id_names = ID_NAMES if given.id is None else [simplify(given.id)]
    title_names = TITLE_NAMES if given.title is None else [simplify(given.title)]
    text_names = [[simplify(name)] for name in given.text] or [TEXT_NAMES]
    if objects and not given.text and find(keys, TEXT_NAMES) is None:
        longest = _longest_column(path, objects[:200], skip=find(keys, id_names))
        text_names = [[simplify(longest)]]
        if len(keys) > 1:
            notice(f"{path}: searching the column {longest!r}; --text-column picks another")
    elif not given.text and objects:
        rivals = [key for key in objects[0] if simplify(key) in TEXT_NAMES]
        if len(rivals) > 1:
            picked = find(rivals, TEXT_NAMES)
            notice(f"{path}: searching only {picked!r} of {rivals}; --text-column picks others")
    if given.id is None and keys[:2] == ["1", "2"] and ["1"] not in text_names:
        firsts = {row.get("1") for row in objects if isinstance(row.get("1"), str)}
        id_names = ["1"] if len(firsts) == len(objects) else []  # a table with no header

    chosen: dict[tuple[str, ...], tuple[list[str], str | None, str | None]] = {}
    for layout in layouts:
        texts = [key for names in text_names if (key := find(layout, names)) is not None]
        others = [key for key in layout if key not in texts]
        chosen[layout] = texts, find(layout, id_names), find(others, title_names)
    for line, row in rows:
        if isinstance(row, str):
            yield {"id": f"{path}:{line}", "text": row}
        else:
            yield _record(f"{path}:{line}", row, *chosen[tuple(row)])


def _record(
    place: str, row: Row, texts: list[str], id_key: str | None, title_key: str | None
) -> dict[str, Any]:
    if not texts:
        raise ValueError(f"{place}: the record has no text; its keys are {list(row)[:20]}")
    doc_id = None if id_key is None else row[id_key]
    if isinstance(doc_id, float) and doc_id.is_integer():
        doc_id = int(doc_id)
    if doc_id is not None and type(doc_id) not in (str, int):
        raise ValueError(f"{place}: an id must be a string or an integer, not {doc_id!r:.60}")
    record = {
        "id": place if doc_id in (None, "") else doc_id,
        "text": "\n".join([_as_text(place, row[key]) for key in texts]),
    }
    for key, value in row.items():
        if key == title_key:
            record["title"] = value
        elif key != id_key and key not in texts:
            taken = key in ("id", "text") or (key == "title" and title_key is not None)
            record[key + "_" if taken else key] = value
    return record


def _as_text(place: str, value: Any) -> str:
    if isinstance(value, dict):
        raise ValueError(f"{place}: the text is an object, {value!r:.60}; it must be a string")
    if isinstance(value, list):
        return "\n".join([_as_text(place, item) for item in value])
    return "" if value is None else str(value)


def _longest_column(path: str, rows: Sequence[Row], skip: str | None) -> str:
    sizes: Counter[str] = Counter()
    for row in rows:
        for key, value in row.items():
            if isinstance(value, str) and key != skip and "://" not in value[:10]:
                sizes[key] += sum(map(str.isalpha, value[:1000]))
    if not any(sizes.values()):
        raise ValueError(f"{path} has no column of text; name one with --text-column")
    return sizes.most_common(1)[0][0]
