"""The fast path: name the few documents that can reach the top k, without scoring the rest.

What a term adds to a document is rounded up to a whole number of `unit`s, its *level*. Levels are
one `bytes.translate` of the postings' grades. A frequent term's levels are the bytes of one big
integer, a *lane* per document, so one integer addition adds the term to every document, in C.
Rare terms are added to the sum's bytes one by one. Terms too weak to matter are left out, and the
most they can add is carried as `slack`.

No winner is missed, because for every document

    score <= lane * unit + slack,   or its lane is 255, which stands for "any score".

Documents are offered from the highest lane down, until that bound falls below the k-th best
exact score. This file computes no score that a caller sees, so a looser bound costs only time.
That is also why levels outlive an edit: they stay bounds while the mean length and the term's
weight are no higher than those they were made for.

No lane overflows, because terms go into one sum only while their highest levels total at most 255,
and two sums are joined only if no lane carries. Any that are left are averaged in pairs, rounding
up, and the unit doubles.
"""

from __future__ import annotations

from itertools import repeat
from math import inf
from struct import pack
from typing import Collection, Iterable, Iterator, Sequence

from . import postings
from .grades import GRADES
from .masks import among, docs_in, nonzero
from .scoring import Scoring
from .segment import Segment
from .terms import Term, TermCache, from_keys, scatter, to_keys

RARE_LEVEL = 40  # the level of one use of the rarest term in a document of mean length
WEAK_LEVEL = 2.5  # a frequent term that cannot add this many units is slack
LANES_SHARE = 110  # a term in fewer than one document of this many is quicker without lanes
LANES_DUE = 24  # it gets them once its uses have cost a posting for one document of this many
MARGIN = 1 + 1e-9  # covers float rounding in the scores that the bounds are compared with
CACHE_BASE = 3_000_000  # bytes
CACHE_PER_BYTE = 2  # of postings

