"""Where a query's words stand in a field, for highlights and snippets."""

from __future__ import annotations

import re
from itertools import count
from typing import Iterator, Sequence

from ..corpus.snapshot import Snapshot
from ..search.marking import rarity
from ..text import snippets
from ..text.characters import normalize, origins
from ..text.phrases import comparable
from ..text.splitter import Located
from .patterns import Pattern, Span
from .query import Query
from .words import Form


class Marks:
    """A place's third item is the text of the query's word that stands there."""

    def __init__(self, snapshot: Snapshot, query: Query, field: str) -> None:
        self._tokenizer = snapshot.settings.tokenizer
        self._patterns: dict[Pattern, str] = {}
        self._terms: dict[str, str] = {}
        self.weights: dict[str, float] = {}
        for word in (*query.words, *query.required):
            for text, form in _leaves(word.text, word.forms, field):
                if form.pattern:
                    self._patterns[form.pattern] = text
                else:
                    self._terms.update({term: text for group in form.groups for term in group})
                self.weights.setdefault(text, _weight(snapshot, form))

    def places(self, text: str) -> list[Located]:
        found: list[Located] = []
        if self._patterns:
            clean, spans = _comparable(text)
            for pattern, word in self._patterns.items():
                for start, end in pattern.spans(clean):
                    found.append(
                        (spans[start][0], spans[end - 1][1], word) if spans else (start, end, word)
                    )
        if self._terms:
            located = self._tokenizer.locate(text, self._terms)
            located = snippets.without_lone_letters(located, list(self._terms))
            found += [(start, end, self._terms[term]) for start, end, term in located]
        return sorted(found)


def _leaves(text: str, forms: Sequence[Form], field: str) -> Iterator[tuple[str, Form]]:
    for form in forms:
        if not form.words:
            yield text, form
        elif form.field in ("", field):
            for word in form.words:
                yield from _leaves(word.text, word.forms, field)


def _weight(snapshot: Snapshot, form: Form) -> float:
    if form.phrases:  # as much as if each of its words were the rarest
        return rarity(snapshot, 0) * len(form.phrases[0].text.split())
    df = snapshot.ranker().df
    return rarity(snapshot, min([sum(map(df, group)) for group in form.groups], default=0))


def _comparable(text: str) -> tuple[str, list[Span]]:
    """With the span that each character came from, unless each is where it was."""
    clean = comparable(text)
    if len(clean) == len(text) and normalize(text) == text:
        return clean, []
    pieces: list[str] = []
    spans: list[Span] = []
    for chunk in re.finditer(
        r"[가-힣\0-\x7f]*[\t-\r ]|[^\t-\r ]+", text
    ):  # plain words, or another
        base, piece = chunk.start(), chunk[0]
        normal = normalize(piece)
        if normal == piece and len(folded := comparable(piece)) == len(piece):
            pieces.append(folded)
            spans += zip(range(base, chunk.end()), count(base + 1))
            continue
        for char, (start, end) in zip(normal, origins(piece)):
            pieces.append(comparable(char))
            spans += [(base + start, base + end)] * len(pieces[-1])
    return "".join(pieces), spans
