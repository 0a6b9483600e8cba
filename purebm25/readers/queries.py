"""Files of queries: one to a line, or a table or JSON with ids and perhaps answers."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from .columns import find
from .formats import detect_format, read_rows
from .options import encoding_for

_TEXT_NAMES = "question query text 질문 질의 questions queries querytext questiontext q".split()
_ID_NAMES = "queryid qid questionid id 번호 질문번호".split()
_ANSWER_NAMES = """answerid answerids docid docids documentid corpusid passageid pid relevant
    relevantid gold goldid expectedid
    정답id 정답문서 정답번호 문서번호 문서id answer 정답""".split()

GRADE_NAMES = "score relevance rel grade label".split()


class Question(NamedTuple):
    line: int
    id: str | None
    text: str
    answers: list[str] | None  # ids of the right documents, if the file has such a column
    grade: Any  # of those answers


def read_queries(path: str, encoding: Any, answered: bool = False) -> Iterator[Question]:
    """With `answered`, each row must name its answer, which in two columns may be `id`."""
    format, lines = detect_format(path, encoding_for(path, encoding), None)
    if format in ("text", "markdown") and not answered:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield Question(number, None, line.strip(), None, 1)
        return
    known = {*_TEXT_NAMES, *_ID_NAMES, *_ANSWER_NAMES}
    for number, row in read_rows(path, format, lines, known)[1]:
        row = {"text": row} if not isinstance(row, dict) else row
        text_key, id_key = find(row, _TEXT_NAMES), find(row, _ID_NAMES)
        answer_key = find(row, _ANSWER_NAMES)
        named = {id_key, answer_key}
        if text_key is None and len(row) in (1, 2) and row.keys() - named:
            # With no known name, the question is the longer of the two.
            text_key, *rest = sorted(row, key=lambda key: (key in named, -len(str(row[key]))))
            if "1" in row and rest:  # no header: `id, query` or `question, answer id`
                text_key, *rest = ("1", "2") if answered else ("2", "1")
            id_key = rest[0] if rest else None
        if answered and answer_key is None and len(row) == 2:
            answer_key, id_key = id_key, None
        if text_key is None or not isinstance(row[text_key], str) or (answered and not answer_key):
            wanted = "question and answer_id" if answered else "id and query"
            raise ValueError(
                f"{path}:{number}: expected the columns {wanted}, not {list(row)[:20]}"
            )
        if not row[text_key].strip():
            raise ValueError(f"{path}:{number}: the query is blank; fill it in or drop the row")
        query_id = None if id_key is None or row[id_key] in (None, "") else str(row[id_key])
        answers = None if answer_key is None else _ids(row[answer_key])
        yield Question(number, query_id, row[text_key], answers, row.get(find(row, GRADE_NAMES), 1))


def _ids(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(item) for item in values if item not in (None, "")]
