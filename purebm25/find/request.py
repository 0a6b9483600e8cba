"""One call of `find`, from the typed text to its results."""

from __future__ import annotations

from numbers import Real
from typing import Any, NamedTuple
from unicodedata import normalize

from ..corpus.snapshot import Snapshot
from ..search.matcher import Matcher
from ..search.query import check_query
from .matching import WordScope
from .query import matches_of, parse
from .ranking import Ranking
from .results import Results
from .syntax import Clauses, split_clauses


class Options(NamedTuple):
    match: Any
    prefix: bool
    fuzzy: bool
    syntax: bool


def find(snapshot: Snapshot, text: str, only: Matcher | None, options: Options) -> Results:
    share, text = _share_of(options.match), checked_text(snapshot, text)
    scope = WordScope(snapshot, only)
    clauses = split_clauses(text, snapshot.settings.fields) if options.syntax else Clauses(text)
    query = parse(scope, clauses, options.prefix)
    if options.fuzzy and query.may_have_slips(scope):
        from .corrections import corrections

        if meant := corrections(scope, query):
            query = parse(scope, clauses, options.prefix, meant)
    if not share:
        query = query.with_parts(scope)
    return Results(Ranking(snapshot, query, scope.narrowed(matches_of(scope, query, share))))


def checked_text(snapshot: Snapshot, text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"this takes text as it was typed, not {text!r:.60}; `search` takes tokens")
    if text.strip():
        check_query(snapshot, text)
    # NFC and no more, which leaves a lone ㄴ as the letter that was typed.
    return normalize("NFC", text) if len(text) < 10_000 else text


def _share_of(match: Any) -> float:
    if match in ("any", "all"):
        return 1.0 if match == "all" else 0.0
    if isinstance(match, bool) or not isinstance(match, Real) or not 0 <= float(match) <= 1:
        error = ValueError if isinstance(match, (str, float, int)) else TypeError
        raise error(f'match must be "any", "all" or a share from 0 to 1, not {match!r:.60}')
    return float(match)
