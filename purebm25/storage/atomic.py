"""Replacing a file so that a crash at any moment leaves the old one or the new one, whole."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from typing import Iterable

from ..errors import naming
from ..platforms import long_path, real_path
from .lock import is_stream, locked
from .swap import beside, swap


def write(path: str | os.PathLike[str], pieces: Iterable[bytes], permissions: int = 0o777) -> None:
    """The file keeps its permission bits, but for any that `permissions` lacks."""
    if is_stream(path):
        with open(path, "wb") as stream:
            stream.writelines(pieces)
    else:
        with locked(path), naming(path):
            _replace(path, pieces, permissions)


def _replace(path: str | os.PathLike[str], pieces: Iterable[bytes], permissions: int) -> None:
    target = real_path(path)  # a symbolic link stays a link
    folder, temporary = os.path.dirname(target), beside(target, "tmp")
    old = os.stat(long_path(target)) if os.path.exists(long_path(target)) else None
    # Until it has the old file's permissions, nobody else may open it.
    mode = 0o600 if old else 0o666 & permissions
    try:
        with suppress(FileNotFoundError):
            os.remove(temporary)  # a killed writer's
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(pieces)
            file.flush()
            if old:
                for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                    with suppress(OSError, AttributeError):  # not allowed, or not on this system
                        os.chown(temporary, *owner)
                with suppress(OSError):  # a network share may have no such bits
                    os.chmod(temporary, stat.S_IMODE(old.st_mode) & permissions)
            os.fsync(file.fileno())
        swap(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.remove(temporary)
        raise

    with suppress(OSError):  # makes the rename durable, where a folder can be opened
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
