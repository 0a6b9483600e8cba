"""Korean morphemes from kiwipiepy, the optional extra. Imported only when asked for by name."""

from __future__ import annotations

import os
import re
from _thread import allocate_lock
from typing import Any, Iterable, Iterator

from .characters import normalize, origins
from .splitter import Located, Splitter

# Particles, endings, suffixes and punctuation. Tags may carry a suffix of their own, as in XSA-I.
_NOT_CONTENT = ("J", "E", "XS", "SF", "SP", "SS", "SE", "SO", "SW")
_HASHTAG = re.compile(r"(?<![A-Za-z])#(\w+)")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")  # Kiwi raises on a lone surrogate

_lock = allocate_lock()
# One of each kind for the process, as each takes seconds and some 500 MB to start.
_analyzers: dict[bool, Any] = {}
_inherited: set[bool] = set()  # those of a parent process, whose threads did not come along


def _after_fork() -> None:
    global _lock
    _lock = allocate_lock()
    _inherited.update(_analyzers)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class Kiwi(Splitter):
    """With `content_only`, text is normalised, and a name of several words is cut into them."""

    def __init__(self, content_only: bool) -> None:
        try:
            import kiwipiepy
        except ImportError as error:
            message = "the Kiwi tokenizers need kiwipiepy; run: python -m pip install kiwipiepy"
            raise ImportError(f"{message} (which needs Python 3.9 or later)") from error
        self.start = kiwipiepy.Kiwi
        self.version = kiwipiepy.__version__
        self.content_only = content_only

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        return [[token for _, _, token in places] for places in self._located(texts)]

    def locate(self, text: str) -> Iterator[Located]:
        (found,) = self._located([text])
        if not self.content_only or normalize(text) == text:
            return iter(found)
        places = origins(text)
        last = len(places) - 1
        return ((places[min(a, last)][0], places[min(b - 1, last)][1], t) for a, b, t in found)

    def _located(self, texts: list[str]) -> Iterator[list[Located]]:
        if not self.content_only:
            for morphemes in self._analyze(texts):
                yield [(m.start, m.end, m.form) for m in morphemes]
            return
        # Kiwi would take a hashtag as one token, # and all. We want its word and that word's parts.
        texts = list(map(normalize, texts))
        for text, morphemes in zip(texts, self._analyze([_HASHTAG.sub(r" \1", t) for t in texts])):
            content = [m for m in morphemes if not m.tag.startswith(_NOT_CONTENT)]
            found = [(m.start, m.end, m.form.lower()) for m in content]
            tags = {(*tag.span(1), tag[1].lower()) for tag in _HASHTAG.finditer(text)}
            yield found + sorted(tags.difference(found))

    def _analyze(self, texts: list[str]) -> list[Any]:
        kind = self.content_only
        texts = [_UNREADABLE.sub(" ", text) for text in texts]
        with _lock:
            if kind not in _analyzers:
                _analyzers[kind] = self.start(load_multi_dict=not kind)
            # A batch runs on Kiwi's own threads, which are not worth waking for one text.
            if len(texts) == 1 or kind in _inherited:
                return list(map(_analyzers[kind].tokenize, texts))
            return list(_analyzers[kind].tokenize(texts))
