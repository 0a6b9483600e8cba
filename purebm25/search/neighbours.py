"""The passages around one passage."""

from __future__ import annotations

from ..corpus.snapshot import Snapshot
from . import values


def neighbours(snapshot: Snapshot, doc: int, before: int, after: int) -> list[int]:
    """In order, with `doc` among them. Passages belong together by `path`, or else by `source`."""
    metadata = snapshot.records.get(doc)[2]
    key = "path" if isinstance(metadata.get("path"), str) else "source"
    docs = {doc}
    for first, shelf in snapshot.records.shelves():
        for value in values.values_of(metadata[key], key)[:1] if key in metadata else ():
            docs.update(map(first.__add__, values.groups(shelf, key).get(value, ())))
    ordered = sorted(docs - snapshot.records.removed, key=snapshot.inverted.rank)
    at = ordered.index(doc)
    return ordered[max(0, at - before) : at + after + 1]
