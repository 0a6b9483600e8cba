"""The word that was meant, for one that no document holds. Hangul is compared key by key."""

from __future__ import annotations

import re
from string import ascii_lowercase
from typing import Iterable, Iterator, NamedTuple, Sequence

from ..search.matcher import Matcher, all_of
from ..search.scope import forms_of_root, listed
from ..text import hangul, korean
from . import patterns
from .completion import syllable_options
from .matching import WordScope
from .vocabulary import headwords, listed_after, visible
from .words import Form, Word

SHORTEST = 5  # keys; most shorter words are one edit from several others
LONG = 9  # from this many keys, two edits are forgiven
LONGEST = 40
SENTENCE = 3  # known words; beside this many, a correction must fit what they say
CONTEXT = 0.3  # the share of them that a document with the corrected word must hold

_ALIKE = str.maketrans("ㄲㅋㄸㅌㅃㅍㅆㅉㅊㅐㅒㅖㅠㅕㅑㅛ", "ㄱㄱㄷㄷㅂㅂㅅㅈㅈㅔㅔㅔㅜㅓㅏㅗ")


class _Candidate(NamedTuple):
    word: str  # to search in place of the typed one
    root: str  # the part of it that must be written
    forms: dict[str, int]  # the listed words that have that part


def nearest(scope: WordScope, word: str, known: Sequence[Word]) -> list[str]:
    """At most one: the commonest of the nearest words. `known` are the query's other words."""
    keys = hangul.keys_of(word)
    shortest = SHORTEST - 1 if hangul.is_korean(word) else SHORTEST  # a key may have been missed
    if not shortest <= len(keys) <= LONGEST:
        return []
    found = _best(scope, word, _one_edit(scope, word), known)
    return found or _best(scope, word, _two_edits(scope, word), known)


def completions(scope: WordScope, typed: str) -> Iterator[str]:
    """The words that start within one edit of an unfinished one, commonest first."""
    counts: dict[str, int] = {}
    keys = hangul.keys_of(typed)
    for start in _variants(scope, typed) if SHORTEST < len(keys) <= LONGEST else ():
        if not hangul.is_korean(typed):
            counts.update(listed(scope, start, start) if scope.is_listed(start) else {})
        elif scope.is_listed(start[:-1]):
            for head, ends in syllable_options(start):
                counts.update(listed_after(scope, head, ends))
    return headwords(scope, visible(scope, counts), len(typed) if hangul.is_korean(typed) else 0)


def _best(
    scope: WordScope, typed: str, candidates: Iterable[_Candidate], known: Sequence[Word]
) -> list[str]:
    candidates = list(candidates)
    counts = visible(scope, {word: n for each in candidates for word, n in each.forms.items()})
    totals = {each.word: sum([counts.get(form, 0) for form in each.forms]) for each in candidates}

    def order(each: _Candidate) -> tuple[int, bool, int, str]:
        return -totals[each.word], not _is_like(each.word, typed), -len(each.root), each.word

    for each in sorted([each for each in candidates if totals[each.word]], key=order):
        # A short word is one edit from many, so one that stands once is no likelier than itself.
        if totals[each.word] == 1 and _is_short(typed, each) and not _is_like(each.word, typed):
            together = all_of([_writing(scope, each.root), *map(scope.matcher, known)])
            fits = bool(known and scope.narrowed(together))
        else:
            fits = len(known) < SENTENCE or _fits(scope, _writing(scope, each.root), known)
        if fits:
            return [each.word]
    return []


def _fits(scope: WordScope, written: Matcher, known: Sequence[Word]) -> bool:
    """Whether a document with the correction has enough of the others, as far as postings tell."""
    masks = [scope.narrowed(Matcher(scope.matcher(word).candidates)).all() for word in known]
    return bool(all_of([Matcher(scope.in_share(masks, CONTEXT, written.candidates)), written]))


def _writing(scope: WordScope, root: str) -> Matcher:
    """The documents with a word that starts so."""
    pattern = (
        patterns.HangulWord([root], bool) if hangul.is_korean(root) else patterns.Starting(root)
    )
    groups = list(zip(scope.sure_terms(root) or scope.tokenizer(root)[:1]))
    return scope.of_forms([Form(groups, pattern)])


def _is_short(typed: str, candidate: _Candidate) -> bool:
    if not hangul.is_korean(typed):
        return max(len(typed), len(candidate.word)) <= SHORTEST
    is_well_formed = len(typed.encode("euc_kr", "replace")) == 2 * len(typed)  # of usual syllables
    return len(candidate.root) <= 2 and is_well_formed and not re.search("[ㄱ-ㅣ]", typed)


