"""Plain BM25: from a query's terms to the best documents, and from those to hits."""

from __future__ import annotations

from operator import index as as_integer
from typing import Any, NamedTuple, Sequence

from ..corpus.documents import Id
from ..corpus.metadata import Metadata, copied
from ..corpus.snapshot import Snapshot
from ..engine.ranker import Ranked
from .matcher import Matcher
from .query import Query, Reading, read

_new_tuple: Any = tuple.__new__  # makes a Hit in half the time that Hit() takes


class Hit(NamedTuple):
    id: Id
    score: float
    text: str | None  # None for a document given as tokens
    metadata: Metadata


def search(snapshot: Snapshot, query: Query, k: int, only: Matcher | None) -> list[Hit]:
    if type(k) is not int or k < 0:
        k = whole_number("k", k)
    return hits_of(snapshot, best(snapshot, read(snapshot, query), k, only))


def best(snapshot: Snapshot, reading: Reading, k: int, only: Matcher | None) -> list[Ranked]:
    mask = None if only is None else only.candidates
    accept = None if only is None or only.is_exact else only.has
    return snapshot.ranker().top(reading.terms, k, mask, accept, reading.helpers)


def hits_of(snapshot: Snapshot, ranked: Sequence[Ranked]) -> list[Hit]:
    record, hits = snapshot.record, []
    for score, _, doc in ranked:
        doc_id, text, metadata = record(doc)
        hits.append(_new_tuple(Hit, (doc_id, score, text, copied(metadata) if metadata else {})))
    return hits


def record_of(snapshot: Snapshot, doc: int) -> dict[str, Any]:
    """As `Index.update` takes it back."""
    doc_id, text, metadata = snapshot.record(doc)
    return {"id": doc_id, "text": text, **copied(metadata)}


def whole_number(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return as_integer(value)
