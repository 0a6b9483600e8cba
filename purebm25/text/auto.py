"""The default tokenizer.

The work is cached by chunk (see chunks.py), and a term is traced to its place by reading its chunk
again.
"""

from __future__ import annotations

from itertools import chain, filterfalse
from typing import AbstractSet, Any, Callable, Iterable, Iterator, Sequence
from unicodedata import unidata_version

from . import english, korean, languages
from .characters import fold_case, normalize, origins, shape
from .chunks import PUNCTUATION, chunks
from .joins import joins
from .lazy import regex
from .memo import Memo
from .scripts import MAX_WORD, Run, WordTerms, default_word_terms, fold_kana, runs
from .splitter import Chunk, Located, Parsed, Splitter, Token

DOCUMENT_CACHE = 90_000  # chunks, which come to some 18 MB
QUERY_CACHE = 25_000

_HANGUL = regex("[가-힣]+")
_ONLY_HANGUL = regex("[가-힣]+[.,]?")
_PLAIN_WORD = regex(f"[A-Za-z][a-z]{{0,{MAX_WORD - 1}}}")
# With no spaces to go by, each is taken only where it is hardly ever part of another word.
_CJK_QUESTION_WORDS = regex(
    "[为為]?什[么麼]|怎[么麼][样樣]?|怎[样樣]|如何|多少|哪(?!吒)[个個些里裡一]?|[谁誰]|[吗嗎呢](?=[?。]|$)"
    "|どのよう[なに]|なぜ|(?<![うなほけ])ど(?:んな|[これの])|(?<![幾几任])何(?=[ぁ-ん年月日時人個回歳?]|$)"
    "|(?:です|でしょう|ます)か|か(?=[?。])"
)
# Capitals mark a stop word as a name (The Who, vitamin A), but not these, which grammar calls for.
_GRAMMAR_CAPITALS = regex(
    r"^\W*(?!(?:May|Will) [A-Z\d]\w)[A-Z](?=[a-z]*(?:['’]\w+)?\s)|\bI(?=[\s'’]+[a-z])"
)
_DOTTED_NUMBER = regex(r"[vV]?\d+(?:\.\d+)+")
_SURE_WORD = regex(f"(?<![^ -/:-@[-`{{-~가-힣])[a-z]{{2,{MAX_WORD}}}(?![^ -/:-@[-`{{-~가-힣]|[#+])")
# A Chinese character is a word of its own between kana, or beside these particles.
_LONE_HAN = regex("(?<![^的了是在和与與ぁ-ヿ])[\u3400-\u9fff](?![^的了是在和与與ぁ-ヿ])")


