"""`Index`: the public face of the package."""

from __future__ import annotations

import os
from collections import Counter
from math import log
from operator import index as as_integer
from typing import IO, Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, Union

from .documents import (
    Document,
    Id,
    Metadata,
    Store,
    field_texts,
    parse_documents,
    parse_fields,
    parse_ids,
)
from .engine.coverage import QueryCoverage, measure
from .engine.postings import Postings
from .engine.ranker import Ranker
from .engine.scoring import DEFAULT_B, DEFAULT_K1, Scoring
from .filters import Filters
from .indexing import index_documents
from .text import snippets
from .text.plain import Located
from .text.tokenizer import Tokenizer, TokenizerLike

Query = Union[str, Sequence[str]]
Where = Union[Mapping[str, Any], Callable[[Metadata], Any], None]

MAX_QUERY = 4_000_000  # characters
MAX_COVERAGE_QUERY = 8192  # UTF-8 bytes


class Hit(NamedTuple):
    id: Id
    score: float
    text: str | None  # None for a document given as tokens
    metadata: Metadata


class TermScore(NamedTuple):
    """One query term's part in one document's score."""

    term: str
    repeats: int  # in the query
    tf: int
    df: int
    idf: float
    length_factor: float  # 1 - b + b * length / mean length
    share: float


class _Default(str):
    """Tells a tokenizer that was left to its default from one that was named."""


_AUTO = _Default("auto")
_new_tuple: Any = tuple.__new__  # makes a Hit in half the time that Hit() takes


