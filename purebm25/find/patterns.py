"""Where a word is written in a comparable text.

Compiling a regular expression takes longer than a whole search, so a question's words go by
`str.find`.
"""

from __future__ import annotations

import re
from itertools import takewhile
from operator import eq
from typing import Any, Callable, Iterable, Iterator, Tuple

from ..text import korean
from ..text.characters import fold_accents
from ..text.lazy import regex
from ..text.phrases import Phrase, squeezed, stands_alone
from ..text.words import LETTER, MARK

Span = Tuple[int, int]

_HANGUL = regex("[가-힣]+")
_WHOLE_WORD = regex("(?<![가-힣])[가-힣]+")


class Pattern:
    def spans(self, text: str) -> Iterator[Span]:
        raise NotImplementedError

    def is_in(self, text: str) -> bool:
        return any(self.spans(text))


class Noun(Pattern):
    """Anywhere in a word, as in 직무스트레스; or with spaces in it, from the start of a word."""

    def __init__(self, stem: str) -> None:
        self.stem = stem

    def is_in(self, text: str) -> bool:
        return self.stem in text or any(self._spaced(text))

    def spans(self, text: str) -> Iterator[Span]:
        at = text.find(self.stem)
        while at >= 0:
            yield at, at + len(self.stem)
            at = text.find(self.stem, at + len(self.stem))
        yield from self._spaced(text)

    def _spaced(self, text: str) -> Iterator[Span]:
        stem = self.stem
        at = text.find(stem[0])
        while at >= 0:
            window = text[at : at + 4 * len(stem)] if _WHOLE_WORD.match(text, at) else ""
            if "".join(window.split()).startswith(stem) and not window.startswith(stem):
                letters = [place for place, char in enumerate(window) if not char.isspace()]
                yield at, at + letters[len(stem) - 1] + 1
            at = text.find(stem[0], at + 1)


class HangulWord(Pattern):
    """The first `size` syllables of each word that starts in one of these ways and is accepted."""

    def __init__(self, starts: Iterable[str], accept: Callable[[str], Any], size: int = 99) -> None:
        self.starts, self.accept, self.size = starts, accept, size

    def spans(self, text: str) -> Iterator[Span]:
        for start in self.starts:
            at = text.find(start)
            while at >= 0:
                word = _WHOLE_WORD.match(text, at)
                if word and self.accept(word[0]):
                    yield at, min(word.end(), at + self.size)
                at = text.find(start, at + 1)


class Regex(Pattern):
    def __init__(self, source: str) -> None:
        self.compiled = regex(source)

    def is_in(self, text: str) -> bool:
        return self.compiled.search(text) is not None

    def spans(self, text: str) -> Iterator[Span]:
        return (match.span() for match in self.compiled.finditer(text))


class Starting(Regex):
    """The words of a script with spaces that start so."""

    def __init__(self, typed: str) -> None:
        inside = rf"(?<![^\W_\u0e00-\uffff].{{{len(typed)}}})"
        super().__init__(rf"{re.escape(typed)}{inside}(?:[^\W_\u0e00-\uffff]|{MARK})*")


class Bare(Regex):
    """A number with no unit after it. A particle is none."""

    def __init__(self, digits: str) -> None:
        super().__init__(rf"(?<!\d){',?'.join(digits)}(?!\d)([가-힣]*)")

    def is_in(self, text: str) -> bool:
        return any(self.spans(text))

    def spans(self, text: str) -> Iterator[Span]:
        for match in self.compiled.finditer(text):
            if not match[1] or match[1] in korean.SUFFIXES:
                yield match.start(), match.start(1)


class Unfinished(Regex):
    """These syllables and then one of `ends`. A span goes on to the end of the word's stem."""

    def __init__(self, head: str, ends: str, anywhere: bool) -> None:
        is_range = len(ends) == ord(ends[-1]) - ord(ends[0]) + 1
        last = f"[{ends[0]}-{ends[-1]}]" if is_range else f"[{ends}]"
        # A literal comes first, which makes the search several times quicker.
        rest = f"(?<![가-힣]{head[:1]})" + "".join([rf"\s*{each}" for each in head[1:]]) + last
        if head and anywhere:
            rest = f"(?:{head[1:]}{last}|{rest})"
        super().__init__(head[:1] + rest)

    def spans(self, text: str) -> Iterator[Span]:
        for start, end in super().spans(text):
            word = text[start : end - 1] + _HANGUL.match(text, end - 1)[0]  # type: ignore[index]
            yield start, max(end, start + len(korean.stem(word)))


class Akin(Pattern):
    """Words that differ from this one only in an ending, as Regierung does from Regierungen."""

    def __init__(self, typed: str) -> None:
        self.typed = fold_accents(typed)

    def spans(self, text: str) -> Iterator[Span]:
        for match in re.finditer(rf"\b\w(?:{LETTER}|{MARK})+", text):
            word = fold_accents(match[0])
            if word.startswith(self.typed[:4]):
                shared = len(list(takewhile(bool, map(eq, word, self.typed))))
                if min(len(word), len(self.typed)) - shared <= shared // 2:
                    yield match.span()


class Quoted(Pattern):
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = {p: Regex(r"\s+".join(map(re.escape, p.text.split()))) for p in phrases}

    def spans(self, text: str) -> Iterator[Span]:
        plain = squeezed(text)
        for phrase, words in self._phrases.items():
            if phrase.is_in(plain):  # which is never slow, as the expression may be
                yield from (span for span in words.spans(text) if stands_alone(text, *span))