def _is_like(word: str, typed: str) -> bool:
    """Whether they are spellings that people confuse: 쥬스 and 주스, or the same keys swapped."""
    ours, theirs = hangul.keys_of(word), hangul.keys_of(typed)
    sounds = {re.sub("ㅅ(?![ㅏ-ㅣ])", "", keys).translate(_ALIKE) for keys in (ours, theirs)}
    return len(sounds) == 1 or set(ours) == set(theirs)


def _one_edit(scope: WordScope, word: str) -> Iterator[_Candidate]:
    is_korean, size = hangul.is_korean(word), len(hangul.keys_of(word))
    for variant in _variants(scope, word):
        if not is_korean:
            if count := sum([lexicon.count(variant) for lexicon in scope.lexicons]):
                yield _Candidate(variant, variant, {variant: count})
        elif len(variant) > 1 and scope.is_listed(variant[:2]):
            # An edit in the particle must be seen as written. One in the stem need not.
            root = korean.stem(variant)
            suffix = variant[len(root) :]
            root = root if word.endswith(suffix) else variant
            cut = len(hangul.keys_of(variant[len(root) :]))
            is_long = max(len(hangul.keys_of(root)), size - cut) >= SHORTEST
            if len(root) > 1 and (is_long or _is_like(variant, word)) and scope.is_listed(root):
                yield _Candidate(variant, root, _inflected(scope, root))


def _inflected(scope: WordScope, root: str) -> dict[str, int]:
    """The words that it starts. A short one must be their whole stem: 케이 is not in 케이블."""
    return listed(scope, root, root) if len(root) > 2 else forms_of_root(scope, root)


def _two_edits(scope: WordScope, word: str) -> Iterator[_Candidate]:
    """Too many to try, so the words that start within one edit of how it does are compared."""
    is_korean = hangul.is_korean(word)
    typed = korean.stem(word) if re.fullmatch("[가-힣]+", word) else word
    keys, opening = hangul.keys_of(typed), 2 if is_korean else 4
    if len(keys) < LONG:
        return
    heads = {
        other[:opening] for other in (typed, *_variants(scope, typed[: opening + (not is_korean)]))
    }
    letters = set(typed)
    found: dict[str, dict[str, int]] = {}
    for head in [head for head in heads if len(head) == opening and scope.is_listed(head)]:
        for other, count in listed(scope, head, head).items():
            if len(other) >= len(typed) - 2:
                root = korean.stem(other) if is_korean else other
                if len(root) <= len(typed) + 2 and len(letters.difference(root)) <= 2:
                    found.setdefault(root, {})[other] = count
    for root, forms in found.items():
        if 0 < _distance(hangul.keys_of(root), keys) <= 2:
            yield _Candidate(root, root, forms)


def _variants(scope: WordScope, word: str) -> list[str]:
    """The other spellings one edit away. An edit comes no later than where the word goes astray."""
    size = next((n for n in range(len(word)) if not scope.is_listed(word[: n + 1])), len(word))
    keys, reach = hangul.keys_of(word), len(hangul.keys_of(word[: size + 1])) + 2
    if hangul.is_korean(word):
        return hangul.whole_words(sorted(_edits(keys, hangul.KEYS, reach)))
    block = ord(max(word)) & ~0x7F  # the letters of its own script
    own = {c for c in map(chr, range(block, block + 128)) if c.isalpha() and c == c.lower()}
    return sorted(_edits(keys, own.union(ascii_lowercase if min(word) < "~" else ""), reach))


def _edits(keys: str, alphabet: Iterable[str], reach: int) -> set[str]:
    edits: set[str] = set()
    for at in range(min(reach, len(keys) + 1)):
        head, tail = keys[:at], keys[at:]
        rest = tail[1:]
        edits.update((head + rest, head + tail[1:2] + tail[:1] + tail[2:]))
        edits.update([head + key + end for key in alphabet for end in (tail, rest)])
    return edits - {keys, ""}


def _distance(first: str, second: str) -> int:
    """In edits and swaps, or 3 for more."""
    if abs(len(first) - len(second)) > 2 or len(set(first) ^ set(second)) > 4:
        return 3
    before = above = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        row = [i]
        for j, b in enumerate(second, 1):
            cost = min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b))
            is_swap = i > 1 and j > 1 and a == second[j - 2] and first[i - 2] == b
            row.append(min(cost, before[j - 2] + 1) if is_swap else cost)
        if min(row) > 2:
            return 3
        before, above = above, row
    return min(3, above[-1])
