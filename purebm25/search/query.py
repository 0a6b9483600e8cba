"""The one reading of a typed query. `search` takes its terms, and `find` its words as well."""

from __future__ import annotations

from typing import AbstractSet, NamedTuple, Sequence, Union

from ..corpus.snapshot import Snapshot
from ..text.splitter import Parsed
from .scope import Scope
from .spelling import Spelling, keyword_nouns, spellings_of

Query = Union[str, Sequence[str]]

KEYWORDS = 4  # words that count; a longer query has enough to find by, without other spellings
MAX_QUERY = 4_000_000  # characters


class Reading(NamedTuple):
    terms: Sequence[str]
    helpers: AbstractSet[str]  # the terms that add to a score but make no hit
    parsed: Parsed | None = None
    nouns: dict[str, str] | None = None  # in the keywords that only seem to have a particle
    spellings: Sequence[Spelling] = ()


def read(snapshot: Snapshot, query: Query, scope: Scope | None = None) -> Reading:
    """Keywords are read against the documents of `scope`, or else against all."""
    check_query(snapshot, query)
    if not isinstance(query, str):
        return Reading(query, frozenset())
    parsed = snapshot.settings.tokenizer.parse(query)
    if not 0 < parsed.counted <= KEYWORDS:
        return Reading(parsed.terms, parsed.helpers, parsed)
    scope = scope or Scope(snapshot)
    tokens = [token for chunk in parsed.chunks for token in chunk.tokens]
    nouns, terms = keyword_nouns(scope, tokens), parsed.terms[:]
    for noun in nouns.values():  # 회의 is no 회, and 카이로 has a second pair
        if len(noun) == 2 and noun[0] + "=" in terms:
            terms.remove(noun[0] + "=")
    spellings = list(
        spellings_of(scope, [t for t in tokens if t.text not in nouns], parsed.counted)
    )
    others = [noun[-2:] for noun in nouns.values()]
    others += [term for spelling in spellings for term in spelling.terms]
    terms += [term for term in others if term not in terms]  # helpdesk comes twice, for two words
    return Reading(terms, parsed.helpers - set(others), parsed, nouns, spellings)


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
    if not is_named and 0 < snapshot.size == snapshot.token_lists:
        raise TypeError(
            "this index was built from token lists, so a query must be a list of tokens too, "
            f"not {query!r:.60}; or name the tokenizer that made them, with `tokenizer=`"
        )
