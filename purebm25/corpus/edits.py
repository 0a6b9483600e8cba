"""Each edit takes a snapshot and returns the next, or raises and has changed nothing."""

from __future__ import annotations

from typing import Sequence

from ..engine.masks import docs_in
from ..engine.postings import Batch
from .documents import Document, Id, parse_ids
from .records import Records
from .snapshot import Snapshot

FOLD_SHARE = 4  # the tail is folded in once it and the dead are one document in this many
FOLD_LEAST = 32
FOLD_MOST = 20_000  # past this, copying the tail for each edit costs more than folding
GAP_SHARE = 4  # documents are renumbered once there is a gap for this many of them


def add(old: Snapshot, documents: Sequence[Document], batch: Batch, ids: list[Id]) -> Snapshot:
    """`ids` is filled with those of the new documents."""
    for doc_id in parse_ids([d.id for d in documents if d.id is not None]):
        if old.records.find(doc_id) is not None:
            raise ValueError(f"id {doc_id!r} is in the index already; use update to replace it")
    records = old.records.added(documents)
    ids[:] = records.tail.ids[old.records.tail.size :]
    return _settled(old.but(records=records, inverted=old.inverted.added(batch)))


def update(old: Snapshot, documents: Sequence[Document], batch: Batch) -> Snapshot:
    """`batch` has the postings of the documents that bring text or tokens."""
    if any(document.id is None for document in documents):
        raise ValueError('update needs ids: pass {id: text}, or records with an "id"')
    numbers = {doc_id: old.records.number(doc_id) for doc_id in parse_ids(d.id for d in documents)}
    changes = {numbers[d.id]: d.metadata for d in documents if d.tokens is None}  # type: ignore[index]
    if changes:
        for doc_id, text, _ in map(old.records.get, changes):
            if text is not None:
                raise TypeError(f"the text of document {doc_id!r} must be a string, not None")
        old = old.but(records=old.records.folded(changes=changes), inverted=old.folded())
    documents = [document for document in documents if document.tokens is not None]
    docs = [numbers[document.id] for document in documents]  # type: ignore[index]
    inverted = old.inverted.removed(docs).added(batch, list(map(old.inverted.rank, docs)))
    return _settled(old.but(records=old.records.without(docs).added(documents), inverted=inverted))


def remove(old: Snapshot, ids: Sequence[Id]) -> Snapshot:
    docs = old.records.numbers(ids)
    records = old.records.without(docs).retiring(ids)
    return _settled(old.but(records=records, inverted=old.inverted.removed(docs)))


def reorder(old: Snapshot, ids: Sequence[Id]) -> Snapshot:
    first = old.records.numbers(ids)
    order = list(dict.fromkeys([*first, *old.order()]))
    return old if order == old.order() else old.but(inverted=old.folded().ordered(order))


def has_many_gaps(snapshot: Snapshot) -> bool:
    return (snapshot.slots - snapshot.size) * GAP_SHARE > snapshot.size


def folded(old: Snapshot) -> Snapshot:
    """An equal state with no tail, in which searches are at their quickest."""
    inverted, docs = old.folded(), None
    if has_many_gaps(old):
        docs = docs_in(old.live())
        inverted = inverted.renumbered(docs)
    return old.but(records=old.records.folded(docs), inverted=inverted, lanes=None)


def _settled(new: Snapshot) -> Snapshot:
    limit = min(FOLD_LEAST + new.size // FOLD_SHARE, max(FOLD_MOST, new.size // 20))
    return folded(new) if _changes(new.records) > limit or not new.records.base.size else new


def _changes(records: Records) -> int:
    return records.tail.size + len(records.removed)
