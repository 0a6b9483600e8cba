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

No overflow is lost. Terms go into one sum only while their highest levels total at most 255, and
a lane that overflows where the sums are added is set to 255. If many would, the sums are first
averaged in pairs, rounding up, and the unit doubles.
"""

from __future__ import annotations

from math import inf, sqrt
from struct import pack
from typing import Collection, Iterable, Iterator, Sequence

from . import postings
from .grades import GRADES
from .inverted import Joined
from .masks import among, docs_in, nonzero, without
from .scoring import Scoring
from .terms import Term, TermCache, from_keys, scatter, to_keys

RARE_LEVEL = 44  # the level of one use of the rarest term in a document of mean length
WEAK_LEVEL = 2.5  # a frequent term that cannot add this many units is slack
FEW_LEVELS = 12  # with fewer, thousands of documents would share the highest
LANES_SHARE = 120  # a term in fewer than one document of this many is quicker without lanes
LANES_DUE = 64  # making lanes costs as much as adding a posting for one document of this many
LANES_SETUP = 3000  # and a fixed cost besides, as of this many more documents
MOST_SUMS = 5  # more are sure to fill many lanes
MOST_FULL = 16  # lanes at 255, each of which must be scored
MARGIN = 1 + 1e-9  # covers float rounding in the scores that the bounds are compared with
CACHE_BASE = 3_000_000  # bytes
CACHE_PER_BYTE = 2  # of postings

_BYTES = bytes(range(256))
_DOWN = _BYTES[::-1]
_HALVED = bytes((level + 1) // 2 for level in range(256))
_ROUND_UP = int.from_bytes(b"\xff\xff\xff\0" * 256, "little")


class Bar:
    """The score to beat. The ranker raises it while documents are being offered."""

    __slots__ = ("score",)

    def __init__(self, score: float) -> None:
        self.score = score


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
        self._tables: dict[int, tuple[bytes, float]] = {}

    def suits(self, scoring: Scoring, mean_length: float, weight: float) -> bool:
        is_near = self.mean_length * 0.96 <= mean_length <= self.mean_length
        return scoring is self.scoring and is_near and weight * self.largest_part < 254 * self.unit

    def table(self, weight: float) -> tuple[bytes, float]:
        """Each grade's level, and the weight up to which those hold."""
        steps = int(weight / self._step) + 1 if weight > 0 else 1
        found = self._tables.get(steps)
        if found is None:  # one multiplication scales all the shares, and leaves each a top byte
            table = (self._shares * steps + _ROUND_UP).to_bytes(1024, "little")[3::4]
            found = self._tables[steps] = table, steps * self._step
        return found


