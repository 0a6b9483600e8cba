"""Cuts normalised text into runs of one script, and each run into terms by that script's rules."""

from __future__ import annotations

import re
from operator import add
from typing import Callable, Sequence, Tuple

from . import amounts, english, korean, languages
from .characters import fold_accents, fold_case, shape
from .lazy import regex

MAX_WORD = 255  # characters of a word that count

Run = Tuple[int, int, Sequence[str]]  # where it starts and ends, and its terms
WordTerms = Callable[[str], Sequence[str]]

# These patterns read a text's shape (see characters.py), not the text.
_RUN = regex(
    r"""(?P<hangul> H+ ) | (?P<unspaced> C[Cm]* | [Tp][Tpm]* ) | (?P<emoji> E )
    | (?P<name> [Aa0][Aam0]* (?: (?: [-.&] | _+ | (?<=0),(?=000(?!0)) ) [Aa0][Aam0]* )*
                (?: (?<=[Aa]) (?: \+\+(?![Aa+]) | \#(?![Aa0]) ) )? )""",
    re.VERBOSE,
)
_PART = regex(r"A[Am]*?(?=Am*am*a)|[Am]*a[am]*|A[Am]*|0+(?:,000)*")
_DOTTED = regex(r"(?<![^.])[Aa][^.]*")
_LETTER = regex(r"p?[TC]m*|pm*")
_COUNT = regex(r"(?<![0.,])0[0.,]*(?<=0)[HC]")
_NUMBERED = regex(r"(?<![H0])H{1,2}0+H[H0]*|(?<![H0.,])0+H+0[H0]*")
_PIECE = regex(r"(?<![Aam0])[Aa][Aam0]*")
_PHONE = regex(r"(?:0{1,4}[-.]){0,2}0{3,4}[-.]0{4,6}|0{3}-0{2}-0{4,6}")
_DOTTED_NUMBER = regex(r"(?<![0.])0+(?:\.0+)+")
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

JOINER = regex(r"[,_&]|(?<!\d)[-.]|[-.](?!\d)")  # 3.14 keeps its point
_CLOSERS = ")]}>\"'’”》〉」』%+#"


def runs(text: str, word_terms: WordTerms) -> list[Run]:
    """The runs of one chunk of normalised text. `word_terms` handles words written with spaces."""
    kinds = shape(text)
    found: list[Run] = []
    for match in _RUN.finditer(kinds):
        start, end = match.span()
        run = text[start:end]
        if match.lastgroup == "hangul":
            # The 를 of API를 belongs to the word before it.
            attached = found and (found[-1][1] == start or text[start - 1] in _CLOSERS)
            if not (attached and run in korean.SUFFIXES):
                found.append((start, end, korean.terms(run)))
        elif match.lastgroup == "name":
            found += _name(run, match[0], start, word_terms)
        elif match.lastgroup == "unspaced":
            found.append((start, end, _letters_and_pairs(run, match[0])))
        else:
            found.append((start, end, [run]))
    if "0H" in kinds or "0C" in kinds:
        found += _numbers_in_context(text, kinds)
    return found


def default_word_terms(word: str) -> tuple[str, ...]:
    """The terms of one case-folded word of a script that is written with spaces."""
    if word.isascii():
        return (english.stem(word),)
    bare = fold_accents(word)
    terms = (english.stem(bare),) if bare.isascii() else (bare, *languages.beginnings(bare))
    # The accented form stays as well: in Vietnamese, accents are what tells words apart.
    return terms if bare == word else (*terms, word) if bare else ()


def fold_kana(text: str) -> str:
    """Katakana as hiragana, since many words are written in either."""
    return text.translate(_HIRAGANA)


def _name(run: str, kinds: str, start: int, word_terms: WordTerms) -> list[Run]:
    """A word or number; or the parts and the whole of parseHttp, e-mail, 3.14 or C++."""
    end = start + len(run)
    if kinds.count("a") + (kinds[0] == "A") == len(kinds) or kinds.count("0") == len(kinds):
        return [(start, end, _name_terms(run, word_terms))]
    spans = [(0, len(run))]
    if kinds.strip("0.,"):
        # The max_retries of self.max_retries, the parseHttp of x-parseHttp and the 3.1 of v3.1.
        patterns = (_DOTTED, _PIECE, _DOTTED_NUMBER) if "." in kinds else (_PIECE,)
        spans += [match.span() for pattern in patterns for match in pattern.finditer(kinds)]
    spans += [part.span() for part in _PART.finditer(kinds)]
    if run[1:] in ("++", "#"):
        del spans[1:]
    found: list[Run] = []
    for a, b in dict.fromkeys(spans):
        name = run[a:b] if run[a:b].isalnum() else JOINER.sub("", run[a:b])
        terms = _name_terms(name, word_terms)
        found.append((start + a, start + b, [*terms, *_acronym_terms(name, terms, word_terms)]))
    if _PHONE.fullmatch(kinds):
        found.append((start, end, [re.sub("[-.]", "", run)]))
    return found


def _acronym_terms(name: str, terms: Sequence[str], word_terms: WordTerms) -> list[str]:
    """What the stemmer gets wrong: GPUs is a plural, and iOS is none."""
    if not 3 <= len(name) <= 6 or not name.isascii() or not name.isalpha():
        return []
    if name[-1] == "s" and name[:-1].isupper():
        return [term for term in word_terms(name[:-1].lower()) if term not in terms]
    is_cut = name[-1] == "S" and name[-2].isupper() and name.lower() not in terms
    return [name.lower()] if is_cut else []


def _name_terms(text: str, word_terms: WordTerms) -> Sequence[str]:
    word = fold_case(text[:MAX_WORD])
    if word[0].isalpha():
        return (word,) if word[-1] in "+#" else word_terms(word)
    if not word.isascii():  # digits of other scripts
        word = "".join([str(int(char)) if char.isdecimal() else char for char in word])
    return (word,)


def _letters_and_pairs(run: str, kinds: str) -> list[str]:
    """Each letter, with its marks and vowel signs, and each pair of neighbours."""
    run = fold_kana(run)
    if kinds.count("C") == len(kinds):
        letters = list(run)
    else:
        letters = [run[match.start() : match.end()] for match in _LETTER.finditer(kinds)]
    return [*letters, *map(add, letters, letters[1:])]


def _numbers_in_context(text: str, kinds: str) -> list[Run]:
    """A number with its unit, as in 1989년 and 3月, and whole references such as 제3조의2."""
    spans = [match.span() for match in _COUNT.finditer(kinds)]
    for match in _NUMBERED.finditer(kinds):
        start, end = match.span()
        tail = kinds.rindex("0", start, end) + 1
        if tail < end:
            ending = text[tail:end]
            end = tail if ending in korean.SUFFIXES else tail + len(korean.stem(ending))
        spans.append((start, end))
    found: list[Run] = []
    for start, end in spans:
        term = text[start:end][:MAX_WORD].replace(",", "")
        is_ordinal = term[0] == "제" and term[1].isdigit()  # 제7조의2 is also cited as 7조의2
        found.append((start, end, [term[1:] if is_ordinal else term]))
    return found + amounts.in_digits(text)
