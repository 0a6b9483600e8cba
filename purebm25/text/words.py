"""A query's words, and which terms a document must have to hold each."""

from __future__ import annotations

from operator import add
from typing import Container, Iterator, NamedTuple, Sequence, Tuple

from . import korean, languages
from .characters import normalize, shape
from .joins import joins
from .scripts import Run, runs
from .tokenizer import Tokenizer

Reading = Tuple[Tuple[str, ...], ...]  # a document fits it by having one term of each group


class Word(NamedTuple):
    text: str
    readings: tuple[Reading, ...]  # a document holds the word if it fits any
    parts: tuple[str, ...] = ()  # what is searched if no document does

    def or_else(self, *readings: Reading) -> Word:
        return self._replace(readings=(*self.readings, *readings))


def each_of(terms: Sequence[str]) -> Reading:
    return tuple(zip(terms))


def cover(stem: str) -> Reading:
    """A pair over each syllable: 무선 키보드 holds 무선키보드, and 무료 does not hold 무선."""
    pairs = tuple(map(add, stem, stem[1:]))
    return tuple(pairs[max(0, at - 1) : at + 1] for at in range(len(stem)))


def words_of(tokenizer: Tokenizer, text: str) -> list[Word]:
    """The distinct words that count, which stop words and question words do not."""
    terms = tokenizer.query(text)
    if tokenizer.name != "auto":
        return [Word(term, (each_of([term]),)) for term in dict.fromkeys(terms)]
    words = _words(tokenizer, text, set(terms) - tokenizer.helpers(text))
    for needed, others in tokenizer.synonyms_in(text):
        phrases = [_words(tokenizer, other, set(tokenizer(other))) for other in others]
        more = [
            tuple(g for word in phrase for g in word.readings[0]) for phrase in phrases if phrase
        ]
        words = [w if needed.isdisjoint(tokenizer(w.text)) else w.or_else(*more) for w in words]
    return words


def _words(tokenizer: Tokenizer, text: str, wanted: set[str]) -> list[Word]:
    text = normalize(text)
    found: dict[str, Word] = {}
    joined = {at: term for a, b, term in joins(text, tokenizer.word_terms) for at in range(a, b)}
    parsed = runs(text, tokenizer.word_terms)
    parsed.sort(key=lambda run: (run[0], -run[1]))
    at = 0
    while at < len(parsed):
        (start, end, terms), after = parsed[at], at + 1
        while after < len(parsed) and parsed[after][0] < end and parsed[after][1] <= end:
            after += 1
        inner, at, word = parsed[at + 1 : after], after, text[start:end]
        kinds = shape(word)
        if kinds[0] in "CTp":
            found.update((letter.text, letter) for letter in _letters(terms, wanted))
        elif not wanted.isdisjoint([*terms, *[t for run in inner for t in run[2]], word[0] + "="]):
            made = _hangul(word) if not kinds.strip("H") else _name(word, terms, inner, wanted)
            if start in joined and (len(word) == 1 or word.isascii()):  # 새 in 새차, or O'Connell
                made = made.or_else(each_of([joined[start]]))
            found[word] = made
    words = list(found.values())
    return [word for word in words if not _is_grammar(word.text)] or words


def _is_grammar(word: str) -> bool:
    """As 것을 is, and the 하나요 of a question."""
    is_light_verb = word[0] in "하해합되됩" and word in korean.SUFFIXES and word != "하자"
    is_bare = korean.is_one_syllable(word) or (len(word) > 2 and len(korean.stem(word)) == 1)
    return is_light_verb or (is_bare and word[0] in korean.GRAMMATICAL)


def _hangul(word: str) -> Word:
    root, terms = korean.stem(word), korean.terms(word)
    readings = [cover(root)] if len(root) > 1 else []
    if len(root) == 1:
        # As 물의 or 물도, a document has the syllable with no term to show that it stands alone.
        alone = (root + "=", *[root + end for end in "의도로과만"] * korean.is_one_syllable(word))
        readings.append(((root,) if root in korean.GRAMMATICAL and _is_grammar(word) else alone,))
    size = len(root) + (korean.NOUN_END_SIZES.get(word[len(root) :]) or (len(root) == 1))
    if len(root) < size <= len(word):  # its suffix may be no suffix: 연차휴가, 회의
        readings.append(cover(word[:size]))
    if word[-1] in korean.VERB_ENDS:
        from .verbs import other_forms

        readings += [(forms,)] if (forms := other_forms(word)) else []
    return Word(
        word, tuple(readings), terms[: 1 if korean.is_one_syllable(word) else 0] + terms[1:]
    )


def _letters(terms: Sequence[str], wanted: Container[str]) -> Iterator[Word]:
    """Without spaces there is no telling where words end, so each letter counts as one."""
    letters, pairs = terms[: len(terms) // 2 + 1], terms[len(terms) // 2 + 1 :]
    for at, letter in enumerate(letters):
        group = tuple(t for t in (letter, *pairs[max(0, at - 1) : at + 1]) if t in wanted)
        if group:
            yield Word("".join(letters[max(0, at - 1) : at + 2]) + " " * (at == 0), ((group,),))


def _name(word: str, terms: Sequence[str], inner: list[Run], wanted: Container[str]) -> Word:
    """A word, a number with its unit, or a name with parts, as e-mail is."""
    wholes = [term for term in terms if term[-1] != "*"]
    wholes += [t for a, b, found in inner if b - a == len(word) for t in found]
    if terms:  # under which other languages find its inflections
        beginnings = [t for t in languages.beginnings(terms[0])[-1:] if t in wanted or t in terms]
        wholes += beginnings
    parts = [
        found[0] for a, b, found in inner if b - a < len(word) and found and found[0] in wanted
    ]
    readings: list[Reading] = [(tuple(wholes),)]
    # 1989년 is held by 1989 alone, but 5만원 not by 5, nor A4 by an a and a 4.
    long_parts = [part for part in parts if len(part) > (2 if "H" in shape(word) else 1)]
    if long_parts and (long_parts == parts or "H" in shape(word)):
        readings.append(each_of(long_parts))
    return Word(word, tuple(readings), (*terms, *long_parts))
