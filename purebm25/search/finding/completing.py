"""The words that an unfinished one may become, and the documents that have them."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache, reduce
from operator import or_
from typing import Iterator, NamedTuple, Pattern

from ...engine.masks import mask_of, size_of
from ...text import english, hangul, korean, porter2
from ...text.characters import fold_accents
from ...text.words import cover
from . import habits
from .holding import Holdings
from .written import Written, folded, starting, without_particles

ENOUGH = 40  # documents with a match, after which the commonest words are known
READ = 200  # documents, at most, that are read to see how a word is written

_LAST = "\U0010ffff"


class Completion(NamedTuple):
    mask: int
    pattern: Pattern[str]  # for the words as they are written
    least: int = 1  # syllables in a Korean one
    longer: int = 0  # a mask of documents in which the word as typed may run on


def complete(typed: str, holdings: Holdings, written: Written) -> Completion:
    is_auto = holdings.snapshot.settings.tokenizer.name == "auto"
    as_typed, typed = typed, folded(typed)  # another tokenizer may keep letter case
    if is_auto and habits.are_initials(typed):
        words = habits.by_initials(typed, holdings, written)[1][: habits.MOST * 3]
        masks = [holdings.fitting(cover(word)) for word in words]
        return Completion(
            reduce(or_, masks, 0), starting(f"(?:{'|'.join(words) or typed})", True), len(typed)
        )
    if is_auto and hangul.is_korean(typed):
        return _korean(typed, holdings, written)
    is_code = bool(re.search("[0-9]", typed))  # as rtx40, 3.11 and 50,0 are
    stems = [] if is_code else list(_shorter_stems(typed, holdings, written))
    starts = {as_typed, typed, fold_accents(typed).replace(",", "") or typed}
    terms = {term for start in starts for term in _starting_with(start, holdings)}
    if not is_auto and hangul.is_korean(typed):
        terms.update(t for head, ends in _options(typed) for t in _followed(head, ends, holdings))
    mask = holdings.ranker.holders([*terms, *stems])
    opening = re.escape(typed) + r"(?:[a-z0-9]|[.,-](?=[0-9]))*" * is_code
    return Completion(mask, starting(opening, hangul.is_korean(typed)))


def commonest(
    completion: Completion, written: Written, among: int = -1, enough: int = ENOUGH
) -> Counter[str]:
    counts = written.words(completion.mask & among, completion.pattern, enough, READ)
    return without_particles(counts, completion.least)


def _starting_with(start: str, holdings: Holdings) -> list[str]:
    return holdings.snapshot.inverted.between(start, start + _LAST)


def _shorter_stems(typed: str, holdings: Holdings, written: Written) -> Iterator[str]:
    """Those that the typed letters have run past, as runni has run past run."""
    word_terms = holdings.snapshot.settings.tokenizer.word_terms
    words = (
        [typed + ending for ending in _endings()] if typed.isascii() and len(typed) > 2 else [typed]
    )
    stems = {
        term for word in (*words, *english.irregular_forms(typed)) for term in word_terms(word)[:1]
    }
    for stem in sorted(filter(holdings.is_known, stems)):
        if not stem.startswith(typed):
            mask, pattern = holdings.any_of([stem]), starting(re.escape(typed), False)
            seen = written.words(mask, pattern, ENOUGH // 4, READ)
            if any(stem in word_terms(word) for word in seen):
                yield stem


@lru_cache(None)
def _endings() -> list[str]:
    """Every way to finish an English suffix that has been started."""
    suffixes = [re.sub("i$", "y", suffix) for suffix in porter2.SUFFIXES]
    suffixes += "ies ied ying ingly edly our ise yse re".split()
    return sorted({suffix[at:] for suffix in suffixes for at in range(len(suffix) + 1)})


def _options(typed: str) -> list[tuple[str, str]]:
    """The settled syllables, and those that the next may be. 놑 may be 노 and the start of 트."""
    keys = hangul.keys_of(typed[-1])
    options = [(typed[:-1], hangul.syllables_from(keys))]
    if len(keys) > 1 and keys[-1] in hangul.INITIALS:
        options.append((typed[:-1] + hangul.typed(keys[:-1]), hangul.syllables_from(keys[-1])))
    return [(head, ends) for head, ends in options if ends]


def _followed(head: str, ends: str, holdings: Holdings) -> list[str]:
    terms = holdings.snapshot.inverted.between(head + ends[0], head + ends[-1] + _LAST)
    return [term for term in terms if term[len(head)] in ends]


def _korean(typed: str, holdings: Holdings, written: Written) -> Completion:
    options, masks = _options(typed), []
    opening = "|".join(
        [
            f"{head}[{ends[0]}-{ends[-1]}](?<=[{ends}])"
            if len(ends) < 99
            else f"{head}[{ends[0]}-{ends[-1]}]"
            for head, ends in options
        ]
    )
    pattern = starting(f"(?:{opening or typed})", True, anywhere=len(typed) > 1)
    for head, ends in options:
        if not head:
            masks.append(holdings.ranker.holders(ends))
            continue
        start = holdings.fitting(cover(head)) if len(head) > 1 else holdings.any_of(head)
        start |= holdings.fitting(cover(head[:-1])) if len(head) > 2 else 0  # 무선킵: 무선 키보드
        pairs = _followed(head[-1], ends, holdings) if start else []
        masks.append(start & holdings.ranker.holders(pairs))
        # A particle leaves no term, so the stem's documents are read for it, if they are few.
        stems = reduce(or_, [holdings.of_text(head[:cut]) for cut in _suffix_starts(head, ends)], 0)
        stems = written.visible(stems & ~masks[-1])
        if stems and size_of(stems) <= READ:
            docs = [doc for doc, text in written.texts(stems, READ) if pattern.search(text)]
            stems = mask_of(docs, holdings.snapshot.slots)
        masks.append(stems if len(head) > 1 or size_of(stems) <= READ else 0)
    is_whole = "가" <= typed[-1] <= "힣" and len(typed) > 1
    longer = (
        holdings.snapshot.inverted.between(typed[-1] + "가", typed[-1] + _LAST) if is_whole else []
    )
    longer = [pair for pair in longer if pair[1] not in korean.NOUN_END_SIZES]
    return Completion(reduce(or_, masks, 0), pattern, len(typed), holdings.ranker.holders(longer))


def _suffix_starts(head: str, ends: str) -> Iterator[int]:
    """Where in the word a particle or an ending may have begun."""
    for cut in range(max(1, len(head) - 6), len(head) + 1):
        begun = head[cut:]
        if any(
            s.startswith(begun) and s[len(begun) :][:1] in ends and s != begun for s in _suffixes()
        ):
            yield cut


@lru_cache(None)
def _suffixes() -> list[str]:
    return [
        "들",
        *korean.SUFFIXES,
        *["들" + suffix for suffix in korean.SUFFIXES if len(suffix) < 4],
    ]
