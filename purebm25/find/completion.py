"""The forms that an unfinished word may take."""

from __future__ import annotations

import re
from heapq import nlargest
from typing import Callable, Iterator, Sequence

from ..corpus.lexicon import LAST
from ..engine.inverted import terms_between
from ..engine.masks import size_of, without
from ..search.scope import listed
from ..text import english, hangul, korean
from ..text.characters import fold_accents
from . import initials, patterns
from .matching import WordScope, rarity
from .query import Boost, Query, split_last, without_stop_words
from .vocabulary import folded, listed_after, live
from .words import Form, Word, cover, noun_form

GUESSES = 3  # of the commonest completions, whose terms rank the matches
ENDING = 4  # letters; a stem is shorter than three typed letters only in a word with a short ending
# What a finished word gains over longer ones, as a multiple of the most that its terms can score.
FINISHED_BESIDE_OTHERS = 0.5
FINISHED_ALONE = 8  # more than the second stage can give

_IRREGULAR = frozenset(english.BASE_FORMS.values())


def completed(scope: WordScope, query: Query, read: Callable[[WordScope, str], Query]) -> Query:
    """With its last word held by any word that starts so. `read` reads a text."""
    before, typed = split_last(query.text)
    forms = forms_of(scope, typed)
    if not scope.is_held(Word(typed, forms)):
        return query._replace(unfinished=typed)
    # The text was read whole, so that its last word has the spellings that the others give it.
    own = [w for w in query.words if w.text == typed] or read(scope, typed).words
    is_finished = not re.search("[ㄱ-ㅣ]", typed) and len(own) == 1 and scope.is_held(own[0])
    earlier = read(scope, before) if before else Query("", [], [], [])
    if typed.isascii():
        earlier = without_stop_words(earlier)
    whole = {word.text: word for word in query.words}
    others = [whole.get(word.text, word) for word in earlier.words]

    last = own[0].or_else(forms) if is_finished else Word(typed, forms)
    mask, part = scope.matcher(last).candidates, scope.snapshot.settings.scoring.largest_part
    # Whatever it becomes, it is worth one use of a term as common as all of them together.
    boosts = [Boost(mask, rarity(size_of(mask), scope.snapshot.size) * part / 2)]
    if is_finished:
        best = part * sum([abs(scope.ranker.weight(term) or 0) for term in own[0].terms])
        finished = without(scope.matcher(own[0]).candidates, _running_on(scope, typed))
        boosts.append(
            Boost(finished, best * (FINISHED_BESIDE_OTHERS if others else FINISHED_ALONE))
        )
    else:
        guesses = [] if others else _guesses(scope, typed, forms)
        query = query._replace(terms=earlier.terms, sequence=earlier.sequence, guesses=guesses)
    return query._replace(text=before, words=[*others, last], boosts=boosts)


def forms_of(scope: WordScope, typed: str) -> list[Form]:
    if not hangul.is_korean(typed):
        return _spaced_script(scope, typed)
    if scope.tokenizer.name != "auto":
        found = [_followed(scope, head, ends) for head, ends in syllable_options(typed)]
        return [Form([terms]) for terms in (_terms_from(scope, typed), *found)]
    if initials.are_initials(typed):
        return [noun_form(word.replace(" ", "")) for word in initials.words_with(scope, typed, 24)]
    return [form for head, ends in syllable_options(typed) for form in _korean(scope, head, ends)]


def syllable_options(typed: str) -> list[tuple[str, str]]:
    """The settled syllables, and those that the next may be. 놑 may be 노 and the start of 트."""
    if re.search("[ㄱ-ㅣ]", typed[:-1]):
        return []
    keys = hangul.keys_of(typed[-1])
    options = [(typed[:-1], hangul.syllables_from(keys))]
    if len(keys) > 1 and keys[-1] in hangul.INITIALS:
        options.append((typed[:-1] + hangul.typed(keys[:-1]), hangul.syllables_from(keys[-1])))
    return [(head, ends) for head, ends in options if ends and not re.search("[ㄱ-ㅣ]", head)]


