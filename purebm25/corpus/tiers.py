"""When segments are merged and compacted.

A segment's *tier* is the logarithm of its size. A full tier is merged into one segment of the next,
so there are few segments, and each document is copied only a few times.
"""

from __future__ import annotations

from math import log
from typing import Iterable

from .segment import Segment, merged
from .settings import Settings

TIER_SIZE = 6  # segments
DEAD_SHARE = 4  # a segment is compacted once one document in this many is removed
# A segment above either of these is merged no further, which bounds the memory that merging takes.
MERGED_TERMS = 1_500_000
MERGED_DOCUMENTS = 100_000


def settled(segments: Iterable[Segment], settings: Settings) -> tuple[Segment, ...]:
    """Segments with the same live documents, the largest tiers first."""
    large: list[Segment] = []
    tiers: dict[int, list[Segment]] = {}

    def place(segment: Segment) -> None:
        if segment.length > MERGED_TERMS or segment.slots > MERGED_DOCUMENTS:
            large.append(segment)
            return
        number = int(log(segment.slots + 0.5, TIER_SIZE))
        tiers.setdefault(number, []).append(segment)
        if len(tiers[number]) == TIER_SIZE:
            place(merged(tiers.pop(number), settings))

    for segment in segments:
        if segment.size:
            is_hollow = len(segment.dead) * DEAD_SHARE > segment.slots
            place(segment.compacted(settings) if is_hollow else segment)
    return (*large, *[s for number in sorted(tiers, reverse=True) for s in tiers[number]])
