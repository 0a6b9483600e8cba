"""Exact scores and the top k, for one state of a collection under one set of parameters."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from heapq import heapify, heappushpop, nlargest
from itertools import compress, islice, repeat
from math import inf
from typing import Any, Callable, Iterable, Sequence

from .lanes import Lanes
from .postings import Postings
from .scoring import Scoring
from .terms import Term, TermCache, scatter, to_keys
from .weights import Weights

CACHE_BASE = 5_700_000  # bytes
CACHE_PER_POSTING = 12
MERGE_ABOVE = 48  # in a longer query, a repeated term is scored once and multiplied
LANES_TERMS = 4096  # in a longer query, the rounded-up levels bound too loosely to help
LANES_SLOTS = sys.maxunicode  # the fast path needs a character for each document


def mask_of(docs: Iterable[int], slots: int) -> int:
    """A byte for each document: 255 for these and 0 for the rest."""
    return int.from_bytes(scatter(docs, b"\xff" * slots, slots), "little")


class Ranker:
    """Never changes once made, but for its cache: an edit to the postings needs a new one.

    Both scoring loops here add the same products in the same order, dense terms and then sparse
    ones, so a document's score is the very same float whichever loop gives it.
    """

    def __init__(self, postings: Postings, size: int, scoring: Scoring) -> None:
        self.postings = postings
        self.weights = Weights(postings, size, scoring)
        self.slots = len(postings.lengths)
        self.has_keys = self.slots <= LANES_SLOTS
        self.cache = TermCache(CACHE_BASE + CACHE_PER_POSTING * postings.count)
        # Columns and lanes take a byte for every document, so only frequent terms can have them.
        # By Zipf's law, about count * share / (7 * size) terms are in one document of `share`.
        count = max(1, postings.count)
        self.column_share = min(64, 12 + 6_000_000 // count)
        self.lanes = Lanes(self.weights, min(100, 7 * self.cache.lanes_room // count))

    def top(
        self,
        tokens: Sequence[str],
        k: int,
        mask: int | None = None,
        accept: Callable[[int], bool] | None = None,
    ) -> list[tuple[float, int]]:
        """The best `(score, -document)` pairs, best first, among documents that hold a token.

        A document must have 255 in its byte of `mask`, and pass `accept`, which is asked only
        about those that may enter the top k.
        """
        terms, dense, sparse = self._plan(tokens)
        if not terms or not k:
            return []
        # Lanes do not pay for a large k, a huge query, weak terms alone or very few postings.
        if (
            k * 4 > self.slots
            or not self.has_keys
            or len(terms) > LANES_TERMS
            or (not sparse and not any(term.top for term in terms))
            or (not dense and sum([len(term.tfs) for term in sparse]) < 3 * k + self.slots // 200)
        ):
            return self._top_of_all(dense, sparse, k, mask, accept)

        parts = self.weights.parts
        best: list[tuple[float, int]] = []  # a heap once it has k pairs, with the worst on top
        bar = [-inf]
        for doc in self.lanes.candidates(terms, bar, mask):
            score = 0.0
            part = parts[doc]
            for term in dense:
                score += term.idf * part[term.column[doc]]
            key = chr(doc)
            for term in sparse:
                if key in term.keys:
                    score += term.idf * part[term.tfs[term.keys.find(key)]]
            if score < bar[0] or (accept is not None and not accept(doc)):
                continue
            if len(best) == k:
                heappushpop(best, (score, -doc))
            else:
                best.append((score, -doc))
                if len(best) < k:
                    continue
                heapify(best)
            bar[0] = best[0][0]
        best.sort(reverse=True)
        return best

    def scores(self, tokens: Sequence[str]) -> list[float]:
        """The score of every document."""
        _, dense, sparse = self._plan(tokens)
        scores: list[float] = self._accumulate([0.0] * self.slots, dense, sparse)
        return scores

    def scores_of(self, tokens: Sequence[str], docs: Sequence[int]) -> list[float]:
        mask = mask_of(docs, self.slots)
        found = {-minus: score for score, minus in self.top(tokens, len(docs), mask)}
        return [found.get(doc, 0.0) for doc in docs]

    def _plan(self, tokens: Sequence[str]) -> tuple[list[Term], list[Term], list[Term]]:
        """Each known token's term, for the bounds; then the dense and sparse ones, for scores."""
        terms: list[Term] = []
        dense: list[Term] = []
        sparse: list[Term] = []
        counted: Iterable[tuple[str, int]] = (
            Counter(tokens).items() if len(tokens) > MERGE_ABOVE else zip(tokens, repeat(1))
        )
        cached = self.cache.get
        for token, count in counted:
            term = cached(token)
            if term is not None:
                term.used = True
            elif token in self.postings.lists:
                term = self._prepare(token)
            else:
                continue
            terms.append(term)
            if count > 1:
                terms += [term] * (count - 1)
                term = term.times(count)
            if term.column:
                dense.append(term)
            else:
                sparse.append(term)
        return terms, dense, sparse

    def _prepare(self, token: str) -> Term:
        docs, tfs = self.postings.unpack(token)
        term = Term(token, self.weights.idf(len(docs)))
        # Not by slots: this sets the order of a sum, which must be the same as in a fresh build.
        if len(docs) * self.column_share >= self.weights.size:
            term.column = scatter(docs, tfs, self.slots)
        else:
            term.tfs = tfs
        if self.has_keys:
            term.keys = "" if term.column else to_keys(docs)
            self.lanes.bound(term, docs, tfs, self.cache.lanes_room > 0)
        self.cache.put(term)
        return term

    def _accumulate(self, scores: Any, dense: list[Term], sparse: list[Term]) -> Any:
        parts = self.weights.parts
        for term in dense:
            idf = term.idf
            scores = [s + idf * part[tf] for s, part, tf in zip(scores, parts, term.column)]
        for term in sparse:
            idf = term.idf
            for doc, tf in zip(*self.postings.unpack(term.token)):
                scores[doc] += idf * parts[doc][tf]
        return scores

    def _top_of_all(
        self,
        dense: list[Term],
        sparse: list[Term],
        k: int,
        mask: int | None,
        accept: Callable[[int], bool] | None,
    ) -> list[tuple[float, int]]:
        docs: Iterable[int]
        if dense:
            scores = self._accumulate([0.0] * self.slots, dense, sparse)
            rows = zip(*[term.column for term in dense])
            held = set(compress(range(self.slots), map(any, rows)))
            docs = sorted(held.union(*[self.postings.unpack(term.token)[0] for term in sparse]))
        else:
            scores = self._accumulate(defaultdict(float), dense, sparse)
            docs = sorted(scores)
        if mask is not None:
            docs = filter(mask.to_bytes(self.slots, "little").__getitem__, docs)
        # Both sorts are stable, so equal scores stay in document order.
        if accept is None and k * 32 < len(scores):
            docs = nlargest(k, docs, key=scores.__getitem__)
        else:
            ranked = sorted(docs, key=scores.__getitem__, reverse=True)
            docs = islice(filter(accept, ranked) if accept else ranked, min(k, len(ranked)))
        return [(scores[doc], -doc) for doc in docs]
