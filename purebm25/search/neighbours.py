"""The passages around one passage."""

from __future__ import annotations

from ..corpus.snapshot import Snapshot
from . import values


def neighbours(snapshot: Snapshot, doc: int, before: int, after: int) -> list[int]:
    """In order, with `doc` among them. Passages belong together by `source`, or else by `path`."""
    metadata = snapshot.record(doc)[2]
    # A piece of a paragraph has that paragraph's `path:line` as its source, yet the file runs on.
    is_place = str(metadata.get("source")).startswith(f"{metadata.get('path')}:")
    key = "source" if "source" in metadata and not is_place else "path"
    docs = {doc}
    for first, segment in zip(snapshot.firsts, snapshot.segments):
        for value in values.values_of(metadata[key], key)[:1] if key in metadata else ():
            same = values.groups(segment.records, key).get(value, ())
            docs.update([first + local for local in same if local not in segment.dead])
    if key == "source" and "path" in metadata:  # two tables may each have a row 1
        docs = {d for d in docs if snapshot.record(d)[2].get("path") == metadata["path"]}
    ordered = sorted(docs, key=snapshot.ranks().__getitem__)
    at = ordered.index(doc)
    return ordered[max(0, at - before) : at + after + 1]
