"""Putting a new file in the place of one that readers may have open.

Where a rename can replace an open file, that is all. Windows can only move it aside, so for a
moment the path has no file. The new one is then whole, under a name that says so. Whoever finds
the path empty finishes the swap: the writer, a reader, or after a kill the next of either.
"""

from __future__ import annotations

import os
from binascii import crc32
from contextlib import suppress
from functools import partial

from .. import platforms


def beside(target: str, ending: str) -> str:
    """A hidden name that belongs to this file, and is short however long the file's is."""
    folder, name = os.path.split(target)
    checksum = crc32(os.fsencode(os.path.normcase(name)))
    return platforms.long_path(os.path.join(folder, f".purebm25-{checksum:08x}.{ending}"))


def swap(new: str, target: str) -> None:
    """The caller has the lock."""
    try:
        return os.replace(new, platforms.long_path(target))
    except PermissionError:
        if not platforms.WINDOWS:
            raise
    ready, aside = beside(target, "new"), beside(target, f"{os.urandom(4).hex()}.old")
    platforms.patiently(partial(os.replace, new, ready))
    try:
        with suppress(FileNotFoundError):
            platforms.patiently(partial(os.rename, platforms.long_path(target), aside))
    except BaseException:
        if os.path.exists(platforms.long_path(target)):
            os.remove(ready)
        raise
    platforms.patiently(partial(_finish, target))
    with suppress(OSError):
        os.remove(aside)  # it goes when its last reader closes it


def tidy(target: str) -> None:
    """After a writer that was killed. The caller has the lock."""
    if platforms.WINDOWS:
        from glob import escape, glob

        platforms.patiently(partial(_finish, target))
        for left in [beside(target, "new"), *glob(escape(beside(target, "")) + "*.old")]:
            with suppress(OSError):
                os.remove(left)


def open_latest(path: str) -> int:
    """A descriptor of the file, also if it is between two names just now."""
    for _ in range(5 if platforms.WINDOWS else 0):
        with suppress(FileNotFoundError, PermissionError):
            return platforms.open_to_read(path)
        target = platforms.real_path(path)
        try:
            _finish(target)
        except OSError:  # this reader may not write there
            with suppress(OSError):
                return platforms.open_to_read(beside(target, "new"))
    is_folder = platforms.WINDOWS and os.path.isdir(path)  # which no waiting will mend
    opener = partial(platforms.open_to_read, path)
    return opener() if is_folder else platforms.patiently(opener)


def _finish(target: str) -> None:
    """Windows does not rename onto a file that exists, so this can undo nothing."""
    if not os.path.exists(platforms.long_path(target)):
        with suppress(FileNotFoundError, FileExistsError):
            os.rename(beside(target, "new"), platforms.long_path(target))
