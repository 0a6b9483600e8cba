"""Other ways to write a query's words, as far as the documents have them."""

from __future__ import annotations

import re
from itertools import filterfalse, islice, product
from typing import Iterator, NamedTuple, Sequence

from ..text import english, korean, languages
from ..text.characters import fold_case
from ..text.lazy import regex
from ..text.splitter import Token
from ..text.words import BROKEN
from .scope import Scope, forms_of_root, listed

MAX_WORD = 40  # letters
MAX_ZEROS = 9  # that may lead a number
RARE = 30  # documents
LONG_PART = 4  # letters; shorter words are found in other words by chance

_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü", "ä": "ae", "ö": "oe", "ü": "ue"}
_UMLAUT = regex("([aou]e|[äöü])")


class Spelling(NamedTuple):
    word: str  # as it was typed
    terms: Sequence[str]  # which a document has in its place
    pattern: str = ""  # which its text must have too


def keyword_nouns(scope: Scope, tokens: Sequence[Token]) -> dict[str, str]:
    nouns = {}
    for word in [token.text for token in tokens if "가" <= token.text[0] <= "힣"]:
        # Keywords seldom end in a particle, so the last is a noun if any document has it.
        is_last = word == tokens[-1].text and word[-1] not in "이가"
        is_known = korean.is_doubtful(word) and scope.has_terms([word])
        noun = word if is_known and is_last else noun_in(scope, word)
        if noun or (is_known and _ends_a_noun(scope, word)):
            nouns[word] = noun or word
    return nouns


def _ends_a_noun(scope: Scope, word: str) -> bool:
    """As 회의 does in 주간회의를. A word that is at all common shows that on its own."""
    inflected = korean.with_particles(word)
    return scope.df(word) <= RARE and scope.has_text(
        [word], lambda t: any(w in t for w in inflected)
    )


def noun_in(scope: Scope, word: str) -> str:
    """The noun that only seems to end in a particle or an ending, as 카이로 does. Or else nothing.

    A noun takes particles of its own, as in 카이로에서, and a particle takes few.
    """
    noun = korean.possible_noun(word)
    if not noun or not scope.is_listed(noun):
        return ""
    inflected = filterfalse(korean.may_start_suffix, korean.with_particles(noun))
    return noun if any(map(scope.is_written, inflected)) or _is_never_shorter(scope, noun) else ""


def _is_never_shorter(scope: Scope, noun: str) -> bool:
    """브라만을 may be 브라 with two particles, but not if 브라 is never seen without 만."""
    root = korean.stem(noun)
    if not 1 < len(root) < len(noun):
        return False
    if not any(map(scope.is_written, korean.with_unclear_particles(noun))):
        return False
    others = [word for word in forms_of_root(scope, root) if not word.startswith(noun)]
    return not any(map(scope.is_written, others))


def spellings_of(scope: Scope, tokens: Sequence[Token], counted: int) -> Iterator[Spelling]:
    """`counted` is how many words of the query count."""
    for token, following in zip(tokens, [*[t.text for t in tokens[1:]], ""]):
        word = fold_case(token.text)
        if len(word) > MAX_WORD or word in english.STOP_WORDS or word in scope.tokenizer.stop_words:
            continue
        if "가" <= word[0] <= "힣":
            others = _verb_forms(word, counted)
        elif word.isalpha():
            others = _umlauts(scope, word)
            if word.isascii() and len(word) > 1:
                yield from scope.remembered(_of_english_before, token.text, following)
                yield from scope.remembered(_of_english, token.text)
        else:
            others = _leading_zeros(token)
            yield from _middle_dots(scope, token.text)
        yield from (Spelling(token.text, terms) for terms in others if scope.has_terms(terms))


def splits_of(scope: Scope, word: str, most: int = 4) -> Iterator[list[str]]:
    """The ways in which it is up to `most` words of the documents, typed as one."""
    for cut in range(3, len(word) - 1):
        head, tail = word[:cut], word[cut:]
        if head not in english.STOP_WORDS and scope.is_written(head):
            if scope.is_written(tail) or (len(tail) > 3 and scope.is_written(tail.rstrip("s"))):
                yield [head, tail]
            elif most > 2:
                yield from ([head, *rest] for rest in splits_of(scope, tail, most - 1))


def _verb_forms(word: str, counted: int) -> Iterator[Sequence[str]]:
    # A question's verb is not what is looked for, and all its forms would outweigh what is.
    if word[-1] == "다" or (word[-1] in korean.VERB_ENDS and counted <= 2):
        from ..text.verbs import other_forms

        yield from zip(other_forms(word))


def _umlauts(scope: Scope, word: str) -> Iterator[Sequence[str]]:
    """München for Muenchen, and the reverse."""
    pieces = _UMLAUT.split(word)
    if len(pieces) == 1:
        return
    choices = [dict.fromkeys([piece, _UMLAUTS.get(piece, piece)]) for piece in pieces]
    for other in map("".join, islice(product(*choices), 1, 16)):
        yield scope.tokenizer.word_terms(other)[-1:]


