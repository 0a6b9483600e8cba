"""One pass over an index's files: read those that changed, and edit the index to match."""

from __future__ import annotations

import errno
import os
import re
from functools import lru_cache
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from ..index import Index
from .files import Found, distinct, find_files, read_found
from .folders import Skipped, portable
from .formats import Converters, is_binary
from .manifest import Entry, Manifest, Root, digest_of, is_within, state_of
from .options import Record
from .source import extension

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is done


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


class Refresh:
    """With `only`, files outside those real paths are left as they are."""

    def __init__(
        self,
        index: Index,
        manifest: Manifest,
        convert: Converters,
        skipped: Skipped,
        progress: Progress,
        only: Sequence[str] | None = None,
    ) -> None:
        self.index, self.convert, self.skipped = index, convert, skipped
        self.progress, self.only, self.converted = progress, only, manifest.converted
        self.ids = dict.fromkeys(index)
        self.tracked = {i for root in manifest.roots for e in root.files.values() for i in e.ids}
        self.changes = Changes([], [], [], [], [])
        self.records: dict[tuple[int, str], list[Record]] = {}  # by root and file, of those read
        self.met_again: list[Any] = []  # an id from each file that the index had already
        self.earlier = manifest.roots

        seen: set[str] = set()
        found = [(n, f) for n, root in enumerate(self.earlier) for f in self._find(root, seen)]
        roots = [root._replace(files={}) for root in self.earlier]
        for done, (n, file) in enumerate(found):
            progress("reading", done / len(found))
            roots[n].files.update(self._entries(n, file))
        self.manifest = Manifest(roots, sorted({*self.converted, *convert}))
        self._note_deletions()

    def apply(self, dry_run: bool, processes: int) -> Changes:
        """Give every record the id and the place that a fresh build would."""
        others = {doc_id for doc_id in self.ids if doc_id not in self.tracked}
        order, new, replacements = [], [], []
        for n, root in enumerate(self.manifest.roots):
            for inside, entry in root.files.items():
                own, records = entry.own_ids or entry.ids, self.records.get((n, inside))
                ids = [distinct(entry.name, doc_id, others) for doc_id in own]
                if records is None and ids != entry.ids:  # another file took or freed its ids
                    records = list(map(self.index.__getitem__, entry.ids))
                for record, doc_id in zip(records or (), ids):
                    record["id"] = doc_id
                    if doc_id not in self.ids:
                        new.append(record)
                    elif record != self.index[doc_id]:
                        replacements.append(record)
                root.files[inside] = entry._replace(ids=ids, own_ids=None if ids == own else own)
                order += ids
        gone = [doc_id for doc_id in self.ids if doc_id not in others]
        if not dry_run and (gone or new or replacements):
            self.index.remove([*gone, *ids_of(replacements)])
            self.index.add(self._watched(new + replacements), processes=processes)
        if not dry_run and (new or replacements or order != list(self.ids)[: len(order)]):
            self.index.reorder(order)
        counts = len(new), len(replacements), len(gone), len(self.ids) + len(new) - len(gone)
        return Changes(*self.changes[:5], *counts)

    def strays(self) -> list[Any]:
        """Ids that came through the API or an older release, and that the named files claim."""
        claimed: dict[Any, None] = {}
        renamed = set()
        is_named = lru_cache(None)(lambda name: self._is_named(os.path.realpath(name)))
        for doc_id in [doc_id for doc_id in self.ids if doc_id not in self.tracked]:
            place = re.fullmatch(r"(.+?)(?:(?::\d+){1,3}|#(.+))", str(doc_id))
            if place and extension(place[1]) and is_named(place[1]):
                claimed[doc_id] = None
                renamed.add(place[2])
        for (n, inside), records in self.records.items():
            for doc_id in () if inside in self.earlier[n].files else ids_of(records):
                if doc_id in self.ids and doc_id not in self.tracked and str(doc_id) not in renamed:
                    path = self.index[doc_id].get("path")  # unless it says that it is another's
                    claimed.update({doc_id: None} if not path or is_named(str(path)) else {})
        return list(claimed)

    def _is_named(self, real: str) -> bool:
        return self.only is None or any(is_within(real, path) for path in self.only)

    def _is_in_scope(self, root: Root, inside: str) -> bool:
        return self.only is None or self._is_named(
            os.path.join(os.path.realpath(root.path), inside)
        )

    def _find(self, root: Root, seen: set[str]) -> Iterator[Found]:
        real = os.path.realpath(root.path)
        if not self._is_in_scope(root, "") and not any(is_within(p, real) for p in self.only or ()):
            yield Found(root.path, root.typed, "", OSError())  # all its files stay
            return
        # An unmounted drive leaves nothing, or an empty folder on another device.
        device = os.stat(root.path).st_dev if os.path.exists(root.path) else None
        is_hollow = os.path.isdir(root.path) and root.files and not os.listdir(root.path)
        if device is None or (is_hollow and device != root.device):
            advice = "; nothing was changed. If it is gone for good, use sync --forget"
            why = f"No such file or directory{advice if root.files else ''}"
            raise FileNotFoundError(errno.ENOENT, why, root.path if root.files else root.typed)
        yield from find_files(root.path, root.typed, root.reading, self.skipped, seen)
        for inside in root.files:
            path = os.path.join(root.path, inside)
            if not self._is_in_scope(root, inside) and not os.path.exists(path):
                yield Found(path, root.files[inside].name, inside)

    def _entries(self, n: int, file: Found) -> dict[str, Entry]:
        root, inside = self.earlier[n], portable(file.inside)
        old = root.files.get(inside)
        if self._is_in_scope(root, file.inside):
            self.met_again += old.ids[:1] if old else []
            entry = self._read(n, file, old)
            if entry is not None:
                return {inside: entry}
        prefix = inside and inside + "/"  # of an unreadable folder's files
        within = [key for key in root.files if key.startswith(prefix)] if file.error else []
        kept = {key: self._as_it_stands(root.files[key]) for key in within + [inside] * bool(old)}
        if self._is_in_scope(root, file.inside):
            self.changes.stale.extend(entry.name for entry in kept.values() if entry.ids)
        return kept

    def _read(self, n: int, file: Found, old: Entry | None) -> Entry | None:
        """None if the file cannot be read just now."""
        root, inside, ending = self.earlier[n], portable(file.inside), extension(file.name)
        lacks_converter = ending in self.converted and ending not in self.convert
        # What is named is read again, and so is what a converter meets for the first time.
        is_due = self.only is not None or (ending in self.convert and ending not in self.converted)
        if old and (
            (is_due and not lacks_converter) or not all(map(self.ids.__contains__, old.ids))
        ):
            old = old._replace(state=None, digest="")
        state, digest, permissions = None, "", 0o777
        try:
            status = os.stat(file.path)
            state, permissions = state_of(status), status.st_mode & 0o777
            if old and state and state == old.state:
                return old
            if not file.error and (lacks_converter or not is_binary(file.name, self.convert)):
                digest = digest_of(file.path)
        except OSError as error:
            file = file._replace(error=file.error or error)
        if old and digest and digest == old.digest:
            return old._replace(state=state, permissions=permissions)
        if lacks_converter and not file.error:
            self.skipped.notice(f"stale: {file.name} is new or changed, and needs its --convert")
            return None if old else self._before_renaming(root, digest)
        try:
            reading = root.reading.given(root.exceptions.get(inside, {}))
            found = read_found(file, reading, self.convert, self.skipped)
            if found is None:
                return None
            records = self.records[n, inside] = list(found)
        except (ValueError, OSError) as error:
            if self.only is not None:  # it was named just now
                raise
            self.skipped.notice(f"skipped: {error}")
            return None
        if records or (old and old.ids):
            (self.changes.changed if old and old.ids else self.changes.added).append(file.name)
        # What is no document leaves no state, and so is counted among the skipped each time.
        return Entry(file.name, state if records else None, digest, permissions, ids_of(records))

    def _before_renaming(self, root: Root, digest: str) -> Entry | None:
        """The passages of a file that has gone and had this content. They serve, for now."""
        for inside, entry in root.files.items():
            is_free = entry.digest == digest and entry.name not in self.changes.stale
            if is_free and not os.path.exists(os.path.join(root.path, inside)):
                self.changes.stale.append(entry.name)
                return self._as_it_stands(entry)._replace(state=None, digest="")
        return None

    def _as_it_stands(self, entry: Entry) -> Entry:
        """Without what was removed from the index since. It will be read again if so."""
        pairs = [pair for pair in zip(entry.ids, entry.own_ids or entry.ids) if pair[0] in self.ids]
        if len(pairs) == len(entry.ids):
            return entry
        ids, own = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return entry._replace(state=None, digest="", ids=ids, own_ids=own)

    def _note_deletions(self) -> None:
        added, roots = set(self.changes.added), self.manifest.roots
        arrivals = {e.digest: e.name for r in roots for e in r.files.values() if e.name in added}
        for before, after in zip(self.earlier, roots):
            for entry in [e for key, e in before.files.items() if key not in after.files and e.ids]:
                if entry.digest in arrivals:
                    self.changes.renamed.append((entry.name, arrivals.pop(entry.digest)))
                elif entry.name not in self.changes.stale:
                    self.changes.deleted.append(entry.name)
        moved = {new for _, new in self.changes.renamed}
        self.changes.added[:] = [name for name in self.changes.added if name not in moved]

    def _watched(self, records: list[Record]) -> Iterator[Record]:
        total, done = sum([len(record["text"] or "") + 1 for record in records]), 0
        for record in records:
            yield record
            done += len(record["text"] or "") + 1
            self.progress("indexing", done / total)


def ids_of(records: list[Record]) -> list[Any]:
    return [record["id"] for record in records]
