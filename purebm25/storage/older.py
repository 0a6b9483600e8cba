"""Reads formats 1 and 2. Each is one segment, whose words are listed when they are first needed."""

from __future__ import annotations

import json
from array import array
from binascii import crc32
from functools import lru_cache
from io import BytesIO
from itertools import compress
from operator import not_
from typing import Any, Callable

from ..corpus.documents import READ, parse_ids
from ..corpus.lexicon import Lexicon, count_words
from ..corpus.records import Records
from ..corpus.segment import Contents, Segment
from ..corpus.snapshot import Snapshot
from ..engine import postings, runs
from ..engine.inverted import Inverted
from ..errors import damaged
from . import container
from .codec import to_json, to_numbers, to_text
from .container import HEAD_SIZE, Head, Place, Read
from .contents import checked_inverted, read_inverted, read_records
from .format3 import read_sources
from .settings import counted, to_counters, to_settings

_ORIGIN = bytes([READ])  # which was not saved; `sync` asks it only of the ids that a file gave


def decode(read: Read, head: Head, name: str, lazily: bool) -> tuple[Snapshot, Any]:
    """The snapshot, as yet without its tokenizer; and its settings as they are saved."""
    place = Place(HEAD_SIZE, head.end - HEAD_SIZE, head.checksum)
    if head.version == 1:  # it has one checksum, so it is read whole
        return _format_1(read(place.size, place.start), head.checksum, name)
    sections, bundle = container.unpack(read, place, name, lazily)
    saved, inverted = to_json(sections["settings"][:]), read_inverted(sections, name)
    records = read_records(sections, _ORIGIN * inverted.slots, name)
    snapshot = _assemble(saved, inverted, records, to_numbers("I", sections["ranks"][:]))
    return snapshot.replaced(sources=read_sources(sections, bundle, name)), saved


def _format_1(body: bytes, checksum: int, name: str) -> tuple[Snapshot, Any]:
    if crc32(body) != checksum:
        raise damaged(name, "it fails the checksum")
    read, sections = BytesIO(body).read, []
    while prefix := read(8):
        sections.append(read(int.from_bytes(prefix, "little")))
    saved, ids, metadata, terms, large = (json.loads(to_text(part)) for part in sections[:5])
    text_sizes, text, length_bytes, _, list_sizes, entries = sections[5:]

    read, lengths = BytesIO(text).read, to_numbers("Q", length_bytes)
    texts = [None if size < 0 else to_text(read(size)) for size in to_numbers("q", text_sizes)]
    records = Records(parse_ids(ids), texts, [{**row} for row in metadata], _ORIGIN * len(ids))

    read, lists = BytesIO(entries).read, {}
    for term, size in zip(terms, to_numbers("I", list_sizes)):
        data = read(size)  # entries of document << 8 | tf
        docs = [entry >> 8 for entry in to_numbers("I", data)]
        lists[term + ""] = postings.graded(docs, data[::4], lengths)
    if read() or len(lists) != len(terms) or not all(lists.values()):
        raise ValueError("sizes disagree")
    dictionary = Inverted.of_lists(lists, {}, lengths).dictionary
    inverted = checked_inverted(dictionary, large, lengths, name)
    saved.update(documents=len(ids), token_lists=texts.count(None))
    return _assemble(saved, inverted, records, array("I", range(len(ids)))), saved


def _assemble(saved: Any, inverted: Inverted, records: Records, ranks: array[int]) -> Snapshot:
    settings, slots = to_settings(saved), inverted.slots
    gaps: frozenset[int] = frozenset()
    if saved["documents"] != slots:  # a gap has no terms, so few ids need be read
        empty = compress(range(slots), map(not_, inverted.lengths))
        gaps = frozenset([doc for doc in empty if records.ids[doc] is None])
    sizes = {records.size, len(records.texts), len(records.metadata), len(ranks)}
    if sizes != {slots} or saved["documents"] + len(gaps) != slots:
        raise ValueError("sizes disagree")

    def words() -> Lexicon:
        return Lexicon.of(count_words(records.searched(d, settings.fields) for d in range(slots)))

    contents = Contents(inverted, records, _Unlisted(words))
    token_lists = counted(saved["token_lists"], slots - len(gaps))
    segments = [Segment(contents, ranks, contents.length, token_lists, gaps)]
    if slots > runs.MAX_SLOTS:  # more than one segment may have
        others = (
            [d for d in range(slots) if d // runs.MAX_SLOTS != n and d not in gaps]
            for n in range(slots // runs.MAX_SLOTS + 1)
        )
        segments = [segments[0].without(docs).compacted(settings) for docs in others]
    counters = to_counters(saved, max(ranks, default=-1) + 1)
    return Snapshot(settings, [segment for segment in segments if segment.size], counters)


class _Unlisted(Lexicon):
    def __init__(self, make: Callable[[], Lexicon]) -> None:
        self._made = lru_cache(1)(make)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._made(), name)
