"""Which words of a query are put right, and by what."""

from __future__ import annotations

import re
from itertools import filterfalse, islice
from typing import Sequence

from ..search.scope import forms_of_root, listed
from ..search.spelling import LONG_PART, splits_of
from ..text import hangul, korean
from ..text.characters import normalize
from ..text.lazy import regex
from . import initials, typos
from .matching import WordScope
from .query import Query, parse
from .syntax import Clauses
from .vocabulary import folded, headwords, searched, visible
from .words import TYPED_WORD, Word

LONGEST = 100  # words; a longer query was pasted, not typed
MOST_UNKNOWN = 6  # words of one query that are looked into
MOST_MEANT = 8  # words that are searched in place of one

_NO_PLAIN_WORD = regex(r"\d|\w[_@./]\w")  # a code, an address or a file's name


def corrections(scope: WordScope, query: Query) -> dict[str, list[str]]:
    """For each typed word that no document holds, those to search in its place, if any."""
    if len(query.words) > LONGEST:
        return {}
    # A stray letter cuts its word into pieces, which are no words of their own.
    broken = normalize(" ".join(re.findall("[가-힣]*[ㄱ-ㅣ][ㄱ-ㅣ가-힣]*", query.text)))
    known = [word for word in query.words if word.text not in broken and scope.is_held(word)]
    unheld = {
        word.text for word in query.words if word.text not in broken and not scope.is_held(word)
    }
    chunks = [chunk for chunk in query.text.split() if not _NO_PLAIN_WORD.search(chunk)]
    unknown = [
        typed
        for typed in dict.fromkeys(re.findall(TYPED_WORD, " ".join(chunks)))
        if len(typed) <= typos.LONGEST
        and (normalize(typed) in unheld or re.search("[ㄱ-ㅣ]", typed))
    ]

    is_sentence, found = len(known) >= typos.SENTENCE, {}
    for typed in unknown[:MOST_UNKNOWN]:
        if is_sentence and (len(typed) == 1 or korean.is_one_syllable(typed)):
            continue
        meant = _by_habit(scope, typed) if scope.tokenizer.name == "auto" else []
        meant = meant or _by_slip(scope, typed, known)
        if not meant and typed == query.unfinished:
            meant = list(islice(typos.completions(scope, folded(typed)), MOST_MEANT))
        if meant:
            found[typed] = meant
    return found


def _by_habit(scope: WordScope, word: str) -> list[str]:
    """What Koreans type for a word: its initials, its keys on the wrong layout, or its end."""
    if initials.are_initials(word) and (found := initials.words_with(scope, word, MOST_MEANT)):
        return found
    if len(word) > 1 and (word.isascii() or hangul.is_korean(word)):
        other = hangul.on_other_layout(word)
        is_word = re.fullmatch("[가-힣]+|[A-Za-z]+", other) and len(hangul.keys_of(other)) > 2
        if is_word and _is_held(scope, other):
            return [other]
    if re.fullmatch("[가-힣]+", word) and korean.is_one_syllable(word):
        end, words = word[0], searched(scope, f"{word[0]}(?<=[가-힣].)")
        counts = visible(scope, {w: n for w, n in words.items() if korean.stem(w)[1:][-1:] == end})
        return list(
            islice(dict.fromkeys(map(korean.stem, headwords(scope, counts, 2))), MOST_MEANT)
        )
    return []


def _is_held(scope: WordScope, text: str) -> bool:
    if not scope.has_terms(scope.tokenizer(text)[:2]):  # which is quicker to see
        return False
    return all(map(scope.is_held, parse(scope, Clauses(text), prefix=False).words))


def _by_slip(scope: WordScope, word: str, known: Sequence[Word]) -> list[str]:
    """A word that is made of others is no slip, unless a near word is commoner than a part."""
    parts, meant = _parts_of(scope, word), typos.nearest(scope, folded(word), known)
    if not parts:
        return meant or _loosely_split(scope, word)

    def frequency(root: str) -> int:
        """At the start of a word, so 아인슈타인 is no use of 슈타인."""
        return sum(visible(scope, listed(scope, root, root)).values())

    near = korean.stem(meant[0]) if meant else ""
    return meant if near and frequency(near) > min(map(frequency, parts)) else []


def _parts_of(scope: WordScope, word: str) -> list[str]:
    """As 연차신청 and userManual have, though their two words stand in different documents."""
    if word.isascii():
        parts = [part.lower() for part in re.findall("[A-Z]?[a-z]+", word)]
        if len(parts) > 1:
            return parts if all(map(scope.is_written, parts)) else []
        splits = islice(splits_of(scope, word.lower()), 50)
        return next((parts for parts in splits if min(map(len, parts)) >= LONG_PART), [])
    if not re.fullmatch("[가-힣]{4,20}", word):
        return []
    found: dict[int, list[str]] = {0: []}  # the words that make it up, as far as each place
    for end in range(2, len(word) + 1):
        for start in [start for start in found if 2 <= end - start < len(word)]:
            if _is_a_word(scope, word[start:end]):
                found[end] = [*found[start], word[start:end]]
                break
    whole = [found.get(size, []) for size in (len(korean.stem(word)), len(word))]
    return next((parts for parts in whole if len(parts) > 1), [])


def _is_a_word(scope: WordScope, root: str) -> bool:
    """Alone or with a particle. The particle of API에는 is listed as a word, but it is none."""
    words = forms_of_root(scope, root) if scope.is_listed(root) else {}
    return any(map(scope.is_written, filterfalse(korean.may_start_suffix, words)))


def _loosely_split(scope: WordScope, word: str) -> list[str]:
    """Red towels for redtowels, if one document has both."""
    for parts in islice(splits_of(scope, word.lower()), 8) if word.isascii() else ():
        terms = [term for part in parts for term in scope.tokenizer.word_terms(part)[:1]]
        if min(map(len, parts)) > 2 and scope.has_terms(terms):
            return [" ".join(parts)]
    return []
