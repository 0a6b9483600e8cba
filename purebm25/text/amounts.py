"""An amount written with Korean units, as the same number in digits: 3만5천원 is 35000원."""

from __future__ import annotations

from typing import Sequence

from .korean import SUFFIXES
from .lazy import regex

_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}
_NUMBER = r"[0-9][0-9,]{0,15}(?:\.[0-9]{1,4})?"
# 조 alone is far more often an article of a law than a trillion.
_UNIT = "(?:[십백천][만억조]?|[만억]|조(?=원|[0-9,]{1,5}[천백억]))"
_AMOUNT = regex(f"(?<![0-9,.제])((?:{_NUMBER}{_UNIT}){{1,8}}[0-9]{{0,4}})([가-힣]*)")
_STEP = regex(f"{_NUMBER}|.")


def in_digits(text: str) -> list[tuple[int, int, Sequence[str]]]:
    """Each amount's span and terms: the number, and the number with the syllable that follows."""
    found: list[tuple[int, int, Sequence[str]]] = []
    for match in _AMOUNT.finditer(text):
        total = group = number = 0.0
        for step in _STEP.findall(match[1]):
            if step in _SMALL:
                group, number = group + number * _SMALL[step], 0
            elif step in _LARGE:
                total, group, number = total + (group + number) * _LARGE[step], 0, 0
            else:
                number = float(step.replace(",", ""))
        value = f"{total + group + number:.0f}"
        unit = "" if match[2] in SUFFIXES else match[2][:1]
        found.append(
            (match.start(), match.end(1) + len(unit), [value, value + unit][: 1 + len(unit)])
        )
    return found
