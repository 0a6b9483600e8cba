"""From documents to postings: tokenize each field, and count its terms by the field's weight."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import Any, Iterable, Iterator

from ..engine.postings import Batch, invert
from .documents import Document
from .metadata import field_texts
from .snapshot import Settings

# Tokenizing and indexing take turns in groups, which keeps each one's tables in the CPU's cache.
GROUP_SIZE = 600_000  # characters or tokens


def index_documents(
    documents: Iterable[Document], settings: Settings, first: int, processes: int = 1
) -> tuple[list[Document], Batch]:
    """The documents without their tokens, and their postings, numbered from `first`."""
    kept: list[Document] = []
    indexed = _keeping(documents, kept)
    if processes > 1 and settings.tokenizer.suits_processes():
        from .parallel import invert_in_processes

        batch = invert_in_processes(indexed, settings, first, processes)
    else:
        batch = invert_documents(indexed, settings, first)
    if len(kept) > 100:
        settings.tokenizer.release()
    return kept, batch


def invert_documents(documents: Iterable[Document], settings: Settings, first: int) -> Batch:
    counts = (_count_group(group, settings) for group in groups(documents, GROUP_SIZE))
    batch = invert(chain.from_iterable(counts), first)
    if not all(issubclass(kind, str) for kind in set(map(type, batch.lists))):
        raise _not_a_string(batch.lists)
    return batch


def groups(documents: Iterable[Document], limit: int) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += 20 + len(document.text or document.tokens or ())
        if size > limit:
            yield group
            group, size = [], 0
    if group:
        yield group


def _keeping(documents: Iterable[Document], kept: list[Document]) -> Iterator[Document]:
    """Those that have something to index. All of them go into `kept`."""
    for d in documents:
        kept.append(Document(d.id, d.text, (), d.metadata) if d.tokens else d)
        if d.tokens is not None:
            yield d


def _count_group(group: list[Document], settings: Settings) -> Iterator[Counter[str]]:
    pieces = [field_texts(d.text, d.metadata, settings.fields) for d in group]
    terms = iter(settings.tokenizer.many([text for piece in pieces for text, _ in piece]))
    for document, piece in zip(group, pieces):
        if len(piece) == 1 and piece[0][1] == 1:
            yield _count(next(terms))
            continue
        counts = _count(document.tokens or ())
        for _, weight in piece:
            field: Any = next(terms)
            if weight > 1:
                field = {term: tf * weight for term, tf in _count(field).items()}
            counts.update(field)
        yield counts


def _count(tokens: Iterable[str]) -> Counter[str]:
    try:
        return Counter(tokens)
    except TypeError:
        raise _not_a_string(tokens) from None


def _not_a_string(tokens: Iterable[Any]) -> TypeError:
    token = next(token for token in tokens if not isinstance(token, str))
    return TypeError(f"a token must be a string, not {token!r:.60}")
