"""Which tokenizer made an index's terms, and what to do when today's is another."""

from __future__ import annotations

from itertools import islice
from typing import Any

from ..engine.masks import docs_in
from ..text.tokenizer import Tokenizer, TokenizerLike
from . import edits
from .indexing import index_documents
from .settings import Settings
from .snapshot import Snapshot

SAMPLES = 50  # documents that a user's tokenizer is checked on


def identity_of(snapshot: Snapshot) -> dict[str, Any]:
    tokenizer = snapshot.settings.tokenizer
    return {
        "name": tokenizer.name,
        "named": snapshot.settings.tokenizer_named,
        "stop_words": sorted(tokenizer.stop_words),
        "synonyms": tokenizer.synonyms,
        "built_in": tokenizer.built_in_fingerprint(),
        "user": tokenizer.user_fingerprint(lambda: _samples(snapshot)),
    }


def with_tokenizer(
    snapshot: Snapshot, saved: dict[str, Any], given: TokenizerLike | None, name: str
) -> tuple[Snapshot, bool]:
    """A snapshot read from a file, made ready to search; and whether that took new terms."""
    kind, user = saved["name"], saved["user"]
    options = {key: saved[key] for key in ("stop_words", "synonyms")}
    call = "Index.load(path, tokenizer=function)"
    if kind != "callable":
        call = f"Index.load(path, tokenizer=Tokenizer({kind!r}, stemmer=function))"
    if given is None:
        if user:
            raise ValueError(f"{name} was built with a function of your own; give it again: {call}")
        tokenizer = Tokenizer(kind, **options)
    else:
        given = given if isinstance(given, Tokenizer) else Tokenizer(given)
        if given.name != kind or given.user_fingerprint(lambda: _samples(snapshot)) != user:
            advice = f"give the one it was built with: {call}" if user else "load it without one"
            raise ValueError(f"this tokenizer cuts text differently from that of {name}; {advice}")
        options = {key: getattr(given, key) or options[key] for key in options}
        tokenizer = Tokenizer(given.base, stemmer=given.stemmer, **options)

    is_stale = tokenizer.built_in_fingerprint() != saved["built_in"]
    # Tokens that the caller made with the old rules can be matched only by tokens.
    named = bool(saved["named"]) and not (is_stale and snapshot.token_lists)
    settings = snapshot.settings._replace(tokenizer=tokenizer, tokenizer_named=named)
    if is_stale and snapshot.size > snapshot.token_lists:
        return reindexed(snapshot, settings), True
    return snapshot.replaced(settings=settings), False


def reindexed(old: Snapshot, settings: Settings, processes: int = 1) -> Snapshot:
    """The same documents, with the terms that these settings give their text."""
    documents = [d for d in map(old.document, old.order()) if d.text is not None]
    new = edits.put(old, index_documents(documents, settings, processes), replace=True)[0]
    segments = [segment.purged(old.settings) for segment in new.segments]
    return new.replaced(settings=settings, segments=segments, lanes=())


def _samples(snapshot: Snapshot) -> list[str]:
    docs = islice(docs_in(snapshot.live()), 0, None, snapshot.size // SAMPLES + 1)
    return [text[:2000] for doc in docs for text in snapshot.texts(doc)]
