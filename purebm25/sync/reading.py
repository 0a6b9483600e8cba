"""One file's records, with a manifest entry that is sure to describe the bytes that gave them."""

from __future__ import annotations

import os
from contextlib import suppress
from io import BytesIO
from typing import Iterable, NamedTuple

from ..readers.files import Readers
from ..readers.formats import REVISION, is_media
from ..readers.options import Reading, Record
from ..readers.source import Tally, extension
from .manifest import Entry
from .scan import Seen
from .stamps import digest_of, digest_of_file, size_and_times

HELD = 32_000_000  # bytes; a file up to this size is read once, for its digest and its records


class Fetched(NamedTuple):
    entry: Entry  # as yet without ids
    records: Iterable[Record] | None  # None if it could not be read just now
    tally: Tally  # which is complete once the records have been read
    is_held: bool  # whether the digest is of the very bytes that the records come from
    before: list[int]  # its size and times, before it was opened


def fetch(
    seen: Seen, old: Entry | None, reading: Reading, readers: Readers, is_named: bool
) -> Fetched:
    file, data, digest = seen.file, None, ""
    is_converted = extension(file.name) in readers.convert
    before: list[int] = []
    try:
        before = size_and_times(file.path, os.stat(file.path))
        if is_converted or not (file.inside and is_media(file.name) and not reading.format):
            if not is_converted and before[0] <= HELD:
                with open(file.path, "rb") as stream:
                    data = stream.read()
            digest = digest_of(file.path) if data is None else digest_of_file(BytesIO(data))
    except OSError as error:
        file = file._replace(error=error)
    # A damaged file may be half written. It is given up once it has been seen so twice.
    may_pass = bool(old and old.ids and old.failed != digest)
    source = readers.source(file, reading, data)
    if is_named and not file.inside:
        records: Iterable[Record] | None = readers.strictly(source, file)
    else:
        records = readers.leniently(source, file, seen.modified, may_pass)
    entry = Entry(
        file.name, seen.state, digest, seen.permissions, [], None, seen.modified, REVISION
    )
    return Fetched(entry, records, source.tally, data is not None, before)


def confirmed(fetched: Fetched, path: str) -> Entry:
    """Once its records have been read. A file that may have changed meanwhile is read next time."""
    tally = fetched.tally
    entry = fetched.entry._replace(left_out=tally.left_out, is_partial=tally.is_partial)
    with suppress(OSError):
        after = size_and_times(path, os.stat(path))
        if after == entry.state:
            return entry
        if fetched.is_held or (after == fetched.before and digest_of(path) == entry.digest):
            return entry._replace(state=None)
    return entry._replace(state=None, digest="")
