"""A segment's words as they are written, sorted, each with the number of documents that have it.

There are several times as many words as terms, so they are not kept as separate strings. A *row*
is one string of words between line breaks, and its counts are the characters of another string.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import chain
from typing import Any, Iterable, Mapping, Sequence

from ..text.words import words_in

WORDS_IN_ROW = 256
LAST = "\U0010ffff"  # sorts after any word
MAX_WORD = 90  # characters; what is longer is data that no one types


def count_words(documents: Iterable[Iterable[str]]) -> Counter[str]:
    """From the searched texts of each document."""
    counts = Counter(chain.from_iterable(map(words_in, documents)))
    if max(map(len, counts), default=0) > MAX_WORD:
        for word in [word for word in counts if len(word) > MAX_WORD]:
            del counts[word]
    return counts


class Lexicon:
    """Never changed once made."""

    def __init__(self, firsts: Sequence[str], rows: Sequence[str], counts: Sequence[str]) -> None:
        self.firsts, self.rows, self.counts = firsts, rows, counts

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (list(self.firsts), list(self.rows), list(self.counts))

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> Lexicon:
        words = sorted(counts)
        characters = "".join(map(chr, map(counts.__getitem__, words)))
        starts = range(0, len(words), WORDS_IN_ROW)
        return cls(
            words[::WORDS_IN_ROW],
            [_row(words[at : at + WORDS_IN_ROW]) for at in starts],
            [characters[at : at + WORDS_IN_ROW] for at in starts],
        )

    def count(self, word: str) -> int:
        number = bisect_right(self.firsts, word) - 1
        row = self.rows[number] if number >= 0 else ""
        at = row.find(f"\n{word}\n")
        return 0 if at < 0 else ord(self.counts[number][row.count("\n", 0, at) :][:1] or "\0")

    def has_start(self, start: str) -> bool:
        """Whether any word starts so."""
        number = bisect_left(self.firsts, start)
        if number < len(self.firsts) and self.firsts[number].startswith(start):
            return True
        return number > 0 and f"\n{start}" in self.rows[number - 1]

    def between(self, low: str, high: str) -> dict[str, int]:
        """The words from `low` up to but without `high`, in order, with their counts."""
        words = self.text(low, high).split("\n")[1:-1]
        counts = "".join([self.counts[number] for number in self._rows_of(low, high)])
        part = slice(bisect_left(words, low), bisect_left(words, high))
        return dict(zip(words[part], map(ord, counts[part])))

    def text(self, low: str, high: str) -> str:
        """Those words and a few beside them, between line breaks."""
        return "".join(["\n", *[self.rows[number][1:] for number in self._rows_of(low, high)]])

    def _rows_of(self, low: str, high: str) -> range:
        return range(max(0, bisect_right(self.firsts, low) - 1), bisect_left(self.firsts, high))

    def all(self) -> dict[str, int]:
        return self.between("", LAST)

    def without(self, gone: Mapping[str, int]) -> Lexicon:
        """Less these counts. Only the rows that have such words are made again."""
        touched = {bisect_right(self.firsts, word) - 1 for word in gone}
        firsts, rows, counts = [], [], []
        for number, (first, row, characters) in enumerate(zip(self.firsts, self.rows, self.counts)):
            if number in touched:
                left = dict(zip(row[1:-1].split("\n"), characters))
                for word in gone.keys() & left.keys():
                    left[word] = chr(max(0, ord(left[word]) - gone[word]))
                    if left[word] == "\0":
                        del left[word]
                first, row, characters = min(left, default=""), _row(left), "".join(left.values())
            if characters:
                firsts.append(first)
                rows.append(row)
                counts.append(characters)
        return Lexicon(firsts, rows, counts)


def summed(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    """It takes the first dict over."""
    total: dict[str, int] = {}
    for more in counts:
        if total:
            both = {word: total[word] + more[word] for word in total.keys() & more.keys()}
            total.update(more)
            total.update(both)
        else:
            total = more
    return total


def _row(words: Iterable[str]) -> str:
    return "\n".join(["", *words, ""])
