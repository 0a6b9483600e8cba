"""Reads format 1, which release 0.1.0 wrote. It has one checksum, so it is read whole."""

from __future__ import annotations

import json
from binascii import crc32
from io import BytesIO
from typing import Any

from ..corpus.documents import parse_ids
from ..corpus.records import Shelf
from ..corpus.snapshot import Snapshot
from ..engine import postings
from ..engine.segment import Layer
from ..errors import damaged
from .codec import to_numbers, to_text
from .format2 import assemble


def decode(body: bytes, checksum: int, file: str) -> tuple[Snapshot, dict[str, Any]]:
    if crc32(body) != checksum:
        raise damaged(file, "it fails the checksum")
    read, sections = BytesIO(body).read, []
    while prefix := read(8):
        sections.append(read(int.from_bytes(prefix, "little")))
    settings, ids, metadata, terms, large = (json.loads(to_text(part)) for part in sections[:5])
    text_sizes, text, length_bytes, _, list_sizes, entries = sections[5:]

    read, lengths = BytesIO(text).read, to_numbers("Q", length_bytes)
    texts = [None if size < 0 else to_text(read(size)) for size in to_numbers("q", text_sizes)]
    shelf = Shelf(parse_ids(ids), texts, [{**record} for record in metadata])

    read, lists = BytesIO(entries).read, {}
    for term, size in zip(terms, to_numbers("I", list_sizes)):
        data = read(size)  # entries of document << 8 | tf
        docs = [entry >> 8 for entry in to_numbers("I", data)]
        lists[term + ""] = postings.joined(b"", postings.pack(docs, data[::4], lengths), len(ids))
    if read() or len(lists) != len(terms) or not all(lists.values()):
        raise ValueError("sizes disagree")
    settings.update(documents=len(ids), length=sum(lengths), token_lists=texts.count(None))
    snapshot = assemble(settings, shelf, Layer(lists), large, lengths, range(len(ids)), file)
    return snapshot, settings["tokenizer"]
