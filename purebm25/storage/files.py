"""Saving to a path or a stream, and loading or opening from one."""

from __future__ import annotations

import os
import stat
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any, Callable, Dict, Iterator, NamedTuple

from ..corpus import edits
from ..corpus.identity import identity_of, with_tokenizer
from ..corpus.snapshot import Snapshot
from ..errors import IndexFileError, blaming
from ..text.tokenizer import TokenizerLike
from . import container, format2

Origins = Dict[str, bytes]  # by real path, the head that the file had, which sums up all of it


class Opened(NamedTuple):
    snapshot: Snapshot
    retokenized: bool
    origins: Origins
    close: Callable[[], None] | None


def is_index(path: str) -> bool:
    return _head_of(path).startswith(container.MAGIC)


@contextmanager
def saving(target: Any, permissions: int) -> Iterator[Callable[[Snapshot, Origins, bool], Origins]]:
    """Gives the function that writes, once it is this writer's turn."""
    from .locking import turn

    if isinstance(target, (str, os.PathLike)):
        with turn(target):
            yield partial(_write_path, os.fspath(target), permissions)
    else:
        yield partial(_write_stream, _stream(target, "write"))


def _write_path(
    path: str, permissions: int, snapshot: Snapshot, origins: Origins, overwrite: bool
) -> Origins:
    from . import atomic

    real = os.path.realpath(path)
    if not overwrite and real in origins and _head_of(real) not in (origins[real], b""):
        raise IndexFileError(
            f"{path} was changed by someone else since this index read or wrote it; load it again "
            "and redo the edit, or discard that change with save(path, overwrite=True)"
        )
    head, body = _packed(snapshot)
    atomic.write(path, chain([head], body), permissions)
    return {**origins, real: head}


def _write_stream(file: IO[bytes], snapshot: Snapshot, origins: Origins, _: bool) -> Origins:
    from io import RawIOBase

    head, body = _packed(snapshot)
    for piece in [head, *body]:  # all read first, as the stream may write over their file
        while piece:
            written: Any = file.write(piece)
            if written is None and not isinstance(file, RawIOBase):
                break  # an object that does not count takes everything
            if not written:
                raise OSError("the file took no more bytes, so the index in it is cut short")
            piece = memoryview(piece)[written:]  # type: ignore[assignment]
    return origins


def _packed(snapshot: Snapshot) -> tuple[bytes, Iterator[bytes]]:
    if edits.has_many_gaps(snapshot):
        snapshot = edits.folded(snapshot)
    return container.pack(format2.encode(snapshot, identity_of(snapshot)))


def read(source: Any, given: TokenizerLike | None, lazily: bool) -> Opened:
    file = None
    if isinstance(source, (str, os.PathLike)):
        name, file = os.fspath(source), _File(source)
        size, read_at = file.size, file.read_at
    else:
        name, data = str(getattr(source, "name", "the file")), _stream(source, "read").read()
        if not isinstance(data, bytes):
            raise TypeError(f'{name} is open as text; open it with mode "rb"')
        size, read_at = len(data), partial(_slice, data)
    try:
        head = read_at(container.HEAD_SIZE, 0)
        version, checksum = container.read_head(head, size, name)
        with blaming(name):
            if version == 1:
                from . import format1

                lazily, body = False, read_at(size - len(head), len(head))
                snapshot, identity = format1.decode(body, checksum, name)
            else:
                sections = container.read_directory(read_at, size, checksum, name)
                whole = sections if lazily else {key: sections[key][:] for key in sections}
                snapshot, identity = format2.decode(whole, name)
        snapshot, retokenized = with_tokenizer(snapshot, identity, given, name)
    except BaseException:
        lazily = False
        raise
    finally:
        if file and not lazily:
            file.close()
    origins = {os.path.realpath(name): head} if file else {}
    return Opened(snapshot, retokenized, origins, file.close if file and lazily else None)


class _File:
    """Reads at any offset from any thread or forked process, and outlives its path.

    Windows has no `pread`, and lets no writer replace an open file. There, as for a pipe, the
    bytes are taken at once.
    """

    _descriptor = -1

    def __init__(self, path: Any) -> None:
        self._name, self._data = os.fspath(path), None
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            if hasattr(os, "pread") and stat.S_ISREG(status.st_mode):
                self._descriptor, self.size = os.dup(file.fileno()), status.st_size
            else:
                self._data = file.read()
                self.size = len(self._data)

    def read_at(self, size: int, offset: int) -> bytes:
        if self._data is not None:
            return _slice(self._data, size, offset)
        if self._descriptor < 0:
            raise IndexFileError(f"{self._name} was closed; open it again, or use Index.load")
        data = os.pread(self._descriptor, min(size, 1 << 30), offset)
        if 0 < len(data) < size:
            data += self.read_at(size - len(data), offset + len(data))
        return data

    def close(self, close: Callable[[int], None] = os.close) -> None:
        descriptor, self._descriptor, self._data = self._descriptor, -1, None
        if descriptor >= 0:
            close(descriptor)  # bound early, as `os` may be gone when the interpreter exits

    __del__ = close


def _slice(data: bytes, size: int, offset: int) -> bytes:
    return data[offset : offset + size]


def _head_of(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(container.HEAD_SIZE)


def _stream(file: Any, method: str) -> Any:
    if not hasattr(file, method):
        raise TypeError(f"expected a path or an open binary file, not {file!r:.60}")
    return file
