"""From a file to a snapshot: at first, and again when another writer has changed the file."""

from __future__ import annotations

import os
import stat
from typing import Any, NamedTuple

from ..corpus.identity import with_tokenizer
from ..corpus.snapshot import Snapshot
from ..errors import blaming
from ..platforms import real_path
from ..text.tokenizer import TokenizerLike
from . import format3
from .container import Head
from .file import File, head_bytes


class Saved(NamedTuple):
    """How a snapshot stands in its file."""

    path: str  # the real one; empty for a stream
    head: Head
    settings: Any  # as they are saved
    parts: format3.Parts | None  # None if the next write must make the file anew
    file: File | None  # if it is read as it is needed
    retokenized: bool = False


def read(source: Any, tokenizer: TokenizerLike | None, lazily: bool) -> tuple[Snapshot, int]:
    """From a path or a stream: the snapshot, and the permission bits that a copy of it may have."""
    if not isinstance(source, (str, os.PathLike)):
        return _read(File.of_stream(source), "", tokenizer, lazily, None), 0o777
    file = File.at(os.fspath(source))
    mode, permissions = file.status.st_mode, 0o777
    for may_read, others in ((stat.S_IRGRP, stat.S_IRWXG), (stat.S_IROTH, stat.S_IRWXO)):
        if not mode & may_read:
            permissions &= ~others
    path = real_path(source) if stat.S_ISREG(mode) else ""
    return _read(file, path, tokenizer, lazily, None), permissions


def refreshed(old: Snapshot) -> Snapshot:
    """The latest state of its file. What that shares with `old` is kept, caches and all."""
    saved: Saved = old.saved
    if head_bytes(saved.path) == saved.head.to_bytes():
        return old
    file = File.at(saved.path)
    if saved.file and saved.file.is_same(file):
        file.close()
        file = saved.file
    given = old.settings.tokenizer if saved.settings["tokenizer"]["user"] else None
    return _read(file, saved.path, given, saved.file is not None, old)


def _read(
    file: File, path: str, tokenizer: TokenizerLike | None, lazily: bool, old: Snapshot | None
) -> Snapshot:
    before: Saved | None = old.saved if old else None
    is_new_file = not before or file is not before.file
    try:
        head, parts = file.head(), None
        with blaming(file.name):
            if head.version >= 3:
                # Parts that read from a replaced file would keep it from being freed.
                known = before.parts if before and not (lazily and is_new_file) else None
                new, parts, settings = format3.decode(
                    file.read_at, head, file.name, lazily, known or {}
                )
            else:
                from . import older

                new, settings = older.decode(file.read_at, head, file.name, lazily)
        if old and before and before.settings == settings and not before.retokenized:
            new = old.replaced(segments=new.segments, counters=new.counters, sources=new.sources)
            retokenized = False
        else:
            new, retokenized = with_tokenizer(new, settings["tokenizer"], tokenizer, file.name)
    except BaseException:
        if is_new_file:
            file.close()
        raise
    if not lazily:
        file.close()
    parts = None if retokenized else parts
    saved = Saved(path, head, settings, parts, file if lazily else None, retokenized)
    heads = {**(old.heads if old else {}), path: head.to_bytes()} if path else {}
    return new.replaced(heads=heads, saved=saved)
