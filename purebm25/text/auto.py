"""The default tokenizer.

The work is cached by chunk (see chunks.py), and a term is traced to its place by reading its chunk
again.
"""

from __future__ import annotations

import re
from itertools import chain
from typing import AbstractSet, Callable, Iterable, Iterator, Sequence
from unicodedata import unidata_version

from . import english, korean, languages
from .characters import fold_case, normalize, origins, shape
from .chunks import PUNCTUATION, chunks
from .memo import Memo
from .scripts import MAX_WORD, WordTerms, default_word_terms, runs
from .splitter import Located, Splitter

DOCUMENT_CACHE = 90_000  # chunks, which come to some 18 MB
QUERY_CACHE = 25_000

_HANGUL = re.compile("[가-힣]+")
_PLAIN_WORD = re.compile(f"[A-Za-z][a-z]{{0,{MAX_WORD - 1}}}")
# With no spaces to go by, each is taken only where it is hardly ever part of another word.
_CJK_QUESTION_WORDS = re.compile(
    "[为為]?什[么麼]|怎[么麼][样樣]?|怎[样樣]|如何|多少|哪(?!吒)[个個些里裡一]?|[谁誰]|[吗嗎呢](?=[?。]|$)"
    "|どのよう[なに]|なぜ|(?<![うなほけ])ど(?:んな|[これの])|(?<![幾几任])何(?=[ぁ-ん年月日時人個回歳?]|$)"
    "|(?:です|でしょう|ます)か|か(?=[?。])"
)
# Capitals mark a stop word as a name (The Who, vitamin A), but not these, which grammar calls for.
_GRAMMAR_CAPITALS = re.compile(
    r"^\W*(?!(?:May|Will) [A-Z\d]\w)[A-Z](?=[a-z]*(?:['’]\w+)?\s)|\bI(?=[\s'’]+[a-z])"
)


class Auto(Splitter):
    """`stemmer` replaces our own rules for words, in every script that is written with spaces."""

    version = unidata_version

    def __init__(self, stemmer: Callable[[str], str] | None, stop_words: AbstractSet[str]) -> None:
        self.stemmer = stemmer
        self.stop_words = {fold_case(normalize(word)) for word in stop_words}
        self._word_terms: WordTerms = default_word_terms
        if stemmer is not None:
            self._word_terms = lambda word: stemmer(word).split()
        # A chunk's terms are kept as one string. Tuples of strings take twice the memory, and are
        # so scattered in it that reading them is slower than splitting afresh.
        self.documents = Memo(self._document_chunk, DOCUMENT_CACHE)
        self.queries = Memo(self._query_chunk, QUERY_CACHE)

    def __call__(self, text: str) -> list[str]:
        return self._finish(text, self._spaced_terms(text))

    def many(self, texts: list[str]) -> Iterable[list[str]]:
        return map(self._finish, texts, list(map(self._spaced_terms, texts)))

    def plain_terms(self, text: str) -> list[str]:
        return self._spaced_terms(text).split()

    def query_terms(self, text: str) -> list[str]:
        """A query's terms, less question words and stop words. There may be none left."""
        if text.isascii() and text.isupper() and len(text.split()) > 3:
            text = text.lower()
        words = _GRAMMAR_CAPITALS.sub(lambda match: match[0].lower(), text).split()
        parsed = list(map(self.queries.__getitem__, words))
        if words and _HANGUL.fullmatch(words[-1]) and (inside := parsed[-1][0]):
            # The last word of a keyword query is a bare noun, even if it ends like a particle.
            parsed.append((korean.terms(words[-1])[len(inside) :],) * 2)
        terms, content = ([term for chunk in parsed for term in chunk[n]] for n in (0, 1))
        if self._is_foreign(text, terms):  # so English stop words do not apply
            return terms + languages.extras(terms)
        # With no other English around it, a stop word is a name: "it 보안".
        return content if any(map(str.isascii, content)) else terms

    def sure_terms(self, phrase: str) -> list[str]:
        return korean.sure_pairs(phrase)

    def release(self) -> None:
        self.documents.clear()

    def find(self, text: str, wanted: set[str]) -> Iterator[Located]:
        wanted = wanted.intersection(self(text))
        any_beginning = any(term[-1:] == "*" for term in wanted)

        def matching(terms: Sequence[str]) -> set[str]:
            found = wanted.intersection(terms)
            if any_beginning:
                found |= wanted.intersection(chain.from_iterable(map(languages.beginnings, terms)))
            return found

        for chunk in re.finditer(r"\S+", text):
            if not matching(self.documents[chunk[0]].split()):
                continue
            clean, base = normalize(chunk[0]), chunk.start()
            places = None if clean == chunk[0] else origins(chunk[0])
            for start, end, terms in runs(clean, self._word_terms):
                for a, b, term in _places_in_run(clean, start, end, matching(terms)):
                    if places:  # clipped, as a pile of marks normalises differently in pieces
                        last = len(places) - 1
                        a, b = places[min(a, last)][0], places[min(b - 1, last)][1]
                    yield base + a, base + b, term

    def _is_foreign(self, text: str, terms: Sequence[str]) -> bool:
        return self.stemmer is None and languages.is_foreign(text, terms)

    def _spaced_terms(self, text: str) -> str:
        return " ".join(map(self.documents.__getitem__, chunks(text)))

    def _finish(self, text: str, spaced_terms: str) -> list[str]:
        terms = spaced_terms.split()
        return terms + languages.extras(terms) if self._is_foreign(text, terms) else terms

    def _document_chunk(self, chunk: str) -> str:
        # Most chunks are one plain word, which needs no parsing.
        if _HANGUL.fullmatch(chunk):
            return " ".join(korean.terms(chunk))
        if _PLAIN_WORD.fullmatch(chunk):
            return " ".join(self._word_terms(chunk.lower()))
        return " ".join([" ".join(run[2]) for run in runs(normalize(chunk), self._word_terms)])

    def _query_chunk(self, chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Its terms, and the same without those of English stop words."""
        clean = _CJK_QUESTION_WORDS.sub(" ", normalize(chunk))
        if fold_case(clean.strip(PUNCTUATION)) in self.stop_words:
            return (), ()
        found: list[str] = []
        content: list[str] = []
        for start, end, terms in runs(clean, self._word_terms):
            word = clean[start:end]
            if korean.is_question_word(word) or fold_case(word) in self.stop_words:
                continue
            if _HANGUL.fullmatch(word):
                is_stopped = korean.stem(word) in self.stop_words
                terms = () if is_stopped else korean.terms(word, in_sentence=True)
            found += terms
            content += () if word in english.STOP_WORDS else terms
        return tuple(found), tuple(content)


def _places_in_run(text: str, start: int, end: int, terms: set[str]) -> Iterator[Located]:
    """A letter or pair is marked where it stands, and any other term as its whole run."""
    pieces = set()
    for term in terms:
        kinds = shape(term)
        if kinds in ("H", "H "):
            yield start, start + 1, term
        elif kinds.strip("HCTpm"):
            yield start, end, term
        else:
            pieces.add(term)
    for size in set(map(len, pieces)):
        for at in range(start, end - size + 1):
            if text[at : at + size] in pieces:
                yield at, at + size, text[at : at + size]
