"""Exact scores and the top k, for one state of a collection under one set of parameters."""

from __future__ import annotations

import sys
from collections import Counter
from contextlib import suppress
from heapq import heappushpop
from itertools import filterfalse, islice, repeat
from math import inf
from typing import Callable, Collection, Iterable, Iterator, List, Sequence, Tuple

from . import postings
from .inverted import Inverted
from .lanes import Bar, Lanes, Scale
from .masks import among, mask_of, nonzero
from .parts import AnyTf, Parts
from .scoring import Scoring
from .segment import Segment
from .terms import Term

MERGE_ABOVE = 48  # in a longer query, a repeated term is scored once and multiplied
LANES_TERMS = 4096  # in a longer query, the rounded-up levels bound too loosely to help
LANES_SLOTS = sys.maxunicode  # the fast path needs a character for each document
DFS_KEPT = 30_000
WARM_SHARE = 600  # `warm_up` passes over a term in fewer than one document of this many
WARM_PER_BYTE = 0.38  # of postings, that it may spend
WARM_MOST = 16_000_000  # bytes; a large index gains little for the memory

Ranked = Tuple[float, int, int]  # a score, minus the document's rank, and the document
Plan = Tuple[List[Term], List[Term], List[Term]]  # all, for bounds; dense and sparse, for scores


