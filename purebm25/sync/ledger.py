"""Which of an index's documents belong to its files, and what becomes of each in one `sync`."""

from __future__ import annotations

from typing import Any, Collection, Iterator

from ..corpus.documents import ADDED, EDITED, Document, Id
from ..corpus.snapshot import Snapshot
from ..readers.ids import distinct


class Ledger:
    """A file's document is removed in the end, unless it has been kept."""

    def __init__(self, old: Snapshot, listed: Collection[Id], claimed: Collection[Id]) -> None:
        """`listed` ids are the files' unless a caller has since added one. `claimed` all are."""
        self._old = old
        self._owned: dict[Any, int] = {}
        self._taken: set[Any] = set()  # at first, the ids of all the other documents
        for first, segment in zip(old.firsts, old.segments):
            rows = zip(range(segment.slots), segment.records.ids, segment.records.origins)
            for doc, doc_id, origin in rows:
                if doc in segment.dead:
                    continue
                if (origin != ADDED and doc_id in listed) or doc_id in claimed:
                    self._owned[doc_id] = first + doc
                else:
                    self._taken.add(doc_id)
        self.kept: set[Any] = set()
        self.added = self.replaced = 0

    def take(self, name: str, own_id: Any) -> Any:
        """The id that this one of a file's gets, as the files are gone through in order."""
        return distinct(name, own_id, self._taken)

    def take_all(self, name: str, own_ids: list[Any]) -> list[Any]:
        if not self._taken.isdisjoint(own_ids):
            return [self.take(name, own_id) for own_id in own_ids]
        self._taken.update(own_ids)
        return own_ids

    def is_touched(self, doc_id: Id) -> bool:
        """Whether a caller has removed or edited this passage."""
        return doc_id not in self._owned or self._old.origin(self._owned[doc_id]) == EDITED

    def offer(self, document: Document) -> Iterator[Document]:
        """The document, unless the index has just that already."""
        doc = self._owned.get(document.id)
        if doc is None:
            self.added += 1
        elif self._old.document(doc) == document:
            self.kept.add(document.id)
            return
        else:
            self.replaced += 1
        yield document

    def carry(self, before: Id, doc_id: Id, was: str, modified: str) -> Iterator[Document]:
        """Offer a stored passage, if it was not removed, under a new id or with a new time."""
        if before in self._owned:
            document = self._old.document(self._owned[before])._replace(id=doc_id)
            key = "modified_" if "modified_" in document.metadata else "modified"
            if was and document.metadata.get(key) == was and document.text is not None:
                document = document._replace(metadata={**document.metadata, key: modified})
            yield from self.offer(document)

    def gone(self) -> list[Id]:
        """To be removed, those that are replaced too."""
        return [doc_id for doc_id in self._owned if doc_id not in self.kept]
