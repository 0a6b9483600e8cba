"""Where Windows differs. Each function does the plain thing on other systems."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from _thread import allocate_lock
from contextlib import suppress
from functools import lru_cache
from typing import Any, Callable, Sequence, TypeVar

T = TypeVar("T")

WINDOWS = sys.platform == "win32"
PATIENCE = 10  # seconds for which another program, such as a virus scanner, may hold a file
LONG_PATH = 200  # characters, from which a name within it may pass the limit of 260

_GENERIC_READ, _SHARE_ALL, _OPEN_EXISTING = 0x80000000, 7, 3
_JUNCTION = 0xA0000003
_seeking = allocate_lock()


def open_to_read(path: str) -> int:
    """A descriptor that does not keep a writer from renaming or deleting the file."""
    if sys.platform != "win32":
        return os.open(path, os.O_RDONLY)
    import ctypes
    import msvcrt

    if "\0" in path:
        raise ValueError("embedded null character")
    create = _kernel().CreateFileW
    handle = create(long_path(path), _GENERIC_READ, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
    if handle == -1:
        code = ctypes.get_last_error()
        raise OSError(0, ctypes.FormatError(code), path, code)
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    if hasattr(os, "pread"):
        return os.pread(descriptor, size, offset)
    with _seeking:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.read(descriptor, size)


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses a file that another program has open, which is mostly for a moment."""
    deadline = time.monotonic() + PATIENCE
    while WINDOWS and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


def lock(descriptor: int) -> None:
    """Waits until no other process has locked this file."""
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
            time.sleep(0.01)


def real_path(path: str | os.PathLike[str]) -> str:
    """Windows asks an open file for its name, and a writer may just have moved that file aside."""
    if WINDOWS and not os.path.islink(path):
        folder, name = os.path.split(os.path.abspath(path))
        real = os.path.realpath(path)
        is_same = os.path.normcase(os.path.basename(real)) == os.path.normcase(name)
        return real if is_same else os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(path)


def long_path(path: str) -> str:
    """In the form that has no limit on its length, if it is near one."""
    if not WINDOWS or path.startswith("\\\\?\\") or len(os.path.abspath(path)) < LONG_PATH:
        return path
    whole = os.path.abspath(path)
    return "\\\\?\\UNC" + whole[1:] if whole.startswith("\\\\") else "\\\\?\\" + whole


def change_time(path: str, status: os.stat_result) -> int:
    """In nanoseconds. No program can set it back. On Windows, `st_ctime` is the creation time."""
    if sys.platform != "win32":
        return status.st_ctime_ns
    import ctypes

    kernel, times = _kernel(), (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO
    handle = kernel.CreateFileW(path, 0x80, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
    if handle != -1:
        kernel.GetFileInformationByHandleEx(ctypes.c_void_p(handle), 0, times, ctypes.sizeof(times))
        kernel.CloseHandle(ctypes.c_void_p(handle))
    return (times[3] - 116_444_736_000_000_000) * 100 if times[3] else status.st_ctime_ns


def is_marked_hidden(entry: os.DirEntry[str]) -> bool:
    return bool(_of_entry(entry, "st_file_attributes") & stat.FILE_ATTRIBUTE_HIDDEN)


def is_junction(entry: os.DirEntry[str]) -> bool:
    """A link to a folder, which Python takes for a folder."""
    return _of_entry(entry, "st_reparse_tag") == _JUNCTION


def expanded(paths: Sequence[str]) -> list[str]:
    """Windows leaves * and ? to each program. A pattern that fits nothing is a missing file."""
    if not WINDOWS:
        return list(paths)
    from glob import glob

    found = []
    for path in [path.rstrip('"') for path in paths]:  # as "folder\" ends
        is_pattern = not {"*", "?"}.isdisjoint(path) and not path.startswith("\\\\?\\")
        fitting = sorted(glob(path.replace("[", "[[]"))) if is_pattern else [path]
        fitting = [p for p in fitting if p == path or not os.path.basename(p).startswith("~$")]
        if not fitting:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        found += fitting
    return found


def runs_in_shell(program: str) -> bool:
    """Windows hands a batch file's arguments to cmd, which would run the D.pdf of R&D.pdf."""
    name = os.path.basename(program).lower().rstrip(". ")
    shells = ("cmd", "cmd.exe", "powershell", "powershell.exe", "pwsh", "pwsh.exe")
    return WINDOWS and (name.endswith((".bat", ".cmd")) or name in shells)


def _of_entry(entry: os.DirEntry[str], name: str) -> int:
    return getattr(entry.stat(follow_symlinks=False), name, 0) if WINDOWS else 0


@lru_cache(None)
def _kernel() -> Any:
    import ctypes

    kernel = ctypes.WinDLL("kernel32", use_last_error=True)  # type: ignore[attr-defined,unused-ignore]
    number, pointer = ctypes.c_uint32, ctypes.c_void_p
    kernel.CreateFileW.argtypes = ctypes.c_wchar_p, number, number, pointer, number, number, pointer
    kernel.CreateFileW.restype = ctypes.c_ssize_t
    return kernel