class Lanes:
    """One run's terms with their levels, and the sums of them."""

    def __init__(self, inverted: Joined, scale: Scale) -> None:
        self.inverted, self.scale, self.slots = inverted, scale, inverted.slots
        self.cache = TermCache(CACHE_BASE + CACHE_PER_BYTE * inverted.size())
        self.guess = RARE_LEVEL / 2 * scale.unit  # at the k-th score, over the root of the terms
        self.high_bits = int.from_bytes(b"\x80" * self.slots, "little")
        self.carry_bits = self.high_bits << 1  # where a lane's overflow would land

    def term(self, token: str, idf: float, is_dense: bool, state: object) -> Term:
        """With the cached term's levels if they still bound it."""
        term = self.cache.terms.get(token)
        if term and idf <= term.limit and is_dense == bool(term.column):
            term = term.weighing(idf, state)
        else:
            term = self._unpack(token, idf, is_dense)
            term.idf, term.state = idf, state
        self.cache.put(term)
        return term

    def _unpack(self, token: str, weight: float, is_dense: bool) -> Term:
        table, limit = self.scale.table(weight)
        data = self.inverted.get(token)
        term = Term(token, limit, table[255])
        if data is None:
            term.top = 0
        elif is_dense:
            tfs, grades = postings.column(data, self.slots)
            if token in self.inverted.large:
                term.column = self.inverted.true_tfs(token, range(self.slots), tfs)
                term.size += 8 * self.slots
            elif postings.is_column(data) and self.inverted.is_resident:
                term.column = data  # which the segment holds anyway
            else:
                term.column = tfs
                term.size += self.slots
            if limit * self.scale.largest_part >= WEAK_LEVEL * self.scale.unit:
                self._give_lanes(term, grades.translate(table))
        else:
            docs, tfs, grades = postings.unpack(data)
            term.keys, term.tfs, term.levels = to_keys(docs), tfs, grades.translate(table)
            if token in self.inverted.large:
                term.tfs = self.inverted.true_tfs(token, docs, tfs)
            term.size += len(docs) * (4 if self.slots < 0x10000 else 6)
            if len(docs) * LANES_SHARE > self.slots:
                term.due = (self.slots + LANES_SETUP) // (len(docs) * LANES_DUE) + 1
        return term

    def promote(self, term: Term) -> None:
        """Count a use of a sparse term, which gets lanes once its uses would have paid for them."""
        term.due = max(0, term.due - 1)
        if not term.due and not term.lanes and self.cache.has_room_for_lanes():
            self.cache.drop(term.token)
            self._give_lanes(term, scatter(from_keys(term.keys), term.levels, self.slots))
            self.cache.put(term)

    def _give_lanes(self, term: Term, levels: bytes | bytearray) -> None:
        top, held = term.top, term.levels or levels
        while top and top not in held:  # the lower it is, the more terms fit in a sum
            top -= 1
        term.top, term.lanes = top, int.from_bytes(levels, "little")
        term.size += self.slots * 16 // 15  # CPython keeps 30 bits in 4 bytes

    def offers(
        self, terms: Sequence[Term], helpers: Collection[str], bar: Bar, k: int, mask: int | None
    ) -> Iterable[int]:
        """Each document that holds a term other than a helper and may score `bar`, once."""
        needed = [term for term in terms if term.token not in helpers] if helpers else terms
        room = 3 * k + self.slots // 200  # lanes do not pay for fewer postings than this
        for term in needed:
            room -= self.slots if term.column else len(term.keys)
            if room < 0:
                break
        else:
            docs = set(from_keys("".join([term.keys for term in needed])))
            return among(docs, mask, self.slots)
        zoom, is_all_needed = 1.0, len(needed) == len(terms)
        if not terms[-1].keys and sum([inf if t.keys else t.top for t in terms]) < FEW_LEVELS:
            terms, zoom = self._magnified([term for term in terms if term.column])
        offers = self._descending(terms, bar, mask, zoom)
        return offers if is_all_needed else _with_any(needed, offers)

    def _magnified(self, terms: Sequence[Term]) -> tuple[list[Term], float]:
        """Weak terms alone have too few levels to go by, so all get those of a higher weight."""
        total = sum([max(term.idf, 1e-9) for term in terms])
        zoom, magnified = 200 * self.scale.unit / self.scale.largest_part / total, []
        for old in terms:
            table, limit = self.scale.table(old.idf * zoom)
            magnified.append(Term(old.token, limit, table[255]))
            self._give_lanes(magnified[-1], self._grades(old).translate(table))
        return magnified, zoom

    def _descending(
        self, terms: Sequence[Term], bar: Bar, mask: int | None, zoom: float
    ) -> Iterator[int]:
        lanes, unit, slack = self._add(terms)
        unit /= zoom
        if mask is not None:
            lanes = (int.from_bytes(lanes, "little") & mask).to_bytes(self.slots, "little")
        # One pass lists the levels in use in a band, so that no search is made for the others. The
        # first band starts at a guess, which learns to be too high for about one query in 17.
        if len(terms) == 1:
            floor = int(terms[0].top * 0.9) or 1
        elif (floor := int(self.guess * sqrt(len(terms)) / (unit * zoom)) + 1) > 255:
            floor = 255
        else:
            self.guess *= 1.01
        ceiling, find = 256, lanes.find
        while ceiling > 1:
            band = lanes.translate(None, _BYTES[:floor] + _BYTES[ceiling:])
            for level in _DOWN.translate(None, _BYTES.translate(None, band)):  # a counting sort
                if level * unit + slack < bar.score and level < 255:
                    return
                doc = find(level)
                while doc >= 0:
                    yield doc
                    doc = find(level, doc + 1)
            if (floor - 1) * unit + slack < bar.score:
                return
            if ceiling == 256 and len(terms) > 1:
                self.guess = max(self.guess * 0.85, self.scale.unit)
            reach = int((bar.score - slack) / unit) if bar.score > slack else floor // 2
            floor, ceiling = max(1, min(reach, floor - 1)), floor

        weak = 0  # what is left holds weak terms alone
        for term in terms:
            if term.column and not term.lanes:
                weak |= nonzero(self._grades(term))
        left = without(weak, nonzero(lanes))
        yield from docs_in(left if mask is None else left & mask)

    def _grades(self, term: Term) -> bytes:
        data = self.inverted.get(term.token)
        return postings.column(data, self.slots)[1] if data else b""

    def _add(self, terms: Sequence[Term]) -> tuple[bytes | bytearray, float, float]:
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
        sums.append(total)

        halve, halvings = _BYTES, 0
        while True:  # until the unit is so coarse that few lanes fill up
            if len(sums) <= MOST_SUMS and rare_tops >> halvings <= 4096:
                total, full = self._sum(sums)
                if len(full) <= MOST_FULL:
                    break
            sums = list(map(self._mean, sums[::2], [*sums[1::2], 0]))
            halve, halvings = halve.translate(_HALVED), halvings + 1

        lanes = bytearray(total.to_bytes(self.slots + 1, "little") if total else self.slots + 1)
        for doc in full:  # take back its carry, or the next document would seem to hold a term
            lanes[doc + 1] = max(0, lanes[doc + 1] - 1)
        for doc in full:
            lanes[doc] = 255
        del lanes[-1]  # which only took the last lane's carry
        levels = b"".join(rare_levels)
        if halvings:
            levels = levels.translate(halve)
        for doc, level in zip(from_keys("".join(rare_keys)), levels):
            try:
                lanes[doc] = lanes[doc] + level  # a tenth quicker than +=
            except ValueError:
                lanes[doc] = 255
        return lanes, self.scale.unit * (1 << halvings), weak * self.scale.largest_part

    def _sum(self, sums: list[int]) -> tuple[int, list[int]]:
        """The total, and the lane of each overflow in it, up to one too many."""
        total = sums[0]
        full: list[int] = []
        for other in sums[1:]:
            both = total + other
            total, carries = both, (both ^ total ^ other) & self.carry_bits
            while carries and len(full) <= MOST_FULL:
                bit = carries.bit_length() - 1
                carries ^= 1 << bit
                full.append(bit // 8 - 1)
        return total, full

    def _mean(self, a: int, b: int) -> int:
        """Each lane's mean, rounded up: (a | b) - (a ^ b) / 2, with no bit crossing lanes."""
        halved = (a ^ b) >> 1
        return (a | b) - (halved ^ halved & self.high_bits)


def _with_any(needed: Sequence[Term], docs: Iterable[int]) -> Iterator[int]:
    for doc in docs:
        key = chr(doc)
        for term in needed:
            if term.column[doc] if term.column else key in term.keys:
                yield doc
                break
