"""An index file that is open for reading."""

from __future__ import annotations

import os
import time
from typing import Any, Callable

from .. import platforms
from ..errors import IndexFileError, damaged
from .container import HEAD_SIZE, MAGIC, Head, parse_head
from .lock import is_stream
from .swap import open_latest

COMMIT_PAUSE = 0.01  # seconds, in which another process is sure to have written a head


def head_bytes(path: str) -> bytes:
    """Empty if there is no such file."""
    if is_stream(path):
        return b""
    try:
        descriptor = open_latest(path)
    except PermissionError:
        raise
    except OSError:
        return b""
    try:
        return os.read(descriptor, HEAD_SIZE)
    finally:
        os.close(descriptor)


def is_index(path: str) -> bool:
    return head_bytes(path).startswith(MAGIC)


class File:
    """Reads at any offset from any thread or forked process, and outlives its path.

    Of a pipe or a stream the bytes are taken at once.
    """

    _descriptor = -1

    def __init__(self, name: str, descriptor: int = -1, data: bytes | None = None) -> None:
        self.name, self._descriptor, self._data = name, descriptor, data
        self.status: Any = os.fstat(descriptor) if data is None else None

    @classmethod
    def at(cls, path: str) -> File:
        if not is_stream(path):
            return cls(path, open_latest(path))
        with open(path, "rb") as stream:
            file = cls(path, data=stream.read())
            file.status = os.fstat(stream.fileno())
        return file

    @classmethod
    def of_stream(cls, stream: Any) -> File:
        if not hasattr(stream, "read"):
            raise TypeError(f"expected a path or an open binary file, not {stream!r:.60}")
        name, data = str(getattr(stream, "name", "the file")), stream.read()
        if not isinstance(data, bytes):
            raise TypeError(f'{name} is open as text; open it with mode "rb"')
        return cls(name, data=data)

    def is_same(self, other: File) -> bool:
        is_open = self._descriptor >= 0 and other._descriptor >= 0
        return is_open and os.path.samestat(self.status, other.status)

    def head(self) -> Head:
        data = self.read_at(HEAD_SIZE, 0)
        try:
            head = parse_head(data, self.name)
        except IndexFileError:
            if self._data is not None:
                raise
            time.sleep(COMMIT_PAUSE)  # a commit may have been halfway through writing it
            if self.read_at(HEAD_SIZE, 0) == data:
                raise
            return self.head()
        # A commit writes its bytes before its head, so the size is taken after the head.
        size = os.fstat(self._descriptor).st_size if self._data is None else len(self._data)
        if size < head.end:
            raise damaged(self.name, "it is cut short")
        if size > head.end and head.version < 3:
            raise damaged(self.name, "it runs past its end")
        return head

    def read_at(self, size: int, offset: int) -> bytes:
        if (data := self._data) is not None:
            return data[offset : offset + size]
        try:
            data = platforms.read_at(self._descriptor, min(size, 1 << 30), offset)
        finally:
            # If another thread has just closed it, the number may be another file's by now.
            if self._descriptor < 0:
                message = f"{self.name} was closed; open it again, or use Index.load"
                raise IndexFileError(message) from None
        if 0 < len(data) < size:
            data += self.read_at(size - len(data), offset + len(data))
        return data

    def close(self, close: Callable[[int], None] = os.close) -> None:
        self._data = None
        descriptor = self.__dict__.pop("_descriptor", -1)  # in one step, so it is closed once
        if descriptor >= 0:
            close(descriptor)  # bound early, as `os` may be gone when the interpreter exits

    __del__ = close
