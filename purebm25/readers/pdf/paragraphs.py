"""From lines to paragraphs, with the words that a line's end broke made whole."""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterator, NamedTuple, Sequence

from ..articles import opens_an_article
from .lines import Line
from .order import PROSE, is_under

_STEP = 5  # points
_WORD = re.compile(r"\w+(?:-\w+)?")
_LAST_WORD = re.compile(r"\w*$")
_HYPHENS = ("-", "\xad", "‐")
_ITEM = re.compile(r"[•◦▪■□●○◇◆▶※①-⑳]|[-–*ㅇ] |(?:\d{1,2}|[가나라마바사아자차카타파하])[.)] ")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3001-\u30ff\u4e00-\u9fff\uff01-\uff1f]{2}")
_HANGUL = re.compile("[가-힣]{2}")
# No Korean word is, or starts as, one of these particles and endings.
_DEPENDENT = re.compile(
    r"(?:[을를은는에의가와과로며고여서게다]|에[서게는도]|[으이]?로[서써는]?|니다|[하되][고는며여어지])\b|[는를습]"
)
_BEFORE_DA = re.compile("[한된는은본진준른난낸둔니이하있없었았였했됐같않겠]$")


class Paragraph(NamedTuple):
    text: str
    size: float


class Joiner(NamedTuple):
    """What a whole document says about how its lines are to be joined."""

    words: frozenset[str]  # that stand within a line, in lower case
    starts: frozenset[str]  # the first two to four letters of those
    draws_last_spaces: bool  # so that a full line which ends without one ends within a word
    edges: Counter[int]  # how many lines end at each distance from the left

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Joiner:
        inner = " ".join([line.text.partition(" ")[2].rpartition(" ")[0] for line in lines])
        words = frozenset(_WORD.findall(inner.lower()))
        starts = frozenset([w[:size] for w in words if not w.isascii() for size in (2, 3, 4)])
        wrapped = [
            above.text[-1] == " "
            for above, line in zip(lines, lines[1:])
            if _HANGUL.match(above.text.rstrip()[-1] + line.text[0]) and _continues(above, line)
        ]
        edges = Counter([round(line.right / _STEP) for line in lines])
        return cls(words, starts, 4 * sum(wrapped) > len(wrapped), edges)

    def paragraphs(self, lines: Sequence[Line]) -> Iterator[Paragraph]:
        pieces: list[str] = []
        for line, following in zip(lines, [*lines[1:], None]):
            if following and _is_beside(line, following):
                pieces += [line.text.rstrip(), " | "]
            elif following and (
                _continues(line, following) or is_broken(line.text, following.text)
            ):
                pieces.append(self.joined(line, following.text))
            else:
                yield Paragraph(
                    "".join([*pieces, line.text.rstrip()]).replace("\xad", ""), line.size
                )
                pieces = []

    def joined(self, line: Line, following: str) -> str:
        """The text of a line, ending as it must for the following one to be added."""
        text = line.text.rstrip()
        if opens_an_article(following) or _ITEM.match(following):
            return text + "\n"
        first = _WORD.match(following)
        after = first[0].lower() if first else ""
        if text.endswith(_HYPHENS) and text[-2:-1].isalnum():
            return text if self._is_compound(text, after, following) else text[:-1]
        meeting = line.text[-1] + following[0]
        if _UNSPACED.match(meeting) or (_HANGUL.match(meeting) and self._is_one_word(line, after)):
            return text
        return text + " "

    def _is_compound(self, text: str, after: str, following: str) -> bool:
        """Whether the hyphen that ends the text belongs to the word, as in well-known."""
        before = _last_word(text[:-1])
        if f"{before}-{after}" in self.words or before + after in self.words:
            return before + after not in self.words
        return not is_broken(text, following) or self.words.issuperset([before, after])

    def _is_one_word(self, line: Line, after: str) -> bool:
        """Korean may be broken after any syllable, with no hyphen."""
        before, edge = _last_word(line.text), round(line.right / _STEP)
        is_full = sum([self.edges[edge + step] for step in (-1, 0, 1)]) > 2
        is_wide = line.right - line.left > PROSE * line.size
        if (self.draws_last_spaces and is_full and is_wide) or before + after in self.words:
            return True
        if after == "다" and not _BEFORE_DA.search(before):
            return False  # the third item of a list
        is_begun = before + after[0] in self.starts and before not in self.words
        return is_begun or bool(_DEPENDENT.match(after))


def is_broken(text: str, following: str) -> bool:
    """Whether a hyphen may have broken a word between them."""
    text = text.rstrip()
    return text.endswith(_HYPHENS) and text[-2:-1].isalpha() and following[:1].islower()


def _last_word(text: str) -> str:
    return _LAST_WORD.search(text[-60:])[0].lower()  # type: ignore[index]


def _is_beside(line: Line, following: Line) -> bool:
    """As two cells of a row are."""
    is_level = abs(line.baseline - following.baseline) < 0.5 * line.size
    return is_level and line.angle == following.angle and _are_alike(line, following)


def _continues(line: Line, following: Line) -> bool:
    """Whether the line was full, and the following one is what did not fit."""
    if not (is_under(following, line) and _are_alike(line, following)):
        return False
    first_word = len(following.text.partition(" ")[0]) / len(following.text)
    needed = min(8 * line.size, first_word * (following.right - following.left)) + 2 * line.size
    is_short = following.right - line.right > needed
    ends_a_sentence = line.text.rstrip().endswith((".", "?", "!", "。"))
    is_apart = following.left - line.left > 0.8 * line.size or (
        line.baseline - following.baseline > 1.65 * line.size
    )
    return not is_short and not (ends_a_sentence and is_apart)


def _are_alike(line: Line, other: Line) -> bool:
    return 0.88 < line.size / other.size < 1.13
