"""What Koreans type for a word: its initial consonants, its keys on the wrong layout, its end."""

from __future__ import annotations

import re
from functools import lru_cache

from ...text import hangul, korean
from .holding import Holdings
from .written import Written, starting, without_particles

MOST = 8  # words that are searched in place of one
ENOUGH = 30  # documents with a match, after which the commonest words are known
READ = 3000


def meant(word: str, holdings: Holdings, written: Written) -> list[str]:
    """The words that it may stand for, commonest first."""
    if are_initials(word) and (found := by_initials(word, holdings, written)[1]):
        return found[:MOST]
    if len(word) > 1 and (word.isascii() or hangul.is_korean(word)):
        other = hangul.on_other_layout(word)
        is_word = re.fullmatch("[가-힣]+|[A-Za-z]+", other) and len(hangul.keys_of(other)) > 2
        if is_word and any(written.texts(holdings.of_text(other), 1)):
            return [other]
    if re.fullmatch("[가-힣]+", word) and korean.is_one_syllable(word):
        mask = holdings.any_of([first + word[0] for first in _common_syllables()])
        counts = written.words(
            mask, starting(f"[가-힣]{word[0]}", True, anywhere=True), ENOUGH, 300
        )
        found = [other for other, _ in without_particles(counts, 2).most_common()]
        found = [
            other[:-1] if other[-2:-1] == word[0] and other[-1] in "이가의도" else other
            for other in found
        ]
        return [other for other in dict.fromkeys(found) if other[1:].endswith(word[0])][:MOST]
    return []


def are_initials(word: str) -> bool:
    keys = hangul.keys_of(word)  # an input method joins ㄱ and ㅅ into ㄳ
    return 2 <= len(keys) <= 12 and all(key in hangul.INITIALS for key in keys)


def by_initials(word: str, holdings: Holdings, written: Written) -> tuple[int, list[str]]:
    """The documents that may have a word with these initials, and the words that were seen."""
    word = hangul.keys_of(word)
    spans = [(s[0], s[-1]) for s in map(hangul.syllables_from, word)]
    mask = -1
    for (low, high), (least, most) in list(zip(spans, spans[1:]))[:3]:
        terms = holdings.snapshot.inverted.between(low, high + "\U0010ffff") if mask else []
        mask &= holdings.ranker.holders([t for t in terms if least <= t[1:2] <= most])
    pattern = starting("".join([f"[{low}-{high}]" for low, high in spans]), True)
    counts = without_particles(written.words(mask, pattern, ENOUGH, READ), len(word))
    # A word with just these initials comes before those that only start so.
    return mask, sorted(counts, key=lambda other: (len(other) > len(word), -counts[other], other))


@lru_cache(None)
def _common_syllables() -> str:
    """The 2,350 of KS X 1001, which are nearly all that Korean uses."""
    codes = [bytes((row, cell)) for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF)]
    return b"".join(codes).decode("euc_kr")
