"""From documents to postings: tokenize each field, and count its terms by the field's weight."""

from __future__ import annotations

from collections import Counter
from typing import Any, Iterable, Iterator, Mapping

from .documents import Document, field_texts
from .engine.postings import Postings
from .text.tokenizer import Tokenizer

# Tokenizing and indexing take turns in batches, which keeps each one's tables in the CPU's cache.
BATCH_SIZE = 600_000  # characters or tokens


def index_documents(
    documents: Iterable[Document], tokenizer: Tokenizer, fields: Mapping[str, int], first: int = 0
) -> tuple[list[Document], Postings]:
    """The documents without their tokens, and their postings. Changes no index, so it may fail."""
    kept: list[Document] = []

    def count_terms() -> Iterator[Counter[str]]:
        for batch in _batches(documents):
            pieces = [field_texts(d.text, d.metadata, fields) for d in batch]
            terms = iter(tokenizer.many([text for piece in pieces for text, _ in piece]))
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
            kept.extend([Document(d.id, d.text, (), d.metadata) if d.tokens else d for d in batch])
        if len(kept) > 100:
            tokenizer.release()

    postings = Postings.build(count_terms(), first)
    for kind in set(map(type, postings.lists)):
        if not issubclass(kind, str):
            raise _not_a_string(postings.lists)
    return kept, postings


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
