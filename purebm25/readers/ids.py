"""Two tables may each number their rows from 1, so an id that is met again becomes `path#id`."""

from __future__ import annotations

from typing import Any, Iterable, Iterator

from .options import Record


def distinct(name: str, doc_id: Any, taken: set[Any]) -> Any:
    while doc_id in taken:
        doc_id = f"{name}#{doc_id}"
    taken.add(doc_id)
    return doc_id


def with_distinct_ids(name: str, records: Iterable[Record], taken: set[Any]) -> Iterator[Record]:
    for record in records:
        record["id"] = distinct(name, record["id"], taken)
        yield record
