"""Carrying out a plan: every record gets the id and the place that a fresh build would give it."""

from __future__ import annotations

from typing import Any, Callable, Collection, Generator, Iterable, Iterator, NamedTuple

from ..corpus import edits
from ..corpus.documents import READ, Document, Id, parse_documents
from ..corpus.segment import Contents
from ..corpus.snapshot import Snapshot
from ..readers.files import Readers
from ..readers.options import Record
from . import changes
from .changes import Changes
from .ledger import Ledger
from .manifest import Entry, Manifest
from .plan import Action, Step
from .reading import confirmed, fetch
from .scan import Seen

Indexer = Callable[[Iterator[Document]], Iterable[Contents]]
Work = Generator[Document, None, Any]  # gives the documents to index, and returns an entry


class Outcome(NamedTuple):
    snapshot: Snapshot
    manifest: Manifest
    changes: Changes


class Application:
    """One pass over the steps. Documents go to the indexer as they are read, and none is held."""

    def __init__(
        self,
        old: Snapshot,
        manifest: Manifest,
        readers: Readers,
        forgotten: Collection[Id],
        claimed: Collection[Id],
        is_named: bool,
    ) -> None:
        """`forgotten` ids were given by files that the manifest has no more. `claimed` ones go too.

        `is_named` is for files that the caller has just named, whose failure is an error.
        """
        self.old, self._manifest, self._readers, self._is_named = old, manifest, readers, is_named
        listed = {doc_id for entry in manifest.entries() for doc_id in entry.ids}
        self._ledger = Ledger(old, listed.union(forgotten), set(claimed))
        self._files: list[dict[str, Entry]] = [{} for _ in manifest.roots]
        self._new: list[Entry] = []
        self._gone: list[Entry] = []
        self._changed: list[str] = []
        self._stale: list[str] = []

    def run(self, steps: Iterable[Step], indexer: Indexer) -> Outcome:
        segments, ledger = list(indexer(self._documents(steps))), self._ledger
        roots = [root._replace(files=own) for root, own in zip(self._manifest.roots, self._files)]
        manifest = Manifest(roots, sorted({*self._manifest.converted, *self._readers.convert}))
        gone = ledger.gone()
        new = edits.remove(self.old, gone)
        for contents in segments:
            new = edits.append(new, contents)
        if self.old.size and segments:
            ids = [doc_id for entry in manifest.entries() for doc_id in entry.ids]
            new = edits.reorder(new, [i for i, doc in zip(ids, new.find(ids)) if doc is not None])
        account = changes.of_files(self._new, self._changed, self._gone, self._stale)._replace(
            documents_added=ledger.added,
            documents_replaced=ledger.replaced,
            documents_removed=len(gone) - ledger.replaced,
            documents=self.old.size - len(gone) + ledger.replaced + ledger.added,
        )
        return Outcome(new, manifest, account)

    def _documents(self, steps: Iterable[Step]) -> Iterator[Document]:
        for step in steps:
            entry = yield from self._carry_out(step)
            if entry:
                self._files[step.root][step.inside] = entry

    def _carry_out(self, step: Step) -> Work:
        action, old, seen = step.action, step.old, step.seen
        if seen and action in (Action.READ, Action.READ_AGAIN):
            return (yield from self._read(step, seen))
        if seen and action is Action.WAIT:
            self._readers.report_waiting(seen.file)
        if old is None:
            return None
        if action is Action.DROP:
            self._gone += [old] if old.ids else []
            return None
        if action is Action.WAIT:
            return (yield from self._wait(old))
        if seen is None:
            return (yield from self._keep(old, old.modified))
        self._readers.skipped.add(old.name, old.left_out)
        entry = old._replace(state=seen.state, permissions=seen.permissions, failed="")
        return (yield from self._keep(entry, seen.modified if old.revision else ""))

    def _wait(self, old: Entry) -> Work:
        self._stale += [old.name] if old.ids else []
        return (yield from self._keep(old, old.modified))

    def _keep(self, old: Entry, modified: str) -> Work:
        """A passage is indexed again only if its file has a new time, or its id must change."""
        own = list(old.own_ids or old.ids)
        ids = self._ledger.take_all(old.name, own)
        if ids == old.ids and modified == old.modified:
            self._ledger.kept.update(ids)
            return old
        for before, doc_id in zip(old.ids, ids):
            yield from self._ledger.carry(before, doc_id, old.modified, modified)
        return old._replace(modified=modified).with_ids(ids, own)

    def _read(self, step: Step, seen: Seen) -> Work:
        root, old = self._manifest.roots[step.root], step.old
        reading = root.reading.given(root.exceptions.get(step.inside, {}))
        fetched = fetch(seen, old, reading, self._readers, self._is_named)
        if fetched.records is None:
            failed = old and old._replace(state=None, failed=fetched.entry.digest)
            return (yield from self._wait(failed)) if failed else None
        same = old if step.action is Action.READ_AGAIN else None
        ids, own = yield from self._offer(fetched.records, fetched.entry, same)
        entry = confirmed(fetched, seen.file.path).with_ids(ids, own)
        if not old or not old.ids:
            self._new += [entry] if ids else []
        elif not same or ids != old.ids or not self._ledger.kept.issuperset(ids):
            self._changed.append(entry.name)
        return entry

    def _offer(self, records: Iterable[Record], entry: Entry, same: Entry | None) -> Work:
        """Returns their ids and their own ids. Edits and removals of the `same` content hold."""
        ledger, name = self._ledger, entry.name
        pairs = zip(same.own_ids or same.ids, same.ids) if same else ()
        touched = {own_id: doc_id for own_id, doc_id in pairs if ledger.is_touched(doc_id)}
        waiting, was = dict(touched), same.modified if same else ""
        ids: list[Any] = []
        own: list[Any] = []

        def take(own_id: Any) -> Any:
            own.append(own_id)
            ids.append(ledger.take(name, own_id))
            return ids[-1]

        for own_id, text, _, metadata, _ in parse_documents(records, self.old.settings.fields):
            if touched and own_id not in touched and metadata.get("parent") in touched:
                own_id = metadata["parent"]  # it is now cut into pieces
            if own_id not in touched:
                yield from ledger.offer(Document(take(own_id), text, (), metadata, READ))
            elif own_id in waiting:
                yield from ledger.carry(waiting.pop(own_id), take(own_id), was, entry.modified)
        for own_id, before in waiting.items():  # which this reading does not give
            yield from ledger.carry(before, take(own_id), was, entry.modified)
        return ids, own
