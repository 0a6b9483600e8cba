"""Exact scores and the top k, for one state of a collection under one set of parameters."""

from __future__ import annotations

import sys
from collections import Counter
from heapq import heapify, heappushpop
from itertools import islice
from math import inf
from typing import Any, Callable, Collection, Dict, Iterable, Sequence, Tuple, TypeVar

from . import postings
from .inverted import Inverted
from .lanes import LANES_SHARE, Lanes, Scale
from .masks import among, mask_of, nonzero
from .scoring import Scoring
from .segment import Segment
from .terms import Term

MERGE_ABOVE = 48  # in a longer query, a repeated term is scored once and multiplied
LANES_TERMS = 4096  # in a longer query, the rounded-up levels bound too loosely to help
LANES_SLOTS = sys.maxunicode  # the fast path needs a character for each document
IDFS_KEPT = 30_000
WARM_PER_BYTE = 0.45  # of postings, that `warm_up` may spend
WARM_MOST = 16_000_000  # bytes; a large index gains little for the memory
_USUAL_TFS = tuple(map(float, range(1, 32)))

T = TypeVar("T")
Ranked = Tuple[float, int, int]  # a score, minus the document's rank, and the document


class _Parts(Dict[int, float]):
    """The tf part for any tf, in documents of one length. Each is worked out on first use."""

    __slots__ = ("factor", "scoring")

    def __init__(self, scoring: Scoring, factor: float) -> None:
        self.scoring, self.factor, self[0] = scoring, factor, 0.0

    def __missing__(self, tf: int) -> float:
        part = self[tf] = self.scoring.tf_part(tf, self.factor)
        return part


