"""`Index`: the public face of the package. It holds the current snapshot and hands the work on."""

from __future__ import annotations

import os
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Callable, Iterable, Iterator, Mapping, Union

from .corpus import edits
from .corpus.documents import Id, parse_documents, parse_fields, parse_ids
from .corpus.indexing import index_documents
from .corpus.metadata import Metadata
from .corpus.settings import Settings
from .corpus.snapshot import Snapshot
from .corpus.versions import Versions
from .engine.scoring import DEFAULT_B, DEFAULT_K1, Scoring
from .search import explaining, marking
from .search.bm25 import Hit, record_of, search, whole_number
from .search.filters import make_filter
from .search.query import Query, read
from .text.snippets import Snippet
from .text.tokenizer import Tokenizer, TokenizerLike

if TYPE_CHECKING:
    from .find.results import Results
    from .storage.file import File

Where = Union[Mapping[str, Any], Callable[[Metadata], Any], None]
Phrases = Union[str, Iterable[str]]

WARM_ABOVE = 500  # documents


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

    retokenized = False  # whether loading had to make the terms again, as it will until a save
    _file: File | None = None  # which `open` reads
    _permissions = 0o777  # that a copy may have, under another name than the file it came from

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
        self._versions = Versions(Snapshot(settings))
        if len(self.add(documents, processes=processes)) > WARM_ABOVE:
            self._snapshot().ranker().warm_up()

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
        `prefix` treats the last word as unfinished. `syntax` reads "a phrase", +word, -word,
        title:word and OR.

        >>> results = Index(["mechanical keyboard", "무선 키보드를 샀다"]).find("keybaord")
        >>> len(results), results[0].text, results.corrected
        (1, 'mechanical keyboard', {'keybaord': 'keyboard'})
        """
        from .find.request import Options, find

        now = self._snapshot()
        only = make_filter(now, where, must, must_not)
        return find(now, text, only, Options(match, prefix, fuzzy, syntax))

    def similar(self, id: Id, *, where: Where = None) -> Results:
        """Other documents like this one, the most alike first."""
        from .find.similar import similar

        now = self._snapshot()
        return similar(now, now.number(id), make_filter(now, where))

    def suggest(self, text: str, k: int = 5, where: Where = None) -> list[str]:
        """Up to `k` ways to finish the text's last word, commonest first, as whole texts."""
        from .find.suggestions import suggest

        now = self._snapshot()
        return suggest(now, text, whole_number("k", k), make_filter(now, where))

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
        now, only = self._snapshot(), None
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
        now = self._snapshot()
        only = make_filter(now, where, must, must_not)
        return [search(now, query, k, only) for query in queries]

    def scores(self, query: Query, ids: Id | Iterable[Id] | None = None) -> list[float]:
        """Every document's score in insertion order, or the scores of just these documents."""
        now = self._snapshot()
        docs = now.order() if ids is None else now.numbers(parse_ids(ids))
        return now.ranker().scores_of(read(now, query).terms, docs)

    def select(self, where: Where) -> list[Id]:
        """The ids of the documents that `where` allows, in insertion order."""
        now = self._snapshot()
        only = make_filter(now, where)
        docs = now.order() if only is None else now.in_order(only.among(now.live()))
        return list(map(now.ids().__getitem__, docs))

    def context(self, id: Id, before: int = 1, after: int = 1) -> list[dict[str, Any]]:
        """The record of this passage, among those of its neighbours in the same source."""
        from .search.neighbours import neighbours

        now = self._snapshot()
        reach = whole_number("before", before), whole_number("after", after)
        return [record_of(now, doc) for doc in neighbours(now, now.number(id), *reach)]

    # Understanding a result

    def coverage(
        self, query: Query, ids: Id | Iterable[Id], *, max_ids: int = 20
    ) -> explaining.QueryCoverage:
        """What share of the query's distinct terms each of these documents holds."""
        return explaining.coverage(self._snapshot(), query, ids, max_ids)

    def explain(self, query: Query, id: Id) -> list[explaining.TermScore]:
        """Each distinct query term's part in this document's score. The shares sum to the score."""
        now = self._snapshot()
        return explaining.explain(now, query, now.number(id))

    def highlight(self, query: Query, id: Id, field: str = "text") -> list[tuple[int, int]]:
        """Sorted, separate `(start, end)` spans of the document's field that match the query."""
        now = self._snapshot()
        return marking.highlight(now, read(now, query).terms, now.number(id), field)

    def snippet(self, query: Query, id: Id, width: int = 160, field: str = "text") -> Snippet:
        """The stretch of the document's field, at most `width` characters, that matches best."""
        now = self._snapshot()
        return marking.snippet(now, read(now, query).terms, now.number(id), width, field)

    # Editing

    def add(
        self, documents: Iterable[Any], *, replace: bool = False, processes: int = 1
    ) -> list[Id]:
        """Append documents and return their ids.

        A known id is refused, and then none is added. With `replace`, it is as if updated.
        """
        settings = self._snapshot().settings
        parsed = parse_documents(documents, settings.fields)
        batches = index_documents(parsed, settings, whole_number("processes", processes))
        ids: list[Id] = []

        def add(now: Snapshot) -> Snapshot:
            new, ids[:] = edits.put(now, batches, replace) if batches else (now, [])
            return new

        self._versions.change(add)
        return ids

    def update(self, documents: Iterable[Any]) -> None:
        """Replace whole documents by id, each in its place. An unknown id changes nothing."""
        settings = self._snapshot().settings
        parsed = list(parse_documents(documents, settings.fields, updating=True))
        if any(document.id is None for document in parsed):
            raise ValueError('update needs ids: pass {id: text}, or records with an "id"')
        ids = parse_ids([document.id for document in parsed])
        batches = index_documents([d for d in parsed if d.tokens is not None], settings)

        def update(now: Snapshot) -> Snapshot:
            now.numbers(ids)
            now = edits.relabel(now, [d for d in parsed if d.tokens is None])
            return edits.put(now, batches, replace=True)[0] if batches else now

        self._versions.change(update)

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
        now = self._snapshot()
        settings = now.settings
        given = {"k1": k1, "b": b, "variant": variant, "delta": delta, "epsilon": epsilon}
        if changes := {name: value for name, value in given.items() if value is not None}:
            scoring = Scoring(**{**settings.scoring.parameters(), **changes})
            settings = settings._replace(scoring=scoring)
        if stop_words is not None or synonyms is not None:
            settings = settings._replace(tokenizer=settings.tokenizer.adapted(stop_words, synonyms))
        return self._copy(now if settings is now.settings else now.replaced(settings=settings))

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
        from .platforms import real_path
        from .storage import lock, saving

        if not isinstance(path, (str, os.PathLike)):
            return saving.save_to_stream(self._snapshot(), path)
        with lock.locked(path):
            old = self._snapshot()
            if real_path(path) not in old.heads:
                permissions &= self._permissions
            new = saving.save(old, os.fspath(path), overwrite, permissions, self._file)
            self._versions.change(partial(saving.after_saving, old, new))

    @contextmanager
    def transaction(self) -> Iterator[Index]:
        """Gives a draft of the file's latest state, once no other writer has the file.

        Leaving the block makes the draft's edits durable and visible, all or none.
        """
        from .storage import lock, saving

        path = self._saved("transaction").saved.path
        with lock.locked(path) as is_nested:
            if is_nested:
                raise ValueError(f"a transaction on {path} is open already; edit its draft")
            self.refresh()
            old = self._saved("transaction")
            draft = self._copy(old.replaced())
            yield draft
            self._saved("transaction")
            new = draft._versions.current()
            if not new.is_like(old):
                new = saving.commit(old.saved, new)
                self._versions.change(lambda now: new if now.saved else now)

    def refresh(self) -> bool:
        """Take up what other writers have done to the file. True if they had changed it."""
        from .storage import loading

        old = self._saved("refresh")
        new = loading.refreshed(old)
        if new is old or self._versions.change(lambda now: new if now is old else now) is not new:
            return False
        self._adopt(new)
        return True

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
        if self._file:
            self._file.close()

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_file": None}

    # Looking inside

    def __len__(self) -> int:
        return self._snapshot().size

    def __contains__(self, id: object) -> bool:
        return self._snapshot().find([id]) != [None]

    def __iter__(self) -> Iterator[Id]:
        return iter(self.select(None))

    def __getitem__(self, id: Id) -> dict[str, Any]:
        """The document as a record, which `update` takes back."""
        now = self._snapshot()
        return record_of(now, now.number(id))

    def __repr__(self) -> str:
        settings = f"{self.tokenizer.name}, {self.variant}, k1={self.k1:g}, b={self.b:g}"
        return f"<Index of {len(self):,} documents: {settings}>"

    @property
    def tokenizer(self) -> Tokenizer:
        return self._snapshot().settings.tokenizer

    @property
    def fields(self) -> dict[str, int]:
        return dict(self._snapshot().settings.fields)

    @property
    def parameters(self) -> dict[str, Any]:
        """`variant`, `k1`, `b`, `delta` and `epsilon`."""
        return self._snapshot().settings.scoring.parameters()

    @property
    def variant(self) -> str:
        return self._snapshot().settings.scoring.variant

    @property
    def k1(self) -> float:
        return self._snapshot().settings.scoring.k1

    @property
    def b(self) -> float:
        return self._snapshot().settings.scoring.b

    @property
    def sources(self) -> str:
        """Text that is saved with the index. `sync` keeps its list of files here."""
        read = self._snapshot().sources
        return read() if read else ""

    @sources.setter
    def sources(self, text: str) -> None:
        self._versions.change(lambda now: now.replaced(sources=partial(str, text)))

    def lengths(self) -> dict[Id, int]:
        """Each document's length in terms."""
        now = self._snapshot()
        ids = now.ids()
        return {ids[doc]: now.length_of(doc) for doc in now.order()}

    def vocabulary(self) -> dict[str, int]:
        """Each term, with the number of documents that hold it."""
        return self._snapshot().dfs()

    def _snapshot(self) -> Snapshot:
        return self._versions.current()

    def _copy(self, snapshot: Snapshot) -> Index:
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__, _versions=Versions(snapshot))
        new._file = None  # which is the original's to close
        return new

    def _reindexed(self, like: Index, processes: int) -> Index:
        """The same documents, under the tokenizer, fields and parameters of another index."""
        from .corpus.identity import reindexed

        return self._copy(reindexed(self._snapshot(), like._snapshot().settings, processes))

    def _saved(self, call: str) -> Snapshot:
        """The current state, which must be that of a file."""
        now = self._snapshot()
        if not now.heads:
            raise ValueError(f"{call} needs an index that has a path; save it first")
        if not now.saved:
            raise ValueError(f"{call} would lose this index's unsaved edits; save it first")
        return now

    def _adopt(self, snapshot: Snapshot) -> None:
        self.retokenized, self._file = snapshot.saved.retokenized, snapshot.saved.file

    @classmethod
    def _read(cls, source: Any, tokenizer: TokenizerLike | None, lazily: bool) -> Index:
        from .storage import loading

        self = object.__new__(cls)
        snapshot, self._permissions = loading.read(source, tokenizer, lazily)
        self._versions = Versions(snapshot)
        self._adopt(snapshot)
        return self
