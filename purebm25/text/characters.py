"""Unicode: normalising text, and sorting characters into the few kinds that tokenizing needs."""

from __future__ import annotations

import unicodedata
from typing import Dict

from .lazy import regex

_LETTER_RANGES = (
    (0x0E40, 0x0E44, "p"),
    (0x0EC0, 0x0EC4, "p"),
    (0x0E00, 0x0EFF, "T"),  # Thai, Lao
    (0x1000, 0x109F, "T"),  # Myanmar
    (0x1780, 0x17FF, "T"),  # Khmer
    (0x3005, 0x31FF, "C"),  # kana and iteration marks
    (0x3400, 0x9FFF, "C"),
    (0xAC00, 0xD7A3, "H"),
    (0xF900, 0xFAFF, "C"),
    (0x20000, 0x3FFFF, "C"),
)
_TRAILING_VOWELS = "\u0e30\u0e32\u0e45\u0eb0\u0eb2"  # Thai and Lao letters that act as marks


def _kind(code: int) -> str:
    char = chr(code)
    category = unicodedata.category(char)
    if category[0] == "M" or char in _TRAILING_VOWELS:
        return "m"
    if category[0] == "L" or category == "Nl":
        for first, last, kind in _LETTER_RANGES:
            if first <= code <= last:
                return kind
        return "A" if category == "Lu" else "a"
    if category[0] == "N":
        return "0"
    if category == "So" and (code >= 0x1F000 or 0x2600 <= code <= 0x27BF):
        return "E"
    return char if char in "_-.,+#&" else " "


class _Kinds(Dict[int, str]):
    def __missing__(self, code: int) -> str:
        if len(self) > 50_000:
            self.clear()
        kind = self[code] = _kind(code)
        return kind


_KINDS = _Kinds()


def shape(text: str) -> str:
    """The kind of each character, so that small ASCII patterns can parse any script.

    H Hangul syllable; C Chinese character or kana; T letter of Thai, Lao, Khmer or Myanmar; p vowel
    written before such a letter; A, a other letter, capital or not; m mark; 0 digit; E emoji. The
    punctuation that can be part of a name stands for itself, and all else is a space.
    """
    return text.translate(_KINDS)


# Soft hyphens, joiners, direction marks and variation selectors: invisible, and inside words.
_INVISIBLE = regex(
    "[\u00ad\u034f\u061c\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_SMALL_NUMBER = regex("[²³¹¼-¾⁰-₉⅐-⅞](?<=[0-9].)")
# NFKC leaves text of all the other characters as it is.
_UNUSUAL = regex("[^\0-\x7f£°·À-ı–—‘’“”\u3001-\u3011ぁ-ゖァ-ー一-鿿가-힣]")
_MARK = r"[^\0-\u02ff\w\s]"  # or a symbol
_MARK_PILE = regex(_MARK + _MARK + "{29}")  # a search skips quickly to a first character
# Latin, Greek and Cyrillic accents, and the optional vowel points of Hebrew and Arabic.
_ACCENTS = regex("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def normalize(text: str) -> str:
    """NFKC, without invisible characters. Letter case stays."""
    if text.isascii() or not _UNUSUAL.search(text):
        return text
    # Koreans type the letter U+318D for a middle dot, and the Hangul filler for a space.
    text = _INVISIBLE.sub("", text).replace("\u318d", " ").replace("\u3164", " ")
    text = _SMALL_NUMBER.sub(r" \g<0>", text)  # or 10² would become 102, and 1½ become 11/2
    if len(text) > 200:
        # unicodedata takes quadratic time to order a pile of marks that no language has.
        text = text.replace("\uff9e", "\u3099").replace("\uff9f", "\u309a")  # letters until NFKC
        text = _MARK_PILE.sub(r"\g<0> ", text)
    return unicodedata.normalize("NFKC", text)


def fold_case(text: str) -> str:
    # Turkish İ would otherwise become an i with a second dot.
    return text.casefold().replace("i\u0307", "i")


def fold_accents(word: str) -> str:
    """Without the marks that people leave out when they type. Other marks make another word."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return bare if bare.isascii() else unicodedata.normalize("NFC", bare.translate(_STROKED))


def origins(text: str) -> list[tuple[int, int]]:
    """For each character of `normalize(text)`, the span of `text` that it came from."""
    spans: list[tuple[int, int]] = []
    start = 0
    for end in range(1, len(text) + 1):
        done = normalize(text[start:end])
        if end < len(text) and end - start < 32:
            following = normalize(text[end])
            joins = normalize(text[start : end + 1]) != done + following
            if joins or not following or unicodedata.combining(following[0]):
                continue
        spans += [(start, end)] * len(done)
        start = end
    return spans
