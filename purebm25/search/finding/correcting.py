"""Which words of a query are put right, and by what."""

from __future__ import annotations

import re
from typing import Container

from ...text import korean
from ...text.words import Word, cover, words_of
from .holding import Holdings
from .written import LETTERS, Written, folded

LONGEST = 100  # words; a longer query was pasted, not typed
MOST = 6  # unknown words of one query that are looked into
SENTENCE = 3  # known words; beside this many, a correction must fit what they say
CONTEXT = 0.3  # the share of them that a document with the corrected word must hold

TYPED_WORD = f"[ㄱ-ㅣ가-힣]+|{LETTERS}+"  # slow to compile, and most queries never need it
_NO_PLAIN_WORD = re.compile(r"\d|\w[_@./]\w")  # a code, an address or a file's name


def corrections(
    text: str, words: list[Word], holdings: Holdings, written: Written, spared: Container[str]
) -> dict[str, list[str]]:
    """For each typed word that no document holds, those to search in its place, if any."""
    if len(words) > LONGEST:
        return {}
    masks = [mask for mask in map(holdings.of, words) if mask]
    if len(masks) == len(words) and not re.search("[ㄱ-ㅣ]", text):
        return {}
    from . import habits, typos

    tokenizer = holdings.snapshot.settings.tokenizer
    unheld = {word.text for word in words if not holdings.of(word)}
    chunks = [chunk for chunk in text.split() if not _NO_PLAIN_WORD.search(chunk)]
    unknown = [
        typed
        for typed in dict.fromkeys(re.findall(TYPED_WORD, " ".join(chunks)))
        if typed not in spared and len(typed) <= typos.LONGEST
        if re.search("[ㄱ-ㅣ]", typed)
        or not unheld.isdisjoint(w.text for w in words_of(tokenizer, typed))
    ]
    found, context = {}, None
    for typed in unknown[:MOST]:
        is_sentence = len(masks) >= SENTENCE
        if is_sentence and (len(typed) == 1 or korean.is_one_syllable(typed)):
            continue
        meant = habits.meant(typed, holdings, written) if tokenizer.name == "auto" else []
        if not meant and not _has_all_its_parts(typed, holdings, written):
            if context is None:
                context = holdings.holding_share(masks.copy, CONTEXT) if is_sentence else -1
            meant = typos.corrections(folded(typed), holdings, written, context)
        if meant:
            found[typed] = meant
    return found


def _has_all_its_parts(word: str, holdings: Holdings, written: Written) -> bool:
    """As 연차신청 and userManual have, where their two words stand in different documents."""

    def is_written(part: str) -> bool:  # and no mere stem, as the popul of populaton is
        return bool(
            written.words(holdings.of_text(part), re.compile(rf"\b{part.lower()}\b"), 1, 20)
        )

    if word.isascii():
        parts, cuts = re.findall("[A-Z]?[a-z]+", word), range(4, len(word) - 3)
        splits = [parts] if len(parts) > 1 else [[word[:cut], word[cut:]] for cut in cuts]
        terms_of = holdings.snapshot.settings.tokenizer.word_terms
        known = (
            s for s in splits if all(holdings.is_known(t) for p in s for t in terms_of(p.lower()))
        )
        return any(all(map(is_written, split)) for split in known)
    if not re.fullmatch("[가-힣]+", word):
        return False
    for whole in {word, korean.stem(word)} if len(word) <= 20 else ():
        ends = {0}  # up to where it is made of known words
        for end in range(2, len(whole) + 1):
            pieces = [whole[start:end] for start in ends if 2 <= end - start < len(whole)]
            if any(holdings.fitting(((piece[0],), *cover(piece))) for piece in pieces):
                ends.add(end)
        if len(whole) in ends:
            return True
    return False
