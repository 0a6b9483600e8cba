"""Writers of one path take turns. The system drops a lock however its process ends."""

from __future__ import annotations

import os
import stat
from _thread import RLock
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Iterator

from .. import platforms
from ..errors import naming
from .swap import beside, tidy

_threads: dict[str, Any] = {}  # the system's lock is the whole process's, so threads need their own
_held: set[str] = set()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_threads.clear)
    os.register_at_fork(after_in_child=_held.clear)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except OSError:
        return False


@contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[bool]:
    """Waits until no other writer has this path. Gives whether this thread had it already."""
    target = platforms.real_path(path)
    name = beside(target, "lock")
    with _threads.setdefault(name, RLock()):
        if name in _held or is_stream(path):
            yield name in _held
            return
        with naming(path):
            descriptor = _acquire(name)
        try:
            _held.add(name)
            tidy(target)
            yield False
        finally:
            _held.discard(name)
            _release(name, descriptor)


def _acquire(name: str) -> int:
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
    while True:
        descriptor = platforms.patiently(partial(os.open, name, flags, 0o666))
        try:
            with suppress(OSError, AttributeError):  # so that another user can wait on it too
                if os.fstat(descriptor).st_nlink == 1:
                    os.fchmod(descriptor, 0o666)
            platforms.lock(descriptor)
            with suppress(FileNotFoundError):  # the writer before us removed the file we waited on
                if os.path.samestat(os.fstat(descriptor), os.stat(name)):
                    return descriptor
        except BaseException:
            os.close(descriptor)
            raise
        os.close(descriptor)


def _release(name: str, descriptor: int) -> None:
    """Windows removes no open file, so there the last writer to close it does."""
    steps = [partial(os.remove, name), partial(os.close, descriptor)]
    for step in reversed(steps) if platforms.WINDOWS else steps:
        with suppress(OSError):
            step()
