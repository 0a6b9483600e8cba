"""The classes, with the attributes and hooks that subclasses of rank_bm25's rely on."""

from __future__ import annotations

from collections import Counter
from itertools import chain, islice
from typing import Any, Callable, Iterable, Mapping, Sequence

from ..engine.inverted import Inverted
from ..engine.scoring import Scoring
from . import backend
from .score_array import ScoreArray

Tokenize = Callable[[Any], Iterable[Any]]


def _as_list(values: Any) -> list[Any]:
    return values if isinstance(values, list) else list(values)


class BM25:
    """Every score is `scale * our score + credit * the query's total idf`.

    The credit is what rank_bm25 gives a document for a term that it lacks.
    """

    _indexed: tuple[Any, Any, Inverted] | None = None  # the counts and lengths, and their postings
    _ranker: tuple[Any, backend.GivenIdfRanker] | None = None  # what it was made for, and itself

    def __init__(self, corpus: Iterable[Any], tokenizer: Tokenize | None = None) -> None:
        self.corpus_size, self.avgdl, self.tokenizer = 0, 0.0, tokenizer
        self.doc_freqs: list[dict[Any, int]] = []
        self.doc_len: list[int] = []
        self.idf: dict[Any, float] = {}
        self._calc_idf(self._initialize(self._tokenize_corpus(corpus) if tokenizer else corpus))
        if type(self).__module__ == __name__:  # the counts are most of the memory, and seldom read
            self._engine([])
            self._indexed = None, self.doc_len[:], self._inverted()
            del self.doc_freqs

    def __getattr__(self, name: str) -> Any:
        if name != "doc_freqs" or self._indexed is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        self.doc_freqs = backend.counts_of(self._indexed[2])
        return self.doc_freqs

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_ranker": None}

    def _tokenize_corpus(self, corpus: Iterable[Any]) -> list[list[Any]]:
        return [list(self.tokenizer(text)) for text in corpus]  # type: ignore[misc]

    def _initialize(self, corpus: Iterable[Any]) -> dict[Any, int]:
        """Count each document's terms, and return how many documents hold each."""
        counts = [dict(Counter(iter(document))) for document in corpus]
        lengths = [sum(count.values()) for count in counts]
        self.doc_freqs += counts
        self.doc_len += lengths
        self.corpus_size += len(counts)
        self.avgdl = sum(lengths) / max(1, self.corpus_size)
        return dict(Counter(chain.from_iterable(counts)))

    def _calc_idf(self, nd: Mapping[Any, int]) -> None:
        raise NotImplementedError

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        """Our variant, k1 and b; the scale; and the credit."""
        raise NotImplementedError

    def get_scores(self, query: Iterable[Any]) -> ScoreArray:
        tokens = list(query)
        return ScoreArray(self._rescale(tokens, self._engine(tokens).scores(tokens)))

    def get_batch_scores(self, query: Iterable[Any], doc_ids: Iterable[int]) -> list[float]:
        tokens, docs = list(query), list(doc_ids)
        if any(doc >= self.corpus_size for doc in docs):
            raise AssertionError(f"doc_ids must be below the corpus size, {self.corpus_size}")
        docs = list(map(range(self.corpus_size).__getitem__, docs))
        distinct = list(dict.fromkeys(docs))
        scores = dict(zip(distinct, self._engine(tokens).scores_of(tokens, distinct)))
        return self._rescale(tokens, [scores[doc] for doc in docs])

    def get_top_n(self, query: Iterable[Any], documents: Sequence[Any], n: int = 5) -> list[Any]:
        """Always `n` documents, or all there are, even if some match nothing."""
        if len(documents) != self.corpus_size:
            raise AssertionError(f"got {len(documents)} documents for {self.corpus_size} indexed")
        last_first = range(self.corpus_size)[::-1]
        if n >= 0 and getattr(self.get_scores, "__func__", None) is BM25.get_scores:
            query = list(query)
            best = self._engine(query).top(query, n)
            if not best or best[-1][0] > 0:  # or a document with no match may rank above these
                found = dict.fromkeys([doc for _, _, doc in best])
                rest = islice((doc for doc in last_first if doc not in found), n - len(found))
                return [documents[doc] for doc in (*found, *rest)]
        ranked = sorted(last_first, key=list(self.get_scores(query)).__getitem__, reverse=True)
        return [documents[doc] for doc in ranked[:n]]

    def _inverted(self) -> Inverted:
        """Made again if the counts were replaced or added to, or a length has changed."""
        known, counts = self._indexed, self.__dict__.get("doc_freqs")
        is_stale = known is None or known[0] is not counts or known[1] != _as_list(self.doc_len)
        if known is None or is_stale or known[2].slots != len(counts or known[1]):
            inverted = backend.invert(self.doc_freqs, self.doc_len)
            known = self._indexed = self.doc_freqs, list(self.doc_len), inverted
        return known[2]

    def _engine(self, tokens: list[Any]) -> backend.GivenIdfRanker:
        # Callers set k1, b and the rest on a built object.
        inverted, formula = self._inverted(), self._formula()[0]
        purpose, made = (inverted, formula, self.avgdl), self._ranker
        highest = max([self.idf.get(token) or 0 for token in tokens], default=0)
        if made is None or made[0] != purpose or highest > made[1].highest:
            highest = float(max([highest, *filter(None, self.idf.values())]))
            scoring = Scoring(*formula, 0, 0)  # type: ignore[call-arg]
            ranker = backend.GivenIdfRanker(inverted, self.avgdl, scoring, highest)
            made = self._ranker = purpose, ranker
        made[1].idfs = self.idf
        return made[1]

    def _rescale(self, tokens: list[Any], scores: list[float]) -> list[float]:
        _, scale, credit = self._formula()
        if scale == 1 and not credit:
            return scores
        offset = credit * sum([self.idf.get(token) or 0 for token in tokens])
        return [scale * score + offset for score in scores]

    def _set_idf(self, nd: Mapping[Any, int], variant: str, epsilon: float = 0) -> float:
        scoring = Scoring(variant, 0, 0, None, epsilon)
        mean = scoring.mean_idf(self.corpus_size, nd.values())
        by_df = {df: scoring.idf(self.corpus_size, df, mean) for df in set(nd.values())}
        self.idf.update(zip(nd, map(by_df.__getitem__, nd.values())))
        return mean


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

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "epsilon" and type(self)._calc_idf is BM25Okapi._calc_idf and self._indexed:
            self._calc_idf(self._inverted().dfs())

    def _calc_idf(self, nd: Mapping[Any, int]) -> None:
        self.average_idf = self._set_idf(nd, "okapi", self.epsilon)

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        return ("atire", self.k1, self.b), 1.0, 0.0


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

    def _calc_idf(self, nd: Mapping[Any, int]) -> None:
        self._set_idf(nd, "bm25l")

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        # Less its value at tf 0, BM25L's tf part is a multiple of Lucene's at k1 + delta.
        shifted = self.k1 + self.delta
        credit = (self.k1 + 1) * self.delta / shifted if shifted else 0.0
        return ("lucene", shifted, self.b), self.k1 + 1 - credit, credit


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

    def _calc_idf(self, nd: Mapping[Any, int]) -> None:
        self._set_idf(nd, "bm25+")

    def _formula(self) -> tuple[tuple[Any, ...], float, float]:
        return ("atire", self.k1, self.b), 1.0, self.delta