class Index:
    """An exact BM25 index, in memory.

    >>> index = Index(["서울은 대한민국의 수도이다.", "Busan is a port city."])
    >>> [hit.text for hit in index.search("한국의 수도는?")]
    ['서울은 대한민국의 수도이다.']

    A document is a string, a list of tokens, or a mapping with `text` and perhaps `id`, `title`
    and other metadata. `documents` may also map ids to documents.

    Any number of threads may read at once. `add`, `update` and `remove` need the index to
    themselves; to keep serving meanwhile, edit `index.with_params()` and then swap it in.
    """

    def __init__(
        self,
        documents: Iterable[Any] = (),
        *,
        tokenizer: TokenizerLike = _AUTO,
        variant: str = "lucene",
        k1: float = DEFAULT_K1,
        b: float = DEFAULT_B,
        fields: Mapping[str, int] | None = None,
        delta: float | None = None,
        epsilon: float = 0.25,
    ) -> None:
        self._scoring = Scoring(variant, k1, b, delta, epsilon)
        self._fields = parse_fields(fields)
        self._tokenizer = tokenizer if isinstance(tokenizer, Tokenizer) else Tokenizer(tokenizer)
        self._tokenizer_named = tokenizer is not _AUTO
        self._store = Store()
        self._postings = Postings()
        self.add(documents)

    # Searching

    def search(
        self,
        query: Query,
        k: int = 10,
        *,
        where: Where = None,
        must: str | Iterable[str] = (),
        must_not: str | Iterable[str] = (),
    ) -> list[Hit]:
        """The `k` best documents that hold a query term, with equal scores in insertion order.

        `where` is a mapping that metadata must match, or a function of the metadata. `must` and
        `must_not` are words or phrases. All three apply before the top k is cut.
        """
        mask = test = None
        if where is not None or must != () or must_not != ():
            mask, test = self._filters.prepare(where, must, must_not)
        return self._hits(query, k, mask, test)

    def search_many(
        self,
        queries: Iterable[Query],
        k: int = 10,
        *,
        where: Where = None,
        must: str | Iterable[str] = (),
        must_not: str | Iterable[str] = (),
    ) -> list[list[Hit]]:
        """One list of hits for each query."""
        if isinstance(queries, str):
            raise TypeError(f"queries must be a list; for one query call search({queries!r:.60})")
        mask, test = self._filters.prepare(where, must, must_not)
        return [self._hits(query, k, mask, test) for query in queries]

    def scores(self, query: Query, ids: Id | Iterable[Id] | None = None) -> list[float]:
        """Every document's score in insertion order, or the scores of just these documents."""
        if ids is not None:
            slots = self._store.slots_of(parse_ids(ids))
            return self._ranker().scores_of(self._terms(query), slots)
        scores = self._ranker().scores(self._terms(query))
        return [scores[s] for s in self._store.slots.values()] if self._store.has_gaps else scores

    def select(self, where: Where) -> list[Id]:
        """The ids of the documents that `where` allows, in insertion order."""
        mask, test = self._filters.prepare(where)
        slots: Iterable[int] = self._store.slots.values()
        if mask is not None:
            slots = filter(mask.to_bytes(len(self._store.ids), "little").__getitem__, slots)
        return [self._store.ids[slot] for slot in slots if test is None or test(slot)]

    # Understanding a result

    def coverage(self, query: Query, ids: Id | Iterable[Id], *, max_ids: int = 20) -> QueryCoverage:
        """What share of the query's distinct terms each of these documents holds."""
        terms = self._terms(query)
        text = "".join(query) if not isinstance(query, str) else query
        if not text.strip():
            raise ValueError(f"the query {query!r:.60} is blank; coverage needs something to cover")
        if len(text.encode("utf-8", "surrogatepass")) > MAX_COVERAGE_QUERY:
            raise ValueError(f"the query is over {MAX_COVERAGE_QUERY:,} UTF-8 bytes; shorten it")
        ids = parse_ids(ids)
        if len(ids) > max_ids:
            raise ValueError(f"{len(ids)} ids are more than {max_ids}; pass max_ids={len(ids)}")
        return measure(self._ranker(), set(terms), self._store.slots_of(ids))

    def explain(self, query: Query, id: Id) -> list[TermScore]:
        """Each distinct query term's part in this document's score. The shares sum to the score."""
        slot, weights = self._store.slot(id), self._ranker().weights
        factor = weights.length_factor(self._postings.lengths[slot])
        rows = []
        for term, repeats in Counter(self._terms(query)).items():
            tf, df = self._postings.tf(term, slot), self._postings.df(term)
            idf = weights.idf(df) if df else 0.0
            share = repeats * idf * weights.parts[slot][tf] if tf else 0.0
            rows.append(TermScore(term, repeats, tf, df, idf, factor, share))
        return rows

    def highlight(self, query: Query, id: Id) -> list[tuple[int, int]]:
        """Sorted, separate `(start, end)` spans of the document's text that match the query."""
        return snippets.merge(self._matches(query, id)[1])

    def snippet(self, query: Query, id: Id, width: int = 160) -> snippets.Snippet:
        """The stretch of the document's text, at most `width` characters, that matches best."""
        text, places = self._matches(query, id)
        size, df = len(self), self._postings.df
        weights = {term: log(2 + size / (1 + df(term))) for term in {p[2] for p in places}}
        return snippets.best_snippet(text, places, weights, _count("width", width))

    # Editing

    def add(self, documents: Iterable[Any]) -> list[Id]:
        """Append documents and return their ids. A known id is refused, and then none is added."""
        added, postings = self._index(documents, first=len(self._store.ids))
        for doc_id in parse_ids([d.id for d in added if d.id is not None]):
            if doc_id in self._store.slots:
                raise ValueError(f"id {doc_id!r} is in the index already; use update to replace it")
        self._store.append(added)
        self._postings.extend(postings)
        self._changed()
        return self._store.ids[len(self._store.ids) - len(added) :]

    def update(self, documents: Iterable[Any]) -> None:
        """Replace whole documents by id, each in its place. An unknown id changes nothing."""
        replacements, postings = self._index(documents, first=0)
        if any(document.id is None for document in replacements):
            raise ValueError('update needs ids: pass {id: text}, or records with an "id"')
        slots = self._store.slots_of(parse_ids([document.id for document in replacements]))
        self._clear(slots)
        self._postings.fill(slots, postings)
        for slot, document in zip(slots, replacements):
            self._store.replace(slot, document)
        self._changed()

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Remove documents by id. An unknown id changes nothing."""
        slots = self._store.slots_of(parse_ids(ids))
        self._clear(slots)
        for slot in slots:
            self._store.remove(slot)
        if len(self._store.ids) > 2 * len(self):
            self._store, self._postings = self._compact_copy()
        self._changed()

    def with_params(
        self,
        *,
        k1: float | None = None,
        b: float | None = None,
        variant: str | None = None,
        delta: float | None = None,
        epsilon: float | None = None,
        stop_words: str | Iterable[str] | None = None,
        synonyms: Mapping[str, str | Iterable[str]] | None = None,
    ) -> Index:
        """An independent copy with other settings, made without tokenizing any document."""
        given = {"k1": k1, "b": b, "variant": variant, "delta": delta, "epsilon": epsilon}
        changes = {name: value for name, value in given.items() if value is not None}
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__)
        new._scoring = Scoring(**{**self.parameters, **changes})
        if stop_words is not None or synonyms is not None:
            old = self._tokenizer
            new._tokenizer = Tokenizer(
                old.base,
                stop_words=old.stop_words if stop_words is None else stop_words,
                stemmer=old.stemmer,
                synonyms=old.synonyms if synonyms is None else synonyms,
            )
        new._store, new._postings = self._compact_copy()
        new._changed()
        return new

    __copy__ = with_params

    # Saving

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write one file. A path is replaced atomically: if this fails, the old file is whole."""
        from .storage.contents import Contents, save

        store, postings = self._store, self._postings
        if store.has_gaps:
            store, postings = self._compact_copy()
        contents = Contents(
            store, postings, self._scoring, self._fields, self._tokenizer, self._tokenizer_named
        )
        save(contents, path)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | IO[bytes], *, tokenizer: TokenizerLike | None = None
    ) -> Index:
        """Open a saved index. `tokenizer` is for one built with a function of your own."""
        from .storage.contents import load

        self = object.__new__(cls)
        contents = load(path, tokenizer)
        self._store, self._postings, self._scoring, self._fields = contents[:4]
        self._tokenizer, self._tokenizer_named = contents[4:]
        self._changed()
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in self.__dict__.items() if k not in ("_ready", "_filters")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._changed()

    # Looking inside

    def __len__(self) -> int:
        return len(self._store.slots)

    def __contains__(self, id: object) -> bool:
        return id in self._store.slots

    def __iter__(self) -> Iterator[Id]:
        return iter(self._store.slots)

    def __getitem__(self, id: Id) -> dict[str, Any]:
        """The document as a record, which `update` takes back."""
        slot = self._store.slot(id)
        return {"id": id, "text": self._store.texts[slot], **self._store.metadata[slot]}

    def __repr__(self) -> str:
        settings = f"{self._tokenizer.name}, {self.variant}, k1={self.k1:g}, b={self.b:g}"
        return f"<Index of {len(self):,} documents: {settings}>"

    @property
    def tokenizer(self) -> Tokenizer:
        return self._tokenizer

    @property
    def fields(self) -> dict[str, int]:
        return dict(self._fields)

    @property
    def variant(self) -> str:
        return self._scoring.variant

    @property
    def k1(self) -> float:
        return self._scoring.k1

    @property
    def b(self) -> float:
        return self._scoring.b

    @property
    def parameters(self) -> dict[str, Any]:
        """`variant`, `k1`, `b`, `delta` and `epsilon`."""
        return dict(vars(self._scoring))

    def lengths(self) -> dict[Id, int]:
        """Each document's length in terms."""
        return {doc_id: self._postings.lengths[slot] for doc_id, slot in self._store.slots.items()}

    def vocabulary(self) -> dict[str, int]:
        """Each term, with the number of documents that hold it."""
        return {term: self._postings.df(term) for term in self._postings.lists}

    def _changed(self) -> None:
        self._ready: Ranker | None = None
        self._filters = Filters(self._store, self._postings, self._fields, self._tokenizer)

    def _ranker(self) -> Ranker:
        # Made on first use, so that many edits in a row pay for it once. If threads race to make
        # it, each gets an equal one.
        ranker = self._ready
        if ranker is None:
            ranker = self._ready = Ranker(self._postings, len(self), self._scoring)
        return ranker

    def _hits(
        self, query: Query, k: int, mask: int | None, test: Callable[[int], bool] | None
    ) -> list[Hit]:
        if type(k) is not int or k < 0:
            k = _count("k", k)
        ids, texts, metadata = self._store.ids, self._store.texts, self._store.metadata
        return [
            _new_tuple(Hit, (ids[-minus], score, texts[-minus], metadata[-minus].copy()))
            for score, minus in self._ranker().top(self._terms(query), k, mask, test)
        ]

    def _terms(self, query: Query) -> Sequence[str]:
        try:
            if not isinstance(query, (str, list, tuple)):
                raise TypeError
            size = len(query if isinstance(query, str) else "".join(query))
        except TypeError:
            raise TypeError(
                f"a query must be a string or a list of strings, not {query!r:.60}"
            ) from None
        if size > MAX_QUERY:
            raise ValueError(f"the query has {size:,} characters; the limit is {MAX_QUERY:,}")
        if not isinstance(query, str):
            return query
        if not self._tokenizer_named and 0 < len(self) == self._store.token_lists:
            raise TypeError(
                "this index was built from token lists, so a query must be a list of tokens too, "
                f"not {query!r:.60}; or name the tokenizer that made them, with `tokenizer=`"
            )
        return self._tokenizer.query(query)

    def _matches(self, query: Query, id: Id) -> tuple[str, list[Located]]:
        text, terms = self._store.texts[self._store.slot(id)], self._terms(query)
        if text is None:
            raise ValueError(f"document {id!r} was given as tokens, so it has no text to show")
        return text, snippets.telling(self._tokenizer.locate(text, terms), terms)

    def _index(self, documents: Iterable[Any], first: int) -> tuple[list[Document], Postings]:
        parsed = parse_documents(documents, self._fields)
        return index_documents(parsed, self._tokenizer, self._fields, first)

    def _clear(self, slots: Sequence[int]) -> None:
        """Take these documents out of the postings."""
        hints: dict[int, set[str]] = {slot: set() for slot in slots}
        if len(slots) * 50 <= len(self):  # for more, one pass over the postings is quicker
            for slot, terms in hints.items():
                text, metadata = self._store.texts[slot], self._store.metadata[slot]
                for piece, _ in field_texts(text, metadata, self._fields):
                    terms.update(self._tokenizer(piece))
        self._postings.clear(hints)

    def _compact_copy(self) -> tuple[Store, Postings]:
        postings = self._postings.copy()
        if self._store.has_gaps:
            postings.keep(list(self._store.slots.values()))
        return self._store.without_gaps(), postings


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return as_integer(value)