def _korean(scope: WordScope, head: str, ends: str) -> Iterator[Form]:
    pattern = patterns.Unfinished(head, ends, anywhere=True)
    if not head:  # every word has its first syllable as a term
        yield Form([ends], pattern, doubts=())
        return
    pairs = _followed(scope, head[-1], ends)
    if len(head) == 1:
        yield Form([pairs], pattern, doubts=[head + "=", *[pair[1] + "=" for pair in pairs]])
    else:  # the last of its pairs may be cut by a space: 무선 키보 for 무선키보
        yield Form([*cover(head + ends[0])[:-1], pairs], pattern)
    # A particle or an ending leaves no term, so the documents of the stem before it are read.
    words = live(scope, listed_after(scope, head, ends))
    cut_short = {word: korean.terms(word) for word in words if len(korean.stem(word)) <= len(head)}
    if cut_short := {
        w: t for w, t in cut_short.items() if w[len(head) - 1 : len(head) + 1] not in t
    }:
        group = sorted({terms[1] if len(terms) > 1 else terms[0] for terms in cut_short.values()})
        seen = "".join(sorted({word[len(head)] for word in cut_short}))
        yield Form([group], patterns.Unfinished(head, seen, anywhere=False))


def _spaced_script(scope: WordScope, as_typed: str) -> list[Form]:
    typed = folded(as_typed)  # another tokenizer may keep letter case
    starts = {as_typed, typed, fold_accents(typed).replace(",", "") or typed}
    terms = {term for start in starts for term in _terms_from(scope, start)}
    if scope.tokenizer.name == "auto":
        terms = {term for term in terms if term[-1] not in "*=" and " " not in term}
    # The term of went does not start as it does, and that of running stops before runni.
    doubtful = terms & _IRREGULAR
    words = [word for word in english.BASE_FORMS if word.startswith(typed)]
    if len(typed) > 2:
        longest = len(typed) + ENDING if len(typed) == 3 else 99
        words += [word for word in _words_from(scope, typed, typed) if len(word) <= longest]
    doubtful.update({t for word in words for t in scope.tokenizer.word_terms(word)[:1]} - terms)
    return [Form([sorted(terms - doubtful)]), Form([sorted(doubtful)], patterns.Starting(typed))]


def _words_from(scope: WordScope, first: str, last: str) -> dict[str, int]:
    return live(scope, listed(scope, first, last))


def _terms_from(scope: WordScope, first: str, last: str = "") -> list[str]:
    """Those that start with `first`, with `last`, or with anything between them."""
    parts = [segment.inverted for segment in scope.snapshot.segments]
    return terms_between(parts, first, (last or first) + LAST)


def _followed(scope: WordScope, head: str, ends: str) -> list[str]:
    terms = _terms_from(scope, head + ends[0], head + ends[-1])
    return [term for term in terms if term[len(head)] in ends]


def _running_on(scope: WordScope, typed: str) -> int:
    """The documents in which a Korean word may be only the start of a longer one."""
    if len(typed) < 2 or not hangul.is_korean(typed):
        return 0
    words = _words_from(scope, typed + "가", typed + "힣")
    following = {word[len(typed)] for word in words if len(korean.stem(word)) > len(typed)}
    return scope.holders([typed[-1] + syllable for syllable in sorted(following)])


def _guesses(scope: WordScope, typed: str, forms: Sequence[Form]) -> list[str]:
    if not hangul.is_korean(typed) and (counts := _words_from(scope, folded(typed), folded(typed))):
        words = nlargest(GUESSES, sorted(counts), key=counts.__getitem__)
        return list({term: None for word in words for term in scope.tokenizer.word_terms(word)[:1]})
    terms = sorted({term for form in forms for group in form.groups[-1:] for term in group})
    return [term for term in nlargest(GUESSES, terms, key=scope.ranker.df) if scope.ranker.df(term)]
