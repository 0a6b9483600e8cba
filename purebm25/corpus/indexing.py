"""From documents to postings: tokenize each field, and count its terms by the field's weight."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import chain, islice, tee
from typing import Any, Iterable, Iterator, NamedTuple

from ..engine import runs
from ..engine.inverted import Inverted
from .documents import Document
from .lexicon import Lexicon, count_words, summed
from .metadata import ALSO_SEARCHED, field_texts, pieces_of
from .settings import Settings

# Sizes are in characters or tokens.
GROUP_SIZE = 600_000  # tokenizing and indexing take turns, so that each stays in the CPU's cache
JOB_SIZE = 12_000_000  # of a segment, where there are several
LEAST_JOB = 1_500_000  # less does not pay for starting a process
MAX_PROCESSES = 8  # one process reads for them all, and holds what each is working on


class Batch(NamedTuple):
    """A segment's worth of documents, which may yet lack their ids."""

    documents: list[Document]  # without their tokens
    inverted: Inverted
    lexicon: Lexicon


def index_documents(
    documents: Iterable[Document], settings: Settings, processes: int = 1
) -> list[Batch]:
    documents = iter(documents)
    processes = usable_processes(processes, settings)
    if processes > 1:
        opening = next(groups(documents, 2 * LEAST_JOB), [])
        documents = chain(opening, documents)
        if size_of(opening) >= 2 * LEAST_JOB:
            return _index_in_processes(documents, settings, processes)
    return [
        index_batch(chain([first], islice(documents, runs.MAX_SLOTS - 1)), settings)
        for first in documents
    ]


def index_batch(documents: Iterator[Document], settings: Settings) -> Batch:
    # Counting words takes much memory for a moment, so it is done before the postings take theirs.
    # Token lists are not held for that, as they have no words.
    opening = []
    for document in documents:
        opening.append(document)
        if document.tokens:
            break
    lexicon = Lexicon.of(_words_of(opening, settings))

    kept: list[Document] = []
    grouped = groups(_keeping(chain(opening, documents), kept), GROUP_SIZE)
    inverted = Inverted.of_counts(chain.from_iterable(_count_group(g, settings) for g in grouped))
    terms = inverted.dictionary.lists()
    if not all(issubclass(kind, str) for kind in set(map(type, terms))):
        raise _not_a_string(terms)
    if len(kept) > 100:
        settings.tokenizer.release()

    if later := _words_of(kept[len(opening) :], settings):
        lexicon = Lexicon.of(summed([lexicon.all(), later]))
    return Batch(kept, inverted, lexicon)


def usable_processes(processes: int, settings: Settings) -> int:
    return max(1, min(processes, MAX_PROCESSES)) if settings.tokenizer.suits_processes() else 1


def jobs_of(documents: Iterable[Document], processes: int) -> Iterator[list[Document]]:
    """A round of jobs at a time, all of one size, so that the processes finish together."""
    for round in groups(documents, JOB_SIZE * min(processes, 4)):
        size = size_of(round)
        yield from groups(round, size // max(1, min(processes, size // LEAST_JOB)) + 1)


def groups(documents: Iterable[Document], limit: int) -> Iterator[list[Document]]:
    """Each but the last has just reached this size."""
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += _size(document)
        if size >= limit:
            yield group
            group, size = [], 0
    if group:
        yield group


def size_of(documents: Iterable[Document]) -> int:
    return sum(map(_size, documents))


def _size(document: Document) -> int:
    return 20 + len(document.text or document.tokens or ())


def _index_in_processes(
    documents: Iterable[Document], settings: Settings, processes: int
) -> list[Batch]:
    from .workers import in_processes

    ours, theirs = tee(jobs_of(documents, processes))
    sent = ([_searched(document, settings) for document in job] for job in theirs)
    done = in_processes(partial(_index_job, settings), sent, processes)
    return [Batch(list(map(_without_tokens, job)), *pieces) for pieces, job in zip(done, ours)]


def _index_job(settings: Settings, job: list[Document]) -> list[Any]:
    batch = index_batch(iter(job), settings)
    return [batch.inverted, batch.lexicon]


def _searched(document: Document, settings: Settings) -> Document:
    """Only what a worker needs, as other metadata may be large or may not pickle."""
    names = document.metadata.keys() & {*settings.fields, ALSO_SEARCHED}
    return document._replace(metadata={name: pieces_of(document.metadata[name]) for name in names})


def _keeping(documents: Iterable[Document], kept: list[Document]) -> Iterator[Document]:
    for document in documents:
        kept.append(_without_tokens(document))
        yield document


def _without_tokens(document: Document) -> Document:
    return document._replace(tokens=()) if document.tokens else document


def _words_of(documents: Iterable[Document], settings: Settings) -> Counter[str]:
    fields = (
        field_texts(d.text, d.metadata, settings.fields) for d in documents if d.text is not None
    )
    return count_words([text for text, _ in pieces] for pieces in fields)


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
