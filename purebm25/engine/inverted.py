"""The postings of one state of a collection, and the edits that make the next state.

There is a large *base*, which states share, and a small *tail* of the documents added since. An
edit copies only small things. `folded` makes one base of both, without the dead.
"""

from __future__ import annotations

from array import array
from itertools import chain
from typing import Any, Iterable, Iterator, NamedTuple, Sequence

from . import postings
from .grades import LARGE_TF
from .postings import Batch, Large
from .segment import EMPTY, Layer, Segment


class Inverted(NamedTuple):
    """The tail's documents are numbered after the base's. A folded-out one leaves a gap."""

    base: Segment = EMPTY
    tail: Segment = EMPTY
    size: int = 0  # live documents
    length: int = 0  # theirs in all

    @property
    def slots(self) -> int:
        return len(self.base.lengths) + len(self.tail.lengths)

    @property
    def changes(self) -> int:
        """How many documents were added or removed since the last fold."""
        return len(self.tail.lengths) + len(self.base.dead) + len(self.tail.dead)

    def locate(self, doc: int) -> tuple[Segment, int]:
        split = len(self.base.lengths)
        return (self.base, doc) if doc < split else (self.tail, doc - split)

    def rank(self, doc: int) -> int:
        segment, doc = self.locate(doc)
        return segment.ranks[doc]

    def length_of(self, doc: int) -> int:
        segment, doc = self.locate(doc)
        return segment.lengths[doc]

    def is_dead(self, doc: int) -> bool:
        segment, doc = self.locate(doc)
        return doc in segment.dead

    def dead(self) -> list[int]:
        return [*self.base.dead, *map(len(self.base.lengths).__add__, self.tail.dead)]

    def df(self, term: str) -> int:
        df = self.base.df(term)
        return df + self.tail.df(term) if self.tail.layers else df

    def between(self, low: str, high: str) -> list[str]:
        """The terms from `low` up to `high`. Some may stand only in dead documents."""
        found = [layer.between(low, high) for layer in self.base.layers + self.tail.layers]
        return found[0] if len(found) == 1 else sorted(set(chain.from_iterable(found)))

    def dfs(self) -> dict[str, int]:
        """Each term's, once folded."""
        lists = _lists(self.base)
        return dict(zip(lists, map(postings.count, map(self.base.checked, lists.values()))))

    def added(self, batch: Batch, ranks: Sequence[int] | None = None) -> Inverted:
        """With these documents after the others. They rank last too, unless `ranks` is given."""
        tail, slots = self.tail, self.slots + len(batch.lengths)
        postings.check_room(slots)
        by = len(tail.lengths) - batch.first
        layers, lists = list(tail.layers), dict(_shifted(batch.lists, by)) if by else batch.lists
        # Layers merge as a binary counter carries, so each posting is copied but a few times.
        while layers and len(layers[-1].lists()) < 2 * len(lists):
            lists = _merged(layers.pop().lists(), lists)
        tail = tail._replace(
            layers=(*layers, Layer(lists)),
            large=_with_large(tail.large, batch.large, by),
            lengths=array("Q", tail.lengths) + batch.lengths,
            ranks=array("I", tail.ranks) + array("I", ranks or range(self.slots, slots)),
        )
        size, length = self.size + len(batch.lengths), self.length + sum(batch.lengths)
        return Inverted(self.base, tail, size, length)

    def removed(self, docs: Sequence[int]) -> Inverted:
        base, tail, split = self.base, self.tail, len(self.base.lengths)
        return Inverted(
            base._replace(dead=base.dead.union([doc for doc in docs if doc < split])),
            tail._replace(dead=tail.dead.union([doc - split for doc in docs if doc >= split])),
            self.size - len(docs),
            max(0, self.length - sum(map(self.length_of, docs))),
        )

    def folded(self, hints: Iterable[str] = ()) -> Inverted:
        """The same documents under the same numbers, all in the base.

        `hints` are terms that the dead probably hold. If they miss any, every list is read.
        """
        if not self.changes:
            return self
        base, tail, split, slots = self.base, self.tail, len(self.base.lengths), self.slots
        lists = base.layers[0].copy() if base.layers else {}
        later, hints = _lists(tail), set(hints)
        if tail.dead:
            later = dict(later)
            _purge(tail, later, hints)
        _purge(base, lists, hints)
        if not lists and not split:
            lists, later = dict(later), {}
        # Columns must grow with the documents, whether or not the new ones hold their terms.
        long = [term for term in postings.long_ones(lists, split or slots) if term not in later]
        for term, data in chain(_shifted(later, split), dict.fromkeys(long, b"").items()):
            lists[term] = postings.joined(lists.get(term, b""), data, slots)

        lengths, dead = array("Q", base.lengths) + array("Q", tail.lengths), set(self.dead())
        for doc in dead:
            lengths[doc] = 0
        large = _renumbered(_with_large(base.large, tail.large, split), dead, range(slots))
        ranks = array("I", base.ranks) + array("I", tail.ranks)
        segment = Segment((Layer(lists),), large, lengths, ranks, file=base.file)
        return Inverted(segment, EMPTY, self.size, self.length)

    def renumbered(self, docs: Sequence[int]) -> Inverted:
        """Once folded: only these documents, given ascending, and numbered from 0."""
        base, numbers = self.base, [0] * self.slots
        for number, doc in enumerate(docs):
            numbers[doc] = number
        lengths, lists = array("Q", map(base.lengths.__getitem__, docs)), {}
        for term, data in _lists(base).items() if docs else ():
            old, tfs, _ = postings.unpack(base.checked(data))
            data = postings.pack(list(map(numbers.__getitem__, old)), tfs, lengths)
            lists[term] = postings.joined(b"", data, len(docs))
        large = _renumbered(base.large, set(), numbers)
        segment = Segment((Layer(lists),), large, lengths, (), file=base.file)
        in_order = [numbers[doc] for doc in sorted(docs, key=base.ranks.__getitem__)]
        return self._replace(base=segment).ordered(in_order)

    def ordered(self, docs: Sequence[int]) -> Inverted:
        """Once folded: with the live documents in this insertion order."""
        ranks = array("I", bytes(4 * self.slots))
        for rank, doc in enumerate(docs):
            ranks[doc] = rank
        return self._replace(base=self.base._replace(ranks=ranks))


