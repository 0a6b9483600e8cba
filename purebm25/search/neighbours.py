"""The passages around one passage."""

from __future__ import annotations

from ..corpus.snapshot import Snapshot
from . import values


def neighbours(snapshot: Snapshot, doc: int, before: int, after: int) -> list[int]:
    """In order, with `doc` among them. Passages belong together by `source`, or else by `path`."""
    metadata = snapshot.records.get(doc)[2]
    # A piece of a paragraph has that paragraph's `path:line` as its source, yet the file runs on.
    is_place = str(metadata.get("source")).startswith(f"{metadata.get('path')}:")
    key = "source" if "source" in metadata and not is_place else "path"
    docs = {doc}
    for first, shelf in snapshot.records.shelves():
        for value in values.values_of(metadata[key], key)[:1] if key in metadata else ():
            docs.update(map(first.__add__, values.groups(shelf, key).get(value, ())))
    docs -= snapshot.records.removed
    if key == "source" and "path" in metadata:  # two tables may each have a row 1
        docs = {d for d in docs if snapshot.records.get(d)[2].get("path") == metadata["path"]}
    ordered = sorted(docs, key=snapshot.inverted.rank)
    at = ordered.index(doc)
    return ordered[max(0, at - before) : at + after + 1]
