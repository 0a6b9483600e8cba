"""Replacing a file so that a crash at any moment leaves the old one or the new one, whole."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from typing import Iterable


def write(path: str | os.PathLike[str], pieces: Iterable[bytes]) -> None:
    try:
        old: os.stat_result | None = os.stat(path)
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a pipe or device is written to, never replaced
        with open(path, "wb") as stream:
            stream.writelines(pieces)
        return

    target = os.path.realpath(path)  # a symbolic link stays a link
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".purebm25-{os.urandom(8).hex()}.tmp")
    # Until it has the old file's permissions, nobody else may open it.
    mode = 0o600 if old else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(pieces)
            file.flush()
            if old:
                for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                    with suppress(OSError, AttributeError):  # not allowed, or not on this system
                        os.chown(temporary, *owner)
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.errno:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise

    with suppress(OSError):  # makes the rename durable, where a folder can be opened
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
