"""One round of keeping up with files: scan, plan and apply. It saves nothing."""

from __future__ import annotations

import os
from collections import deque
from functools import partial
from typing import Callable, Iterator, NamedTuple, Sequence

from ..corpus.documents import Document, Id
from ..corpus.segment import Contents
from ..corpus.snapshot import Snapshot
from ..readers.files import Readers
from ..readers.folders import display_name
from ..search.values import paths_in
from ..search.where import matching
from ..storage.spool import spooled
from .apply import Application, Outcome
from .manifest import Entry, Manifest
from .plan import Action, Step, plan
from .scan import scan

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is done


class Round(NamedTuple):
    readers: Readers
    progress: Progress | None = None
    processes: int = 1
    folder: str | None = None  # for the temporary file; None is the system's
    dry_run: bool = False

    def sync(
        self,
        old: Snapshot,
        manifest: Manifest,
        full: bool = False,
        forgotten: Sequence[Entry] = (),
        only: Sequence[str] | None = None,
    ) -> Outcome:
        """With `only`, the files that are not within those real paths are left as they are."""
        scans = scan(manifest, only, full, self.readers.skipped)
        steps = plan(manifest, scans, self.readers.convert, full)
        ids = [doc_id for entry in forgotten for doc_id in entry.ids]
        outcome = self._apply(Application(old, manifest, self.readers, ids, [], False), steps)
        outcome.changes.deleted.extend([entry.name for entry in forgotten if entry.ids])
        return outcome

    def add(
        self, old: Snapshot, manifest: Manifest, named: Sequence[str], replace: bool
    ) -> Outcome:
        """Read the files within these real paths. With `replace`, the index may have them."""
        scans = scan(manifest, named, False, self.readers.skipped)
        steps = plan(manifest, scans, self.readers.convert, True)
        known = [step.old.ids[0] for step in steps if step.seen and step.old and step.old.ids]
        # An index that was built through the API may have the passages of files that are new to it.
        names = [step.seen.file.name for step in steps if step.seen and not step.old]
        names += _paths_within(old, manifest, named)
        docs = old.in_order(matching(old, {"path": names}) & old.live()) if old.size else []
        claimed = [old.record(doc)[0] for doc in docs]
        if not replace and (known or claimed):
            raise known_already([*known, *claimed][0])
        return self._apply(Application(old, manifest, self.readers, [], claimed, True), steps)

    def segments(self, old: Snapshot, documents: Iterator[Document]) -> Iterator[Contents]:
        if self.dry_run:
            deque(documents, 0)
            return iter(())
        return spooled(documents, old.settings, self.processes, self.folder)

    def _apply(self, application: Application, steps: Sequence[Step]) -> Outcome:
        outcome = application.run(self._watched(steps), partial(self.segments, application.old))
        self.readers.skipped.sum_up()
        return outcome

    def _watched(self, steps: Sequence[Step]) -> Iterator[Step]:
        sizes = [_work_of(step) for step in steps]
        total, done = sum(sizes), 0
        for step, size in zip(steps, sizes):
            if self.progress and size:
                self.progress("reading", done / total)
            yield step
            done += size
        if self.progress and total:
            self.progress("indexing", 1.0)


def known_already(doc_id: Id) -> ValueError:
    return ValueError(f"id {doc_id!r} is in the index already; --replace replaces it")


def _paths_within(old: Snapshot, manifest: Manifest, named: Sequence[str]) -> list[str]:
    """That documents have within the named folders, though the manifest lacks them."""
    roots = [root for root in manifest.roots if os.path.realpath(root.path) in named]
    starts = tuple([display_name(root.typed, "x")[:-1] for root in roots if root.typed != "."])
    listed = {entry.name for entry in manifest.entries()}
    return [path for path in paths_in(old) - listed if path.startswith(starts)]


def _work_of(step: Step) -> int:
    """About as many bytes as are read."""
    if step.seen is None or step.action not in (Action.READ, Action.READ_AGAIN):
        return 0
    return 1000 + (step.seen.state[0] if step.seen.state else 0)
