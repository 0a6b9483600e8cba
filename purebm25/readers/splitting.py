"""Cutting long text at the end of a paragraph, a line, a sentence or, failing those, a word."""

from __future__ import annotations

import re
from typing import Any, Iterable, Iterator, Mapping

from ..corpus.metadata import ALSO_SEARCHED
from .options import Record, check_size

_SENTENCE_END = r"[.!?][\"'’”)]{0,2}\s+|[。！？]"
_ENDS = [re.compile(end) for end in (r"\n[ \t\r]{0,40}\n", f"\n|{_SENTENCE_END}", r"\s+")]


def cut(text: str, size: int, overlap: int = 0) -> Iterator[tuple[int, int]]:
    """Spans of at most `size` characters. Each repeats at most `overlap` of the last."""
    start = end = 0
    while len(text) - start > size:
        limit = start + size
        # Each piece must bring something new, and should not be tiny.
        least = max(end + 1, start + min(overlap, size // 2) + 1, start + size // 4)
        ends = ([m.end() for m in pattern.finditer(text, least, limit + 1)] for pattern in _ENDS)
        end = next((min(found[-1], limit) for found in ends if found), limit)
        yield start, end
        back = max(start + 1, end - overlap)
        starts = (m.end() for pattern in _ENDS[1:] for m in pattern.finditer(text, back, end))
        start = next((at for at in starts if at < end), end if text[end - 1].isspace() else back)
    yield start, len(text)


def split_documents(
    documents: Iterable[Any], *, size: int = 1000, overlap: int | None = None
) -> Iterator[Record]:
    """Records of at most `size` characters, each with its parent's metadata.

    A piece has `parent`, the id that it was cut from; `offset`, where it starts in that text; and
    `source`, which is the parent's own if it has one, and else its id. The pieces of a record that
    was cut have the ids `parent#1`, `parent#2` and so on.
    """
    overlap = overlap or 0
    check_size(size, overlap)
    if isinstance(documents, str):
        raise TypeError(f"documents must be a list; for one document pass [{documents!r:.60}]")
    if isinstance(documents, Mapping):
        documents = [{**_as_record(value), "id": key} for key, value in documents.items()]
    records = enumerate(map(_as_record, documents))
    return (piece for at, record in records for piece in _pieces(record, at, size, overlap))


def join_passages(records: Iterable[Mapping[str, Any]]) -> str:
    """The text of neighbouring passages, as `context` gives them, with no overlap twice.

    >>> join_passages(split_documents({"a": "One. Two. Three."}, size=12, overlap=6))
    'One. Two. Three.'
    """
    pieces: list[str] = []
    parent, end = None, 0  # of the last piece, in its parent's text
    for record in records:
        text, offset = record["text"] or "", record.get("offset")
        if type(offset) is int and parent is not None and record.get("parent") == parent:
            pieces.append(" " + text if offset > end else text[end - offset :])
        else:
            pieces.append("\n\n" + text if pieces else text)
        parent, end = record.get("parent"), (offset if type(offset) is int else 0) + len(text)
    return "".join(pieces)


def _as_record(document: Any) -> Record:
    record = dict(document) if isinstance(document, Mapping) else {"text": document}
    if not isinstance(record.get("text"), str):
        raise TypeError(f'only text can be split, and {document!r:.60} has no string as "text"')
    return record


def _pieces(record: Record, position: int, size: int, overlap: int) -> Iterator[Record]:
    text, given = record["text"], record.pop("id" if "id" in record else "_id", None)
    parent = position if given is None else given
    own = {f"{key}_": record[key] for key in ("parent", "offset") if key in record}
    record = {"source": parent, **record, **own, "parent": parent}
    if len(text) <= size:
        yield {"id": given, **record, "offset": 0}
        return
    spans = [(start, text[start:end]) for start, end in cut(text, size, overlap)]
    line, counted = record.get("line"), 0
    for number, (start, piece) in enumerate([span for span in spans if span[1].strip()], 1):
        start += len(piece) - len(piece.lstrip())
        # Only a passage of a text file has lines that are the file's.
        if type(line) is int and str(parent).startswith(f"{record.get('path')}:{line}"):
            record["line"] += text.count("\n", counted, start)
            counted = start
        piece_id = None if given is None else f"{given}#{number}"
        yield {"id": piece_id, **record, "text": piece.strip(), "offset": start}
        record.pop(ALSO_SEARCHED, None)
