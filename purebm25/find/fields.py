"""Words that must stand in one searched field, as in `title:서울`.

The postings do not say which field a term came from. So the short fields get postings of their
own, when they are first asked for. The text needs none: if a word is in a document and in none of
its other fields, it is in the text.
"""

from __future__ import annotations

from functools import partial
from typing import Any, Iterable, Sequence

from ..corpus.documents import Document
from ..corpus.metadata import ALSO_SEARCHED, NO_METADATA
from ..corpus.records import Records
from ..corpus.segment import Contents, Segment
from ..corpus.settings import Settings
from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, mask_of, without
from ..engine.scoring import DEFAULT_B, DEFAULT_K1, Scoring
from ..search import values
from ..search.matcher import Matcher, all_of
from .matching import WordScope
from .words import Word

_PLAIN = Scoring("lucene", DEFAULT_K1, DEFAULT_B, None, 0.0)  # which needs no look at every term


def holding_in(scope: WordScope, field: str, words: Sequence[Word]) -> Matcher:
    """The documents that have all these words in this field."""
    snapshot = scope.snapshot
    if field != "text":
        return _scope_of_fields(snapshot, (field,)).holding_all(words)
    anywhere = scope.holding_all(words)
    others = tuple(sorted({*snapshot.settings.fields, ALSO_SEARCHED} - {"text"}))
    doubtful = anywhere.among(_scope_of_fields(snapshot, others).holding_any(words).candidates)
    if not doubtful:
        return anywhere
    docs, settings = docs_in(doubtful), _settings(snapshot, ["text"])
    contents = _contents([(snapshot.record(doc)[1], NO_METADATA) for doc in docs], settings)
    texts = Snapshot(settings, [Segment.of(contents, range(len(docs)), 0)])
    held = docs_in(WordScope(texts, None).holding_all(words).all())
    confirmed = mask_of([docs[at] for at in held], snapshot.slots)
    return all_of([anywhere, Matcher(without(snapshot.live(), doubtful) | confirmed)])


def _scope_of_fields(snapshot: Snapshot, names: tuple[str, ...]) -> WordScope:
    """Of the same documents, with only these fields."""

    def make() -> Snapshot:
        settings, segments = _settings(snapshot, names), []
        for segment in snapshot.segments:
            index = partial(_index_fields, segment.records, settings)
            own = Segment.of(values.kept(segment.records, "fields", names, index), segment.ranks, 0)
            segments.append(own.without(list(segment.dead)) if segment.dead else own)
        return Snapshot(settings, segments)

    return WordScope(values.kept(snapshot, "fields", names, make), None)


def _index_fields(records: Records, settings: Settings) -> Contents:
    rows = (
        {name: row[name] for name in settings.fields if name in row} for row in records.metadata
    )
    return _contents([("", row or NO_METADATA) for row in rows], settings)


def _contents(rows: Iterable[tuple[Any, Any]], settings: Settings) -> Contents:
    documents = (Document(at, text or "", (), row) for at, (text, row) in enumerate(rows))
    return Contents.of(documents, settings)


def _settings(snapshot: Snapshot, names: Iterable[str]) -> Settings:
    return snapshot.settings._replace(scoring=_PLAIN, fields=dict.fromkeys(names, 1))
