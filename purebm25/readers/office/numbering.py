"""Word's automatic numbers, such as 제2조 and 1.3, which the text of a paragraph does not hold."""

from __future__ import annotations

import re
from typing import NamedTuple

from .archive import Archive, attribute

_SEQUENCES = {
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "M CM D CD C XC L XL X IX V IV I".split(),
    )
)
_TAGS = "abstractNum num abstractNumId lvl lvlOverride start startOverride numFmt lvlText".split()


class _Level(NamedTuple):
    start: int = 0
    format: str = "decimal"
    text: str = ""  # where %1 is the number of the first level


class Numbering:
    """It counts, so each numbered paragraph must ask once, in order."""

    def __init__(self, archive: Archive, part: str) -> None:
        self._levels: dict[tuple[str, int], _Level] = {}  # by list and level
        self._lists: dict[str, str] = {}  # the abstract one that each is an instance of
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}  # by abstract list and level
        key, level = "", 0
        for tag, given in archive.elements(part, *_TAGS):
            value, own = attribute(given, "val"), self._levels.get((key, level), _Level())
            if tag in ("abstractNum", "num"):
                key = attribute(given, "numId") or f"abstract {attribute(given, 'abstractNumId')}"
            elif tag == "abstractNumId":
                self._lists[key] = f"abstract {value}"
            elif tag in ("lvl", "lvlOverride"):
                level = int(attribute(given, "ilvl") or 0)
            elif tag == "startOverride":
                self._restarts[key, level] = int(value or 0)
            elif tag == "start":
                self._levels[key, level] = own._replace(start=int(value or 0))
            elif tag == "numFmt":
                self._levels[key, level] = own._replace(format=value)
            else:
                self._levels[key, level] = own._replace(text=value[:100])

    def next(self, key: str, level: int) -> str:
        """The number of the next paragraph at this level of this list."""
        if key not in self._lists:
            return ""
        counts, own = self._counts.setdefault(self._lists[key], {}), self._level(key, level)
        counts[level] = self._restarts.pop((key, level), counts.get(level, own.start - 1) + 1)
        for deeper in [other for other in counts if other > level]:
            del counts[deeper]

        def written(match: re.Match[str]) -> str:
            upper = self._level(key, int(match[1]) - 1)
            return _written(counts.get(int(match[1]) - 1, upper.start), upper.format)

        return "" if own.format == "bullet" else re.sub("%([1-9])", written, own.text)

    def _level(self, key: str, level: int) -> _Level:
        return self._levels.get((key, level)) or self._levels.get(
            (self._lists[key], level), _Level()
        )


def _written(number: int, format: str) -> str:
    if format in _SEQUENCES and 0 < number <= len(_SEQUENCES[format]):
        return _SEQUENCES[format][number - 1]
    if format in ("upperRoman", "lowerRoman") and 0 < number < 4000:
        letters = ""
        for worth, letter in _ROMAN:
            times, number = divmod(number, worth)
            letters += letter * times
        return letters if format == "upperRoman" else letters.lower()
    return "" if format == "none" else str(number).zfill(2 if format == "decimalZero" else 1)