class Ranker:
    """Never changes once made, but for its caches. An edit makes a new one from the `previous`.

    Both scoring loops here add the same products in the query's order, so a document's score is
    the very same float whichever loop gives it, and however the index came to be.
    """

    def __init__(self, inverted: Inverted, scoring: Scoring, previous: Lanes | None = None) -> None:
        self.inverted, self.scoring, size = inverted, scoring, max(0, inverted.size)
        self.slots = inverted.slots
        self.mean_length = inverted.length / size if size else 0.0
        is_okapi = scoring.variant == "okapi"  # whose postings must be folded
        self.mean_idf = scoring.mean_idf(size, inverted.dfs().values()) if is_okapi else 0.0
        self._idfs: dict[str, float] = {}
        self._by_df: dict[int, float] = {}
        self._parts: dict[int, list[float] | _Parts] = {}  # by length
        self._all_parts: dict[int, list[_Parts]] = {}  # for each document, by `id` of the segment

        # Between them these two idfs are the largest, since okapi may lift the commonest terms.
        needs = scoring, self.mean_length, max(self.idf(1), self.idf(size), 1e-3) if size else 1.0
        scale = previous.scale if previous and previous.scale.suits(*needs) else Scale(*needs)
        base, tail = inverted.base, inverted.tail
        if not previous or previous.scale is not scale or previous.segment.layers != base.layers:
            previous = Lanes(base, scale, sum([layer.size() for layer in base.layers]))
        self.base_lanes = previous
        self._segments = [(0, base, previous)]
        if tail.lengths:
            lanes = Lanes(tail, scale, previous.cache.budget // 8)
            self._segments.append((len(base.lengths), tail, lanes))

    def warm_up(self) -> None:
        """Unpack the commonest terms now, as nearly every query will ask for some of them."""
        lanes, lists = self.base_lanes, self.inverted.base.layers[0].lists()
        room = min(WARM_MOST, sum(map(len, lists.values())) * WARM_PER_BYTE)
        for token in postings.commonest(lists, lanes.slots // LANES_SHARE + 1):
            if lanes.cache.used > room or lanes.slots > LANES_SLOTS:
                break
            lanes.warm_up(token, self.weight(token) or 0.0)

    def df(self, token: str) -> int:
        df = self.inverted.df(token)
        return df if 0 <= df <= self.inverted.size else 0  # whatever a forged file claims

    def idf(self, df: int) -> float:
        return self.scoring.idf(self.inverted.size, df, self.mean_idf)

    def weight(self, token: str) -> float | None:
        """Its idf, or None if no document holds it."""
        idf = self._idfs.get(token)
        if idf is None and (df := self.df(token)):
            if len(self._idfs) >= IDFS_KEPT:
                self._idfs = {}
            idf = self._idfs[token] = self._by_df.get(df) or self._by_df.setdefault(
                df, self.idf(df)
            )
        return idf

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
        tokens, idfs = self._known(tokens)
        best: list[Ranked] = []  # a heap once it has k, with the worst on top
        for first, segment, lanes in self._segments if tokens and k else ():
            allowed = mask if mask is None or not first else mask >> 8 * first
            if k * 4 <= lanes.slots <= LANES_SLOTS and len(tokens) <= LANES_TERMS:
                terms = lanes.terms(tokens, idfs)
                offers = lanes.offers(terms, helpers, k, allowed)
                self._take_offers(best, k, first, segment, _rows(terms, idfs), offers, accept)
            else:  # lanes cannot help, so every posting is scored
                scores = self._score_all(segment, tokens, idfs)
                docs = set().union(*[segment.read(t)[0] for t in set(tokens) if t not in helpers])
                hits = among(docs - segment.dead, allowed, lanes.slots)
                ranked = sorted([(scores[d], -segment.ranks[d], first + d) for d in hits])[::-1]
                passing = (hit for hit in ranked if accept is None or accept(hit[2]))
                best = sorted([*best, *islice(passing, min(k, len(ranked)))])[-k:]
        best.sort(reverse=True)
        return best

    def scores(self, tokens: Sequence[str]) -> list[float]:
        """The score of every document by number, dead ones too."""
        known, scores = self._known(tokens), []
        for _, segment, _ in self._segments:
            scores += self._score_all(segment, *known)
        return scores

    def scores_of(self, tokens: Sequence[str], docs: Sequence[int]) -> list[float]:
        if len(docs) * 4 > self.slots:
            return list(map(self.scores(tokens).__getitem__, docs))
        ranked = self.top(tokens, len(docs), mask_of(docs, self.slots))
        found = {doc: score for score, _, doc in ranked}
        return [found.get(doc, 0.0) for doc in docs]

    def tfs(self, token: str, docs: Sequence[int]) -> list[int]:
        """Its tf in each of these documents."""
        weight, found = self.weight(token), dict.fromkeys(docs, 0)
        for first, segment, lanes in self._segments if weight is not None else ():
            local = [doc - first for doc in docs if 0 <= doc - first < lanes.slots]
            if lanes.slots > LANES_SLOTS:
                tfs = dict(zip(*segment.read(token)))
                found.update([(first + doc, tfs.get(doc, 0)) for doc in local])
            elif local:
                (term,) = lanes.terms([token], [weight or 0.0])
                for doc in local:
                    if term.column:
                        found[first + doc] = term.column[doc]
                    elif (at := term.keys.find(chr(doc))) >= 0:
                        found[first + doc] = term.tfs[at]
        return list(map(found.__getitem__, docs))

    def holders(self, tokens: Iterable[str]) -> int:
        """A mask of the documents that hold any of these, dead ones too."""
        mask, tokens = 0, list(tokens)
        for first, segment, lanes in self._segments:
            dense, lists = 0, []
            for token in tokens:
                term = lanes.cache.terms.get(token)
                if term and term.lanes:
                    dense |= term.lanes
                elif (data := segment.get(token)) and postings.is_column(data):
                    dense |= int.from_bytes(postings.column(data)[0], "little")
                elif data:
                    lists.append(data)
            if dense or lists:
                flags = bytearray(dense.to_bytes(lanes.slots, "little") if dense else lanes.slots)
                for doc in postings.unpack(b"".join(lists))[0] if lists else ():
                    flags[doc] = 1
                mask |= nonzero(flags) << 8 * first if first else nonzero(flags)
        return mask

    def _known(self, tokens: Sequence[str]) -> tuple[Sequence[str], list[float]]:
        """The tokens that some document holds, and the idf of each."""
        idfs: list[Any] = list(map(self._idfs.get, tokens))
        if not all(idfs):
            idfs = [idf or self.weight(token) for token, idf in zip(tokens, idfs)]
            if not all(idfs):
                tokens = [token for token, idf in zip(tokens, idfs) if idf is not None]
                idfs = [idf for idf in idfs if idf is not None]
        return tokens, idfs

    def _any_parts(self, length: int) -> _Parts:
        return _Parts(self.scoring, self.scoring.length_factor(length, self.mean_length))

    def _usual_parts(self, length: int) -> list[float]:
        """A list is quicker to look into, for as long as no tf runs past its end."""
        factor = self.scoring.length_factor(length, self.mean_length)
        parts = self._parts[length] = [0.0, *self.scoring.tf_parts(_USUAL_TFS[:length], factor)]
        return parts

    def _take_offers(
        self,
        best: list[Ranked],
        k: int,
        first: int,
        segment: Segment,
        rows: list[tuple[Term, float]],
        offers: Iterable[tuple[float, int]],
        accept: Callable[[int], bool] | None,
    ) -> None:
        """Score the offered documents into `best`, until a bound is below the k-th score."""
        lengths, ranks, dead, parts = segment.lengths, segment.ranks, segment.dead, self._parts.get
        bar = best[0][0] if len(best) == k else -inf
        for bound, doc in offers:
            if bound < bar:
                break
            if doc < 0 or doc in dead or (accept is not None and not accept(first + doc)):
                continue
            key, part = chr(doc), parts(lengths[doc]) or self._usual_parts(lengths[doc])
            while True:
                score = 0.0
                try:
                    for term, idf in rows:
                        if term.column is not None:
                            score += idf * part[term.column[doc]]
                        elif key in term.keys:
                            score += idf * part[term.tfs[term.keys.find(key)]]
                    break
                except IndexError:  # a tf past the usual ones
                    if isinstance(part, _Parts):
                        raise
                    part = self._parts[lengths[doc]] = self._any_parts(lengths[doc])
            if score < bar:
                continue
            if len(best) == k:
                heappushpop(best, (score, -ranks[doc], first + doc))
            else:
                best.append((score, -ranks[doc], first + doc))
                if len(best) < k:
                    continue
                heapify(best)
            bar = best[0][0]

    def _score_all(self, segment: Segment, tokens: Sequence[str], idfs: list[float]) -> list[float]:
        if id(segment) not in self._all_parts:
            by_length = {length: self._any_parts(length) for length in set(segment.lengths)}
            self._all_parts[id(segment)] = list(map(by_length.__getitem__, segment.lengths))
        scores, parts = [0.0] * len(segment.lengths), self._all_parts[id(segment)]
        for token, idf in _rows(tokens, idfs):
            for doc, tf in zip(*segment.read(token)):
                scores[doc] += idf * parts[doc][tf]
        return scores


def _rows(terms: Sequence[T], idfs: list[float]) -> list[tuple[T, float]]:
    """Each term with what its tf part is multiplied by."""
    if len(terms) <= MERGE_ABOVE:
        return list(zip(terms, idfs))
    return [(term, idf * count) for (term, idf), count in Counter(zip(terms, idfs)).items()]