def _leading_zeros(token: Token) -> Iterator[Sequence[str]]:
    """INV-00072 for INV-72, and the reverse."""
    if token.text.isascii() and not re.search(r"\d[.,]\d", token.text):
        parts = [
            p.terms[0] for p in token.parts if p.terms and (p.text.isdigit() or p.text.isalpha())
        ]
        parts = parts or list(token.terms[:1])
        for at in [at for at, part in enumerate(parts) if part.isdigit()]:
            for zeros in range(MAX_ZEROS + 1):
                number = "0" * zeros + (parts[at].lstrip("0") or "0")
                if number != parts[at]:
                    yield [*parts[:at], number, *parts[at + 1 :]]


def _middle_dots(scope: Scope, typed: str) -> Iterator[Spelling]:
    """6·25 for 6.25. The Korean letter that is typed for that dot is read as a space."""
    if date := re.fullmatch(r"(\d{1,4}(?:\.\d{1,2}){1,2})([가-힣]?)", typed):
        numbers, following = date[1].split("."), date[2]
        dotted, spaced = "[·‧∙・]".join(numbers), " ".join(numbers)
        pattern = rf"(?<![\d.])(?:{dotted}(?!\d)|{spaced}(?= ?[가-힣]))(?= ?{following})"
        if _is_in_a_text(scope, spelling := Spelling(typed, numbers, pattern)):
            yield spelling


def _of_english(scope: Scope, typed: str) -> list[Spelling]:
    word = typed.lower()
    terms, found = scope.tokenizer.word_terms(word), []
    if not terms:
        return []
    is_known = scope.has_terms(terms[:1])
    if word[-1] == "s":
        if word not in terms and len(word) <= 6 and scope.has_terms([word]):
            found.append(Spelling(typed, [word]))  # ios is no plural
        elif word in terms and not is_known and scope.has_terms([word[:-1]]):
            found.append(Spelling(typed, [word[:-1]]))  # and cpus is one
    found += [Spelling(typed, [start]) for start in _beginnings(scope, terms[0])]
    for entry in _written(scope, f"{BROKEN}{word} "):  # broken at a line's end
        head = entry.split()[1]
        found.append(_side_by_side(scope, typed, [head, word[len(head) :]], r"-\s+"))
    return found if is_known else [*found, *islice(_opened(scope, typed), 2)]


def _of_english_before(scope: Scope, typed: str, following: str) -> list[Spelling]:
    """Those that depend on the next word."""
    word, word_terms = typed.lower(), scope.tokenizer.word_terms
    after = following.lower() if following.isalpha() and following.isascii() else ""
    found = [Spelling(typed, word_terms(other)) for other in _degrees(scope, word, after)]
    closed = word_terms(word + after) if after else ()
    if scope.has_terms(closed) and closed != word_terms(word):  # helpdesk for help desk
        found += [Spelling(typed, closed), Spelling(following, closed)]
    return found


def _written(scope: Scope, start: str) -> list[str]:
    entries = listed(scope, start, start) if scope.is_listed(start) else {}
    return sorted(filter(scope.is_written, entries))


def _degrees(scope: Scope, word: str, following: str) -> Iterator[str]:
    """Higher and highest for high, and the reverse.

    Corner is no degree of corn. So the documents must have both -er and -est, or have the other
    word before "than" or before the query's next word.
    """
    for degrees in english.degrees(word):
        is_whole = all(other == word or scope.is_written(other) for other in degrees[1:])
        for other in degrees:
            if other != word and scope.is_written(other):
                after = [following] if following else []
                after += ["than"] if other == degrees[1] else []
                if is_whole or any(scope.remembered(_is_before, other, last) for last in after):
                    yield other


def _is_before(scope: Scope, first: str, second: str) -> bool:
    return _is_in_a_text(scope, _side_by_side(scope, first, [first, second], r"\s+"))


def _beginnings(scope: Scope, term: str) -> list[str]:
    """A keyword shows no sign of its language. It is not English if its documents have these."""
    starts = [start for start in languages.beginnings(term)[::-1] if scope.ranker.df(start)]
    if starts and scope.df("the") * 4 > scope.size():  # in an English index, only the longest
        starts = [start for start in starts if start == languages.beginnings(term)[-1]]
    return [start for start in starts if scope.df(start) >= max(1, scope.df(term))][:1]


def _opened(scope: Scope, typed: str) -> Iterator[Spelling]:
    """Help desk for helpdesk. Long parts may stand apart, if no document has them side by side."""
    for parts in islice(splits_of(scope, typed.lower()), 8):
        spelling = _side_by_side(scope, typed, parts, r"[\s-]{1,9}")
        if _is_in_a_text(scope, spelling):
            yield spelling
        elif min(map(len, parts)) >= LONG_PART and scope.has_terms(spelling.terms):
            yield spelling._replace(pattern="")


def _side_by_side(scope: Scope, typed: str, parts: Sequence[str], gap: str) -> Spelling:
    terms = [term for part in parts for term in scope.tokenizer.word_terms(part)[:1]]
    last = parts[-1][: max(2, len(terms[-1]) - 1)] if terms else parts[-1]  # under any ending
    first = f"{parts[0]}(?<![a-z]{parts[0]})"  # a search skips quickly to letters that come first
    return Spelling(typed, terms, gap.join([first, *parts[1:-1], last]) + "[a-z]*")


def _is_in_a_text(scope: Scope, spelling: Spelling) -> bool:
    return scope.has_text(spelling.terms, lambda text: re.search(spelling.pattern, text))
