"""From the places where terms stand to the spans worth marking, and the passage worth showing."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import Mapping, NamedTuple, Sequence

from .splitter import Located


class Snippet(NamedTuple):
    """`text` is `document[start:end]`, and `spans` are offsets into `text`."""

    text: str
    start: int
    end: int
    spans: list[tuple[int, int]]


def without_lone_letters(places: list[Located], terms: Sequence[str]) -> list[Located]:
    """Without lone letters of longer query words (the 도 of 도서관), unless that leaves none."""
    # A Chinese character means something alone. A Thai letter, kana or Hangul syllable does not.
    letters = {letter for term in terms if len(term) > 1 for letter in term}
    in_longer = {x for x in letters if "\u0e00" <= x <= "\u30ff" or "가" <= x <= "힣"}
    return [place for place in places if place[2] not in in_longer] or places


def merge(places: Sequence[Located]) -> list[tuple[int, int]]:
    """The spans of sorted places, with those that touch or overlap made one."""
    spans: list[tuple[int, int]] = []
    for start, end, _ in places:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        elif start < end:
            spans.append((start, end))
    return spans


def best_snippet(
    text: str, places: Sequence[Located], weights: Mapping[str, float], width: int
) -> Snippet:
    """The earliest stretch of at most `width` characters with the most weight of distinct terms."""
    held: Counter[str] = Counter()
    weight = best = 0.0
    first = core_start = core_end = 0
    for last, (_, end, term) in enumerate(places):
        held[term] += 1
        weight += weights[term] if held[term] == 1 else 0
        while first < last and end - places[first][0] > width:
            gone = places[first][2]
            held[gone] -= 1
            weight -= 0 if held[gone] else weights[gone]
            first += 1
        if weight > best + 1e-9:
            best, core_start, core_end = weight, places[first][0], end

    # Centre the matches, then pull both ends in to the nearest space, if one is near.
    spare = max(0, width - (core_end - core_start))
    start = max(0, min(core_start - spare // 2, len(text) - width))
    end = min(len(text), start + width)
    if start and not text[start - 1].isspace():
        start = text.find(" ", start, min(core_start, start + 20)) + 1 or start
    if end < len(text) and not text[end].isspace():
        space = text.rfind(" ", max(core_end, end - 20, start + 1), end)
        end = end if space < 0 else space

    spans = merge(places[: bisect_left(places, (end,))])
    inside = [(max(a, start) - start, min(b, end) - start) for a, b in spans if b > start]
    return Snippet(text[start:end], start, end, inside)
