"""What is on the disk now. Only a file whose state has changed is opened."""

from __future__ import annotations

import errno
import os
from typing import Iterator, NamedTuple, Sequence

from ..readers.files import Found, find_files, modified_of
from ..readers.folders import Skipped, portable
from ..readers.source import extension
from .manifest import Entry, Manifest, Root, is_within
from .stamps import digest_of, state_of


class Seen(NamedTuple):
    """One file; or, if `file.error` says why, a file or folder that cannot be looked at."""

    file: Found
    state: Sequence[int] | None = None
    permissions: int = 0o777
    modified: str = ""
    digest: str = ""  # if it was needed, to compare with the manifest


class Scan(NamedTuple):
    """Of one root."""

    seen: dict[str, Seen]  # by the path within it
    passed_over: set[str]  # of the manifest's files, those that were not asked about


def scan(
    manifest: Manifest, named: Sequence[str] | None, full: bool, skipped: Skipped
) -> list[Scan]:
    """With `named`, only within those real paths. With `full`, no state vouches for a file."""
    visited: set[str] = set()
    scans = []
    for root in manifest.roots:
        real = os.path.realpath(root.path)
        passed_over = {inside for inside in root.files if not _is_named(real, inside, named)}
        seen = {}
        if _is_named(real, "", named) or any(is_within(path, real) for path in named or ()):
            for file in _files_of(root, skipped, visited):
                if _is_named(real, file.inside, named):
                    inside = portable(file.inside)
                    seen[inside] = _look_at(file, root.files.get(inside), manifest, full)
        else:  # a later root may hold the same files
            visited.update([os.path.normpath(os.path.join(real, inside)) for inside in root.files])
        scans.append(Scan(seen, passed_over))
    return scans


def _is_named(real_root: str, inside: str, named: Sequence[str] | None) -> bool:
    return named is None or any(is_within(os.path.join(real_root, inside), path) for path in named)


def _files_of(root: Root, skipped: Skipped, visited: set[str]) -> Iterator[Found]:
    # An unmounted drive leaves nothing, or an empty folder on another device.
    device = os.stat(root.path).st_dev if os.path.exists(root.path) else None
    is_hollow = os.path.isdir(root.path) and root.files and not os.listdir(root.path)
    if device is None or (is_hollow and device != root.device):
        advice = "; nothing was changed. If it is gone for good, use sync --forget"
        why = f"No such file or directory{advice if root.files else ''}"
        raise FileNotFoundError(errno.ENOENT, why, root.path if root.files else root.typed)
    return find_files(root.path, root.typed, root.reading, skipped, visited)


def _look_at(file: Found, old: Entry | None, manifest: Manifest, full: bool) -> Seen:
    if file.error:
        return Seen(file)
    try:
        status = os.stat(file.path)
        state, digest = state_of(file.path, status), ""
        if old and state and state == old.state and not full:
            digest = old.digest
        elif (old and (old.digest or old.failed)) or extension(file.name) in manifest.converted:
            digest = digest_of(file.path)
    except OSError as error:
        return Seen(file._replace(error=error))
    return Seen(file, state, status.st_mode & 0o777, modified_of(file, status), digest)
