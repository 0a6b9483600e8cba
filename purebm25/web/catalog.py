"""What the page knows of the files behind an index, and which of them it may hand out."""

from __future__ import annotations

import os
import posixpath
import stat
import weakref
from itertools import compress
from typing import IO, Any, NamedTuple

from ..corpus.documents import READ, Id
from ..corpus.snapshot import Snapshot
from ..engine.masks import flags_of
from ..find.grouping import by_key
from ..find.results import Results
from ..platforms import long_path
from ..readers.formats import REVISION
from ..readers.source import extension
from ..search import values
from ..sync.manifest import Entry, Manifest
from ..sync.stamps import digest_of_file
from ..sync.unread import unread_files
from ..sync.watching import Served


class _File(NamedTuple):
    root: str
    inside: str
    entry: Entry


class Catalog:
    def __init__(self, snapshot: Snapshot, manifest: Manifest) -> None:
        # The snapshot keeps its catalog, and a cycle would keep a replaced index file open.
        self._snapshot: Snapshot = weakref.proxy(snapshot)
        self.manifest = manifest
        self.fields = snapshot.settings.fields
        self._files = {
            entry.name: _File(root.path, inside, entry)
            for root in manifest.roots
            for inside, entry in root.files.items()
            if entry.ids
        }
        self._is_whole: dict[str, bool] = {}
        self._unread: dict[str, str] | None = None
        # An index that was not made from files by `index` has no manifest.
        self.names = set(self._files) or values.paths_in(snapshot)

    def unread(self) -> dict[str, str]:
        if self._unread is None:
            self._unread = unread_files(self._snapshot, self.manifest)
        return self._unread

    def names_in(self, folder: str, kind: str) -> list[str]:
        """Of the files within this folder and with this extension. Either may be empty."""
        start = folder and folder.rstrip("/") + "/"
        return [n for n in self.names if n.startswith(start) and (not kind or kind_of(n) == kind)]

    def names_among(self, results: Results) -> set[str]:
        """Of the files that have a match."""
        flags = flags_of(results._order.mask())
        paths = (compress(by_key(key, self._snapshot), flags) for key in ("path", "path_"))
        return self.names.intersection(set().union(*paths))

    def offers(self, name: str, doc_id: Id) -> bool:
        """Whether this passage is from that file, and the file may be downloaded."""
        return self._may_hand_out(name) and doc_id in self._files[name].entry.ids

    def open_original(self, name: str) -> tuple[IO[bytes], int]:
        """With its size. Only the very bytes that were indexed are handed out."""
        refusal = KeyError("this file is not on offer, or has changed since it was read")
        if not self._may_hand_out(name):
            raise refusal
        root, inside, entry = self._files[name]
        path = os.path.realpath(root)
        path = long_path(os.path.normpath(os.path.join(path, inside)) if inside else path)
        try:
            is_direct = os.path.normcase(os.path.realpath(path)) == os.path.normcase(path)
            if not (is_direct and stat.S_ISREG(os.lstat(path).st_mode)):
                raise refusal
            file = open(path, "rb")  # noqa: SIM115 (the server closes it)
        except OSError:
            raise refusal from None
        if digest_of_file(file) != entry.digest:
            file.close()
            raise refusal
        size = file.tell()
        file.seek(0)
        return file, size

    def _may_hand_out(self, name: str) -> bool:
        """Not if it has anything that was hidden, excluded, removed or edited away."""
        if name in self._files and name not in self._is_whole:
            entry, snapshot = self._files[name].entry, self._snapshot
            is_sure = entry.revision == REVISION and bool(entry.digest) and not entry.is_partial
            self._is_whole[name] = is_sure and all(
                doc is not None and snapshot.origin(doc) == READ for doc in snapshot.find(entry.ids)
            )
        return self._is_whole.get(name, False)


def catalog_of(served: Served) -> Catalog:
    snapshot, manifest = served.index._snapshot(), served.files()
    catalog = snapshot.derived.get("catalog")
    if catalog is None or catalog.manifest is not manifest:
        catalog = snapshot.derived["catalog"] = Catalog(snapshot, manifest)
    return catalog


def name_of(metadata: Any) -> str:
    """Of a record's file. Where a table has a column of that name, ours has an underscore."""
    return str(metadata.get("path_", metadata.get("path")) or "")


def kind_of(name: str) -> str:
    return extension(posixpath.basename(name))[1:]
