"""Format 3: bundles that never change, and after them a *root* that says which are in use.

A commit appends its new bundles and a new root, and then points the file's head at that root.
"""

from __future__ import annotations

from binascii import crc32
from functools import partial
from typing import Any, Callable, Dict, Iterator, Mapping, NamedTuple, Sequence

from ..corpus.segment import Segment
from ..corpus.snapshot import Snapshot
from ..errors import blaming, damaged
from . import container
from .codec import from_json, from_numbers, from_text, to_json, to_numbers, to_text
from .container import HEAD_SIZE, Bundle, Head, Place, Read
from .contents import pack_contents, read_contents
from .settings import counted, from_settings, to_counters, to_settings

_TRAILER = 8  # bytes after the root, which give its size

Parts = Dict[Place, Any]  # what each bundle in use holds: contents, ranks, dead or sources


class Encoded(NamedTuple):
    head: Head
    parts: Parts
    settings: Any  # as the root has them
    pieces: Iterator[bytes]  # to be written, in order
    waste: int  # how many of the file's bytes would then be of no live document


def encode(snapshot: Snapshot, start: int = HEAD_SIZE, written: Parts | None = None) -> Encoded:
    """To be written from `start` on, in a file that has the `written` parts already."""
    places = {id(part): place for place, part in (written or {}).items()}
    parts: Parts = {}
    bundles: list[Bundle] = []
    end = start

    def place(part: Any, pack: Callable[[Any], Bundle]) -> Place:
        nonlocal end
        found = places.get(id(part))
        if found is None:
            bundles.append(pack(part))
            found = Place(end, bundles[-1].size, bundles[-1].checksum)
            end += found.size
        parts[found] = part
        return found

    segments: list[dict[str, Any]] = [
        {
            "contents": place(segment.contents, pack_contents),
            "ranks": place(segment.ranks, _pack_ranks),
            "dead": place(segment.dead, _pack_dead) if segment.dead else None,
            "purged": segment.is_purged,
            "length": segment.length,
            "token_lists": segment.token_lists,
        }
        for segment in snapshot.segments
    ]
    settings, counters = from_settings(snapshot), snapshot.counters
    root = from_json(
        {
            "settings": settings,
            **{**counters._asdict(), "retired": sorted(counters.retired)},
            "segments": segments,
            "sources": place(snapshot.sources, _pack_sources) if snapshot.sources else None,
        }
    )
    root += len(root).to_bytes(_TRAILER, "little")

    def pieces() -> Iterator[bytes]:
        for bundle in bundles:
            yield from bundle.pieces()
        yield root

    unused = end - HEAD_SIZE - sum([place.size for place in parts])
    dead = [_dead_share(s) * row["contents"].size for s, row in zip(snapshot.segments, segments)]
    head = Head(container.FORMAT, end + len(root), crc32(root))
    return Encoded(head, parts, settings, pieces(), unused + int(sum(dead)))


def decode(
    read: Read, head: Head, name: str, lazily: bool, known: Parts
) -> tuple[Snapshot, Parts, Any]:
    """The snapshot, as yet without its tokenizer; its parts; and its settings as they are saved.

    The `known` parts are not read again.
    """
    size = int.from_bytes(read(_TRAILER, head.end - _TRAILER), "little") + _TRAILER
    data = read(size, head.end - size) if size <= head.end - HEAD_SIZE else b""
    if not data or crc32(data) != head.checksum:
        raise damaged(name, "its directory fails the checksum")
    root = to_json(data[:-_TRAILER])
    parts: Parts = {}

    def part(saved: Sequence[int], make: Callable[[Mapping[str, Any], Bundle, str], Any]) -> Any:
        place = Place(*saved)
        counted(place.size, head.end - counted(place.start, head.end))
        found = known.get(place)
        parts[place] = found or make(*container.unpack(read, place, name, lazily), name)
        return parts[place]

    segments = []
    for row in root["segments"]:
        contents, ranks = part(row["contents"], read_contents), part(row["ranks"], _read_ranks)
        dead = part(row["dead"], _read_dead) if row["dead"] else frozenset()
        if not contents.records.size == len(ranks) > max(dead, default=0):
            raise ValueError("sizes disagree")
        length = counted(row["length"], contents.length)
        token_lists = counted(row["token_lists"], len(ranks) - len(dead))
        segments.append(
            Segment(contents, ranks, length, token_lists, dead, row["purged"] or not dead)
        )
    sources = part(root["sources"], read_sources) if root["sources"] else None
    counters = to_counters(root, root["next_rank"])
    snapshot = Snapshot(to_settings(root["settings"]), segments, counters, sources)
    return snapshot, parts, root["settings"]


def read_sources(sections: Mapping[str, Any], _: Bundle, file: str) -> Callable[[], str]:
    return partial(_text_of, sections["sources"], file)


def _text_of(section: Any, file: str) -> str:
    with blaming(file):
        return to_text(section[:])


def _dead_share(segment: Segment) -> float:
    if segment.is_purged:
        return 0.0
    live_terms = (segment.length + 1) / (segment.contents.length + 1)
    return 1 - min(live_terms, segment.size / segment.slots)


def _pack_sources(sources: Callable[[], str]) -> Bundle:
    return container.pack({"sources": from_text(sources())})


def _pack_ranks(ranks: Sequence[int]) -> Bundle:
    return container.pack({"ranks": from_numbers("I", ranks)})


def _pack_dead(dead: frozenset[int]) -> Bundle:
    return container.pack({"dead": from_numbers("I", sorted(dead))})


def _read_ranks(sections: Mapping[str, Any], *_: Any) -> Sequence[int]:
    return to_numbers("I", sections["ranks"][:])


def _read_dead(sections: Mapping[str, Any], *_: Any) -> frozenset[int]:
    return frozenset(to_numbers("I", sections["dead"][:]))
