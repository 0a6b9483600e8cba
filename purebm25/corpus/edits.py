"""Each edit takes a snapshot and returns the next, or raises and has changed nothing."""

from __future__ import annotations

from array import array
from itertools import count
from typing import Any, Iterable, Iterator, Sequence

from .documents import ADDED, EDITED, Document, Id, parse_ids
from .indexing import Batch
from .records import Records
from .segment import Contents, Segment
from .snapshot import Snapshot
from .tiers import settled

MAX_RETIRED = 256


def put(old: Snapshot, batches: Sequence[Batch], replace: bool) -> tuple[Snapshot, list[Id]]:
    """With these documents added, and their ids. One that replaces another takes its place."""
    given = parse_ids([d.id for batch in batches for d in batch.documents if d.id is not None])
    known = {doc_id: doc for doc_id, doc in zip(given, old.find(given)) if doc is not None}
    if known and not replace:
        raise ValueError(
            f"id {next(iter(known))!r} is in the index already; use update to replace it"
        )
    next_rank, next_id, retired = old.counters
    free_ids = _free_ids(old, retired.union(given))
    segments = _without(old, known.values())
    ids: list[Id] = []
    for batch in batches:
        documents, ranks = [], []
        for document in batch.documents:
            if document.id in known:
                at, local = old.locate(known[document.id])
                ranks.append(old.segments[at].ranks[local])
                document = _edited(document, old.segments[at].records.origins[local])
            else:
                ranks.append(next_rank)
                next_rank += 1
            if document.id is None:
                doc_id = next(free_ids)
                document, next_id = Document(doc_id, *document[1:]), doc_id + 1
            documents.append(document)
        records = Records.of(documents)
        contents = Contents(batch.inverted, records, batch.lexicon)
        segments.append(Segment.of(contents, ranks, records.texts.count(None)))
        ids += records.ids
    counters = old.counters._replace(next_rank=next_rank, next_id=next_id)
    return old.replaced(segments=settled(segments, old.settings), counters=counters), ids


def append(old: Snapshot, contents: Contents) -> Snapshot:
    """With these documents last. They must have text, and ids that the index lacks."""
    ranks = range(old.counters.next_rank, old.counters.next_rank + contents.records.size)
    segments = settled([*old.segments, Segment.of(contents, ranks, 0)], old.settings)
    return old.replaced(segments=segments, counters=old.counters._replace(next_rank=ranks.stop))


def relabel(old: Snapshot, documents: Sequence[Document]) -> Snapshot:
    """With new metadata for documents that were given as tokens, whose terms stay."""
    ids = parse_ids([document.id for document in documents])
    changes = dict(zip(old.numbers(ids), documents))
    segments = list(old.segments)
    for at, docs in old.by_segment(changes).items():
        contents = segments[at].contents
        rows = contents.records.documents()
        for doc in docs:
            if rows[doc].text is not None:
                raise TypeError(f"the text of document {rows[doc].id!r} must be a string, not None")
            rows[doc] = _edited(changes[old.firsts[at] + doc], rows[doc].origin)
        contents = Contents(contents.inverted, Records.of(rows), contents.lexicon)
        segments[at] = segments[at]._replace(contents=contents)
    return old.replaced(segments=segments) if documents else old


def remove(old: Snapshot, ids: Sequence[Id]) -> Snapshot:
    if not ids:
        return old
    segments = settled(_without(old, old.numbers(ids)), old.settings)
    # An integer id is never given out again. Too many to list are passed over all at once.
    _, next_id, retired = old.counters
    ahead = [n for n in (*retired, *ids) if isinstance(n, int) and n >= next_id]
    if len(ahead) > MAX_RETIRED:
        next_id, ahead = max(ahead) + 1, []
    counters = old.counters._replace(next_id=next_id, retired=frozenset(ahead))
    return old.replaced(segments=segments, counters=counters)


def reorder(old: Snapshot, ids: Sequence[Id]) -> Snapshot:
    order = list(dict.fromkeys([*old.numbers(ids), *old.order()]))
    if order == old.order():
        return old
    ranks = array("I", bytes(4 * old.slots))
    for rank, doc in enumerate(order):
        ranks[doc] = rank
    segments = [
        segment._replace(ranks=ranks[first : first + segment.slots])
        for first, segment in zip(old.firsts, old.segments)
    ]
    return old.replaced(segments=segments, counters=old.counters._replace(next_rank=len(order)))


def _without(old: Snapshot, docs: Iterable[int]) -> list[Segment]:
    segments = list(old.segments)
    for at, removed in old.by_segment(docs).items():
        segments[at] = segments[at].without(removed)
    return segments


def _edited(document: Document, origin: int) -> Document:
    """In place of a file's passage it is still that file's, so that `sync` can tell."""
    is_edit = document.origin == ADDED and origin != ADDED
    return document._replace(origin=EDITED) if is_edit else document


def _free_ids(old: Snapshot, taken: frozenset[Any]) -> Iterator[int]:
    for doc_id in count(old.counters.next_id):
        if doc_id not in taken and (not old.size or old.find([doc_id]) == [None]):
            yield doc_id
