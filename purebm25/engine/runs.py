"""Segments of like size are searched as one *run*, since each run has a fixed cost for a query.

Unpacked terms are cached by run. An edit changes only the small segments at the end, so the runs
of large ones, and their caches, outlive it.
"""

from __future__ import annotations

import sys
from array import array
from typing import AbstractSet, Iterator, NamedTuple, Protocol, Sequence

from .inverted import Inverted
from .lanes import Lanes
from .parts import Parts

MAX_SLOTS = sys.maxunicode  # the fast path needs a character for each document of a run
SPREAD = 16  # a segment this many times smaller than a run's first starts the next run


class Segment(Protocol):
    """What ranking needs to know of a segment."""

    @property
    def inverted(self) -> Inverted: ...

    @property
    def ranks(self) -> array[int]:
        """Each document's place in the insertion order, which breaks ties."""

    @property
    def stale(self) -> AbstractSet[int]:
        """The removed documents whose postings may still be there."""


class Run(NamedTuple):
    first: int  # the number of its first document, in the whole index
    lanes: Lanes
    parts: Parts
    ranks: array[int]
    dead: AbstractSet[int]


def grouped(segments: Sequence[Segment]) -> Iterator[list[Segment]]:
    group: list[Segment] = []
    slots = 0
    for segment in segments:
        size = segment.inverted.slots
        if group and (size * SPREAD < group[0].inverted.slots or slots + size > MAX_SLOTS):
            yield group
            group, slots = [], 0
        group.append(segment)
        slots += size
    if group:
        yield group


def run_of(group: Sequence[Segment], first: int, lanes: Lanes, parts: Parts) -> Run:
    if len(group) == 1:
        return Run(first, lanes, parts, group[0].ranks, group[0].stale)
    ranks = array("I")
    dead: set[int] = set()
    for segment in group:
        dead.update(map(len(ranks).__add__, segment.stale))
        ranks += segment.ranks
    return Run(first, lanes, parts, ranks, dead)
