"""Whether a text holds a word or phrase, for `must` and `must_not`."""

from __future__ import annotations

from typing import Iterator

from .characters import fold_case, normalize, shape

_IN_WORD = ("a", "0", "m")  # kinds of character that continue a word written with spaces


def comparable(text: str) -> str:
    return fold_case(normalize(text)).replace("’", "'")


def squeezed(text: str) -> str:
    """`comparable`, with one space between words."""
    return " ".join(comparable(text).split())


class Phrase:
    """It cannot start or end inside a word written with spaces.

    Korean, Japanese, Chinese and Thai join words to their neighbours, so there it can.
    """

    def __init__(self, given: str) -> None:
        self.given, self.text = given, squeezed(given)

    def is_in(self, text: str) -> bool:
        """`text` must be `squeezed`."""
        size = len(self.text)
        return any(stands_alone(text, at, at + size) for at in _occurrences(self.text, text))


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether this stretch neither starts nor ends inside a word written with spaces."""
    last = text[end - 1]
    starts_inside = start > 0 and _continues(text[start - 1], text[start])
    is_other_name = shape(last) == "a" and text.startswith(("++", "#"), end)  # C and C++
    return not (starts_inside or is_other_name or _continues(last, text[end : end + 1]))


def _occurrences(phrase: str, text: str) -> Iterator[int]:
    """In linear time: once two overlap, the next needs only the characters that are new."""
    at, step = text.find(phrase), len(phrase)
    while at >= 0:
        yield at
        if step >= len(phrase) or not text.startswith(phrase[-step:], at + len(phrase)):
            step = text.find(phrase, at + 1) - at
        at += step
        step = step if step > 0 else len(phrase)


def _continues(left: str, right: str) -> bool:
    if "\u0e00" <= left <= "\u17ff" and not "\u10a0" <= left < "\u1780":
        return False  # the marks of Thai, Lao, Myanmar and Khmer
    return shape(left) in _IN_WORD and shape(right) in _IN_WORD
