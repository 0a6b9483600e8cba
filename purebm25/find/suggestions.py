"""`suggest`: the words that the last one of a text may become."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain
from typing import Iterator

from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, size_of
from ..search.matcher import Matcher
from ..search.scope import listed
from ..text import hangul
from . import initials
from .completion import forms_of, syllable_options
from .matching import WordScope
from .query import parse, split_last
from .request import checked_text
from .syntax import Clauses
from .vocabulary import folded, headwords, listed_after, live, written_in

FEW = 200  # documents, which are quicker to read than to look for each listed word in


def suggest(snapshot: Snapshot, text: str, k: int, only: Matcher | None) -> list[str]:
    before, typed = split_last(checked_text(snapshot, text))
    if not typed:
        return []
    scopes = [WordScope(snapshot, only)]
    if earlier := parse(
        scopes[0], Clauses(before), prefix=False
    ).words:  # first what goes with these
        scopes.insert(0, WordScope(snapshot, scopes[0].narrowed(scopes[0].holding_all(earlier))))
    found: dict[str, None] = {}
    for word in chain.from_iterable(_completions(scope, scopes[-1], typed, k) for scope in scopes):
        if len(found) >= k:
            break
        found[before + word] = None
    return list(found)


def _completions(scope: WordScope, whole: WordScope, typed: str, k: int) -> Iterator[str]:
    """Those that `scope` has, commonest first. `whole` tells the particles from the nouns."""
    if re.search("[0-9][.,-]", typed):
        return _codes(scope, typed)
    if initials.are_initials(typed):
        return iter(initials.words_with(scope, typed, k))
    if hangul.is_korean(typed):
        counts = {}
        for head, ends in syllable_options(typed):
            counts.update(listed_after(scope, head, ends))
    else:
        counts = listed(scope, folded(typed), folded(typed))
    least = len(typed) if hangul.is_korean(typed) else 0
    if scope.only is None:
        return headwords(whole, live(scope, counts), least)
    mask = scope.only.among(scope.of_forms(forms_of(scope, typed)).candidates)
    if size_of(mask) > FEW:
        return headwords(whole, live(scope, counts), least, scope.is_written)
    seen = written_in(scope, mask)
    found = headwords(whole, {word: seen[word] for word in seen if word in counts}, least)
    return chain(found, _without_terms(scope, counts, least)) if scope is whole else found


def _without_terms(scope: WordScope, counts: dict[str, int], least: int) -> Iterator[str]:
    """No term leads to the 에서 of API에서, so the texts are read, and only if more is wanted."""
    termless = {word: count for word, count in counts.items() if not scope.sure_terms(word)}
    yield from headwords(scope, termless, least, scope.is_written)


def _codes(scope: WordScope, typed: str) -> Iterator[str]:
    """The lexicon has 3.11.4 only as three words, so the texts are read."""
    pattern = re.compile(rf"(?<![a-z0-9.,]){re.escape(folded(typed))}(?:[a-z0-9]|[.,-](?=[0-9]))*")
    docs = docs_in(scope.narrowed(scope.of_forms(forms_of(scope, typed))).all())
    counts = Counter(code for doc in docs for code in set(pattern.findall(scope.text(doc))))
    return headwords(scope, counts, 0)
