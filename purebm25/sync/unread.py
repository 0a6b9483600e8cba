"""Which of an index's files were not read, and why."""

from __future__ import annotations

from ..corpus.snapshot import Snapshot
from ..search import values
from ..search.places import place_of
from .manifest import Manifest


def names_alone(snapshot: Snapshot) -> dict[str, str]:
    """The cause, by name, of each document that has only its name."""
    causes = {}
    for segment in snapshot.segments:
        records = segment.records
        for cause, docs in values.groups(records, "unread").items():
            for doc in docs:
                if doc not in segment.dead and records.texts[doc] == "":
                    causes[place_of(records.metadata[doc]) or str(records.ids[doc])] = str(cause)
    return causes


def unread_files(snapshot: Snapshot, manifest: Manifest) -> dict[str, str]:
    """As `names_alone`, with the files that are stale or are no documents."""
    causes = names_alone(snapshot)
    for entry in manifest.entries():
        if entry.failed:
            causes[entry.name] = "its newest content could not be read, so the older is searched"
        elif entry.left_out and entry.left_out != "not text":
            causes[entry.name] = entry.left_out
    return dict(sorted(causes.items()))
