"""rank_bm25 0.2.2's three classes on our engine: change the import and nothing else.

Scores are rank_bm25's, with one exception. Its released BM25L multiplies by tf once too often;
this one has the formula as mended upstream. New code should use `purebm25.Index`.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any, Callable, Dict, Iterable, Sequence

from .engine.postings import Postings
from .engine.ranker import Ranker
from .engine.scoring import Scoring
from .score_array import ScoreArray

__all__ = ["BM25L", "BM25Okapi", "BM25Plus"]

Tokenize = Callable[[Any], Iterable[Any]]


class _ReadOnly(Dict[Any, float]):
    def __setitem__(self, key: Any, value: float) -> None:
        raise TypeError("idf is read-only here: a change would not reach the scores")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class BM25:
    """Every score is `scale * our score + credit * the query's total idf`.

    The credit is what rank_bm25 gives a document for a term that it lacks. Documents are indexed
    last first, because rank_bm25 reverses an ascending sort and so ranks the later of a tie higher.
    """

    def __init__(self, corpus: Iterable[Any], tokenizer: Tokenize | None = None) -> None:
        self.tokenizer = tokenizer
        documents = list(map(tuple, map(tokenizer, corpus) if tokenizer else corpus))
        self._postings = Postings.build(map(Counter, reversed(documents)))
        self.corpus_size = len(documents)
        self.doc_len = list(reversed(self._postings.lengths))
        self.avgdl = sum(self.doc_len) / max(1, self.corpus_size)
        self._made: dict[str, Any] = {}  # what is worked out on first use
        self._engine()

    def get_scores(self, query: Iterable[Any]) -> ScoreArray:
        tokens = list(query)
        return ScoreArray(self._rescale(tokens, self._engine().scores(tokens)[::-1]))

    def get_batch_scores(self, query: Iterable[Any], doc_ids: Iterable[int]) -> list[float]:
        tokens, docs = list(query), list(doc_ids)
        if any(doc >= self.corpus_size for doc in docs):
            raise AssertionError(f"doc_ids must be below the corpus size, {self.corpus_size}")
        slots = range(self.corpus_size)[::-1]
        return self._rescale(tokens, self._engine().scores_of(tokens, [slots[d] for d in docs]))

    def get_top_n(self, query: Iterable[Any], documents: Sequence[Any], n: int = 5) -> list[Any]:
        """Always `n` documents, or all there are, even if some match nothing."""
        if len(documents) != self.corpus_size:
            raise AssertionError(f"got {len(documents)} documents for {self.corpus_size} indexed")
        tokens, ranker, slots = list(query), self._engine(), range(self.corpus_size)
        best = ranker.top(tokens, max(n, 0))
        if n < 0 or (best and best[-1][0] <= 0):  # a document with no match may rank above these
            top = sorted(slots, key=ranker.scores(tokens).__getitem__, reverse=True)[:n]
        else:
            top = [-minus for _, minus in best]
            found = set(top)
            top += islice((slot for slot in slots if slot not in found), n - len(top))
        return [documents[self.corpus_size - 1 - slot] for slot in top]

    @property
    def idf(self) -> dict[Any, float]:
        idf, df = self._engine().weights.idf, self._postings.df
        if "idf" not in self._made:
            self._made["idf"] = _ReadOnly({term: idf(df(term)) for term in self._postings.lists})
        return self._made["idf"]  # type: ignore[no-any-return]

    @property
    def doc_freqs(self) -> list[dict[Any, int]]:
        if "doc_freqs" not in self._made:
            counts: list[dict[Any, int]] = [{} for _ in range(self.corpus_size)]
            for term in self._postings.lists:
                for slot, tf in zip(*self._postings.unpack(term)):
                    counts[~slot][term] = tf
            self._made["doc_freqs"] = counts
        return self._made["doc_freqs"]  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_made": {}}

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        """The arguments of our `Scoring`, the scale and the credit."""
        raise NotImplementedError

    def _engine(self) -> Ranker:
        # Callers set k1 and b on a built object to try other values.
        arguments = self._formula()[0]
        made = self._made
        if made.get("arguments") != arguments:
            ranker = Ranker(self._postings, self.corpus_size, Scoring(*arguments))
            made = self._made = {"arguments": arguments, "ranker": ranker}
        return made["ranker"]  # type: ignore[no-any-return]

    def _rescale(self, tokens: list[Any], scores: list[float]) -> list[float]:
        _, scale, credit = self._formula()
        if scale == 1 and not credit:
            return scores
        idf = self._engine().weights.idf
        offset = credit * sum(idf(df) for df in map(self._postings.df, tokens) if df)
        return [scale * score + offset for score in scores]


class BM25Okapi(BM25):
    def __init__(
        self,
        corpus: Iterable[Any],
        tokenizer: Tokenize | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        epsilon: float = 0.25,
    ) -> None:
        self.k1, self.b, self.epsilon = k1, b, epsilon
        super().__init__(corpus, tokenizer)

    @property
    def average_idf(self) -> float:
        return self._engine().weights.mean_idf

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        return ("okapi", self.k1, self.b, None, self.epsilon), 1.0, 0.0


class BM25L(BM25):
    def __init__(
        self,
        corpus: Iterable[Any],
        tokenizer: Tokenize | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        delta: float = 0.5,
    ) -> None:
        self.k1, self.b, self.delta = k1, b, delta
        super().__init__(corpus, tokenizer)

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        # Less its value at tf 0, BM25L's tf part is a multiple of Lucene's at k1 + delta.
        shifted = self.k1 + self.delta
        credit = (self.k1 + 1) * self.delta / shifted if shifted else 0.0
        return ("lucene", shifted, self.b, None, 0), self.k1 + 1 - credit, credit


class BM25Plus(BM25):
    def __init__(
        self,
        corpus: Iterable[Any],
        tokenizer: Tokenize | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        delta: float = 1,
    ) -> None:
        self.k1, self.b, self.delta = k1, b, delta
        super().__init__(corpus, tokenizer)

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        return ("bm25+", self.k1, self.b, 0, 0), 1.0, self.delta
