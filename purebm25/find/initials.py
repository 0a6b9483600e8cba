"""The Korean words that have some initial consonants, as 노트북 has ㄴㅌㅂ."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from ..engine.masks import docs_in
from ..search.matcher import Matcher
from ..search.scope import Scope
from ..text import hangul, korean
from .vocabulary import headwords, searched, visible

CONSIDERED = 200  # of the commonest words that start so


def are_initials(word: str) -> bool:
    keys = hangul.keys_of(word)  # an input method joins ㄱ and ㅅ into ㄳ
    return 2 <= len(keys) <= 12 and all(key in hangul.INITIALS for key in keys)


def words_with(scope: Scope, typed: str, most: int) -> list[str]:
    """Commonest first: words that start so; or else words that end so; or else several words."""
    syllables = list(map(hangul.syllables_from, hangul.keys_of(typed)))
    classes, size = [f"[{each[0]}-{each[-1]}]" for each in syllables], len(syllables)

    def starting(count: int) -> dict[str, int]:
        return searched(scope, "\n" + "".join(classes[:count]), syllables[0][0], syllables[0][-1])

    if counts := visible(scope, starting(size)):
        words = islice(headwords(scope, counts, size), max(most, CONSIDERED))
        return sorted(words, key=lambda word: len(word) > size)[:most]  # first those with no more
    if size < 3:  # too many words have any two
        return []
    ending = re.compile("".join(classes) + "$").search
    inside = searched(scope, "".join(classes))
    if counts := visible(
        scope, {w: n for w, n in inside.items() if ending(korean.stem(w)) or ending(w)}
    ):
        return list(islice(headwords(scope, counts, size), most))
    proposed = Matcher(scope.holders({word[:2] for word in starting(2)}))
    spaced = re.compile("(?<![가-힣])" + classes[0] + " ?".join(classes[1:])).findall
    docs = docs_in(scope.narrowed(proposed).all())
    found = Counter(words for doc in docs for words in set(spaced(scope.text(doc))))
    return sorted(found, key=lambda words: (-found[words], words))[:most]
