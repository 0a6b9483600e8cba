"""Where a query's terms stand in one field of a document."""

from __future__ import annotations

from math import log
from typing import Sequence

from ..corpus.metadata import pieces_of
from ..corpus.snapshot import Snapshot
from ..text import snippets
from ..text.splitter import Located
from .bm25 import whole_number


def highlight(
    snapshot: Snapshot, terms: Sequence[str], doc: int, field: str
) -> list[tuple[int, int]]:
    return snippets.merge(_places(snapshot, terms, doc, field)[1])


def snippet(
    snapshot: Snapshot, terms: Sequence[str], doc: int, width: int, field: str
) -> snippets.Snippet:
    text, places = _places(snapshot, terms, doc, field)
    df = snapshot.ranker().df
    weights = {term: rarity(snapshot, df(term)) for term in {place[2] for place in places}}
    return snippets.best_snippet(text, places, weights, whole_number("width", width))


def _places(
    snapshot: Snapshot, terms: Sequence[str], doc: int, field: str
) -> tuple[str, list[Located]]:
    text = field_text(snapshot, doc, field)
    places = snapshot.settings.tokenizer.locate(text, terms)
    return text, snippets.without_lone_letters(places, terms)


def field_text(snapshot: Snapshot, doc: int, field: str) -> str:
    doc_id, text, metadata = snapshot.record(doc)
    if text is None:
        raise ValueError(f"document {doc_id!r} was given as tokens, so it has no text to show")
    if field == "text":
        return text
    if field not in snapshot.settings.fields:
        searched = list(snapshot.settings.fields)
        raise ValueError(f"the field {field!r} is not searched; choose from {searched}")
    return "\n".join(pieces_of(metadata.get(field)))


def rarity(snapshot: Snapshot, df: int) -> float:
    """How much it is worth to show what this many documents have."""
    return log(2 + snapshot.size / (1 + df))
