"""The terms that `Auto` gives, for a whole English collection at once.

An English chunk nearly always has one term. So a collection is indexed under its chunks, and only
then is each distinct chunk turned into terms. No token is looked up in a cache, and words are
stemmed by the thousand. In Korean, with three terms to a chunk, this would gain nothing.
"""

from __future__ import annotations

import re
from itertools import filterfalse
from typing import Any, Iterable, Iterator

from . import english, languages
from .auto import Auto
from .chunks import chunks
from .runs import MAX_WORD

MIN_CHARACTERS = 100_000  # smaller additions go through `Auto`, whose cache outlives them
MIN_ENGLISH = 0.95  # as a share of the texts; below it, `Auto` is quicker

_ENGLISH = re.compile(" (?:the|of|and|to) ")
_PLAIN_WORD = f"(?:[A-Za-z][a-z]{{0,{MAX_WORD - 1}}}|[A-Z]{{1,{MAX_WORD}}})"
_INNER_WORD = re.compile(f"(?<![A-Za-z]){_PLAIN_WORD}(?![A-Za-z])")
_OTHER_CHUNK = re.compile(f"\n(?!{_PLAIN_WORD}\n)(.*)(?=\n)")


class Vocabulary:
    """A text's terms are the `terms` of its `chunks`, and its `extras`."""

    def __init__(self, auto: Auto) -> None:
        self._auto = auto

    def suits(self, texts: list[Any]) -> bool:
        """Whether these are texts, not token lists, and enough of them English for this to pay."""
        if None in texts or sum(map(len, texts)) < MIN_CHARACTERS:
            return False
        sample = texts[:: len(texts) // 200 + 1]
        return sum(1 for text in sample if _ENGLISH.search(text)) > MIN_ENGLISH * len(sample)

    def chunks(self, texts: list[str]) -> Iterator[Iterable[str]]:
        return map(chunks, texts)

    def terms(self, batch: list[str]) -> list[str | list[str]]:
        """Each chunk's term, or a list where it has not just one."""
        others = _OTHER_CHUNK.findall("\n".join(["", *batch, ""]))
        found: dict[str, Any] = dict.fromkeys(others, "")
        stems = _stems(map(found.get, batch, batch))
        # Most words that the other chunks will ask for: the e, mail and email of e-mail.
        text = " ".join(others)
        cache, inner = self._auto.documents, f"{text} {text.replace('-', '').lower()}"
        words = set(filterfalse(cache.__contains__, _INNER_WORD.findall(inner)))
        cache.keep(dict(zip(words, _stems(words))))
        for chunk in others:
            terms = cache.function(chunk).split()
            found[chunk] = terms[0] if len(terms) == 1 else terms
        return list(map(found.get, batch, stems))

    def extras(self, texts: list[str]) -> Iterator[list[str]]:
        """The terms of each text that no chunk of it gives."""
        for text in texts:
            plain = languages.is_plainly_english(text)
            yield [] if plain else languages.latin_extras(text, self._auto.plain_terms(text)) or []


def _stems(words: Iterable[str]) -> list[str]:
    return english.stems("\n".join(words).lower().split("\n"))
