"""What callers pass as documents, and the store that keeps them by position."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, Dict, NamedTuple, Sequence, Union

Id = Union[str, int]
Metadata = Dict[str, Any]

DEFAULT_FIELDS = {"title": 1, "text": 1}
MAX_WEIGHT = 1000
NO_METADATA: Metadata = {}  # shared, so never changed and never handed out


class Document(NamedTuple):
    id: Id | None
    text: str | None  # None for a list of tokens
    tokens: Sequence[str]
    metadata: Metadata


def parse_id(value: Any) -> Id:
    if isinstance(value, str):
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    raise TypeError(f"an id must be a string or an integer, not {value!r:.60}")


def parse_ids(values: Any) -> list[Id]:
    """Distinct ids, where a bare id is one item."""
    many = isinstance(values, Iterable) and not isinstance(values, (str, bytes))
    ids = list(values) if many else [values]
    if not set(map(type, ids)) <= {str, int}:
        ids = list(map(parse_id, ids))
    if len(set(ids)) < len(ids):
        seen: set[Id] = set()
        for doc_id in ids:
            if doc_id in seen:
                raise ValueError(f"id {doc_id!r} is given twice; give each id once")
            seen.add(doc_id)
    return ids


def parse_fields(fields: Any) -> dict[str, int]:
    if fields is None:
        return dict(DEFAULT_FIELDS)
    if not isinstance(fields, Mapping) or not all(isinstance(name, str) for name in fields):
        raise TypeError(f'fields must be like {{"title": 2, "text": 1}}, not {fields!r:.60}')
    for name, weight in fields.items():
        if isinstance(weight, bool) or not isinstance(weight, (int, float)):
            raise TypeError(f"the weight of field {name!r} must be a whole number, not {weight!r}")
        if not 0 <= weight <= MAX_WEIGHT or weight != int(weight):
            raise ValueError(
                f"the weight of field {name!r} must be a whole number from 0 to {MAX_WEIGHT}, "
                f"not {weight!r}"
            )
    if not any(fields.values()):
        raise ValueError(f"fields {fields!r} leaves nothing to search; give a field a weight")
    return {name: int(weight) for name, weight in fields.items() if weight}


def parse_documents(documents: Any, fields: Mapping[str, int]) -> Iterator[Document]:
    if isinstance(documents, (str, bytes)):
        raise TypeError(f"documents must be a list; for one document pass [{documents!r:.60}]")
    if isinstance(documents, Mapping):
        if "text" in documents:
            raise TypeError('documents must be a list; for one record pass [{"text": ...}]')
        for doc_id, value in documents.items():
            yield _parse(value, f"{doc_id!r}", fields)._replace(id=parse_id(doc_id))
    elif not isinstance(documents, Iterable):
        raise TypeError(f"documents must be a list or a mapping of id to text, not {documents!r}")
    else:
        is_stream = not isinstance(documents, (list, tuple))
        for position, value in enumerate(documents):
            if type(value) is str:
                yield Document(None, value, (), NO_METADATA)
            else:
                document = _parse(value, f"at position {position}", fields)
                # A generator may fill one list again and again.
                yield document._replace(tokens=tuple(document.tokens)) if is_stream else document


def _parse(value: Any, name: str, fields: Mapping[str, int]) -> Document:
    doc_id, metadata = None, NO_METADATA
    if not isinstance(value, (str, list)) and isinstance(value, Mapping):
        metadata = dict(value)
        given = metadata.pop("id" if "id" in metadata else "_id", None)
        if given is not None:
            doc_id = parse_id(given)
            name = repr(doc_id)
        # A record may do without `text` only where the caller has named other fields.
        if "text" not in metadata and (fields == DEFAULT_FIELDS or not metadata.keys() & fields):
            raise ValueError(f'document {name} has no "text" key; its keys are {list(value)}')
        value = metadata.pop("text", "")
        for field in fields:  # a field may be read after the caller has refilled its list
            if isinstance(metadata.get(field), list):
                metadata[field] = metadata[field][:]
    if isinstance(value, str):
        return Document(doc_id, value, (), metadata or NO_METADATA)
    if isinstance(value, (list, tuple)):
        return Document(doc_id, None, value, metadata or NO_METADATA)
    raise TypeError(
        f"document {name} is {value!r:.60}; give a string, a list of tokens, "
        'or a mapping with either under "text"'
    )


def field_texts(
    text: str | None, metadata: Metadata, fields: Mapping[str, int]
) -> list[tuple[str, int]]:
    """Each searched piece of text with its weight. A document given as tokens has none."""
    if text is None:
        return []
    if not metadata:
        return [(text, fields["text"])] if "text" in fields else []
    pieces = []
    for name, weight in fields.items():
        value = text if name == "text" else metadata.get(name)
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(item, (str, int, float)) and item == item and item != "":  # not NaN
                pieces.append((str(item), weight))
    return pieces


class Store:
    """Documents by slot, which is their number in the postings. A removed one leaves a gap."""

    def __init__(
        self,
        ids: Iterable[Id] = (),
        texts: Iterable[str | None] = (),
        metadata: Iterable[Metadata] = (),
        next_id: int = 0,
        retired: Iterable[int] = (),
    ) -> None:
        self.ids: list[Any] = list(ids)
        self.texts, self.metadata = list(texts), list(metadata)
        self.slots: dict[Id, int] = dict(zip(self.ids, range(len(self.ids))))  # in slot order
        self.token_lists = self.texts.count(None)  # how many documents have no text
        self.next_id = next_id
        self.retired = set(retired)  # removed ids that `next_id` has yet to pass

    @property
    def has_gaps(self) -> bool:
        return len(self.ids) > len(self.slots)

    def slot(self, doc_id: Any) -> int:
        try:
            return self.slots[parse_id(doc_id)]
        except KeyError:
            raise KeyError(f"no document has the id {doc_id!r}; check with `id in index`") from None

    def slots_of(self, ids: Sequence[Id]) -> list[int]:
        try:
            return list(map(self.slots.__getitem__, ids))
        except KeyError:
            return list(map(self.slot, ids))  # for its message

    def append(self, documents: Sequence[Document]) -> None:
        taken = {document.id for document in documents}
        for doc_id, text, _, metadata in documents:
            slot = len(self.ids)
            if doc_id is None:
                doc_id = self.next_id
                while doc_id in self.slots or doc_id in taken or doc_id in self.retired:
                    doc_id += 1
                self.next_id = doc_id + 1
            doc_id = slot if doc_id == slot else doc_id  # one object serves for both
            self.slots[doc_id] = slot
            self.ids.append(doc_id)
            self.texts.append(text)
            self.metadata.append(metadata)
            self.token_lists += text is None

    def replace(self, slot: int, document: Document) -> None:
        self.token_lists += (document.text is None) - (self.texts[slot] is None)
        self.texts[slot], self.metadata[slot] = document.text, document.metadata

    def remove(self, slot: int) -> None:
        doc_id = self.ids[slot]
        del self.slots[doc_id]
        self.token_lists -= self.texts[slot] is None
        self.ids[slot], self.texts[slot], self.metadata[slot] = None, None, NO_METADATA
        if isinstance(doc_id, int) and doc_id >= self.next_id:
            self.retired.add(doc_id)

    def without_gaps(self) -> Store:
        texts = [self.texts[slot] for slot in self.slots.values()]
        metadata = [self.metadata[slot] for slot in self.slots.values()]
        return Store(self.slots, texts, metadata, self.next_id, self.retired)
