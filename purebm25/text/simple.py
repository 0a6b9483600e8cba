"""Tokenizers with no knowledge of language, and the wrapper for a user's function."""

from __future__ import annotations

import re
from operator import add
from typing import Callable, Iterable, Iterator
from unicodedata import unidata_version

from .characters import shape
from .lazy import regex
from .splitter import Located, Splitter

_WORD = regex("[HCTpAa0][HCTpAa0m]*")  # read against a text's shape
_ASCII_WORD = regex("[a-z0-9]+")


class Word(Splitter):
    version = unidata_version

    def __call__(self, text: str) -> list[str]:
        return _ASCII_WORD.findall(text.lower()) if text.isascii() else super().__call__(text)

    def locate(self, text: str) -> Iterator[Located]:
        for match in _WORD.finditer(shape(text)):
            start, end = match.span()
            yield start, end, text[start:end].lower()


class Whitespace(Splitter):
    def __call__(self, text: str) -> list[str]:
        return text.split()

    def locate(self, text: str) -> Iterator[Located]:
        return ((match.start(), match.end(), match[0]) for match in re.finditer(r"\S+", text))


class Bigram(Splitter):
    def __call__(self, text: str) -> list[str]:
        return list(map(add, text, text[1:]))

    def locate(self, text: str) -> Iterator[Located]:
        return ((at, at + 2, pair) for at, pair in enumerate(self(text)))


class Custom(Splitter):
    def __init__(self, function: Callable[[str], Iterable[str]]) -> None:
        self.function = function

    def __call__(self, text: str) -> list[str]:
        tokens = self.function(text)
        if isinstance(tokens, (str, bytes)) or not hasattr(tokens, "__iter__"):
            raise TypeError(f"the tokenizer must return a list of strings, not {tokens!r:.60}")
        return list(tokens)

    def locate(self, text: str) -> Iterator[Located]:
        """A function gives no offsets, so each token is looked for in the chunk that gave it."""
        for start, end, chunk in Whitespace().locate(text):
            lowered = chunk.lower()
            for token in self(chunk):
                at = lowered.find(token.lower()) if len(lowered) == len(chunk) else -1
                yield (
                    (start, end, token) if at < 0 else (start + at, start + at + len(token), token)
                )


class Stemmed(Splitter):
    def __init__(self, inner: Splitter, stem: Callable[[str], str]) -> None:
        self.inner, self.stem, self.version = inner, stem, inner.version

    def __call__(self, text: str) -> list[str]:
        return list(map(self.stem, self.inner(text)))

    def locate(self, text: str) -> Iterator[Located]:
        return ((start, end, self.stem(token)) for start, end, token in self.inner.locate(text))
