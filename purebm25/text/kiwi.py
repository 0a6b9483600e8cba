"""Korean morphemes from kiwipiepy, the optional extra. Imported only when asked for by name."""

from __future__ import annotations

import re
from _thread import allocate_lock
from typing import Any, Iterable, Iterator

from .splitter import Located, Splitter

# Particles, endings, suffixes and punctuation. Tags may carry a suffix of their own, as in XSA-I.
_NOT_CONTENT = ("J", "E", "XS", "SF", "SP", "SS", "SE", "SO", "SW")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")  # Kiwi raises on a lone surrogate

_lock = allocate_lock()
_analyzer: Any = None  # one for the process, as it takes seconds and some 500 MB to start


class Kiwi(Splitter):
    def __init__(self, content_only: bool) -> None:
        try:
            import kiwipiepy
        except ImportError as error:
            message = "the Kiwi tokenizers need kiwipiepy; run: python -m pip install kiwipiepy"
            raise ImportError(message) from error
        self.start = kiwipiepy.Kiwi
        self.version = kiwipiepy.__version__
        self.content_only = content_only

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        return [[token for _, _, token in self._forms(found)] for found in self._analyze(texts)]

    def locate(self, text: str) -> Iterator[Located]:
        return self._forms(self._analyze([text])[0])

    def _analyze(self, texts: list[str]) -> list[Any]:
        global _analyzer
        texts = [_UNREADABLE.sub(" ", text) for text in texts]
        with _lock:
            if _analyzer is None:
                _analyzer = self.start()
            # A batch runs on Kiwi's own threads, which are not worth waking for one text.
            return [_analyzer.tokenize(*texts)] if len(texts) == 1 else [*_analyzer.tokenize(texts)]

    def _forms(self, morphemes: Iterable[Any]) -> Iterator[Located]:
        for morpheme in morphemes:
            if not self.content_only:
                yield morpheme.start, morpheme.end, morpheme.form
            elif not morpheme.tag.startswith(_NOT_CONTENT):
                yield morpheme.start, morpheme.end, morpheme.form.lower()