def concatenated(batches: Iterable[Batch], first: int) -> Batch:
    """One batch of several that follow on from each other."""
    whole = Batch(first, {}, {}, array("Q"))
    lists: dict[str, Any] = whole.lists  # one that is met again grows in place, as a bytearray
    for batch in batches:
        for term, data in batch.lists.items():
            held = lists.setdefault(term, data)
            if type(held) is bytearray:
                held += data
            elif held is not data:
                lists[term] = bytearray(held + data)
        for term, tfs in batch.large.items():
            whole.large.setdefault(term, {}).update(tfs)
        whole.lengths.extend(batch.lengths)
    for term, held in lists.items():
        lists[term] = bytes(held)
    return whole


def _lists(segment: Segment) -> dict[str, bytes]:
    lists: dict[str, bytes] = {}
    for layer in segment.layers:
        lists = _merged(lists, layer.lists()) if lists else layer.lists()
    return lists


def _merged(earlier: dict[str, bytes], later: dict[str, bytes]) -> dict[str, bytes]:
    lists = {**earlier, **later}
    for term in earlier.keys() & later.keys():
        lists[term] = earlier[term] + later[term]
    return lists


def _shifted(lists: dict[str, bytes], by: int) -> Iterator[tuple[str, bytes]]:
    return ((term, postings.shifted(data, by) if by else data) for term, data in lists.items())


def _with_large(large: Large, later: Large, by: int) -> Large:
    moved = {term: {doc + by: tf for doc, tf in tfs.items()} for term, tfs in later.items()}
    return {**large, **{term: {**large.get(term, {}), **tfs} for term, tfs in moved.items()}}


def _renumbered(large: Large, dead: set[int], numbers: Sequence[int]) -> Large:
    kept = {t: {numbers[d]: tf for d, tf in large[t].items() if d not in dead} for t in large}
    return {term: tfs for term, tfs in kept.items() if tfs}


def _purge(segment: Segment, lists: dict[str, bytes], hints: set[str]) -> None:
    """Take the segment's dead out of `lists`, stopping once their lengths are accounted for."""
    dead = segment.dead
    if not dead:
        return
    span, left = (min(dead), max(dead)), sum([segment.lengths[doc] for doc in dead])
    for tfs in segment.large.values():
        left -= sum([tfs[doc] - LARGE_TF for doc in dead.intersection(tfs)])

    def terms() -> Iterator[str]:
        yield from [term for term in hints if term in lists]
        yield from postings.perhaps_holding(lists, dead)

    for term in terms():
        if not left:
            break
        lists[term], removed = postings.without(lists[term], dead, span)
        left -= removed
        if not lists[term]:
            del lists[term]
