"""The words of a scope's documents as they are written: which there are, and how common."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from heapq import heappop, heappush
from typing import Callable, Iterator, Mapping

from ..corpus.lexicon import LAST, count_words
from ..engine.masks import docs_in, size_of
from ..search.scope import Scope, listed
from ..search.spelling import noun_in
from ..text import hangul, korean
from ..text.phrases import comparable

GROUPED_AT_ONCE = 3000  # of the commonest words; rarer ones add too little to change the order


def folded(word: str) -> str:
    """As the lexicon has words. NFKC would turn a lone ㄴ into a letter that no keyboard types."""
    return word if hangul.is_korean(word) else comparable(word) or word


def listed_after(scope: Scope, head: str, ends: str) -> dict[str, int]:
    """As `listed`, the words that start with `head` and then one of these sorted syllables."""
    words = listed(scope, head + ends[0], head + ends[-1])
    is_range = len(ends) == ord(ends[-1]) - ord(ends[0]) + 1
    return words if is_range else {word: words[word] for word in words if word[len(head)] in ends}


def searched(scope: Scope, pattern: str, first: str = "가", last: str = "힣") -> dict[str, int]:
    """As `listed`, but only the words in which a regular expression is found."""
    words, finditer = set(), re.compile(pattern).finditer
    for lexicon in scope.lexicons:
        text = lexicon.text(first, last + LAST)
        for match in finditer(text):
            words.add(text[text.rfind("\n", 0, match.end()) + 1 : text.find("\n", match.end())])
    return {
        word: sum([lexicon.count(word) for lexicon in scope.lexicons]) for word in sorted(words)
    }


def live(scope: Scope, counts: dict[str, int]) -> dict[str, int]:
    """Listed counts, less those of removed documents."""
    for segment in scope.snapshot.segments if counts else ():
        if gone := segment.dead_words(scope.snapshot.settings):
            counts = {word: n - gone[word] for word, n in counts.items() if n > gone[word]}
    return counts


def visible(scope: Scope, counts: dict[str, int]) -> dict[str, int]:
    """Listed counts, as an index of the scope's documents alone would have them."""
    if scope.only is None or not counts:
        return live(scope, counts)
    needed = list(map(scope.terms_of, counts))
    mask = scope.holders({terms[-1] for terms in needed}) if all(needed) else scope.snapshot.live()
    allowed = scope.only.among(mask)
    if 2 * size_of(allowed) > size_of(mask):  # the hidden ones are fewer to read
        hidden = written_in(scope, mask ^ allowed)
        return {w: n - hidden[w] for w, n in live(scope, counts).items() if n > hidden[w]}
    found = written_in(scope, allowed)
    return {word: found[word] for word in counts if word in found}


def written_in(scope: Scope, mask: int) -> Counter[str]:
    return count_words(map(scope.snapshot.texts, docs_in(mask)))


def headwords(
    scope: Scope, counts: Mapping[str, int], least: int, is_shown: Callable[[str], bool] = bool
) -> Iterator[str]:
    """The words as one would look them up, commonest first.

    A Korean word loses its particle, if `least` syllables are left, and its forms count together.
    """
    words, seen = sorted(sorted(counts), key=counts.__getitem__, reverse=True), set()
    for at in range(0, len(words), GROUPED_AT_ONCE):
        families = _families(words[at : at + GROUPED_AT_ONCE], least)
        totals = {root: sum(map(counts.__getitem__, forms)) for root, forms in families.items()}
        waiting: list[tuple[int, str]] = []
        # Telling a noun's end from a particle is slow, so a family is split when it is reached.
        for root in [*sorted(totals, key=lambda root: (-totals[root], root)), ""]:
            while waiting and (not root or waiting[0] < (-totals[root], root)):
                if (word := heappop(waiting)[1]) not in seen:
                    seen.add(word)
                    yield word
            split: Counter[str] = Counter()
            for form in filter(is_shown, families.get(root, ())):
                split[_headword(scope, form, least)] += counts[form]
            for word, total in split.items():
                heappush(waiting, (-total, word))


def _families(words: list[str], least: int) -> dict[str, list[str]]:
    roots = [_root(word, least) for word in words]
    inflected = {root for root, word in zip(roots, words) if root != word}
    families = defaultdict(list)
    for root, word in zip(roots, words):
        families[word if word in inflected else root].append(word)  # 고양이 goes with 고양이를
    return families


def _root(word: str, least: int) -> str:
    root = korean.stem(word) if "가" <= word[0] <= "힣" else word
    return root if len(root) >= least else word


def _headword(scope: Scope, word: str, least: int) -> str:
    """What only looks like a particle, as in 고양이, stays unless the rest is seen without it."""
    root = _root(word, least)
    if root == word:
        return word
    if noun := noun_in(scope, word):
        return noun
    if len(root) == 1:  # which may be a verb's stem
        has_particle = (
            word[1] in "은는을를이가의에도과와로으만들" and root not in korean.GRAMMATICAL
        )
        return root if has_particle and scope.is_written(root) else word
    if word[len(root) :] not in korean.NOUN_END_SIZES:
        return root
    others = [other for other in (root, *korean.with_particles(root)) if other != word]
    return root if any(map(scope.is_written, others)) else word
