"""Ids, texts and metadata by document number. Like the postings, a shared base and a small tail."""

from __future__ import annotations

from itertools import compress
from operator import eq, not_
from typing import Any, Iterable, Mapping, NamedTuple, Sequence

from ..engine.masks import mask_of
from .documents import Document, Id, parse_id
from .metadata import NO_METADATA, Metadata

MAX_RETIRED = 256


class Shelf:
    """Never changed once made, so what is `derived` from it is kept. A gap has the id None."""

    def __init__(
        self,
        ids: Sequence[Any] = (),
        texts: Sequence[str | None] = (),
        metadata: Sequence[Metadata] = (),
        numbers: dict[Id, int] | None = None,
    ) -> None:
        self.ids, self.texts, self.metadata, self.size = ids, texts, metadata, len(ids)
        self._numbers = numbers
        self.derived: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (list(self.ids), list(self.texts), list(self.metadata))

    @property
    def numbers(self) -> dict[Id, int]:
        if self._numbers is None:
            self._numbers = dict(zip(self.ids, range(self.size)))
        return self._numbers

    def gaps(self, lengths: Sequence[int]) -> int:
        """A gap has no terms, so only the ids of documents without any need be read."""
        if "gaps" not in self.derived:
            empty = compress(range(self.size), map(not_, lengths))
            self.derived["gaps"] = mask_of([d for d in empty if self.ids[d] is None], self.size)
        return self.derived["gaps"]  # type: ignore[no-any-return]


class Records(NamedTuple):
    base: Shelf = Shelf()
    tail: Shelf = Shelf()
    removed: frozenset[int] = frozenset()  # but still on a shelf
    token_lists: int = 0  # how many documents have no text
    next_id: int = 0
    retired: frozenset[int] = frozenset()  # removed ids that `next_id` has yet to pass

    def shelves(self) -> list[tuple[int, Shelf]]:
        """Each with the number of its first document."""
        return [(0, self.base), (self.base.size, self.tail)][: 2 if self.tail.size else 1]

    def get(self, doc: int) -> tuple[Id, str | None, Metadata]:
        """The stored metadata itself, which must be copied before a caller sees it."""
        shelf = self.base
        if doc >= shelf.size:
            shelf, doc = self.tail, doc - shelf.size
        return shelf.ids[doc], shelf.texts[doc], shelf.metadata[doc]

    def column(self, name: str) -> list[Any]:
        """`ids`, `texts` or `metadata` for every number."""
        return [*getattr(self.base, name), *getattr(self.tail, name)]

    def find(self, doc_id: Any) -> int | None:
        doc = self.tail.numbers.get(doc_id)
        doc = self.base.numbers.get(doc_id) if doc is None else doc + self.base.size
        return None if doc in self.removed or doc_id is None else doc

    def number(self, doc_id: Any) -> int:
        doc = self.find(parse_id(doc_id))
        if doc is None:
            raise KeyError(f"no document has the id {doc_id!r}; check with `id in index`")
        return doc

    def numbers(self, ids: Sequence[Id]) -> list[int]:
        """`number` for many."""
        docs: list[Any] = list(map(self.base.numbers.get, ids))
        doubtful = self.removed | {None}  # an id in the tail is new, or its old number is removed
        for at in compress(range(len(ids)), map(doubtful.__contains__, docs)):
            docs[at] = self.number(ids[at])
        return docs

    def added(self, documents: Sequence[Document]) -> Records:
        """A document without an id gets the next integer that none has had."""
        tail, next_id, ids = self.tail, self.next_id, [document.id for document in documents]
        taken = self.retired.union(ids)
        for at in [at for at, doc_id in enumerate(ids) if doc_id is None]:
            while next_id in taken or self.find(next_id) is not None:
                next_id += 1
            ids[at], next_id = next_id, next_id + 1
        texts, metadata = [d.text for d in documents], [d.metadata for d in documents]
        numbers: Any = tail.numbers.copy()
        numbers.update(zip(ids, range(tail.size, tail.size + len(ids))))
        tail = Shelf([*tail.ids, *ids], [*tail.texts, *texts], [*tail.metadata, *metadata], numbers)
        token_lists = self.token_lists + texts.count(None)
        return self._replace(tail=tail, token_lists=token_lists, next_id=next_id)

    def without(self, docs: Sequence[int]) -> Records:
        token_lists = self.token_lists - [self.get(doc)[1] for doc in docs].count(None)
        return self._replace(removed=self.removed.union(docs), token_lists=token_lists)

    def retiring(self, ids: Iterable[Any]) -> Records:
        """These ids are never given out. Too many to list are passed over all at once."""
        ahead = [n for n in (*self.retired, *ids) if type(n) is int and n >= self.next_id]
        if len(ahead) > MAX_RETIRED:
            return self._replace(next_id=max(ahead) + 1, retired=frozenset())
        return self._replace(retired=frozenset(ahead))

    def folded(
        self, docs: Sequence[int] | None = None, changes: Mapping[int, Metadata] | None = None
    ) -> Records:
        """All on one shelf, with any `changes` of metadata; or only `docs`, numbered from 0."""
        columns = ids, texts, metadata = [self.column(n) for n in ("ids", "texts", "metadata")]
        for doc in self.removed:
            ids[doc], texts[doc], metadata[doc] = None, None, NO_METADATA
        for doc, changed in (changes or {}).items():
            metadata[doc] = changed
        if docs is not None:
            ids, texts, metadata = [list(map(column.__getitem__, docs)) for column in columns]
        counting = range(len(ids))  # the usual ids, which then take no memory
        base = Shelf(counting if all(map(eq, ids, counting)) else ids, texts, metadata)
        return self._replace(base=base, tail=Shelf(), removed=frozenset())
