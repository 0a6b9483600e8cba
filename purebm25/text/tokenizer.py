"""`Tokenizer`: a way to cut text into terms, with the user's adaptations and an identity."""

from __future__ import annotations

from binascii import crc32
from contextlib import suppress
from typing import AbstractSet, Any, Callable, Iterable, Mapping, Sequence, Union

from .auto import Auto
from .simple import Bigram, Custom, Stemmed, Whitespace, Word
from .splitter import Located, Parsed, Splitter

# Raise a tokenizer's revision whenever it cuts any document differently. Indexes that were saved
# with it then re-tokenize their text on loading.
REVISIONS = {"auto": 2, "word": 1, "whitespace": 1, "bigram": 1, "kiwi": 1, "kiwi-content": 2}
NAMES = tuple(REVISIONS)
_PROBE = "The quick dogs' Café ran, 1,000.5 km! 도서관에서 책을 빌렸다. 黒い猫 parseHttp C++ Книги"

TokenizerLike = Union[str, Callable[[str], Iterable[str]]]


def strings(name: str, values: str | Iterable[str]) -> list[str]:
    """`values` as a list, where a bare string is one item."""
    items = (
        list(values) if hasattr(values, "__iter__") and not isinstance(values, str) else [values]
    )
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} must be a string or a list of strings; got {item!r:.60}")
    return items  # type: ignore[return-value]


