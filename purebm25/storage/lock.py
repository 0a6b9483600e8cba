"""Writers of one path take turns. The system drops a lock however its process ends."""

from __future__ import annotations

import errno
import os
import sys
import time
from _thread import RLock
from binascii import crc32
from contextlib import contextmanager, suppress
from typing import Any, Iterator

_threads: dict[str, Any] = {}  # the system's lock is the whole process's, so threads need their own
_held: set[str] = set()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_threads.clear)
    os.register_at_fork(after_in_child=_held.clear)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def beside(target: str, ending: str) -> str:
    """A hidden name that belongs to this file, and is short however long the file's is."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".purebm25-{crc32(os.fsencode(name)):08x}.{ending}")


@contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[bool]:
    """Waits until no other writer has this path. Gives whether this thread had it already."""
    name = beside(os.path.realpath(path), "lock")
    with _threads.setdefault(name, RLock()):
        if name in _held or is_stream(path):
            yield name in _held
            return
        try:
            descriptor = _acquire(name)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        try:
            _held.add(name)
            yield False
        finally:
            _held.discard(name)
            with suppress(OSError):  # Windows removes no open file, and there it may stay
                os.remove(name)
            os.close(descriptor)


def _acquire(name: str) -> int:
    while True:
        descriptor = os.open(name, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
        try:
            with suppress(OSError, AttributeError):  # so that another user can wait on it too
                if os.fstat(descriptor).st_nlink == 1:
                    os.fchmod(descriptor, 0o666)
            _lock(descriptor)
            with suppress(FileNotFoundError):  # the writer before us removed the file we waited on
                if os.path.samestat(os.fstat(descriptor), os.stat(name)):
                    return descriptor
        except BaseException:
            os.close(descriptor)
            raise
        os.close(descriptor)


def _lock(descriptor: int) -> None:
    while True:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            elif hasattr(os, "lockf"):
                os.lockf(descriptor, os.F_LOCK, 0)
            return
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EDEADLK):
                return  # this file system has no locks; `save` still notices a changed file
            time.sleep(0.05)
