"""What every tokenizer can do, with the plainest way to do each."""

from __future__ import annotations

from typing import AbstractSet, Iterable, Iterator, Tuple

Located = Tuple[int, int, str]  # start, end, token


class Splitter:
    """Cuts text into terms, and can say where each one stands."""

    version = ""  # of whatever outside this package decides the output

    def locate(self, text: str) -> Iterator[Located]:
        raise NotImplementedError

    def __call__(self, text: str) -> list[str]:
        return [token for _, _, token in self.locate(text)]

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        return map(self, texts)

    def query_terms(self, text: str) -> list[str]:
        return self(text)

    def helpers(self, text: str) -> AbstractSet[str]:
        """Those of a query's terms that are only a part of a word, and so make no hit alone."""
        return frozenset()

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
