"""The fast path: name the few documents that can reach the top k, without scoring the rest.

What a term adds to a document is rounded up to a whole number of `unit`s, its *level*. A frequent
term's levels are the bytes of one big integer, a *lane* per document, so one integer addition
adds the term to every document, in C. Rare terms are added to the sum's bytes one by one. Terms
too weak to matter are left out, and the most they can add is carried as `slack`.

No winner is missed, because for every document

    score <= lane * unit + slack,   or its lane is 255, which stands for "any score".

Documents are offered from the highest lane down, until that bound falls below the k-th best
exact score. This file computes no score that a caller sees, so a looser bound costs only time.

No lane overflows, because terms go into one sum only while their largest levels total at most
255. A query that needs several sums has them averaged in pairs, rounding up, and the unit doubles.
"""

from __future__ import annotations

from itertools import compress
from math import sqrt
from operator import itemgetter
from typing import Iterator, Sequence

from .terms import Term, from_keys, scatter
from .weights import Weights

RARE_LEVEL = 36  # the level of one use of the rarest term in a document of mean length
WEAK_LEVEL = 2.5  # a frequent term that cannot add this many units is slack
MARGIN = 1 + 1e-9  # covers float rounding in the scores that the bounds are compared with

_BYTES = bytes(range(256))
_HALVED = bytes((level + 1) // 2 for level in range(256))


class Lanes:
    def __init__(self, weights: Weights, share: int) -> None:
        self.share = share  # a term in one document of this many gets lanes
        self.optimism = 0.4  # scales the guess at the k-th highest lane, and learns from misses
        self.parts = weights.parts
        self.slots = len(self.parts)
        self.low_bits = int.from_bytes(b"\x7f" * self.slots, "little")
        # Between them these two idfs are the largest, since okapi may lift the commonest terms.
        idf = max(weights.idf(1), weights.idf(weights.size), 1e-3) if weights.size else 1.0
        self.largest_part = weights.largest_part
        usual_part = weights.scoring.tf_parts([1], 1.0)[0]
        self.unit = idf * max(usual_part / RARE_LEVEL, self.largest_part / 250)

    def bound(self, term: Term, docs: Sequence[int], tfs: Sequence[int], has_room: bool) -> None:
        """Work out a new term's levels."""
        scale, parts = max(term.idf, 0.0) / self.unit, self.parts
        if term.column and scale * self.largest_part < WEAK_LEVEL:
            return
        levels = bytes([int(scale * parts[doc][tf]) + 1 for doc, tf in zip(docs, tfs)])
        term.top = max(set(levels))
        if term.column or (has_room and len(levels) * self.share >= self.slots):
            term.lanes = int.from_bytes(scatter(docs, levels, self.slots), "little")
        else:
            term.levels = levels

    def candidates(
        self, terms: Sequence[Term], bar: Sequence[float], mask: int | None
    ) -> Iterator[int]:
        """Each document that holds a term and may score `bar[0]` or more, once.

        The caller raises `bar[0]` as it goes. `mask` has 255 in each allowed document's lane.
        """
        lanes, unit, slack, scale = self._add(terms)
        floor = min(int(self.optimism * scale), 254) + 1
        self.optimism = min(self.optimism * 1.01, 2.0)
        if mask is not None:
            lanes = (int.from_bytes(lanes, "little") & mask).to_bytes(self.slots, "little")
        find = lanes.find
        ceiling = 256
        while ceiling > 1:
            # One pass lists the levels in use in a band, so that no search is made for the others.
            in_use = set(lanes.translate(None, _BYTES[:floor] + _BYTES[ceiling:]))
            for level in sorted(in_use, reverse=True):
                if level * unit + slack < bar[0] and level < 255:
                    return
                doc = find(level)
                while doc >= 0:
                    yield doc
                    doc = find(level, doc + 1)
            if (floor - 1) * unit + slack < bar[0]:
                return
            if ceiling == 256:
                self.optimism = max(self.optimism * 0.92, 0.05)  # about one query in nine
            reach = int((bar[0] - slack) / unit) if bar[0] > slack else floor // 2
            ceiling, floor = floor, max(1, min(floor - 1, reach))

        # What is left holds weak terms alone.
        weak = [term.column for term in terms if not term.top]
        if weak:
            docs: Sequence[int] = range(self.slots)
            if mask is not None:
                docs = list(compress(docs, mask.to_bytes(self.slots, "little")))
            for doc in docs:
                if not lanes[doc] and any(map(itemgetter(doc), weak)):
                    yield doc

    def _add(self, terms: Sequence[Term]) -> tuple[bytes | bytearray, float, float, float]:
        """The summed lanes, their unit, the slack, and how high the best lanes tend to run."""
        sums, rare_keys, rare_levels = [], [], []
        total = highest = tops = rare_tops = 0
        room = 255
        weak_idf = 0.0
        for term in terms:
            top = term.top
            tops += top
            if top > highest:
                highest = top
            if term.lanes:
                if top > room:
                    sums.append(total)
                    total, room = 0, 255
                total = total + term.lanes if total else term.lanes
                room -= top
            elif top:
                rare_keys.append(term.keys)
                rare_levels.append(term.levels)
                rare_tops += top
            elif term.idf > 0:
                weak_idf += term.idf
        sums.append(total)

        halve, halvings = _BYTES, 0
        # Many rare terms would fill lanes to 255, so they too call for a coarser unit.
        while len(sums) > 1 or rare_tops >> halvings > 4096:
            pairs = zip(sums[::2], [*sums[1::2], 0])
            sums = [(a | b) - ((a ^ b) >> 1 & self.low_bits) for a, b in pairs]
            halve, halvings = halve.translate(_HALVED), halvings + 1

        lanes = bytearray(sums[0].to_bytes(self.slots, "little") if sums[0] else self.slots)
        levels = b"".join(rare_levels)
        if halvings:
            levels = levels.translate(halve)
        for doc, level in zip(from_keys("".join(rare_keys)), levels):
            try:
                lanes[doc] += level
            except ValueError:
                lanes[doc] = 255
        unit = self.unit * (1 << halvings) * MARGIN
        slack = weak_idf * self.largest_part * MARGIN
        return lanes, unit, slack, sqrt(highest * tops) / (1 << halvings)
