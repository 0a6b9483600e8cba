"""What callers pass as documents, ids and fields, checked and made our own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, NamedTuple, Sequence, Union

from .metadata import NO_METADATA, Metadata, copied

Id = Union[str, int]

DEFAULT_FIELDS = {"title": 1, "text": 1}
MAX_WEIGHT = 1000

# A document's origin, which `sync` goes by: a caller added it, it was read from a file, or a caller
# has edited it since it was read.
ADDED, READ, EDITED = range(3)


class Document(NamedTuple):
    id: Id | None
    text: str | None  # None for a list of tokens
    tokens: Sequence[str] | None  # None for a record that leaves its terms as they are
    metadata: Metadata
    origin: int = ADDED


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


def parse_documents(
    documents: Any, fields: Mapping[str, int], updating: bool = False
) -> Iterator[Document]:
    if isinstance(documents, (str, bytes)):
        raise TypeError(f"documents must be a list; for one document pass [{documents!r:.60}]")
    if isinstance(documents, Mapping):
        if "text" in documents:
            raise TypeError('documents must be a list; for one record pass [{"text": ...}]')
        for doc_id, value in documents.items():
            yield _parse(value, f"{doc_id!r}", fields, updating)._replace(id=parse_id(doc_id))
    elif not isinstance(documents, Iterable):
        raise TypeError(f"documents must be a list or a mapping of id to text, not {documents!r}")
    else:
        is_stream = not isinstance(documents, (list, tuple))
        for position, value in enumerate(documents):
            if type(value) is str:
                yield Document(None, value, (), NO_METADATA)
            else:
                document = _parse(value, f"at position {position}", fields, updating)
                if is_stream and document.tokens:  # a generator may fill one list again and again
                    document = document._replace(tokens=tuple(document.tokens))
                yield document


def _parse(value: Any, name: str, fields: Mapping[str, int], updating: bool) -> Document:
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
        try:
            metadata = copied(metadata) or NO_METADATA
        except RecursionError:
            raise ValueError(f"the metadata of document {name} is nested too deeply") from None
        if value is None and updating:
            return Document(doc_id, None, None, metadata)
    if isinstance(value, str):
        return Document(doc_id, value, (), metadata)
    if isinstance(value, (list, tuple)):
        return Document(doc_id, None, value, metadata)
    raise TypeError(
        f"document {name} is {value!r:.60}; give a string, a list of tokens, "
        'or a mapping with either under "text"'
    )
