"""Cuts text into chunks: words, as nearly as can be told without reading them one by one.

A chunk's terms depend on nothing around it, so they can be cached. The less punctuation is left
on the chunks, the fewer distinct ones there are.
"""

from __future__ import annotations

import re
from itertools import repeat
from typing import Iterable

from .lazy import regex

PUNCTUATION = ".,;:!?()\"'"

# Beside Hangul, Chinese characters or marks, punctuation has more to say (see scripts.py).
_NOT_LATIN = regex("[^\0-\u024f\u2010-\u201f]")
# A point or comma that may be inside a name is held as a byte that UTF-8 lacks, while the others
# become spaces, along with all the punctuation that no name has.
_INNER_POINT = regex(rb"\.(?=[\w\x80-\xfd])")
_INNER_COMMA = regex(rb",(?=[\d\x80-\xfd])")
_SPACED = re.sub(rb"[^\w+#&\x80-\xfd-]", b" ", bytes(range(0xFE))) + b".,"


def chunks(text: str) -> Iterable[str]:
    if not text.isascii():
        if _NOT_LATIN.search(text):
            return map(str.strip, text.split(), repeat(PUNCTUATION))
        for mark in "–—‘’“”":
            text = text.replace(mark, " ")
    held = _INNER_POINT.sub(b"\xfe", _INNER_COMMA.sub(b"\xff", text.encode()))
    return held.translate(_SPACED).decode().split()