class Auto(Splitter):
    """`stemmer` replaces our own rules for words, in every script that is written with spaces."""

    version = unidata_version

    def __init__(self, stemmer: Callable[[str], str] | None, stop_words: AbstractSet[str]) -> None:
        self.stemmer = stemmer
        self.stop_words = {fold_case(normalize(word)) for word in stop_words}
        self.word_terms: WordTerms = default_word_terms
        if stemmer is not None:
            self.word_terms = lambda word: stemmer(word).split()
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

    def parse(self, query: str) -> Parsed:
        """Question words and stop words give no terms, so there may be none."""
        if query.isascii() and query.isupper() and len(query.split()) > 3:
            query = query.lower()
        words = _GRAMMAR_CAPITALS.sub(lambda match: match[0].lower(), query).split()
        parsed = list(map(self.queries.__getitem__, words))
        terms = [term for chunk in parsed for term in chunk.terms]
        if not terms:
            return Parsed(terms, chunks=parsed)
        # In a sentence, a word of one syllable is seldom meant as part of its neighbour.
        clean = normalize(query)
        found = joins(clean, self.word_terms, syllables=len(words) <= 3)
        joined = [Token(clean[start:end], [term]) for start, end, term in found]
        more = [term for _, _, term in found]
        if parsed[-1].terms and _HANGUL.fullmatch(words[-1]):
            # The last word of a keyword query is a bare noun, even if it ends like a particle.
            more += korean.terms(words[-1])[len(parsed[-1].terms) :]
        helpers = {term for chunk in parsed for term in chunk.helpers}
        helpers = helpers and helpers.difference(*[chunk.wholes for chunk in parsed])
        stopped = [chunk for chunk in parsed if len(chunk.content) < len(chunk.terms)]
        if self._is_foreign(query, terms):  # so English stop words do not apply
            more += languages.extras(terms)
        elif stopped:
            content = [term for chunk in parsed for term in chunk.content]
            # With no other English around it, a stop word is a name: "it 보안".
            terms = content if any(map(str.isascii, content)) else terms
        counted = len(parsed) - len([chunk for chunk in stopped if not chunk.content])
        return Parsed(terms + more, helpers, parsed, joined, counted)

    def sure_terms(self, phrase: str) -> list[str]:
        words = _SURE_WORD.findall(phrase)
        return korean.sure_pairs(phrase) + [t for word in words for t in self.word_terms(word)]

    def release(self) -> None:
        self.documents.clear()

    def find(self, text: str, wanted: set[str]) -> Iterator[Located]:
        if any(term[-1:] == "*" for term in wanted):  # which only some texts have
            wanted = wanted.intersection(self(text))
        any_beginning, letters = any(term[-1:] == "*" for term in wanted), set("".join(wanted))
        any_hangul = any(_HANGUL.fullmatch(term.rstrip("=")) for term in wanted)

        def matching(terms: Sequence[str]) -> set[str]:
            found = wanted.intersection(terms)
            if any_beginning:
                found |= wanted.intersection(chain.from_iterable(map(languages.beginnings, terms)))
            return found

        joined = joins(text, self.word_terms, syllables=any_hangul)
        yield from (place for place in joined if place[2] in wanted)
        next_at = 0
        is_hangul = _ONLY_HANGUL.fullmatch
        for chunk in text.split() if any_hangul else filterfalse(is_hangul, text.split()):
            base = text.find(chunk, next_at)
            next_at = base + len(chunk)
            is_other = letters.isdisjoint(chunk) and is_hangul(chunk)
            if is_other or not matching(self.documents[chunk].split()):
                continue
            clean = normalize(chunk)
            places = None if clean == chunk else origins(chunk)
            for start, end, terms in runs(clean, self.word_terms):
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
        if self._is_foreign(text, terms):
            terms += languages.extras(terms)
        return terms + [term for _, _, term in joins(normalize(text), self.word_terms)]

    def _document_chunk(self, chunk: str) -> str:
        # Most chunks are one plain word, which needs no parsing.
        if not chunk.isascii():
            if _HANGUL.fullmatch(chunk):
                return " ".join(korean.terms(chunk))
        elif _PLAIN_WORD.fullmatch(chunk):
            word = chunk.lower()
            return self.documents[word] if word != chunk else " ".join(self.word_terms(word))
        elif chunk.isdigit():
            return chunk[:MAX_WORD]
        return " ".join([" ".join(run[2]) for run in runs(normalize(chunk), self._part_terms)])

    def _part_terms(self, word: str) -> Sequence[str]:
        """The parts of a name are mostly common words, whose terms are known."""
        known = self.documents.get(word) if word.isalpha() else None
        return known.split() if known and word.isascii() else self.word_terms(word)

    def _query_chunk(self, chunk: str) -> Chunk:
        clean = _CJK_QUESTION_WORDS.sub(" ", normalize(chunk))
        if fold_case(clean.strip(PUNCTUATION)) in self.stop_words:
            return Chunk()
        parsed: list[list[str]] = [[], [], [], []]
        found, content, helpers, wholes = parsed
        all_runs = runs(clean, self.word_terms)
        number_end = 0  # of the last dotted number
        for start, end, terms in all_runs:
            word, parts = clean[start:end], set()
            if korean.is_question_word(word) or fold_case(word) in self.stop_words:
                continue
            if _HANGUL.fullmatch(word):
                is_stopped = korean.stem(word) in self.stop_words
                terms = () if is_stopped else korean.terms(word, in_sentence=True)
                parts = set() if korean.is_one_syllable(word) else {word[0]}
            elif terms and terms[0].isdigit() and "H" in shape(word):
                terms = [*terms] * 3  # an amount's value, which must outweigh its digits and units
            elif _DOTTED_NUMBER.fullmatch(word):
                number_end = end
            elif end <= number_end:
                parts = set(terms)
            elif shape(word[0]) in "CTp" and len(terms) > 1:  # its letters, and then their pairs
                parts = set(terms[: len(terms) // 2 + 1]).difference(_LONE_HAN.findall(word))
            found += terms
            content += () if word in english.STOP_WORDS else terms
            helpers += parts
            wholes += [term for term in terms if term not in parts]
        shared: dict[tuple[str, ...], tuple[str, ...]] = {}  # most of them are equal
        kept = [shared.setdefault(each, each) for each in map(tuple, parsed)]
        return Chunk(_tokens(clean, all_runs, shared), *kept)


def _tokens(text: str, all_runs: list[Run], shared: dict[Any, Any]) -> tuple[Token, ...]:
    """The outermost runs, each with those that lie within it."""
    families: list[list[Token]] = []
    reach = 0
    for start, end, terms in sorted(all_runs, key=lambda run: (run[0], -run[1])):
        if end > reach:
            families.append([])
            reach = end
        families[-1].append(Token(text[start:end], shared.get(tuple(terms), terms)))
    return tuple([outer._replace(parts=parts) if parts else outer for outer, *parts in families])


def _places_in_run(text: str, start: int, end: int, terms: set[str]) -> Iterator[Located]:
    """A letter or pair is marked where it stands, and any other term as its whole run."""
    pieces, run = set(), fold_kana(text[start:end])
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
            if (piece := run[at - start : at - start + size]) in pieces:
                yield at, at + size, piece
