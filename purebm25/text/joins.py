"""The few terms that reach across a space or a mark, and so belong to no one chunk."""

from __future__ import annotations

import re

from .characters import fold_case
from .korean import GRAMMATICAL
from .lazy import regex
from .scripts import WordTerms
from .splitter import Located

_ONE_SYLLABLE = regex(f" [가-힣](?![가-힣])(?<![{''.join(sorted(GRAMMATICAL))}몇왜뭐])")
_ADDRESS = regex(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}", re.ASCII)
_SPACED_PHONE = regex(r"0(?<![\w.,-]0)\d{1,2}(?:\) ?|[ -])\d{3,4}[ -]\d{4}(?!\d)", re.ASCII)
_APOSTROPHE = regex("['’](?<=[A-Za-z].)(?!(?i:s|t|d|m|ll|ve|re)\\b)([A-Za-zÀ-ɏ]{1,40})")
_BEFORE_APOSTROPHE = regex(r"\b[A-Za-z]{1,5}$")


def joins(text: str, word_terms: WordTerms, syllables: bool = True) -> list[Located]:
    found: list[Located] = []
    if syllables and not text.isascii():
        # A word of one syllable has no pair of its own, so 별 헤는 밤 gets those of 별헤는밤.
        padded = f"  {text}  "
        for at in sorted({at for match in _ONE_SYLLABLE.finditer(padded) for at in match.span()}):
            left, gap, right = padded[at - 1], padded[at], padded[at + 1]
            if gap == " " and "가" <= left <= "힣" and "가" <= right <= "힣":
                found.append((at - 3, at, left + right))
    for match in _SPACED_PHONE.finditer(text):
        if " " in match[0] or ")" in match[0]:  # or it is one chunk, and has this term already
            found.append((*match.span(), re.sub(r"\D", "", match[0])))
    if "@" in text:
        found += [(*match.span(), match[0].lower()) for match in _ADDRESS.finditer(text)]
    if "'" in text or "’" in text:  # O'Connell is typed as oconnell too
        for match in _APOSTROPHE.finditer(text):
            if head := _BEFORE_APOSTROPHE.search(text, max(0, match.start() - 5), match.start()):
                terms = word_terms(fold_case(head[0] + match[1]))
                found += [(head.start(), match.end(), term) for term in terms]
    return found
