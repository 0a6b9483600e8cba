"""Words as they are written, in lower case: with their particles and endings, and unstemmed."""

from __future__ import annotations

from itertools import filterfalse
from typing import Iterable

from .lazy import regex
from .phrases import comparable

BROKEN = "-"  # starts the entry of a word that a line's end has broken: -maintenance mainte
MOSTLY_ASCII = 1.05  # bytes of UTF-8 to a character

# A letter or digit of a script that is written with spaces, other than Hangul; and its marks.
LETTER = r"[^\W_\u0e00-\u11ff\u1780-\u17ff\u3000-\u9fff가-힣]"
MARK = (
    r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0971-\u0dff]"
)

_WORD = regex(f"[가-힣]+|{LETTER}+(?:{MARK}+{LETTER}*)*")
_SPACED = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
_BREAK = regex(r"-\r?\n[ \t]{0,40}([^\W\d_]{2,40})")
_BEFORE_BREAK = regex(r"\b[^\W\d_]{2,40}$")


def words_in(texts: Iterable[str]) -> set[str]:
    """The distinct words of one document's fields."""
    words: set[str] = set()
    for text in texts:
        if "-\n" in text or "-\r" in text:
            words.update(_broken_words(comparable(text)))
        data = text.encode(errors="replace")
        if len(data) < len(text) * MOSTLY_ASCII:
            # Splitting gives the words in ASCII, in a third of the time that `_WORD` takes.
            chunks = data.translate(_SPACED).decode().split()
            if text.isascii():
                words.update(chunks)
                continue
            words.update(filter(str.isascii, chunks))
            text = " ".join(filterfalse(str.isascii, chunks))
        words.update(_WORD.findall(comparable(text)))
    return words


def _broken_words(text: str) -> Iterable[str]:
    for tail in _BREAK.finditer(text):
        if head := _BEFORE_BREAK.search(text, max(0, tail.start() - 40), tail.start()):
            yield f"{BROKEN}{head[0]}{tail[1]} {head[0]}"
