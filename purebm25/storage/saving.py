"""From a snapshot to a file: whole, or as a commit that appends what an edit made."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial
from io import RawIOBase
from itertools import chain
from typing import IO, Any

from ..corpus.snapshot import Snapshot
from ..errors import IndexFileError, naming
from ..platforms import long_path, patiently, real_path
from . import atomic, format3
from .container import Head
from .file import File, head_bytes
from .loading import Saved
from .lock import is_stream, locked

MAX_WASTE = 0.4  # of a file, past which a commit writes it anew


def save(
    snapshot: Snapshot, path: str, overwrite: bool, permissions: int, file: File | None
) -> Snapshot:
    """The state that the file then has. It equals `snapshot`, which may still read from `file`."""
    real = real_path(path)
    with locked(path):
        if not overwrite and real in snapshot.heads:
            _check_unchanged(path, snapshot.heads[real], b"")
        snapshot = _purged(snapshot)
        encoded = format3.encode(snapshot)
        atomic.write(path, chain([encoded.head.to_bytes()], encoded.pieces), permissions)
    return snapshot if is_stream(path) else _as_saved(snapshot, real, encoded, file)


def is_tidy(snapshot: Snapshot) -> bool:
    """Whether its file is as `save` would write it, with nothing left of what was removed."""
    saved: Saved = snapshot.saved
    is_purged = saved.parts is not None and all(s.is_purged for s in snapshot.segments)
    return is_purged and format3.encode(snapshot).head.end == saved.head.end


def after_saving(old: Snapshot, new: Snapshot, now: Snapshot) -> Snapshot:
    """The state of an index that saved `old` as `new`, and is `now`."""
    # A backup under another name does not move an index from the file that it equals.
    is_backup = old.saved and old.saved.path and (not new.saved or new.saved.path != old.saved.path)
    if now is old and not is_backup:
        return new
    return now.replaced(heads=new.heads, saved=now.saved)


def save_to_stream(snapshot: Snapshot, stream: IO[bytes]) -> None:
    if not hasattr(stream, "write"):
        raise TypeError(f"expected a path or an open binary file, not {stream!r:.60}")
    encoded = format3.encode(_purged(snapshot))
    # All is read first, as the stream may write over the file that it comes from.
    for piece in [encoded.head.to_bytes(), *encoded.pieces]:
        while piece:
            written: Any = stream.write(piece)
            if written is None and not isinstance(stream, RawIOBase):
                break  # an object that does not count takes everything
            if not written:
                raise OSError("the file took no more bytes, so the index in it is cut short")
            piece = memoryview(piece)[written:]  # type: ignore[assignment]


def commit(before: Saved, draft: Snapshot) -> Snapshot:
    """Make the file that `before` describes hold `draft`. The caller has the lock."""
    _check_unchanged(before.path, before.head.to_bytes())
    if before.parts is not None:
        encoded = format3.encode(draft, before.head.end, before.parts)
        if encoded.waste < MAX_WASTE * encoded.head.end:
            _append(before.path, before.head, encoded)
            return _as_saved(draft, before.path, encoded, before.file)
    return save(draft, before.path, True, 0o777, before.file)


def _append(path: str, old: Head, encoded: format3.Encoded) -> None:
    """The new head is the commit. It is written once all that it points to is on the disk."""
    with naming(path), patiently(partial(open, long_path(path), "r+b", 0)) as file:

        def write(offset: int, pieces: Any) -> None:
            file.seek(offset)
            for piece in pieces:
                while piece:
                    piece = piece[file.write(piece) :]
            os.fsync(file.fileno())

        try:
            file.truncate(old.end)  # what a killed writer left
            write(old.end, encoded.pieces)
        except BaseException:
            with suppress(OSError):
                file.truncate(old.end)
            raise
        try:
            write(0, [encoded.head.to_bytes()])
        except BaseException:
            with suppress(OSError):
                write(0, [old.to_bytes()])
            raise


def _purged(snapshot: Snapshot) -> Snapshot:
    return snapshot.replaced(segments=[s.purged(snapshot.settings) for s in snapshot.segments])


def _as_saved(
    snapshot: Snapshot, path: str, encoded: format3.Encoded, file: File | None
) -> Snapshot:
    saved = Saved(path, encoded.head, encoded.settings, encoded.parts, file)
    return snapshot.replaced(heads={**snapshot.heads, path: encoded.head.to_bytes()}, saved=saved)


def _check_unchanged(path: str, *expected: bytes) -> None:
    if head_bytes(path) not in expected:
        raise IndexFileError(
            f"{path} was changed by someone else since this index read or wrote it; load it again "
            "and redo the edit, or discard that change with save(path, overwrite=True)"
        )