class Ranker:
    """Never changes once made, but for its caches. An edit makes a new one from the `previous`.

    Both scoring loops here add the same products in the same order, dense terms and then sparse
    ones. Which is which goes by df, not by how a term is stored. So a document's score is the very
    same float whichever loop gives it, and however the index came to be.
    """

    def __init__(self, inverted: Inverted, scoring: Scoring, previous: Lanes | None = None) -> None:
        self.inverted, self.scoring, size = inverted, scoring, max(0, inverted.size)
        self.slots = inverted.slots
        self.mean_length = inverted.length / size if size else 0.0
        is_okapi = scoring.variant == "okapi"  # whose postings must be folded
        self.mean_idf = scoring.mean_idf(size, inverted.dfs().values()) if is_okapi else 0.0
        self._dense_from = postings.frequent_from(size)
        self._state = object()  # tells its own terms in a cache that it shares with other rankers
        self._dfs: dict[str, int] = {}
        self._idfs: dict[int, float] = {}  # by df

        # Between them these two idfs are the largest, since okapi may lift the commonest terms.
        needs = scoring, self.mean_length, max(self.idf(1), self.idf(size), 1e-3) if size else 1.0
        scale = previous.scale if previous and previous.scale.suits(*needs) else Scale(*needs)
        base, tail = inverted.base, inverted.tail
        if not previous or previous.scale is not scale or previous.segment.layers != base.layers:
            previous = Lanes(base, scale, sum([layer.size() for layer in base.layers]))
        self.base_lanes = previous
        self._segments = [(0, base, previous, Parts(scoring, self.mean_length, base.lengths))]
        if tail.lengths:
            lanes = Lanes(tail, scale, previous.cache.budget // 8)
            parts = Parts(scoring, self.mean_length, tail.lengths)
            self._segments.append((len(base.lengths), tail, lanes, parts))

    def warm_up(self) -> None:
        """Make the tables and unpack the longest lists now, as nearly every query needs some."""
        _, segment, lanes, parts = self._segments[0]
        parts.filled()
        lists = segment.layers[0].lists()
        room = min(WARM_MOST, sum(map(len, lists.values())) * WARM_PER_BYTE)
        for token in postings.longest_lists(lists, lanes.slots // WARM_SHARE + 2):
            if lanes.cache.used > room or lanes.slots > LANES_SLOTS:
                break
            self._term(lanes, token)

    def df(self, token: str, keep: bool = True) -> int:
        df = self._dfs.get(token)
        if df is None:
            df = self.inverted.df(token)
            if not 0 < df <= self.inverted.size:  # whatever a forged file claims
                return 0
            if keep:
                if len(self._dfs) >= DFS_KEPT:
                    self._dfs = {}
                self._dfs[token] = df
        return df

    def idf(self, df: int) -> float:
        idf = self._idfs.get(df)
        if idf is None:
            idf = self._idfs[df] = self.scoring.idf(self.inverted.size, df, self.mean_idf)
        return idf

    def weight(self, token: str) -> float | None:
        """Its idf, or None if no document holds it."""
        return self._weight(token, self.df(token))

    def _weight(self, token: str, df: int) -> float | None:
        return self.idf(df) if df else None

    def top(
        self,
        tokens: Sequence[str],
        k: int,
        mask: int | None = None,
        accept: Callable[[int], bool] | None = None,
        helpers: Collection[str] = (),
    ) -> list[Ranked]:
        """The best `(score, -rank, document)`, best first, among documents that hold a token.

        `helpers` add to a score but make no hit. A document must be in `mask` and pass `accept`,
        which is asked only about those that may enter the top k.
        """
        best: list[Ranked] = []  # a heap once it has k, with the worst on top
        for first, segment, lanes, parts in self._segments if tokens and k else ():
            allowed = mask if mask is None or not first else mask >> 8 * first
            if k * 4 <= lanes.slots <= LANES_SLOTS and len(tokens) <= LANES_TERMS:
                terms, dense, sparse = self._plan(lanes, tokens)
                bar = [best[0][0] if len(best) == k else -inf]
                docs = lanes.offers(terms, helpers, bar, k, allowed)
                if segment.dead:
                    docs = filterfalse(segment.dead.__contains__, docs)
                if accept is not None:
                    docs = _accepted(docs, first, accept)
                self._take_offers(best, bar, k, first, segment.ranks, parts, dense, sparse, docs)
            else:  # lanes cannot help, so every posting is scored
                scores = self._score_all(segment, parts, tokens)
                needed = [t for t in set(tokens) if t not in helpers and self.weight(t) is not None]
                held = set().union(*[segment.read(token)[0] for token in needed])
                hits = among(held - segment.dead, allowed, lanes.slots)
                ranked = sorted([(scores[d], -segment.ranks[d], first + d) for d in hits])[::-1]
                passing = (hit for hit in ranked if accept is None or accept(hit[2]))
                best = sorted([*best, *islice(passing, min(k, len(ranked)))])[-k:]
        best.sort(reverse=True)
        return best

    def scores(self, tokens: Sequence[str]) -> list[float]:
        """The score of every document by number, dead ones too."""
        scores = []
        for _, segment, _, parts in self._segments:
            scores += self._score_all(segment, parts, tokens)
        return scores

    def scores_of(self, tokens: Sequence[str], docs: Sequence[int]) -> list[float]:
        if len(docs) * 4 > self.slots:
            return list(map(self.scores(tokens).__getitem__, docs))
        ranked = self.top(tokens, len(docs), mask_of(docs, self.slots))
        found = {doc: score for score, _, doc in ranked}
        return [found.get(doc, 0.0) for doc in docs]

    def tfs(self, token: str, docs: Sequence[int]) -> list[int]:
        """Its tf in each of these documents."""
        found = dict.fromkeys(docs, 0)
        for first, segment, lanes, _ in self._segments if self.weight(token) is not None else ():
            local = [doc - first for doc in docs if 0 <= doc - first < lanes.slots]
            if lanes.slots > LANES_SLOTS:
                tfs = dict(zip(*segment.read(token)))
                found.update([(first + doc, tfs.get(doc, 0)) for doc in local])
            elif local:
                (term,) = self._plan(lanes, [token])[0]
                for doc in local:
                    if term.column:
                        found[first + doc] = term.column[doc]
                    elif (at := term.keys.find(chr(doc))) >= 0:
                        found[first + doc] = term.tfs[at]
        return list(map(found.__getitem__, docs))

    def holders(self, tokens: Iterable[str]) -> int:
        """A mask of the documents that hold any of these, dead ones too."""
        mask, tokens = 0, list(tokens)
        for first, segment, lanes, _ in self._segments:
            dense, lists = 0, []
            for token in tokens:
                term = lanes.cache.terms.get(token)
                if term and term.lanes:
                    dense |= term.lanes
                elif (data := segment.get(token)) and postings.is_column(data):
                    dense |= int.from_bytes(postings.column(data, lanes.slots)[0], "little")
                elif data:
                    lists.append(data)
            if dense or lists:
                flags = bytearray(dense.to_bytes(lanes.slots, "little") if dense else lanes.slots)
                for doc in postings.unpack(b"".join(lists))[0] if lists else ():
                    flags[doc] = 1
                mask |= nonzero(flags) << 8 * first if first else nonzero(flags)
        return mask

    def _plan(self, lanes: Lanes, tokens: Sequence[str]) -> Plan:
        dense: list[Term] = []
        sparse: list[Term] = []
        cached, state = lanes.cache.terms.get, self._state
        counts = Counter(tokens) if len(tokens) > MERGE_ABOVE else None
        for token in counts or tokens:
            term = cached(token)
            if term is None or term.state is not state:
                term = self._term(lanes, token)
                if term is None:
                    continue
            term.used = True
            if term.column:
                dense.append(term)
            else:
                if term.due:
                    lanes.promote(term)
                sparse.append(term)
        terms = dense + sparse
        if counts:
            dense, sparse = [
                [term.weighing(term.idf * counts[term.token], None) for term in kind]
                for kind in (dense, sparse)
            ]
            terms = [term for term in terms for _ in range(counts[term.token])]
        return terms, dense, sparse

    def _term(self, lanes: Lanes, token: str) -> Term | None:
        df = self.df(token, len(self._segments) > 1)  # the tail will ask too
        idf = self._weight(token, df)
        return None if idf is None else lanes.term(token, idf, df >= self._dense_from, self._state)

    def _take_offers(
        self,
        best: list[Ranked],
        bar: Bar,
        k: int,
        first: int,
        ranks: Sequence[int],
        parts: Parts,
        dense: list[Term],
        sparse: list[Term],
        docs: Iterable[int],
    ) -> None:
        """Score the documents into `best`, and keep `bar` at the k-th score."""
        tables, room = parts.tables, k - len(best)
        for doc in docs:
            key, part = chr(doc), tables[doc]
            while True:
                score = 0.0
                try:
                    for term in dense:
                        score += term.idf * part[term.column[doc]]
                    for term in sparse:
                        if key in term.keys:
                            score += term.idf * part[term.tfs[term.keys.find(key)]]
                    break
                except IndexError:
                    if isinstance(part, AnyTf):
                        raise
                    part = parts.longer(doc, part)
            if room:
                best.append((score, -ranks[doc], first + doc))
                room -= 1
                if not room:
                    best.sort()  # which makes it a heap
                    bar[0] = best[0][0]
            elif score >= bar[0]:
                heappushpop(best, (score, -ranks[doc], first + doc))
                bar[0] = best[0][0]

    def _score_all(self, segment: Segment, parts: Parts, tokens: Sequence[str]) -> list[float]:
        slots, tables = len(segment.lengths), parts.filled()
        scores = [0.0] * slots
        rows = Counter(tokens).items() if len(tokens) > MERGE_ABOVE else zip(tokens, repeat(1))
        for token, count in sorted(rows, key=lambda row: self.df(row[0]) < self._dense_from):
            idf = (self.weight(token) or 0.0) * count
            if not idf:
                continue
            # For a term this common, a whole column is quicker than picking out its documents.
            if self.df(token) * 4 > self.slots and (data := segment.get(token)):
                tfs = segment.true_tfs(token, range(slots), postings.column(data, slots)[0])
                with suppress(IndexError):  # the loop below mends a table that is too short
                    scores = [s + idf * table[tf] for s, table, tf in zip(scores, tables, tfs)]
                    continue
            for doc, tf in zip(*segment.read(token)):
                try:
                    part = tables[doc][tf]
                except IndexError:
                    part = parts.longer(doc, tables[doc])[tf]
                scores[doc] += idf * part
        return scores


def _accepted(docs: Iterable[int], first: int, accept: Callable[[int], bool]) -> Iterator[int]:
    return (doc for doc in docs if accept(first + doc))
