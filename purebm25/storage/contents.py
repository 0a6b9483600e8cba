"""What an index file holds, as JSON and arrays of numbers. Loading one never runs code from it."""

from __future__ import annotations

import io
import json
import os
import sys
from array import array
from typing import IO, Any, Iterable, NamedTuple

from ..documents import NO_METADATA, Document, Store, field_texts, parse_fields
from ..engine.postings import Postings
from ..engine.scoring import Scoring
from ..indexing import index_documents
from ..text.tokenizer import Tokenizer, TokenizerLike
from . import atomic, container

SAMPLES = 50  # documents that a user's tokenizer is checked on


class Contents(NamedTuple):
    store: Store  # with no gaps
    postings: Postings
    scoring: Scoring
    fields: dict[str, int]
    tokenizer: Tokenizer
    tokenizer_named: bool


def save(contents: Contents, target: str | os.PathLike[str] | IO[bytes]) -> None:
    store, postings, scoring, fields, tokenizer, named = contents
    for doc_id, metadata in zip(store.ids, store.metadata):
        _check_storable(metadata, doc_id)
    settings = {
        "scoring": vars(scoring),
        "fields": fields,
        "next_id": store.next_id,
        "retired": sorted(store.retired),
        "tokenizer": {
            "name": tokenizer.name,
            "named": named,
            "stop_words": sorted(tokenizer.stop_words),
            "synonyms": tokenizer.synonyms,
            "built_in": tokenizer.built_in_fingerprint(),
            "user": tokenizer.user_fingerprint(_samples(store, fields)),
        },
    }
    large = {term: list(tfs.items()) for term, tfs in postings.large.items()}
    texts = [_encode(text or "") for text in store.texts]
    sizes = [-1 if text is None else len(data) for text, data in zip(store.texts, texts)]
    pieces = container.pack([
        *map(_json, (settings, store.ids, store.metadata, list(postings.lists), large)),
        _little_endian("q", sizes).tobytes(),
        b"".join(texts),
        _little_endian("Q", postings.lengths).tobytes(),
        bytes(postings.peaks),
        _little_endian("I", map(len, postings.lists.values())).tobytes(),
        _little_endian("I", b"".join(postings.lists.values())).tobytes(),
    ])  # fmt: skip
    if isinstance(target, (str, os.PathLike)):
        atomic.write(target, pieces)
    else:
        for piece in pieces:
            _file(target, "write").write(piece)


def load(source: str | os.PathLike[str] | IO[bytes], given: TokenizerLike | None) -> Contents:
    if isinstance(source, (str, os.PathLike)):
        with open(source, "rb") as file:
            return load(file, given)
    name = str(getattr(source, "name", "the file"))
    sections = container.unpack(_file(source, "read"), name)
    try:
        settings, store, postings = _decode(sections)
        scoring, fields = Scoring(**settings["scoring"]), parse_fields(settings["fields"])
        saved = settings["tokenizer"]
        kind, named, built_in, user = (saved[key] for key in ("name", "named", "built_in", "user"))
        options = {key: saved[key] for key in ("stop_words", "synonyms")}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise container.damaged(name, f"its parts do not fit together: {error}") from None

    call = "Index.load(path, tokenizer=function)"
    if kind != "callable":
        call = f"Index.load(path, tokenizer=Tokenizer({kind!r}, stemmer=function))"
    if given is None and user:
        raise ValueError(f"{name} was built with a function of your own; give it again: {call}")
    if given is not None:
        given = given if isinstance(given, Tokenizer) else Tokenizer(given)
        if given.name != kind or given.user_fingerprint(_samples(store, fields)) != user:
            advice = f"give the one it was built with: {call}" if user else "load it without one"
            raise ValueError(f"this tokenizer cuts text differently from that of {name}; {advice}")
        options = {key: getattr(given, key) or options[key] for key in options}
    tokenizer = (
        Tokenizer(given.base, stemmer=given.stemmer, **options)
        if given
        else Tokenizer(kind, **options)
    )
    if tokenizer.built_in_fingerprint() != built_in:
        postings = _retokenize(store, postings, tokenizer, fields)
        # Tokens that the caller made with the old rules can be matched only by tokens.
        named = named and not store.token_lists
    return Contents(store, postings, scoring, fields, tokenizer, named)


