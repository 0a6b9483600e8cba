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
from .plain import Located, Splitter
from .runs import JOINER, MAX_WORD, WordTerms, default_word_terms, runs

DOCUMENT_CACHE = 90_000  # chunks, which come to some 18 MB
QUERY_CACHE = 25_000

_HANGUL = re.compile("[가-힣]+")
_COUNTED = re.compile("([0-9]{1,99})([가-힣]+)")
_GLOSSED = re.compile(r"([가-힣]+)[(·](\w+)")
_ACCENTED_WORD = re.compile("[A-ZÀ-ÖА-Я]?[a-zß-öø-ÿа-я]{1,99}")
_JOINED = re.compile(r"[A-Za-z0-9]+(?:[-_&][A-Za-z0-9]+)*|[0-9]+(?:\.[0-9]+)+")
_PART = re.compile("[A-Z]?[a-z]+|[0-9]+|[A-Z]+?(?=[A-Z][a-z]{2})|[A-Z]+[a-z]*")
_THOUSANDS = re.compile("[0-9]+(?:,[0-9]{3})+")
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


class _StopTerm(str):
    """The term of an English stop word in a query."""


class Auto(Splitter):
    """`stemmer` replaces our own rules for words, in every script that is written with spaces."""

    version = unidata_version

    def __init__(self, stemmer: Callable[[str], str] | None, stop_words: AbstractSet[str]) -> None:
        self.stemmer = stemmer
        self.stop_words = {fold_case(normalize(word)) for word in stop_words}
        self._word_terms: WordTerms = default_word_terms
        if stemmer is not None:
            self._word_terms = lambda word: stemmer(word).split()
        self._stem = stemmer or english.stem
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
        terms = list(chain.from_iterable(map(self.queries.__getitem__, words)))
        if terms and _HANGUL.fullmatch(words[-1]) and (inside := self.queries[words[-1]]):
            # The last word of a keyword query is a bare noun, even if it ends like a particle.
            terms += korean.terms(words[-1])[len(inside) :]
        content = [term for term in terms if type(term) is not _StopTerm]
        if len(content) < len(terms):
            terms = list(map(str, terms))
        extras = self._extras(text, terms)
        if extras is not None:  # not English, so its stop words do not apply
            return terms + extras
        # With no other English around it, a stop word is a name: "it 보안".
        if len(content) < len(terms) and any(term.isascii() for term in content):
            return content
        return terms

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

    def _extras(self, text: str, terms: Sequence[str]) -> list[str] | None:
        return languages.latin_extras(text, terms) if self.stemmer is None else None

    def _spaced_terms(self, text: str) -> str:
        return " ".join(map(self.documents.__getitem__, chunks(text)))

    def _finish(self, text: str, spaced_terms: str) -> list[str]:
        terms = spaced_terms.split()
        terms += self._extras(text, terms) or ()
        return terms

    def _document_chunk(self, chunk: str) -> str:
        # Most chunks are simple enough to need no parsing. These give what `runs` would.
        if not chunk.isascii():
            if _HANGUL.fullmatch(chunk):
                return " ".join(korean.terms(chunk))
            if counted := _COUNTED.fullmatch(chunk):
                number, unit = counted.groups()
                noun = "" if unit in korean.SUFFIXES else self.documents[unit]
                return f"{number} {noun} {number}{unit[0]}"
            if pair := _GLOSSED.fullmatch(chunk):
                return f"{self.documents[pair[1]]} {self.documents[pair[2]]}"
            if _ACCENTED_WORD.fullmatch(chunk):
                return " ".join(self._word_terms(fold_case(chunk)))
        elif len(chunk) <= MAX_WORD:
            if chunk.isalpha():
                if chunk.islower():
                    return self._stem(chunk)
                if chunk.istitle() or chunk.isupper():
                    word = chunk.lower()
                    return self.documents.get(word) or self._stem(word)
            elif chunk.isdigit():
                return chunk
            if _JOINED.fullmatch(chunk):
                whole = JOINER.sub("", chunk).lower()
                terms = [*self._cached_word_terms(whole)] if whole[0].isalpha() else [whole]
                if len(parts := _PART.findall(chunk)) > 1:
                    terms += map(self.documents.__getitem__, parts)
                return " ".join(terms)
            if _THOUSANDS.fullmatch(chunk):
                return chunk.replace(",", "")
        found = runs(normalize(chunk), self._cached_word_terms)
        return " ".join([" ".join(terms) for _, _, terms in found])

    def _cached_word_terms(self, word: str) -> Sequence[str]:
        plain = word.isascii() and word.isalpha()
        return (self.documents[word],) if plain else self._word_terms(word)

    def _query_chunk(self, chunk: str) -> Sequence[str]:
        clean = _CJK_QUESTION_WORDS.sub(" ", normalize(chunk))
        if fold_case(clean.strip(PUNCTUATION)) in self.stop_words:
            return ()
        found: list[str] = []
        for start, end, terms in runs(clean, self._word_terms):
            word = clean[start:end]
            if korean.is_question_word(word) or fold_case(word) in self.stop_words:
                continue
            if not _HANGUL.fullmatch(word):
                found += map(_StopTerm, terms) if word in english.STOP_WORDS else terms
            elif korean.stem(word) not in self.stop_words:
                found += korean.terms(word, in_sentence=True)
        return tuple(found)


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