class Tokenizer:
    """A built-in tokenizer's name or a function from text to tokens, adapted to a collection.

    `stop_words` are left out of a query that has other terms. `synonyms` maps a word or phrase to
    one or more that are added to a query that has it. `stemmer` maps a word to its stem; under
    `auto` it takes the place of the built-in rules for scripts that are written with spaces.

    >>> tokenizer = Tokenizer(stop_words=["acme"], synonyms={"pto": "vacation"})
    >>> tokenizer("Acme holidays")
    ['acm', 'holiday']
    >>> tokenizer.query("the Acme PTO rules")
    ['pto', 'rule', 'vacat']
    """

    def __init__(
        self,
        base: TokenizerLike = "auto",
        *,
        stop_words: str | Iterable[str] = (),
        stemmer: Callable[[str], str] | None = None,
        synonyms: Mapping[str, str | Iterable[str]] | None = None,
    ) -> None:
        if stemmer is not None and not callable(stemmer):
            raise TypeError(f"stemmer must be a function from word to stem, not {stemmer!r:.60}")
        if synonyms is not None and not isinstance(synonyms, Mapping):
            raise TypeError(f'synonyms must be like {{"pto": "vacation"}}, not {synonyms!r:.60}')
        self.base, self.stemmer = base, stemmer
        self.name = base if isinstance(base, str) else "callable"
        self.stop_words = frozenset(strings("stop_words", stop_words))
        self._synonyms = {
            word: strings("a synonym", (synonyms or {})[word])
            for word in strings("a synonym", synonyms or ())
        }
        self._cut_terms = self.stop_words
        if base == "auto":
            self._split: Splitter = Auto(stemmer, self.stop_words)
        else:
            self._split = Stemmed(_splitter(base), stemmer) if stemmer else _splitter(base)
            alone = map(self._split, self.stop_words)  # "The" cuts the term "the"
            self._cut_terms |= {terms[0] for terms in alone if len(terms) == 1}
        self._expansions = [
            (set(self._split.plain_terms(word)), self._split.plain_terms(" ".join(others)))
            for word, others in self._synonyms.items()
        ]

    @property
    def synonyms(self) -> dict[str, list[str]]:
        return {word: others[:] for word, others in self._synonyms.items()}

    def __call__(self, text: str) -> list[str]:
        """The terms that a document with this text is indexed under."""
        return self._split(text)

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        """The terms of each text. Kiwi is much faster this way."""
        return self._split.many(texts)

    def query(self, text: str) -> list[str]:
        """The terms that a query with this text looks for."""
        return self.parse(text).terms

    def helpers(self, text: str) -> AbstractSet[str]:
        """Those of the query's terms that add to a score, but make no hit alone."""
        return self.parse(text).helpers

    def parse(self, text: str) -> Parsed:
        parsed = self._split.parse(text)
        if parsed.terms and not self._cut_terms and not self._expansions:
            return parsed
        terms = [term for term in parsed.terms if term not in self._cut_terms] or self(text)
        if not self._expansions:
            return parsed._replace(terms=terms)
        present = set(self._split.plain_terms(text))
        for needed, added in self._expansions:
            if needed and needed <= present:
                terms += [term for term in added if term not in present]
                present.update(added)
        others = [other for _, others in self.synonyms_in(text) for other in others]
        helpers = self._split.parse(" ".join([text, *others])).helpers if others else parsed.helpers
        return parsed._replace(terms=terms, helpers=helpers)

    def synonyms_in(self, text: str) -> list[tuple[set[str], list[str]]]:
        """The terms of each word or phrase of `text` that has synonyms, and those."""
        present = set(self._split.plain_terms(text)) if self._expansions else set()
        found = zip(self._expansions, self._synonyms.values())
        return [
            (set(needed), others[:])
            for (needed, _), others in found
            if needed and needed <= present
        ]

    def word_terms(self, word: str) -> Sequence[str]:
        """Under `auto`, the terms of one lower-case word of a script written with spaces."""
        return self._split.word_terms(word) if isinstance(self._split, Auto) else self(word)

    def locate(self, text: str, terms: Iterable[str]) -> list[Located]:
        """`(start, end, term)` for each place in `text` that gave one of these terms."""
        return sorted(self._split.find(text, set(terms)))

    def sure_terms(self, phrase: str) -> list[str]:
        """Some terms that every text holding this normalised phrase is sure to have."""
        return self._split.sure_terms(phrase)

    def adapted(self, stop_words: Any = None, synonyms: Any = None) -> Tokenizer:
        """A tokenizer with other stop words or synonyms, which touch only queries."""
        stop_words = self.stop_words if stop_words is None else stop_words
        synonyms = self.synonyms if synonyms is None else synonyms
        return Tokenizer(self.base, stop_words=stop_words, stemmer=self.stemmer, synonyms=synonyms)

    def suits_processes(self) -> bool:
        """A user's code may not survive the trip, and Kiwi has threads of its own."""
        is_ours = type(self) is Tokenizer and self.stemmer is None and self.name in NAMES
        return is_ours and not self.name.startswith("kiwi")

    def release(self) -> None:
        """Free the cache of words, which pays only while many documents are being read."""
        self._split.release()

    def built_in_fingerprint(self) -> str:
        """Changes with our rules, the Unicode tables or the version of Kiwi."""
        if not isinstance(self.base, str):
            return ""
        probe = Tokenizer(self.base)(_PROBE)
        return f"{REVISIONS[self.base]}/{self._split.version}/{_checksum([probe])}"

    def user_fingerprint(self, samples: Callable[[], Sequence[str]]) -> str:
        """Changes with what the user's own functions make of these texts. Empty without any."""
        if isinstance(self.base, str) and self.stemmer is None:
            return ""
        split = _splitter(self.base if callable(self.base) else "whitespace")
        split = Stemmed(split, self.stemmer) if self.stemmer else split
        outputs = []
        for text in (_PROBE, *samples()):
            with suppress(Exception):  # a user's function need not accept every script
                outputs.append(split(text.lower() if isinstance(self.base, str) else text))
        return _checksum(outputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.base, self.stop_words, self.stemmer, self.synonyms)


def _checksum(outputs: list[list[str]]) -> str:
    joined = "\1".join("\0".join(sorted(map(str, terms))) for terms in outputs)
    return format(crc32(joined.encode("utf-8", "surrogatepass")), "08x")


def _rebuild(base: Any, stop_words: Any, stemmer: Any, synonyms: Any) -> Tokenizer:
    return Tokenizer(base, stop_words=stop_words, stemmer=stemmer, synonyms=synonyms)


def _splitter(base: TokenizerLike) -> Splitter:
    if callable(base):
        return Custom(base)
    if base not in NAMES:
        error = ValueError if isinstance(base, str) else TypeError
        raise error(f"unknown tokenizer {base!r:.60}; give a function or one of {', '.join(NAMES)}")
    if base.startswith("kiwi"):
        from .kiwi import Kiwi

        return Kiwi(content_only=base == "kiwi-content")
    return {"word": Word, "whitespace": Whitespace, "bigram": Bigram}[base]()
