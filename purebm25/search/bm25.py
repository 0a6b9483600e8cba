"""Plain BM25: from a query to its terms, and from the ranker's documents to hits."""

from __future__ import annotations

from operator import index as as_integer
from typing import AbstractSet, Any, NamedTuple, Sequence, Union

from ..corpus.documents import Id
from ..corpus.metadata import Metadata, copied
from ..corpus.snapshot import Snapshot
from .filters import Filter
from .spellings import bare_nouns, other_spellings

Query = Union[str, Sequence[str]]

KEYWORDS = 4  # a longer query has words enough to find by, without their other spellings
MAX_QUERY = 4_000_000  # characters

_NO_HELPERS: frozenset[str] = frozenset()
_new_tuple: Any = tuple.__new__  # makes a Hit in half the time that Hit() takes


class Hit(NamedTuple):
    id: Id
    score: float
    text: str | None  # None for a document given as tokens
    metadata: Metadata


def search(snapshot: Snapshot, query: Query, k: int, only: Filter) -> list[Hit]:
    if type(k) is not int or k < 0:
        k = whole_number("k", k)
    terms, helpers = terms_of(snapshot, query)
    return hits_of(snapshot, snapshot.ranker().top(terms, k, only.mask, only.test, helpers))


def hits_of(snapshot: Snapshot, ranked: Sequence[tuple[float, int, int]]) -> list[Hit]:
    record, hits = snapshot.records.get, []
    for score, _, doc in ranked:
        doc_id, text, metadata = record(doc)
        hits.append(_new_tuple(Hit, (doc_id, score, text, copied(metadata) if metadata else {})))
    return hits


def terms_of(snapshot: Snapshot, query: Query) -> tuple[Sequence[str], AbstractSet[str]]:
    """The query's terms, and which of them only help: they add to a score but make no hit."""
    check_query(snapshot, query)
    if not isinstance(query, str):
        return query, _NO_HELPERS
    tokenizer = snapshot.settings.tokenizer
    terms, helpers = tokenizer.query(query), tokenizer.helpers(query)
    if is_keywords(snapshot, query):
        for alone in [noun[0] + "=" for noun in bare_nouns(snapshot, query)]:
            if alone in terms:
                terms.remove(alone)
        others = [term for _, group in other_spellings(snapshot, query) for term in group]
        terms, helpers = terms + [t for t in others if t not in terms], helpers - set(others)
    return terms, helpers


def is_keywords(snapshot: Snapshot, text: str) -> bool:
    """Whether the index is asked how to read its words."""
    return (
        snapshot.settings.tokenizer.name == "auto" and len(text.split(None, KEYWORDS)) <= KEYWORDS
    )


def check_query(snapshot: Snapshot, query: Query) -> None:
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
    is_named = not isinstance(query, str) or snapshot.settings.tokenizer_named
    if not is_named and 0 < snapshot.size == snapshot.records.token_lists:
        raise TypeError(
            "this index was built from token lists, so a query must be a list of tokens too, "
            f"not {query!r:.60}; or name the tokenizer that made them, with `tokenizer=`"
        )


def whole_number(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return as_integer(value)
