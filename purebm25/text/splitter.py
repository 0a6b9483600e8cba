"""What every tokenizer can do, with the plainest way to do each."""

from __future__ import annotations

from typing import AbstractSet, Iterable, Iterator, NamedTuple, Sequence, Tuple

Located = Tuple[int, int, str]  # start, end, token


class Token(NamedTuple):
    """One word of a query, normalised, with the terms that a document would have for it."""

    text: str
    terms: Sequence[str]
    parts: Sequence[Token] = ()  # what lies within it, as the mail of e-mail does


class Chunk(NamedTuple):
    """What stands between two spaces of a query."""

    tokens: Sequence[Token] = ()
    terms: Sequence[str] = ()
    content: Sequence[str] = ()  # the same without those of English stop words
    helpers: Sequence[str] = ()  # those that are only a part of a word
    wholes: Sequence[str] = ()  # the others, of which a helper elsewhere may be one


class Parsed(NamedTuple):
    """A query's terms. Only `auto` knows more than that of its words."""

    terms: list[str]
    helpers: AbstractSet[str] = frozenset()  # they add to a score, but make no hit alone
    chunks: Sequence[Chunk] = ()
    joins: Sequence[Token] = ()  # what reaches across a space or a mark
    counted: int = 0  # chunks other than English stop words


class Splitter:
    """Cuts text into terms, and can say where each one stands."""

    version = ""  # of whatever outside this package decides the output

    def locate(self, text: str) -> Iterator[Located]:
        raise NotImplementedError

    def __call__(self, text: str) -> list[str]:
        return [token for _, _, token in self.locate(text)]

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        return map(self, texts)

    def parse(self, query: str) -> Parsed:
        return Parsed(self(query))

    def plain_terms(self, text: str) -> list[str]:
        """The terms that a word has in whatever text it stands."""
        return self(text)

    def sure_terms(self, phrase: str) -> list[str]:
        """Terms that every text holding this normalised phrase has. It need not name them all."""
        return []

    def find(self, text: str, wanted: set[str]) -> Iterator[Located]:
        return (place for place in self.locate(text) if place[2] in wanted)

    def release(self) -> None:
        """Free any cache that pays only while many documents are being read."""
