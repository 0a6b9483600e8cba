"""Documents, queries and judgements, from the layouts they come in. Ids here are all strings."""

from __future__ import annotations

import os
import re
from typing import Any, Dict, Iterable, NamedTuple

from ..readers import read_documents
from ..readers.columns import find
from ..readers.formats import MAX_JSON
from ..readers.jsons import read_json
from ..readers.options import encoding_for
from ..readers.queries import GRADE_NAMES, read_queries
from ..readers.source import extension, read_lines
from ..readers.squad import is_squad, read_squad
from ..readers.tables import read_table

Qrels = Dict[str, Dict[str, int]]  # query id, document id, grade; above 0 is relevant

_QUERY_NAMES = "queryid qid query questionid topic".split()
_DOCUMENT_NAMES = "corpusid docid documentid docno pid passageid document doc answerid".split()
_TREC_LINE = re.compile(
    r"\s*(\S+)\s+(?:Q0|[\d.]+)\s+(\S+)\s+([-+]?\d+(?:\.\d*)?)\s*", re.IGNORECASE
)


class Collection(NamedTuple):
    documents: list[dict[str, Any]]
    queries: dict[str, str]  # only the judged ones
    qrels: Qrels
    textless: list[str]  # ids of judged queries that have no text, and are left out

    def missing(self, ids: Iterable[Any]) -> list[str]:
        """Relevant documents that are not among these. They count as never found."""
        relevant = {doc for grades in self.qrels.values() for doc in grades if grades[doc] > 0}
        return sorted(relevant.difference(map(str, ids)))


def load_collection(
    *paths: str | os.PathLike[str],
    queries: str | os.PathLike[str] | None = None,
    qrels: str | os.PathLike[str] | None = None,
    encoding: Any = None,
    **reading: Any,
) -> Collection:
    """From a BEIR folder; a SQuAD or KorQuAD file; or any documents, given with `queries`.

    Without `qrels`, `queries` is a table of question and answer id. `reading` goes to
    `read_documents`.
    """
    names = [os.fspath(path) for path in paths]
    if len(names) == 1 and (corpus := _first(names[0], "corpus.jsonl")):
        if qrels or not queries:
            queries = queries or _required(names[0], "queries.jsonl")
            qrels = qrels or _required(names[0], "qrels.tsv", os.path.join("qrels", "test.tsv"))
        names = [corpus]

    if queries is None:
        for name in names:
            os.stat(name)
        is_json = len(names) == 1 and extension(names[0]) == ".json" and not qrels
        rows = []
        if is_json:
            lines = read_lines(names[0], encoding_for(names[0], encoding), MAX_JSON)
            rows = list(read_json(names[0], lines, by_line=False)[1])
        if not is_squad(rows):
            raise ValueError(
                f"found no queries for {', '.join(names)}; give a BEIR folder or a SQuAD file, or "
                "add --queries with a table of question and answer id"
            )
        documents, texts, judged = _squad(names[0], rows)
    else:
        texts, judged = _questions(os.fspath(queries), encoding, answered=qrels is None)
        if not texts:
            raise ValueError(f"{queries} holds no queries; give it a row for each")
        if qrels is not None:
            judged = _qrels(os.fspath(qrels), encoding)
        documents = list(read_documents(*names, encoding=encoding, **reading))

    asked = {query_id: text for query_id, text in texts.items() if query_id in judged}
    if not asked:
        raise ValueError("no query has a judgement; check that the query ids in both files agree")
    textless = [query_id for query_id in judged if query_id not in texts]
    return Collection(
        documents, asked, {query_id: judged[query_id] for query_id in asked}, textless
    )


def _first(folder: str, *names: str) -> str | None:
    paths = (os.path.join(folder, name + packed) for name in names for packed in ("", ".gz"))
    return next(filter(os.path.isfile, paths), None)


def _required(folder: str, *names: str) -> str:
    path = _first(folder, *names)
    if path is None:
        raise ValueError(f"{folder} has no {' or '.join(names)}; name it with --queries or --qrels")
    return path


def _questions(path: str, encoding: str | None, answered: bool) -> tuple[dict[str, str], Qrels]:
    texts: dict[str, str] = {}
    qrels: Qrels = {}
    ids_by_text: dict[str, str] = {}  # a question on several rows has several answers
    for number, (line, given_id, text, answers, grade) in enumerate(
        read_queries(path, encoding, answered), 1
    ):
        query_id = given_id or (
            ids_by_text.setdefault(text, str(number)) if answered else str(number)
        )
        if texts.setdefault(query_id, text) != text:
            raise ValueError(f"{path}:{line}: the query id {query_id!r} is used for two questions")
        if answered and not answers:
            raise ValueError(
                f"{path}:{line}: the question has no answer id; add one or drop the row"
            )
        for answer in answers if answered and answers else ():
            qrels.setdefault(query_id, {})[answer] = _grade(path, line, grade)
    return texts, qrels


def _qrels(path: str, encoding: str | None) -> Qrels:
    lines = list(read_lines(path, encoding_for(path, encoding)))
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip() and line[0] != "#"]
    rows: list[tuple[int, Any, Any, Any]] = []
    if filled and _TREC_LINE.fullmatch(filled[0][1]):
        for number, line in filled:
            match = _TREC_LINE.fullmatch(line)
            if match is None:
                raise ValueError(f"{path}:{number}: expected `query 0 document grade`")
            rows.append((number, match[1], match[2], match[3]))
    else:
        known = {*_QUERY_NAMES, *_DOCUMENT_NAMES, *GRADE_NAMES}
        table = read_table(path, lines, known, "\t")
        columns = list(table[0][1]) if table else ["", ""]
        keys = [find(columns, names) for names in (_QUERY_NAMES, _DOCUMENT_NAMES, GRADE_NAMES)]
        if None in keys[:2] or (keys[2] is None and len(columns) == 3):
            if len(columns) not in (2, 3):
                raise ValueError(f"{path}: expected the columns query-id, corpus-id and score")
            unnamed = iter([column for column in columns if column not in keys])
            keys = [key or next(unnamed, None) for key in keys]
        rows = [
            (n, row[keys[0] or ""], row[keys[1] or ""], row.get(keys[2] or "", 1))
            for n, row in table
        ]

    qrels: Qrels = {}
    for number, query_id, doc_id, grade in rows:
        if not query_id or not doc_id:
            raise ValueError(f"{path}:{number}: the row needs both a query id and a document id")
        qrels.setdefault(query_id, {})[doc_id] = _grade(path, number, grade)
    return qrels


def _grade(path: str, line: int, grade: Any) -> int:
    is_number = re.fullmatch(r"[-+]?\d{1,9}([.,]\d*)?([eE]\+?0+)?", str(grade))
    if not is_number or not (value := float(str(grade).replace(",", "."))).is_integer():
        raise ValueError(f"{path}:{line}: a grade must be a whole number, not {grade!r}")
    return int(value)


def _squad(
    path: str, rows: list[tuple[int, Any]]
) -> tuple[list[dict[str, Any]], dict[str, str], Qrels]:
    documents, questions = read_squad(path, rows)
    texts: dict[str, str] = {}
    qrels: Qrels = {}
    for query_id, text, doc_id in questions:
        query_id += f"#{len(texts)}" if query_id in texts else ""
        texts[query_id], qrels[query_id] = text, {doc_id: 1}
    return documents, texts, qrels
