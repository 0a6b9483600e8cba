"""`Index`: the public face of the package. It holds the current snapshot and hands the work on."""

from __future__ import annotations

import os
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Callable, Iterable, Iterator, Mapping, Union

from .corpus import edits
from .corpus.documents import Document, Id, parse_documents, parse_fields, parse_ids
from .corpus.indexing import index_documents
from .corpus.metadata import Metadata, copied
from .corpus.records import Records
from .corpus.snapshot import Settings, Snapshot
from .corpus.versions import Versions
from .engine.inverted import Inverted
from .engine.postings import Batch
from .engine.scoring import DEFAULT_B, DEFAULT_K1, Scoring
from .search import explaining, marking
from .search.bm25 import Hit, Query, search, terms_of, whole_number
from .search.filters import Filter, make_filter
from .text.snippets import Snippet
from .text.tokenizer import Tokenizer, TokenizerLike

if TYPE_CHECKING:
    from .search.finding.results import Results
    from .storage.files import Origins

Where = Union[Mapping[str, Any], Callable[[Metadata], Any], None]
Phrases = Union[str, Iterable[str]]

WARM_ABOVE = 500  # documents

_NO_FILTER = Filter()


class Index:
    """An exact BM25 index.

    >>> index = Index(["서울은 대한민국의 수도이다.", "Busan is a port city."])
    >>> [hit.text for hit in index.search("한국의 수도는?")]
    ['서울은 대한민국의 수도이다.']

    A document is a string, a list of tokens, or a mapping with `text` and perhaps `id`, `title`
    and other metadata. `documents` may also map ids to documents. `tokenizer` is "auto" unless
    it is given.

    Any thread may read or edit at any time, and each call sees one whole state.
    """

    retokenized = False  # whether loading had to make the terms again; saving makes that last
    _origins: Origins = {}  # the files that this came from or went to; replaced, never changed
    _close: Callable[[], None] | None = None

    def __init__(
        self,
        documents: Iterable[Any] = (),
        *,
        tokenizer: TokenizerLike | None = None,
        variant: str = "lucene",
        k1: float = DEFAULT_K1,
        b: float = DEFAULT_B,
        fields: Mapping[str, int] | None = None,
        delta: float | None = None,
        epsilon: float = 0.25,
        processes: int = 1,
    ) -> None:
        scoring, named = Scoring(variant, k1, b, delta, epsilon), tokenizer is not None
        if not isinstance(tokenizer, Tokenizer):
            tokenizer = Tokenizer("auto" if tokenizer is None else tokenizer)
        settings = Settings(scoring, parse_fields(fields), tokenizer, named)
        self._versions = Versions(Snapshot(settings, Records(), Inverted()))
        if len(self.add(documents, processes=processes)) > WARM_ABOVE:
            self._versions.current().ranker().warm_up()

    # Searching

    def find(
        self,
        text: str,
        *,
        match: str | float = "any",
        prefix: bool = False,
        fuzzy: bool = True,
        syntax: bool = False,
        where: Where = None,
        must: Phrases = (),
        must_not: Phrases = (),
    ) -> Results:
        """Answer what a person typed: by whole words, forgiving slips, and ranked beyond BM25.

        `match` is "any", "all", or the share of the words, by rarity, that a hit must hold.
        `prefix` treats the last word as unfinished. `syntax` reads "a phrase", +word and -word.

        >>> results = Index(["mechanical keyboard", "무선 키보드를 샀다"]).find("keybaord")
        >>> len(results), results[0].text, results.corrected
        (1, 'mechanical keyboard', {'keybaord': 'keyboard'})
        """
        from .search.finding.request import find

        now = self._versions.current()
        return find(now, text, match, prefix, fuzzy, syntax, where, must, must_not)

    def suggest(self, text: str, k: int = 5, where: Where = None) -> list[str]:
        """Up to `k` ways to finish the text's last word, commonest first, as whole texts."""
        from .search.finding.request import suggest

        return suggest(self._versions.current(), text, k, where)

    def search(
        self,
        query: Query,
        k: int = 10,
        *,
        where: Where = None,
        must: Phrases = (),
        must_not: Phrases = (),
    ) -> list[Hit]:
        """The `k` best documents by plain BM25, with equal scores in insertion order.

        `where` is a mapping that metadata must match, or a function of the metadata. `must` and
        `must_not` are words or phrases. All three apply before the top k is cut.
        """
        now, only = self._versions.current(), _NO_FILTER
        if where is not None or must != () or must_not != ():
            only = make_filter(now, where, must, must_not)
        return search(now, query, k, only)

    def search_many(
        self,
        queries: Iterable[Query],
        k: int = 10,
        *,
        where: Where = None,
        must: Phrases = (),
        must_not: Phrases = (),
    ) -> list[list[Hit]]:
        """One list of hits for each query."""
        if isinstance(queries, str):
            raise TypeError(f"queries must be a list; for one query call search({queries!r:.60})")
        now = self._versions.current()
        only = make_filter(now, where, must, must_not)
        return [search(now, query, k, only) for query in queries]

    def scores(self, query: Query, ids: Id | Iterable[Id] | None = None) -> list[float]:
        """Every document's score in insertion order, or the scores of just these documents."""
        now = self._versions.current()
        docs = now.order() if ids is None else now.records.numbers(parse_ids(ids))
        return now.ranker().scores_of(terms_of(now, query)[0], docs)

    def select(self, where: Where) -> list[Id]:
        """The ids of the documents that `where` allows, in insertion order."""
        now = self._versions.current()
        docs = now.in_order(make_filter(now, where).passing(now.live()))
        return list(map(now.records.column("ids").__getitem__, docs))

    def context(self, id: Id, before: int = 1, after: int = 1) -> list[dict[str, Any]]:
        """The record of this passage, among those of its neighbours in the same source."""
        from .search.neighbours import neighbours

        now = self._versions.current()
        reach = whole_number("before", before), whole_number("after", after)
        return [_record(now, doc) for doc in neighbours(now, now.records.number(id), *reach)]

    # Understanding a result

    def coverage(
        self, query: Query, ids: Id | Iterable[Id], *, max_ids: int = 20
    ) -> explaining.QueryCoverage:
        """What share of the query's distinct terms each of these documents holds."""
        return explaining.coverage(self._versions.current(), query, ids, max_ids)

    def explain(self, query: Query, id: Id) -> list[explaining.TermScore]:
        """Each distinct query term's part in this document's score. The shares sum to the score."""
        now = self._versions.current()
        return explaining.explain(now, query, now.records.number(id))

    def highlight(self, query: Query, id: Id, field: str = "text") -> list[tuple[int, int]]:
        """Sorted, separate `(start, end)` spans of the document's field that match the query."""
        now = self._versions.current()
        return marking.highlight(now, terms_of(now, query)[0], now.records.number(id), field)

    def snippet(self, query: Query, id: Id, width: int = 160, field: str = "text") -> Snippet:
        """The stretch of the document's field, at most `width` characters, that matches best."""
        now = self._versions.current()
        return marking.snippet(now, terms_of(now, query)[0], now.records.number(id), width, field)

    # Editing

    def add(self, documents: Iterable[Any], *, processes: int = 1) -> list[Id]:
        """Append documents and return their ids. A known id is refused, and then none is added."""
        added, batch = self._index(documents, processes, updating=False)
        ids: list[Id] = []
        self._versions.change(lambda now: edits.add(now, added, batch, ids))
        return ids

    def update(self, documents: Iterable[Any]) -> None:
        """Replace whole documents by id, each in its place. An unknown id changes nothing."""
        replacements, batch = self._index(documents, 1, updating=True)
        self._versions.change(lambda now: edits.update(now, replacements, batch))

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Remove documents by id. An unknown id changes nothing."""
        parsed = parse_ids(ids)
        self._versions.change(lambda now: edits.remove(now, parsed))

    def reorder(self, ids: Iterable[Id]) -> None:
        """Put these documents first in the insertion order, as given. The rest follow."""
        parsed = parse_ids(ids)
        self._versions.change(lambda now: edits.reorder(now, parsed))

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
        """An independent copy with other settings. It shares the documents, so it costs little."""
        now = self._versions.current()
        settings = now.settings
        given = {"k1": k1, "b": b, "variant": variant, "delta": delta, "epsilon": epsilon}
        if changes := {name: value for name, value in given.items() if value is not None}:
            scoring = Scoring(**{**settings.scoring.parameters(), **changes})
            settings = settings._replace(scoring=scoring)
        if stop_words is not None or synonyms is not None:
            settings = settings._replace(tokenizer=settings.tokenizer.adapted(stop_words, synonyms))
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__, _versions=Versions(now.but(settings=settings)))
        new._close = None  # the file is the original's to close
        return new

    __copy__ = with_params

    # Saving

    def save(
        self,
        path: str | os.PathLike[str] | IO[bytes],
        *,
        overwrite: bool = False,
        permissions: int = 0o777,
    ) -> None:
        """Write one file. A path is replaced atomically: if this fails, the old file is whole.

        If this index came from that path or went to it, and the file has changed since, that is
        an error, unless `overwrite` is set. The file gets no bit that `permissions` lacks.
        """
        from .storage.files import saving

        with saving(path, permissions) as write:
            self._origins = write(self._versions.current(), self._origins, overwrite)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | IO[bytes], *, tokenizer: TokenizerLike | None = None
    ) -> Index:
        """Read and check a whole file. `tokenizer` is for one built with a function of your own."""
        return cls._read(path, tokenizer, lazily=False)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, tokenizer: TokenizerLike | None = None) -> Index:
        """As `load`, but each call reads and checks only the parts of the file that it needs."""
        return cls._read(path, tokenizer, lazily=True)

    def close(self) -> None:
        """Let go of the file that `open` reads. Copies of this index need that file too."""
        if self._close:
            self._close()

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_close": None}

    # Looking inside

    def __len__(self) -> int:
        return self._versions.current().size

    def __contains__(self, id: object) -> bool:
        return self._versions.current().records.find(id) is not None

    def __iter__(self) -> Iterator[Id]:
        return iter(self.select(None))

    def __getitem__(self, id: Id) -> dict[str, Any]:
        """The document as a record, which `update` takes back."""
        now = self._versions.current()
        return _record(now, now.records.number(id))

    def __repr__(self) -> str:
        settings = f"{self.tokenizer.name}, {self.variant}, k1={self.k1:g}, b={self.b:g}"
        return f"<Index of {len(self):,} documents: {settings}>"

    @property
    def tokenizer(self) -> Tokenizer:
        return self._versions.current().settings.tokenizer

    @property
    def fields(self) -> dict[str, int]:
        return dict(self._versions.current().settings.fields)

    @property
    def parameters(self) -> dict[str, Any]:
        """`variant`, `k1`, `b`, `delta` and `epsilon`."""
        return self._versions.current().settings.scoring.parameters()

    @property
    def variant(self) -> str:
        return self._versions.current().settings.scoring.variant

    @property
    def k1(self) -> float:
        return self._versions.current().settings.scoring.k1

    @property
    def b(self) -> float:
        return self._versions.current().settings.scoring.b

    @property
    def sources(self) -> str:
        """Text that is saved with the index. `sync` keeps its list of files here."""
        read = self._versions.current().sources
        return read() if read else ""

    @sources.setter
    def sources(self, text: str) -> None:
        self._versions.change(lambda now: now.but(sources=partial(str, text)))

    def lengths(self) -> dict[Id, int]:
        """Each document's length in terms."""
        now = self._versions.current()
        ids = now.records.column("ids")
        return {ids[doc]: now.inverted.length_of(doc) for doc in now.order()}

    def vocabulary(self) -> dict[str, int]:
        """Each term, with the number of documents that hold it."""
        return self._versions.current().folded().dfs()

    def _index(
        self, documents: Any, processes: int, updating: bool
    ) -> tuple[list[Document], Batch]:
        now = self._versions.current()
        parsed = parse_documents(documents, now.settings.fields, updating)
        first = len(now.inverted.tail.lengths)  # they are moved if another edit gets in first
        return index_documents(parsed, now.settings, first, whole_number("processes", processes))

    @classmethod
    def _read(cls, source: Any, tokenizer: TokenizerLike | None, lazily: bool) -> Index:
        from .storage.files import read

        self = object.__new__(cls)
        snapshot, self.retokenized, self._origins, self._close = read(source, tokenizer, lazily)
        self._versions = Versions(snapshot)
        return self


def _record(snapshot: Snapshot, doc: int) -> dict[str, Any]:
    doc_id, text, metadata = snapshot.records.get(doc)
    return {"id": doc_id, "text": text, **copied(metadata)}