_BYTES = bytes(range(256))
_HALVED = bytes((level + 1) // 2 for level in range(256))
_ROUND_UP = int.from_bytes(b"\xff\xff\xff\0" * 256, "little")


class Scale:
    """Turns grades into levels, for weights and a mean length up to these."""

    def __init__(self, scoring: Scoring, mean_length: float, weight: float) -> None:
        self.scoring, self.mean_length = scoring, mean_length * 1.005  # with room for edits
        self.largest_part = largest = scoring.largest_part * MARGIN
        self.unit = weight * max(scoring.tf_part(1, 1.0) / RARE_LEVEL, largest / 240)
        self._step = self.unit / largest / 16  # the weight that adds at most 1/16 of a unit
        factors = [scoring.length_factor(length, self.mean_length) for _, length in GRADES[1:]]
        parts = map(scoring.tf_part, [tf for tf, _ in GRADES[1:]], factors)
        # Each grade's part in 2 ** -20 of the largest, side by side in 32 bits each.
        shares = [0, *[min(int(part * MARGIN / largest * 2**20) + 1, 2**20) for part in parts]]
        self._shares = int.from_bytes(pack("<256I", *shares), "little")
        self._tables: dict[int, bytes] = {}

    def suits(self, scoring: Scoring, mean_length: float, weight: float) -> bool:
        is_near = self.mean_length * 0.96 <= mean_length <= self.mean_length
        return scoring is self.scoring and is_near and weight * self.largest_part < 254 * self.unit

    def table(self, weight: float) -> tuple[bytes, float]:
        """Each grade's level, and the weight up to which those hold."""
        steps = int(max(weight, 0) / self._step) + 1
        table = self._tables.get(steps)
        if table is None:  # one multiplication scales all the shares, and leaves each a top byte
            table = (self._shares * steps + _ROUND_UP).to_bytes(1024, "little")[3::4]
            self._tables[steps] = table
        return table, steps * self._step


class Lanes:
    """One segment's terms with their levels, and the sums of them."""

    def __init__(self, segment: Segment, scale: Scale, size: int) -> None:
        self.segment, self.scale, self.slots = segment, scale, len(segment.lengths)
        self.cache = TermCache(CACHE_BASE + CACHE_PER_BYTE * size)
        self.high_bits = int.from_bytes(b"\x80" * self.slots, "little")
        self.carry_bits = self.high_bits << 1  # where a lane's overflow would land

    def terms(self, tokens: Sequence[str], weights: Sequence[float]) -> list[Term]:
        """For each token, a term whose levels bound it at that weight."""
        terms, cached = [], self.cache.terms.get
        for token, weight in zip(tokens, weights):
            term = cached(token)
            if term is None or weight > term.limit:
                term = self._prepare(token, weight)
            elif term.uses == term.due:
                term = self._promote(term)
            term.uses += 1
            terms.append(term)
        return terms

    def warm_up(self, token: str, weight: float) -> None:
        term = self._prepare(token, weight)
        if term.keys:
            self._promote(term)

    def _prepare(self, token: str, weight: float) -> Term:
        table, limit = self.scale.table(weight)
        data = self.segment.get(token)
        term = Term(token, limit, table[255])
        if data is None:
            pass
        elif postings.is_column(data):
            tfs, grades = postings.column(data)
            term.column = data
            if token in self.segment.large:
                term.column = self.segment.true_tfs(token, range(self.slots), tfs)
                term.size += 8 * self.slots
            elif self.segment.file:  # so `data` is a copy
                term.column = tfs
                term.size += self.slots
            if limit * self.scale.largest_part >= WEAK_LEVEL * self.scale.unit:
                self._give_lanes(term, grades.translate(table))
        else:
            docs, tfs, grades = postings.unpack(data)
            term.keys, term.tfs, term.levels = to_keys(docs), tfs, grades.translate(table)
            if token in self.segment.large:
                term.tfs = self.segment.true_tfs(token, docs, tfs)
            term.size += len(docs) * (4 if self.slots < 0x10000 else 6)
            if len(docs) * LANES_SHARE > self.slots:
                term.due = self.slots // (len(docs) * LANES_DUE) or 1
        self.cache.put(term)
        return term

    def _promote(self, old: Term) -> Term:
        if not self.cache.has_room_for_lanes():
            return old
        term = Term(old.token, old.limit, old.top)
        term.keys, term.tfs, term.size, term.uses = old.keys, old.tfs, old.size, old.uses
        self._give_lanes(term, scatter(from_keys(old.keys), old.levels, self.slots))
        self.cache.put(term)
        return term

    def _give_lanes(self, term: Term, levels: bytes | bytearray) -> None:
        term.lanes = int.from_bytes(levels, "little")
        term.size += self.slots * 16 // 15  # CPython keeps 30 bits in 4 bytes

    def offers(
        self, terms: Sequence[Term], helpers: Collection[str], k: int, mask: int | None
    ) -> Iterable[tuple[float, int]]:
        """Each document that holds a term other than a helper, once, with a bound on its score.

        Bounds never rise. Document -1 is none, and only lets the caller stop before more work.
        """
        needed = [term for term in terms if term.token not in helpers] if helpers else terms
        room = 3 * k + self.slots // 200  # lanes do not pay for fewer postings than this
        for term in needed:
            room -= len(term.keys) if term.column is None else self.slots
            if room < 0:
                break
        else:
            docs = set(from_keys("".join([term.keys for term in needed])))
            return zip(repeat(inf), among(docs, mask, self.slots))
        zoom = 1.0
        if not term.lanes and not term.keys and not any(t.lanes or t.keys for t in terms):
            terms, zoom = self._magnified(terms)
        offers = self._descending(terms, k, mask, zoom)
        return offers if len(needed) == len(terms) else _holding(needed, offers)

    def _magnified(self, terms: Sequence[Term]) -> tuple[list[Term], float]:
        """Weak terms alone have no levels to go by, so all get those of a higher weight."""
        zoom = 200 * self.scale.unit / self.scale.largest_part / sum([t.limit for t in terms])
        magnified = []
        for old in terms:
            table, limit = self.scale.table(old.limit * zoom)
            magnified.append(Term(old.token, limit, table[255]))
            self._give_lanes(magnified[-1], self._grades(old).translate(table))
        return magnified, zoom

    def _descending(
        self, terms: Sequence[Term], k: int, mask: int | None, zoom: float
    ) -> Iterator[tuple[float, int]]:
        lanes, unit, slack = self._add(terms)
        unit /= zoom
        if mask is not None:
            lanes = (int.from_bytes(lanes, "little") & mask).to_bytes(self.slots, "little")
        # One pass lists the levels in use in a band, so that no search is made for the others. The
        # first band starts at the best of a sample, which some k * 16 documents are likely to beat.
        floor, ceiling, find = max(lanes[:: k * 16 + 1]) or 1, 256, lanes.find
        while ceiling > 1:
            in_use = set(lanes.translate(None, _BYTES[:floor] + _BYTES[ceiling:]))
            for level in sorted(in_use, reverse=True):
                bound, doc = level * unit + slack if level < 255 else inf, find(level)
                while doc >= 0:
                    yield bound, doc
                    doc = find(level, doc + 1)
            yield (floor - 1) * unit + slack, -1
            floor, ceiling = floor * 2 // 3 or 1, floor

        weak = 0  # what is left holds weak terms alone
        for term in terms:
            if term.column and not term.lanes:
                weak |= nonzero(self._grades(term))
        for doc in docs_in(weak & ~nonzero(lanes) & (-1 if mask is None else mask)):
            yield slack, doc

    def _grades(self, term: Term) -> bytes:
        return postings.column(self.segment.get(term.token) or b"")[1] if term.column else b""

    def _add(self, terms: Sequence[Term]) -> tuple[bytes, float, float]:
        """The summed lanes, their unit and the slack."""
        sums, rare_keys, rare_levels = [], [], []
        total = rare_tops = 0
        room, weak = 255, 0.0
        for term in terms:
            if term.lanes:
                if term.top > room:
                    sums.append(total)
                    total, room = 0, 255
                total = total + term.lanes if total else term.lanes
                room -= term.top
            elif term.keys:
                rare_keys.append(term.keys)
                rare_levels.append(term.levels)
                rare_tops += term.top
            elif term.column:
                weak += term.limit
        while sums:  # few documents hold every term at its highest, so the sums often fit in one
            both = total + sums[-1]
            if (both ^ total ^ sums[-1]) & self.carry_bits:
                break
            total = both
            sums.pop()
        sums.append(total)

        halve, halvings = _BYTES, 0
        # Many rare terms would fill lanes to 255, so they too call for a coarser unit.
        while len(sums) > 1 or rare_tops >> halvings > 4096:
            sums = list(map(self._mean, sums[::2], [*sums[1::2], 0]))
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
        return bytes(lanes), self.scale.unit * (1 << halvings), weak * self.scale.largest_part

    def _mean(self, a: int, b: int) -> int:
        """Each lane's mean, rounded up: (a | b) - (a ^ b) / 2, with no bit crossing lanes."""
        halved = (a ^ b) >> 1
        return (a | b) - (halved ^ halved & self.high_bits)


def _holding(
    needed: Sequence[Term], offers: Iterable[tuple[float, int]]
) -> Iterator[tuple[float, int]]:
    for bound, doc in offers:
        key = chr(max(doc, 0))
        for term in needed:
            if key in term.keys if term.column is None else term.column[doc]:
                break
        else:
            doc = -1
        yield bound, doc
