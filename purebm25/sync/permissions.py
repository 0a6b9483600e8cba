"""An index holds its files' text, so no one may read it who may not read them."""

from __future__ import annotations

import os
import posixpath
import stat
from contextlib import suppress
from pathlib import PurePath

from ..platforms import WINDOWS
from .manifest import Manifest, folder_of, is_within


def allowed_bits(manifest: Manifest, index_path: str) -> int:
    """The bits that every file with passages has. The owner keeps the index writable."""
    if WINDOWS:  # where the folder's access list decides, and these bits say nothing
        return 0o777
    bits = 0o777
    folders: set[str] = set()
    for root in manifest.roots:
        folders.update(map(str, PurePath(os.path.realpath(root.path)).parents))
        for inside, entry in [item for item in root.files.items() if item[1].ids]:
            bits &= entry.permissions
            while inside:
                inside = posixpath.dirname(inside)
                folders.add(os.path.join(root.path, inside))
    # A closed folder keeps people from its files, and from an index in it too.
    home = folder_of(index_path)
    for folder in filter(os.path.isdir, folders):
        if not is_within(home, os.path.realpath(folder)):
            mode = os.stat(folder).st_mode
            for may_enter, others in ((stat.S_IXGRP, stat.S_IRWXG), (stat.S_IXOTH, stat.S_IRWXO)):
                if not mode & may_enter:
                    bits &= ~others
    return bits | 0o600


def narrow(index_path: str, bits: int) -> None:
    mode = stat.S_IMODE(os.stat(index_path).st_mode)
    if mode & 0o777 & ~bits:
        with suppress(OSError):  # a network share may have no such bits
            os.chmod(index_path, mode & bits)
