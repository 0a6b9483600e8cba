"""The word that was meant, for one that no document holds. Hangul is compared key by key."""

from __future__ import annotations

import re
from string import ascii_lowercase
from typing import Iterable, Iterator

from ...engine.masks import mask_of, size_of
from ...text import hangul, korean
from ...text.words import cover
from .holding import Holdings
from .written import LETTERS, Written

SHORTEST = 5  # keys; most shorter words are one edit from several others
LONG = 9  # from this many keys, two edits are forgiven
LONGEST = 40
CHECKED = 12  # candidates that are looked for in the text
READ = 40  # documents that are read for each

_ALIKE = str.maketrans("ㄲㅋㄸㅌㅃㅍㅆㅉㅊㅐㅒㅖㅠㅕㅑㅛ", "ㄱㄱㄷㄷㅂㅂㅅㅈㅈㅔㅔㅔㅜㅓㅏㅗ")
_HANGUL = re.compile("[가-힣]+")
_ANY_WORD = re.compile(f"[가-힣]+|{LETTERS}+")


def corrections(word: str, holdings: Holdings, written: Written, context: int) -> list[str]:
    """At most one, which stands in a document of `context`: the commonest of the nearest."""
    keys = hangul.keys_of(word)
    if not SHORTEST - 1 <= len(keys) <= LONGEST or (len(keys) < SHORTEST and keys == word):
        return []
    found = _one_edit(word, keys, holdings, written, context)
    if not found and len(keys) >= LONG:
        found = _two_edits(word, keys, holdings, written, context)
    return found[:1]


def _sound(word: str) -> str:
    """The same for spellings that Koreans confuse: 쥬스 and 주스, or 회수 and 횟수."""
    return re.sub("ㅅ(?![ㅏ-ㅣ])", "", hangul.keys_of(word)).translate(_ALIKE)


def _edits(keys: str, alphabet: Iterable[str]) -> Iterator[str]:
    for at in range(len(keys) + 1):
        head, tail = keys[:at], keys[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for key in alphabet:
            yield head + key + tail
            yield head + key + tail[1:]


def _variants(word: str, keys: str) -> list[str]:
    if hangul.is_korean(word):
        edits = dict.fromkeys(_edits(keys, hangul.KEYS))
        return hangul.whole_words(
            e for e in edits if max(len(e), len(keys)) >= SHORTEST or _sound(e) == _sound(keys)
        )
    block = ord(max(word)) & ~0x7F  # the letters of its own script
    others = [c for c in map(chr, range(block, block + 128)) if c.isalpha() and c == c.lower()]
    return list(dict.fromkeys(_edits(word, {*ascii_lowercase * (min(word) < "~"), *others})))


def _one_edit(
    word: str, keys: str, holdings: Holdings, written: Written, context: int
) -> list[str]:
    tokenizer, is_korean = holdings.snapshot.settings.tokenizer, hangul.is_korean(word)
    candidates = []
    for variant in _variants(word, keys):
        if is_korean and tokenizer.name == "auto":
            root = korean.stem(variant)
            reading = cover(root if len(root) > 1 else variant[:2]) if len(variant) > 1 else ()
            # An edit in the particle must be seen as written. One in the stem need not.
            needle = variant
            if len(root) < len(variant) and word.endswith(variant[len(root) :]):
                typed = word[: len(root) - len(variant)]
                is_short = max(len(hangul.keys_of(root)), len(hangul.keys_of(typed))) < SHORTEST
                needle, reading = root, () if is_short or len(root) < 2 else reading
        else:
            reading, needle = tuple(zip(tokenizer.word_terms(variant)[:1])), variant
            needle = needle[:-1] if needle[-1:] == word[-1] == "s" else needle
        if variant != word and (mask := written.visible(holdings.fitting(reading))) & context:
            candidates.append((-size_of(mask), variant, needle, mask))

    found: list[tuple[float, bool, int, str]] = []
    for count, variant, needle, mask in sorted(candidates)[: CHECKED * 3]:
        if found and count > min(found)[0]:
            break
        pattern = re.compile(rf"\b{re.escape(needle)}" + (r"\w*" if is_korean else r"(?:e?s)?\b"))

        def is_whole(
            seen: str, needle: str = needle
        ) -> bool:  # 케이 is no word for starting 케이블
            return len(needle) > 2 or needle in (seen, korean.stem(seen))

        texts = [text for _, text in written.texts(mask & context, READ) if needle in text]
        if seen := sum([1 for text in texts if any(map(is_whole, pattern.findall(text)))]):
            # Many spellings may share a stem, so each is as common as the share of it that is seen.
            share = seen / min(READ, size_of(mask & context))
            found.append((count * share, _sound(variant) != _sound(word), -len(needle), variant))
    return [variant for *_, variant in sorted(found)]


def _two_edits(
    word: str, keys: str, holdings: Holdings, written: Written, context: int
) -> list[str]:
    """Too many to try, so the documents with the likeliest terms are read."""
    snapshot, limit = holdings.snapshot, len(keys)
    if hangul.is_korean(word):
        leads = [pair for group in cover(word) for pair in group if holdings.is_known(pair)]
        leads = leads or [v[at : at + 2] for v in _variants(word, keys) for at in range(len(v) - 1)]
    else:  # stems that start within one edit of how the word does
        heads = {edit[:4] for edit in _edits(word[:5], set(ascii_lowercase + word))}
        terms = [t for head in heads for t in snapshot.inverted.between(head, head + "\U0010ffff")]
        letters = set(word)
        similar = [
            t for t in terms if limit - 7 <= len(t) <= limit + 2 and len(set(t) - letters) <= 2
        ]
        ranked = sorted((_distance(term, word, prefix=True), -len(term), term) for term in similar)
        leads = [term for distance, _, term in ranked[:CHECKED] if distance <= 2]
    best = snapshot.ranker().top(
        sorted(set(leads)), CHECKED * 2, written.visible(context), written.only.test
    )
    seen = written.words(
        mask_of([doc for _, _, doc in best], snapshot.slots), _ANY_WORD, READ, READ
    )
    typed_root = korean.stem(word) if _HANGUL.fullmatch(word) else word
    near: dict[str, tuple[int, int]] = {}
    for other in seen:
        root = korean.stem(other) if _HANGUL.fullmatch(other) else other
        for ours, theirs in {(word, other), (typed_root, root)}:
            ours_keys = hangul.keys_of(ours)
            distance = _distance(hangul.keys_of(theirs), ours_keys)
            if 0 < distance <= 2 and len(ours_keys) >= LONG:
                near[theirs] = distance, near.get(theirs, (0, 0))[1] - seen[other]
    return sorted(near, key=lambda other: (near[other], other))


def _distance(first: str, second: str, prefix: bool = False) -> int:
    """Edits and swaps, or 3 for more. With `prefix`, the end of `second` is free."""
    if len(first) > len(second) + 2 or (not prefix and len(first) < len(second) - 2):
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
    return min(3, min(above) if prefix else above[-1])
