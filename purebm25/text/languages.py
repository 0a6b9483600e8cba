"""Extra terms that stand in for a stemmer or word splitter in languages we have no rules for.

Word beginnings join the inflected forms of a word, and syllable pairs join the words of
Vietnamese. English ranks better with neither, so a text in Latin letters gets them only when it
shows more signs of another language than of English. Whole words are indexed either way.
"""

from __future__ import annotations

from typing import Sequence

from .lazy import regex

_ACCENTED = regex("[à-öø-ɏẠ-ỹ]")
_VIETNAMESE = regex("[ơưẠ-ỹ]|đ[à-úă]")
# Function words that are not English, and that the English stemmer leaves as they are.
_OTHER_WORDS = frozenset(
    """der das dem und ist sind nicht ein einen einem einer von vom zum zur im mit auf aus bei nach
    wird werden wurden wie wer wo wann warum welch welchem welchen welcher gibt het een zijn niet
    och att som av og ett le les une est avec qui que quel sont du el los las una por para como
    cual cuando es il che della di gli sono uma dos foi bir bu veya olan olarak hangi nedir kimdir
    neden jest nie yang dengan""".split()
)
_ENGLISH_WORDS = frozenset("the of and to is for with that are from what how who which".split())


def beginnings(word: str) -> list[str]:
    return [word[:length] + "*" for length in (4, 6) if len(word) >= length]


def is_foreign(text: str, terms: Sequence[str]) -> bool:
    """Whether a text with these terms shows more signs of another language than of English."""
    if text.count(" the ") * 300 > len(text):
        return False
    opening = terms[:60]
    letters = "".join(opening)
    signs = len(_OTHER_WORDS.intersection(opening))
    if not letters.isascii():
        signs += len(_ACCENTED.findall(letters))
    return signs > 0 and signs > sum(map(_ENGLISH_WORDS.__contains__, opening))


def extras(terms: Sequence[str]) -> list[str]:
    """The extra terms of a foreign text."""
    words = [term for term in terms if term.isascii() and term.isalpha()]
    if _VIETNAMESE.search("".join(terms[:60])):
        # A word with accents gave two terms, bare and as written. The others get a second too.
        plain = [a + "=" for a, b in zip(terms, [*terms[1:], ""]) if (a + b).isascii()]
        return plain + [f"{first} {second}" for first, second in zip(words, words[1:])]
    return [beginning for word in words for beginning in beginnings(word)]