def _decode(sections: list[bytes]) -> tuple[Any, Store, Postings]:
    settings, ids, metadata, terms, large = (json.loads(_text(part)) for part in sections[:5])
    text_sizes, text, lengths, peaks, list_sizes, entries = sections[5:]

    sizes = _little_endian("q", text_sizes)
    texts: list[str | None] = []
    at = 0
    for size in sizes:
        texts.append(None if size < 0 else _text(text[at : at + size]))
        at += max(size, 0)
    metadata = [{**record} if record else NO_METADATA for record in metadata]
    store = Store(ids, texts, metadata, int(settings["next_id"]), settings["retired"])

    postings = Postings()
    postings.lengths, postings.peaks = _little_endian("Q", lengths), bytearray(peaks)
    sizes = _little_endian("I", list_sizes)
    by_document = (store.slots, texts, metadata, postings.lengths, peaks)
    if (
        any(len(part) != len(ids) for part in by_document)
        or (at, sum(sizes), len(sizes)) != (len(text), len(entries), len(terms))
        or any(size % 4 or not 0 < size <= 4 * len(ids) for size in set(sizes))
        or any(peak > length for peak, length in zip(postings.peaks, postings.lengths))
    ):
        raise ValueError("sizes disagree")
    read = io.BytesIO(entries if sys.byteorder == "little" else _little_endian("I", entries)).read
    postings.lists = dict(zip(terms, map(read, sizes)))
    postings.large = {term: dict(tfs) for term, tfs in large.items()}
    postings.count = len(entries) // 4
    return settings, store, postings


def _retokenize(
    store: Store, old: Postings, tokenizer: Tokenizer, fields: dict[str, int]
) -> Postings:
    slots = [slot for slot, text in enumerate(store.texts) if text is not None]
    documents = (Document(None, store.texts[slot], (), store.metadata[slot]) for slot in slots)
    _, new = index_documents(documents, tokenizer, fields)
    if not store.token_lists:
        return new
    old.clear(dict.fromkeys(slots, ()))
    old.fill(slots, new)
    return old


def _samples(store: Store, fields: dict[str, int]) -> list[str]:
    slots = range(0, len(store.ids), len(store.ids) // SAMPLES + 1)
    pieces = (field_texts(store.texts[slot], store.metadata[slot], fields) for slot in slots)
    return [text[:2000] for piece in pieces for text, _ in piece]


def _check_storable(value: Any, doc_id: Any, depth: int = 0) -> None:
    """JSON would fail without naming the document, or silently turn a key into a string."""
    if value is None or isinstance(value, (str, int, float)):
        return
    keyed = isinstance(value, dict) and all(isinstance(key, str) for key in value)
    if not (keyed or isinstance(value, (list, tuple))) or depth > 100:
        raise TypeError(
            f"the metadata of document {doc_id!r} holds {value!r:.60}, which cannot be saved; use "
            "strings, numbers, None, lists and dicts with string keys, at most 100 deep"
        )
    for item in value.values() if keyed else value:
        _check_storable(item, doc_id, depth + 1)


def _file(file: Any, method: str) -> Any:
    if not hasattr(file, method):
        raise TypeError(f"expected a path or an open binary file, not {file!r:.60}")
    return file


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def _json(value: Any) -> bytes:
    return _encode(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _little_endian(typecode: str, values: Iterable[int]) -> array[int]:
    """Between this machine's byte order and the file's, in either direction."""
    numbers = array(typecode, values)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
