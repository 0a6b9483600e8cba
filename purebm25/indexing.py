"""From documents to postings: tokenize each field, and count its terms by the field's weight."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import Any, Callable, Iterable, Iterator, List, Mapping

from .documents import Document, field_texts
from .engine.merger import Merger
from .engine.postings import Postings
from .text.languages import foreign_terms
from .text.tokenizer import Tokenizer

Cut = Callable[[List[str]], Iterable[Iterable[str]]]

# Tokenizing and indexing take turns in batches, which keeps each one's tables in the CPU's cache.
BATCH_SIZE = 600_000  # characters or tokens


def index_documents(
    documents: Iterable[Document], tokenizer: Tokenizer, fields: Mapping[str, int], first: int = 0
) -> tuple[list[Document], Postings]:
    """The documents without their tokens, and their postings. Changes no index, so it may fail."""
    kept: list[Document] = []
    # Merging is slow where most tfs are too large for an entry.
    vocabulary = tokenizer.for_english() if max(fields.values()) <= 100 else None

    def release() -> None:  # before the postings are finished, when memory is at its peak
        if len(kept) > 100:
            tokenizer.release()

    def build(batches: Iterable[list[Document]], cut: Cut) -> Postings:
        def count_terms() -> Iterator[Counter[str]]:
            for batch in batches:
                yield from _count_batch(batch, cut, fields)
                kept.extend([_without_tokens(d) if d.tokens else d for d in batch])
            release()

        return Postings.build(count_terms(), first + len(kept))

    def is_english(batch: list[Document]) -> bool:
        return vocabulary is not None and vocabulary.suits([d.text for d in batch])

    postings = Postings()
    for english, batches in groupby(_batches(documents), is_english):
        if vocabulary and english:
            start = first + len(kept)
            merger = Merger(build(batches, vocabulary.chunks), start, vocabulary.terms)
            docs = merger.documents_with(foreign_terms(merger.lists))
            extras = _count_batch([kept[doc - first] for doc in docs], vocabulary.extras, fields)
            for doc, counts in zip(docs, extras):
                merger.add(doc, counts)
            release()
            part = merger.finish()
        else:
            part = build(batches, tokenizer.many)
            if not all(issubclass(kind, str) for kind in set(map(type, part.lists))):
                raise _not_a_string(part.lists)
        postings.extend(part)
    return kept, postings


def _count_batch(
    batch: list[Document], cut: Cut, fields: Mapping[str, int]
) -> Iterator[Counter[str]]:
    texts = [d.text for d in batch if d.text is not None and not d.metadata]
    if len(texts) == len(batch) and fields.get("text") == 1:
        yield from map(_count, cut(texts))
        return
    pieces = [field_texts(d.text, d.metadata, fields) for d in batch]
    terms = iter(cut([text for piece in pieces for text, _ in piece]))
    for document, piece in zip(batch, pieces):
        if len(piece) == 1 and piece[0][1] == 1:
            yield _count(next(terms))
            continue
        counts = _count(document.tokens)
        for _, weight in piece:
            field: Any = next(terms)
            if weight > 1:
                field = {term: tf * weight for term, tf in _count(field).items()}
            counts.update(field)
        yield counts


def _without_tokens(d: Document) -> Document:
    return Document(d.id, d.text, (), d.metadata)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += 20 + len(document.text or document.tokens)
        if size > BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _count(tokens: Iterable[str]) -> Counter[str]:
    try:
        return Counter(tokens)
    except TypeError:
        raise _not_a_string(tokens) from None


def _not_a_string(tokens: Iterable[Any]) -> TypeError:
    token = next(token for token in tokens if not isinstance(token, str))
    return TypeError(f"a token must be a string, not {token!r:.60}")
