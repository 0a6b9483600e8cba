"""What an index remembers of the files that it was made from, as the JSON in `Index.sources`."""

from __future__ import annotations

import json
import os
from typing import Any, Mapping, NamedTuple, Sequence

from ..corpus.documents import parse_ids
from ..errors import blaming
from ..platforms import real_path
from ..readers.options import Reading
from .stamps import digest_of

SAMPLE = 20  # files that are compared, to tell a folder that has moved from another of its name


class Entry(NamedTuple):
    """One file."""

    name: str
    state: Sequence[int] | None  # its size and times; None if they cannot vouch for its content
    digest: str  # of the content that its passages came from; empty if that is not sure
    permissions: int
    ids: Sequence[Any]  # as they are in the index, those that were removed from it too
    own_ids: Sequence[Any] | None = None  # as the file has them, where any had to be renamed
    modified: str = ""  # as its records have it
    revision: int = 0  # of the readers that read it
    left_out: str = ""  # why it is no document
    is_partial: bool = False  # whether it has text that was left out on purpose
    failed: str = ""  # the digest of newer content, which could not be read

    def with_ids(self, ids: Sequence[Any], own_ids: Sequence[Any]) -> Entry:
        return self._replace(ids=ids, own_ids=None if ids == own_ids else own_ids)


class Root(NamedTuple):
    """A file or folder that was named."""

    typed: str
    path: str  # absolute
    reading: Reading
    device: int
    inode: int = 0
    files: Mapping[str, Entry] = {}  # by the path within it, in the order of a fresh reading
    exceptions: Mapping[str, Mapping[str, Any]] = {}  # options given for one of those alone


class Manifest(NamedTuple):
    roots: Sequence[Root] = ()
    converted: Sequence[str] = ()  # extensions that had a converter, whose command is never kept

    def entries(self) -> list[Entry]:
        return [entry for root in self.roots for entry in root.files.values()]


def load(text: str, index_path: str) -> Manifest:
    if not text:
        return Manifest()
    with blaming(index_path):
        saved = json.loads(text)
        roots = [_root(root, index_path) for root in saved["roots"]]
        return Manifest(roots, [ending + "" for ending in saved["converted"]])


def dump(manifest: Manifest, index_path: str) -> str:
    roots = [
        {
            **root._asdict(),
            "path": _portable(_relative(root.path, index_path)),
            "absolute": _portable(root.path),
            "reading": root.reading._asdict(),
        }
        for root in manifest.roots
    ]
    saved = {"roots": roots, "converted": manifest.converted}
    return json.dumps(saved, ensure_ascii=False, separators=(",", ":"), default=dict)


def moved(text: str, old_path: str, new_path: str) -> str:
    """For an index that is about to be saved somewhere else."""
    return text and dump(load(text, old_path), new_path)


def is_within(path: str, folder: str) -> bool:
    """Or the same."""
    path, folder = (os.path.normcase(os.path.join(each, "")) for each in (path, folder))
    return path.startswith(folder)


def folder_of(index_path: str) -> str:
    return os.path.dirname(real_path(index_path))


def _root(saved: Any, index_path: str) -> Root:
    files = {inside: Entry(*entry) for inside, entry in saved["files"].items()}
    for entry in files.values():
        if (type(entry.name), type(entry.digest), type(entry.permissions)) != (str, str, int):
            raise TypeError("a file's entry is out of shape")
        parse_ids(entry.ids)
    beside = os.path.normpath(os.path.join(folder_of(index_path), _native(saved["path"])))
    typed, reading = saved["typed"], Reading().given(saved["reading"])
    was = os.path.normpath(
        _native(saved.get("absolute") or (typed if os.path.isabs(typed) else beside))
    )
    root = Root(
        typed, was, reading, saved["device"], saved.get("inode", 0), files, {**saved["exceptions"]}
    )
    # The index may have moved or been copied with its files, or without them to another folder.
    is_pinned = beside == was or (os.path.isabs(typed) and os.path.exists(was))
    return root._replace(path=beside) if not is_pinned and _is_same(root, beside) else root


def _is_same(root: Root, path: str) -> bool:
    """Whether this is the root itself under another name, or has mostly the same content."""
    if not os.path.exists(path):
        return False
    status = os.stat(path)
    if root.inode and (status.st_dev, status.st_ino) == (root.device, root.inode):
        return True
    known = [(inside, entry.digest) for inside, entry in root.files.items() if entry.digest]
    sample = {
        os.path.join(path, k) if k else path: d for k, d in known[:: len(known) // SAMPLE + 1]
    }
    same = [file for file in sample if os.path.isfile(file) and digest_of(file) == sample[file]]
    return bool(same) and 2 * len(same) >= len(sample)


def _relative(path: str, index_path: str) -> str:
    folder, name = os.path.split(path)  # a root that is itself a link stays one
    try:
        return os.path.relpath(os.path.join(os.path.realpath(folder), name), folder_of(index_path))
    except ValueError:  # on another drive
        return path


def _portable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "surrogateescape").replace(os.sep, "/")


def _native(path: str) -> str:
    return os.fsdecode(path.encode("utf-8", "surrogateescape"))
