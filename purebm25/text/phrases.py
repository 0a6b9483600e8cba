"""Whether a text holds a word or phrase, for `must` and `must_not`."""

from __future__ import annotations

from .characters import fold_case, normalize, shape

_IN_WORD = ("a", "0", "m")  # kinds of character that continue a word written with spaces


def comparable(text: str) -> str:
    return fold_case(normalize(text)).replace("’", "'")


def contains(text: str, phrase: str) -> bool:
    """Both must be `comparable`. A phrase cannot start or end inside a word written with spaces.

    Korean, Japanese, Chinese and Thai join words to their neighbours, so there it can.
    """
    words = phrase.split()
    if not all(word in text for word in words):
        return False
    text, phrase = " ".join(text.split()), " ".join(words)
    at = text.find(phrase)
    while at >= 0:
        end = at + len(phrase)
        starts_inside = at and _continues(text[at - 1], phrase[0])
        is_other_name = shape(phrase[-1]) == "a" and text.startswith(("++", "#"), end)  # C and C++
        if not (starts_inside or is_other_name or _continues(phrase[-1], text[end : end + 1])):
            return True
        at = text.find(phrase, at + 1)
    return False


def _continues(left: str, right: str) -> bool:
    if "\u0e00" <= left <= "\u17ff" and not "\u10a0" <= left < "\u1780":
        return False  # the marks of Thai, Lao, Myanmar and Khmer
    return shape(left) in _IN_WORD and shape(right) in _IN_WORD
