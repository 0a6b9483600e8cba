"""What an index remembers of the files that it was made from, as the JSON in `Index.sources`."""

from __future__ import annotations

import json
import os
import posixpath
import time
from typing import Any, NamedTuple

from ..corpus.documents import parse_ids
from ..errors import blaming
from .options import Reading

# A change within one tick of the file system's clock may leave the times as they were.
_FINE_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000  # nanoseconds


class Entry(NamedTuple):
    """One file."""

    name: str
    state: list[int] | None  # its size and times; None if they cannot vouch for its content
    digest: str
    permissions: int
    ids: list[Any]  # as they are in the index
    own_ids: list[Any] | None = None  # as the file has them, where any had to be renamed


class Root(NamedTuple):
    """A file or folder that was named."""

    typed: str
    path: str  # absolute here; relative to the index in the file
    reading: Reading
    device: int
    files: dict[str, Entry]  # by the path within it
    exceptions: dict[str, dict[str, Any]]  # options that were given for one of those alone


class Manifest(NamedTuple):
    roots: list[Root]
    converted: list[str]  # extensions that went through a converter, whose command is never kept


def load(text: str, index_path: str) -> Manifest:
    if not text:
        return Manifest([], [])
    with blaming(index_path):
        saved, roots = json.loads(text), []
        for root in saved["roots"]:
            path = os.fsdecode(root["path"].encode("utf-8", "surrogateescape"))
            path = os.path.normpath(os.path.join(_folder(index_path), path))
            if not os.path.exists(path) and os.path.isabs(root["typed"]):
                path = root["typed"]  # the index was moved, and its files were not
            files = {inside: Entry(*entry) for inside, entry in root["files"].items()}
            for name, _, digest, bits, ids, _ in files.values():
                if (type(name), type(digest), type(bits)) != (str, str, int):
                    raise TypeError("a file's entry is out of shape")
                parse_ids(ids)
            reading, exceptions = Reading().given(root["reading"]), {**root["exceptions"]}
            roots.append(Root(root["typed"], path, reading, root["device"], files, exceptions))
        return Manifest(roots, [ending + "" for ending in saved["converted"]])


def dump(manifest: Manifest, index_path: str) -> str:
    roots = [
        {
            **root._asdict(),
            "path": _relative(root.path, index_path),
            "reading": root.reading._asdict(),
        }
        for root in manifest.roots
    ]
    saved = {"roots": roots, "converted": manifest.converted}
    return json.dumps(saved, ensure_ascii=False, separators=(",", ":"), default=dict)


def moved(text: str, old_path: str, new_path: str) -> str:
    """For an index that is about to be saved somewhere else."""
    return text and dump(load(text, old_path), new_path)


def permissions(manifest: Manifest, index_path: str) -> int:
    """The bits that every file with passages has. The owner keeps the index writable."""
    bits, folders = 0o777, set()
    for root in manifest.roots:
        for inside, entry in [item for item in root.files.items() if item[1].ids]:
            bits &= entry.permissions
            while inside:
                inside = posixpath.dirname(inside)
                folders.add(os.path.join(root.path, inside))
    # A closed folder keeps people from its files, and from an index in it too.
    for folder in filter(os.path.isdir, folders):
        if not is_within(_folder(index_path), os.path.realpath(folder)):
            mode = os.stat(folder).st_mode
            bits &= 0o700 | 0o070 * bool(mode & 0o010) | 0o007 * bool(mode & 0o001)
    return bits | 0o600


def state_of(status: os.stat_result) -> list[int] | None:
    times = status.st_mtime_ns, status.st_ctime_ns
    tick = _FINE_TICK if any(moment % 10**7 for moment in times) else _COARSE_TICK
    is_recent = any(abs(time.time_ns() - moment) < tick for moment in times)
    return None if is_recent else [status.st_size, *times]


def digest_of(path: str) -> str:
    from hashlib import sha256

    digest = sha256()
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()[:32]


def is_within(path: str, folder: str) -> bool:
    """Or the same."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _folder(index_path: str) -> str:
    return os.path.dirname(os.path.realpath(index_path))


def _relative(path: str, index_path: str) -> str:
    try:
        folder, name = os.path.split(path)  # a root that is itself a link stays one
        path = os.path.relpath(os.path.join(os.path.realpath(folder), name), _folder(index_path))
    except ValueError:  # on another drive
        pass
    return os.fsencode(path).decode("utf-8", "surrogateescape").replace(os.sep, "/")
