"""One segment's ids, texts and metadata, by document number."""

from __future__ import annotations

from operator import eq
from typing import AbstractSet, Any, Iterator, Mapping, Sequence

from .documents import Document, Id
from .metadata import NO_METADATA, Metadata, field_texts


class Records:
    """Never changed once made, so what is `derived` from them is kept."""

    def __init__(
        self,
        ids: Sequence[Any],
        texts: Sequence[str | None],
        metadata: Sequence[Metadata],
        origins: bytes,
    ) -> None:
        self.ids, self.texts, self.metadata, self.size = ids, texts, metadata, len(ids)
        self.origins = origins  # see documents.py
        self.derived: dict[Any, Any] = {}
        self._numbers: dict[Id, int] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Records, (list(self.ids), list(self.texts), list(self.metadata), self.origins)

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Records:
        ids: Sequence[Any] = [document.id for document in documents]
        if all(map(eq, ids, range(len(ids)))):
            ids = range(len(ids))  # the usual ids, which then take no memory
        texts, metadata = [d.text for d in documents], [d.metadata for d in documents]
        return cls(ids, texts, metadata, bytes([document.origin for document in documents]))

    @property
    def numbers(self) -> dict[Id, int]:
        """Of removed documents too."""
        if self._numbers is None:
            self._numbers = dict(zip(self.ids, range(self.size)))
        return self._numbers

    def documents(self) -> list[Document]:
        rows = zip(self.ids, self.texts, self.metadata, self.origins)
        return [Document(i, text, (), metadata, origin) for i, text, metadata, origin in rows]

    def searched(self, doc: int, fields: Mapping[str, int]) -> list[str]:
        """The texts of the document's searched fields."""
        return [text for text, _ in field_texts(self.texts[doc], self.metadata[doc], fields)]

    def without(self, docs: AbstractSet[int]) -> Records:
        """With a gap in place of each of these."""
        ids, texts = Blanked(self.ids, docs, None), Blanked(self.texts, docs, None)
        return Records(ids, texts, Blanked(self.metadata, docs, NO_METADATA), self.origins)


class Blanked(Sequence[Any]):
    """A column in which some values give way to `blank`. One that is in a file can stay there."""

    def __init__(self, column: Sequence[Any], gone: AbstractSet[int], blank: Any) -> None:
        if isinstance(column, Blanked):
            gone = gone | column.gone
            column = column.column
        self.column: Sequence[Any] = column
        self.gone: AbstractSet[int] = gone
        self.blank = blank

    def __len__(self) -> int:
        return len(self.column)

    def __getitem__(self, at: Any) -> Any:
        return self.blank if at in self.gone else self.column[at]

    def __iter__(self) -> Iterator[Any]:
        values = list(self.column)
        for at in self.gone:
            values[at] = self.blank
        return iter(values)
