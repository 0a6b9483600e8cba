"""Hands a collection to OpenSearch with its ranking intact. Nothing here opens a connection.

OpenSearch only splits one field at spaces. The terms in it, and those of each query, are ours.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from typing import Any, Iterable, Iterator
from urllib.parse import quote

from .corpus.documents import parse_documents
from .corpus.metadata import field_texts
from .index import Index
from .text.tokenizer import Tokenizer

BULK_SIZE = 5_000_000  # bytes in a file, well under a request's usual limit
MAX_VALUE = 7000  # characters; a keyword has at most 32,766 bytes, with the path of its key
MAX_CLAUSES = 1000  # OpenSearch refuses a query of over 1,024

_FIELD = "terms"
_OURS = re.compile(r"mapping\.json|\d{5,}\.ndjson")
_UNSAFE = re.compile("[%\\s\0-\x1f\ud800-\udfff]")


def mapping(like: Index) -> dict[str, Any]:
    """The body that creates an index with these k1 and b."""
    terms = {"analyzer": "whitespace", "similarity": "purebm25", "index_options": "freqs"}
    kept = {"type": "keyword", "index": False, "doc_values": False}
    properties = {
        _FIELD: {"type": "text", **terms},
        "id": kept,
        "text": {"type": "text", "index": False},
        "metadata": {"type": "flat_object"},  # which takes any keys and mixed types
    }
    similarity = {"purebm25": {"type": "BM25", "k1": like.k1, "b": like.b}}
    return {
        "settings": {"index": {"similarity": similarity}},
        "mappings": {"properties": properties},
    }


def query(text: str, k: int = 10, *, tokenizer: Tokenizer | None = None) -> dict[str, Any]:
    """The body of a search for this text. `tokenizer` is the index's, if not the default."""
    tokenizer = tokenizer or _DEFAULT
    helpers = tokenizer.helpers(text)
    clauses: dict[bool, list[Any]] = {True: [], False: []}
    for term, repeats in Counter(tokenizer.query(text)).most_common(MAX_CLAUSES):
        clauses[term in helpers].append(
            {"term": {_FIELD: {"value": _escaped(term), "boost": repeats}}}
        )
    needed = {"bool": {"should": clauses[False]}} if clauses[False] else {"match_none": {}}
    return {
        "size": k,
        "query": {"bool": {"must": [needed], "should": clauses[True]}},
        "_source": {"excludes": [_FIELD]},
    }


def export(
    documents: Iterable[Any], folder: str | os.PathLike[str], *, like: Index | None = None
) -> tuple[int, int]:
    """Write `mapping.json` and numbered bulk files, and return how many documents and files.

    `like` has the tokenizer, fields, k1 and b. An earlier export in the folder is replaced once
    this one is whole. Only their owner may read the files, as they hold all the text.
    """
    like = Index() if like is None else like
    os.makedirs(folder, exist_ok=True)
    earlier = [name for name in os.listdir(folder) if name[0] != "."]
    if others := [name for name in earlier if not _OURS.fullmatch(name)]:
        raise ValueError(f"{os.fspath(folder)} holds {others[0]}; export to a folder of its own")
    names: list[str] = []

    def write(name: str, data: bytes) -> None:
        names.append(name)
        with open(
            _unfinished(folder, name), "wb", opener=lambda p, f: os.open(p, f, 0o600)
        ) as file:
            file.write(data)

    try:
        count, lines = 0, bytearray()
        for count, action in enumerate(_actions(documents, like), 1):  # noqa: B007
            if lines and len(lines) + len(action) > BULK_SIZE:
                write(f"{len(names) + 1:05}.ndjson", bytes(lines))
                lines.clear()
            lines += action
        if not count:
            raise ValueError("found no documents; nothing was exported")
        write(f"{len(names) + 1:05}.ndjson", bytes(lines))
        write("mapping.json", json.dumps(mapping(like), indent=1).encode())
        for name in earlier:
            os.remove(os.path.join(folder, name))
        for name in names:
            os.replace(_unfinished(folder, name), os.path.join(folder, name))
    finally:
        for name in names:
            with suppress(FileNotFoundError):
                os.remove(_unfinished(folder, name))
    return count, len(names) - 1


def _actions(documents: Iterable[Any], like: Index) -> Iterator[bytes]:
    fields, tokenizer, seen = like.fields, like.tokenizer, set()
    parsed = parse_documents(documents, fields, updating=True)
    for number, (given, text, tokens, metadata, _) in enumerate(parsed):
        doc_id = number if given is None else given
        if tokens is None:
            raise ValueError(
                f"document {doc_id!r} was given as tokens, which an index does not keep"
            )
        pieces = field_texts(text, metadata, fields)
        terms = [*tokens, *[term for piece, weight in pieces for term in tokenizer(piece) * weight]]
        name = _shortened(str(doc_id), 500) or "%"  # an _id has 1 to 512 bytes
        while name in seen:  # there, 1 is the same as "1"
            name += "#"
        seen.add(name)
        is_plain = not _UNSAFE.search("".join(terms)) and max(map(len, terms), default=0) < 60
        spaced = " ".join(terms if is_plain and all(terms) else map(_escaped, terms))
        source = {"id": doc_id, "text": text, "metadata": _clipped(metadata), _FIELD: spaced}
        yield _line({"index": {"_id": name}}) + _line(source)


def _clipped(value: Any) -> Any:
    """A text too long for one keyword becomes a list of its pieces."""
    if isinstance(value, dict):
        return {key: _clipped(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_clipped, value))
    if isinstance(value, str) and len(value) > MAX_VALUE:
        return [value[at : at + MAX_VALUE] for at in range(0, len(value), MAX_VALUE)]
    return value


def _escaped(term: str) -> str:
    """One token for the whitespace analyzer, which also cuts any that is over 255 characters."""
    return _shortened(_UNSAFE.sub(lambda m: quote(m[0], errors="surrogatepass"), term), 240) or "%"


def _shortened(text: str, limit: int) -> str:
    data = text.encode("utf-8", "surrogatepass")
    return text if len(data) <= limit else "%" + sha256(data).hexdigest()


def _line(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, default=str)
    if "NaN" in text or "Infinity" in text:  # JSON has neither
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    return text.encode("utf-8", "replace") + b"\n"


def _unfinished(folder: str | os.PathLike[str], name: str) -> str:
    return os.path.join(folder, f".{name}.tmp")


_DEFAULT = Tokenizer()
