"""The account of what a `sync` did."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from .manifest import Entry


class Changes(NamedTuple):
    """Files by name, and then counts of documents."""

    added: list[str]
    changed: list[str]
    renamed: list[tuple[str, str]]
    deleted: list[str]
    stale: list[str]  # could not be read just now, so they keep the passages that they had
    documents_added: int = 0
    documents_replaced: int = 0
    documents_removed: int = 0
    documents: int = 0

    def counts(self) -> dict[str, int]:
        return {
            "added": self.documents_added,
            "replaced": self.documents_replaced,
            "removed": self.documents_removed,
        }


def of_files(
    new: Sequence[Entry], changed: list[str], gone: Sequence[Entry], stale: list[str]
) -> Changes:
    """A file that is gone was renamed, if one with its content is new."""
    arrivals = {entry.digest: entry.name for entry in new if entry.digest}
    renamed, deleted = [], []
    for entry in gone:
        if entry.digest in arrivals:
            renamed.append((entry.name, arrivals.pop(entry.digest)))
        else:
            deleted.append(entry.name)
    moved = {name for _, name in renamed}
    return Changes([e.name for e in new if e.name not in moved], changed, renamed, deleted, stale)
