"""Exact scores and the top k, for one state of a collection under one set of parameters."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from heapq import heappushpop
from itertools import filterfalse, islice, repeat
from math import inf
from typing import Callable, Collection, Iterable, Iterator, List, NamedTuple, Sequence, Tuple

from . import postings
from .inverted import Joined
from .lanes import Bar, Lanes, Scale
from .masks import among, mask_of, nonzero
from .parts import AnyTf, Parts
from .runs import Run, Segment, grouped, run_of
from .scoring import Scoring
from .terms import Term, from_keys

MERGE_ABOVE = 48  # in a longer query, a repeated term is scored once and multiplied
LANES_TERMS = 4096  # in a longer query, the rounded-up levels bound too loosely to help
FEW_SHARE = 100  # up to one document of this many are quicker to score one by one
DFS_KEPT = 30_000
WARM_SHARE = 600  # `warm_up` passes over a term in fewer than one document of this many
WARM_PER_BYTE = 0.38  # of postings, that it may spend
WARM_MOST = 16_000_000  # bytes; a large index gains little for the memory

Ranked = Tuple[float, int, int]  # a score, minus the document's rank, and the document
Plan = Tuple[List[Term], List[Term], List[Term]]  # all, for bounds; dense and sparse, for scores


class Statistics(NamedTuple):
    """Of the live documents."""

    size: int
    length: float  # theirs in all
    mean_idf: float = 0.0  # which only okapi needs


class Ranker:
    """Never changes once made, but for its caches. An edit makes a new one from the `previous`.

    Both scoring loops here add the same products in the same order, dense terms and then sparse
    ones. Which is which goes by df, not by how a term is stored. So a document's score is the very
    same float whichever loop gives it, and however the index came to be.
    """

    def __init__(
        self,
        segments: Sequence[Segment],
        statistics: Statistics,
        scoring: Scoring,
        previous: Sequence[Lanes] = (),
    ) -> None:
        self.scoring, self.size, self.mean_idf = scoring, statistics.size, statistics.mean_idf
        self.mean_length = statistics.length / self.size if self.size else 0.0
        self._sources = [(segment.inverted.df, segment.stale) for segment in segments]
        self._dense_from = postings.frequent_from(self.size)
        self._state = object()  # tells its own terms in a cache that it shares with other rankers
        self._dfs: dict[str, int] = {}
        self._idfs: dict[int, float] = {}  # by df

        scale = self._scale(previous)
        reusable = {lanes.inverted.parts: lanes for lanes in previous if lanes.scale is scale}
        self.runs: list[Run] = []
        self.slots = 0
        for group in grouped(segments):
            members = tuple([segment.inverted for segment in group])
            lanes = reusable.get(members) or Lanes(Joined(members), scale)
            parts = Parts(scoring, self.mean_length, lanes.inverted.lengths)
            self.runs.append(run_of(group, self.slots, lanes, parts))
            self.slots += lanes.slots

    def _scale(self, previous: Sequence[Lanes]) -> Scale:
        # Between them these two idfs are the largest, since okapi may lift the commonest terms.
        weight = max(self.idf(1), self.idf(self.size), 1e-3) if self.size else 1.0
        if previous and previous[0].scale.suits(self.scoring, self.mean_length, weight):
            return previous[0].scale
        return Scale(self.scoring, self.mean_length, weight)

    def warm_up(self) -> None:
        """Make the tables and unpack the longest lists now, as nearly every query needs some."""
        lanes = self.runs[0].lanes
        self.runs[0].parts.filled()
        first = lanes.inverted.parts[0]
        room = min(WARM_MOST, lanes.inverted.size() * WARM_PER_BYTE)
        for token in postings.longest_lists(
            first.dictionary.lists(), first.slots // WARM_SHARE + 2
        ):
            if lanes.cache.used > room:
                break
            self._term(lanes, token)

    def df(self, token: str, keep: bool = True) -> int:
        df = self._dfs.get(token)
        if df is None:
            df = 0
            for df_in_segment, dead in self._sources:
                df += df_in_segment(token, dead)
            if not 0 < df <= self.size:  # whatever a forged file claims
                return 0
            if keep:
                if len(self._dfs) >= DFS_KEPT:
                    self._dfs = {}
                self._dfs[token] = df
        return df

    def idf(self, df: int) -> float:
        idf = self._idfs.get(df)
        if idf is None:
            idf = self._idfs[df] = self.scoring.idf(self.size, df, self.mean_idf)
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
        for run in self.runs if tokens and k else ():
            allowed = mask if mask is None or not run.first else mask >> 8 * run.first
            if k * 4 <= run.lanes.slots and len(tokens) <= LANES_TERMS:
                terms, dense, sparse = self._plan(run.lanes, tokens)
                bar = Bar(best[0][0] if len(best) == k else -inf)
                docs = run.lanes.offers(terms, helpers, bar, k, allowed)
                if run.dead:
                    docs = filterfalse(run.dead.__contains__, docs)
                if accept is not None:
                    docs = _accepted(docs, run.first, accept)
                self._take_offers(best, bar, k, run, dense, sparse, docs)
            else:  # lanes cannot help, so every posting is scored
                scores = self._score_all(run, tokens)
                needed = [t for t in set(tokens) if t not in helpers and self.weight(t) is not None]
                held = set().union(*[run.lanes.inverted.read(token)[0] for token in needed])
                hits = among(held.difference(run.dead), allowed, run.lanes.slots)
                ranked = sorted([(scores[d], -run.ranks[d], run.first + d) for d in hits])[::-1]
                passing = (hit for hit in ranked if accept is None or accept(hit[2]))
                best = sorted([*best, *islice(passing, min(k, len(ranked)))])[-k:]
        best.sort(reverse=True)
        return best

    def scores(self, tokens: Sequence[str]) -> list[float]:
        """The score of every document by number, dead ones too."""
        scores = []
        for run in self.runs:
            scores += self._score_all(run, tokens)
        return scores

    def scores_of(self, tokens: Sequence[str], docs: Sequence[int]) -> list[float]:
        """Of distinct documents."""
        if len(docs) * FEW_SHARE <= self.slots:
            ranked = self.top(tokens, len(docs), mask_of(docs, self.slots))
            found = {doc: score for score, _, doc in ranked}
            return [found.get(doc, 0.0) for doc in docs]
        scores = []
        for run in self.runs:
            scores += self._score_all(run, tokens, _within(run, docs))
        return list(map(scores.__getitem__, docs))

    def held(self, tokens: Sequence[str], docs: Sequence[int]) -> list[dict[str, int]]:
        """For each of these documents, the tf of each of these distinct terms that it holds."""
        found: dict[int, dict[str, int]] = {}
        for run in self.runs:
            local = _within(run, docs)
            _, dense, sparse = self._plan(run.lanes, tokens if local else ())
            for doc in local:
                key = chr(doc)
                tfs = found[run.first + doc] = {
                    term.token: term.tfs[term.keys.find(key)] for term in sparse if key in term.keys
                }
                for term in dense:
                    if term.column[doc]:
                        tfs[term.token] = term.column[doc]
        return list(map(found.__getitem__, docs))

    def holders(self, tokens: Collection[str]) -> int:
        """A mask of the documents that hold any of these, dead ones too."""
        mask = 0
        for first, lanes, *_ in self.runs:
            dense, keys, lists = 0, [], []
            for token in tokens:
                term = lanes.cache.terms.get(token)
                if term and term.lanes:
                    dense |= term.lanes
                elif term and term.keys:
                    keys.append(term.keys)
                elif (data := lanes.inverted.get(token)) and postings.is_column(data):
                    dense |= int.from_bytes(data[: lanes.slots], "little")
                elif data:
                    lists.append(data)
            if dense or keys or lists:
                flags = bytearray(dense.to_bytes(lanes.slots, "little") if dense else lanes.slots)
                for doc in from_keys("".join(keys)):
                    flags[doc] = 255
                for doc in postings.unpack(b"".join(lists))[0] if lists else ():
                    flags[doc] = 255
                own = nonzero(flags) if dense else int.from_bytes(flags, "little")
                mask = mask | own << 8 * first if first else own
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
        df = self.df(token, len(self.runs) > 1)  # the next run will ask too
        idf = self._weight(token, df)
        return None if idf is None else lanes.term(token, idf, df >= self._dense_from, self._state)

    def _take_offers(
        self,
        best: list[Ranked],
        bar: Bar,
        k: int,
        run: Run,
        dense: list[Term],
        sparse: list[Term],
        docs: Iterable[int],
    ) -> None:
        """Score the documents into `best`, and keep `bar` at the k-th score."""
        first, _, parts, ranks, _ = run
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
                    bar.score = best[0][0]
            elif score >= bar.score:
                heappushpop(best, (score, -ranks[doc], first + doc))
                bar.score = best[0][0]

    def _score_all(
        self, run: Run, tokens: Sequence[str], wanted: Sequence[int] | None = None
    ) -> list[float]:
        """By document. If only some are `wanted`, the scores of the others may be incomplete."""
        inverted, parts = run.lanes.inverted, run.parts
        slots, tables = inverted.slots, parts.filled()
        scores = [0.0] * slots
        rows = Counter(tokens).items() if len(tokens) > MERGE_ABOVE else zip(tokens, repeat(1))
        for token, count in sorted(rows, key=lambda row: self.df(row[0]) < self._dense_from):
            idf = (self.weight(token) or 0.0) * count
            if not idf:
                continue
            # For a term this common, a whole column is quicker than picking out its documents.
            is_common = wanted is None and self.df(token) * 4 > self.slots
            if is_common and (data := inverted.get(token)):
                tfs = inverted.true_tfs(token, range(slots), postings.column(data, slots)[0])
                with suppress(IndexError):  # the loop below mends a table that is too short
                    scores = [s + idf * table[tf] for s, table, tf in zip(scores, tables, tfs)]
                    continue
            for doc, tf in zip(*inverted.read(token, wanted)):
                try:
                    part = tables[doc][tf]
                except IndexError:
                    part = parts.longer(doc, tables[doc])[tf]
                scores[doc] += idf * part
        return scores


def _within(run: Run, docs: Iterable[int]) -> list[int]:
    """Those that the run has, by their numbers in it."""
    first, end = run.first, run.first + run.lanes.slots
    return [doc - first for doc in docs if first <= doc < end]


def _accepted(docs: Iterable[int], first: int, accept: Callable[[int], bool]) -> Iterator[int]:
    return (doc for doc in docs if accept(first + doc))
