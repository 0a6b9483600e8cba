"""New inverted indexes from old ones: several made one, or one without its dead."""

from __future__ import annotations

from array import array
from itertools import chain, compress
from typing import AbstractSet, Iterable, Sequence

from . import postings
from .grades import LARGE_TF
from .inverted import Dictionary, Inverted, Joined


def merged(parts: Sequence[Inverted]) -> Inverted:
    """Each one's documents follow those before it."""
    joined = Joined(parts)
    lists: dict[str, bytes] = {}
    for first, part in zip(joined.firsts, parts):
        own = dict(part.items())
        # The terms that stand once in one document all have the same list, so it is moved once.
        moved = {data: postings.shifted(postings.as_list(data), first) for data in {*own.values()}}
        for term, data in own.items():
            lists[term] = lists[term] + moved[data] if term in lists else moved[data]
    return Inverted.of_lists(lists, joined.large, joined.lengths)


def purged(old: Inverted, dead: AbstractSet[int], hints: Iterable[str]) -> Inverted:
    """With nothing left of the dead, and the others under the same numbers.

    `hints` are terms that the dead probably hold. If they miss any, every list is read.
    """
    lists, lengths = dict(old.dictionary.lists()), array("Q", old.lengths)
    span, left = (min(dead), max(dead)), sum([lengths[doc] for doc in dead])
    for tfs in old.large.values():
        left -= sum([tfs[doc] - LARGE_TF for doc in dead & tfs.keys()])
    for term in chain(hints, old.dictionary.lists()) if left else ():
        if term in lists:
            lists[term], removed = postings.without(lists[term], dead, span)
            if not lists[term]:
                del lists[term]
            left -= removed
            if not left:  # their lengths are accounted for
                break
    for doc in dead:
        lengths[doc] = 0
    large = _renumbered_large(old.large, dead, range(old.slots))
    return Inverted(Dictionary(lists), large, lengths, old.file)


def renumbered(old: Inverted, dead: AbstractSet[int]) -> Inverted:
    """Without the dead, and with the others numbered from 0 again."""
    is_live = [doc not in dead for doc in range(old.slots)]
    numbers = [0] * old.slots
    for number, doc in enumerate(compress(range(old.slots), is_live)):
        numbers[doc] = number
    lists = {}
    for term, data in old.items():
        docs, tfs, grades = postings.unpack(data)
        kept = list(map(is_live.__getitem__, docs))
        if True in kept:
            new = list(map(numbers.__getitem__, compress(docs, kept)))
            lists[term] = postings.pack(
                new, bytes(compress(tfs, kept)), bytes(compress(grades, kept))
            )
    lengths = array("Q", compress(old.lengths, is_live))
    return Inverted.of_lists(lists, _renumbered_large(old.large, dead, numbers), lengths)


def _renumbered_large(
    large: postings.Large, dead: AbstractSet[int], numbers: Sequence[int]
) -> postings.Large:
    kept = {t: {numbers[d]: tf for d, tf in large[t].items() if d not in dead} for t in large}
    return {term: tfs for term, tfs in kept.items() if tfs}
