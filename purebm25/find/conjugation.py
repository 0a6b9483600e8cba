"""The words in which a Korean verb is written: each shape of its stem, and what may follow that."""

from __future__ import annotations

from functools import lru_cache
from typing import Iterator

from ..text import korean
from ..text.hangul import letters
from ..text.verbs import ending_in, shapes_of, stems_of
from . import patterns
from .words import Form

# The first syllables of endings. A dash stands for none, and so for the end of the word.
_AFTER_STEM = "다 고 게 기 지 도록 거나 더 던 겠 든 듯"
_AFTER_BARE = "는 나요 느"
_AFTER_SOFT = "니 시 신다 셨 셔 세요"
_AFTER_LINK = "며 면 려 므"
_AFTER_JOINED = "- 서 야 도 요"
_AFTER_FINAL = {"ㄴ": "- 다 데", "ㄹ": "- 까 수록", "ㅂ": "니 시"}
# After a single syllable, these would more often be the rest of a noun.
_AFTER_LONG_STEM = "자 나 네 냐 라 러"
_AFTER_LONG_FINAL = {"ㄴ": "지 가 것", "ㄹ": "수 지 뿐 것 때", "ㅁ": "- 을 으 에 이 은 과"}
_AUXILIARIES = """라 주 준 줄 줘 줬 지 진 질 져 졌 짐 보 본 볼 봐 봤 버 내 낸 낼 냈
    오 온 와 왔 가 간 갈 갔 놓 두 둔 있"""


def verb_forms(word: str) -> list[Form]:
    """None, unless the word is plainly a verb's."""
    return [form for stem in stems_of(word) for form in _forms(stem)]


@lru_cache(512)
def _forms(stem: str) -> list[Form]:
    written = list(_written(stem))
    past = ending_in(shapes_of(stem).joined, "ㅆ")  # which is itself under any ending
    whole = {word[:-1] for word in written if word[-1] == "-"}
    openings = (past, *[word for word in written if word[-1] != "-"])
    pattern = patterns.HangulWord(
        sorted({word[: 1 if len(stem) == 1 else 2].rstrip("-") for word in (past, *written)}),
        lambda word: word.startswith(openings) or word in whole,
    )
    # No other word starts with a past tense of one syllable.
    certain = [past] if len(past) == 1 else []
    terms = {term for word in (*openings, *whole) for term in _terms_of(word, stem, word in whole)}
    doubtful = sorted(terms.difference(certain))
    return [Form([doubtful], pattern, is_verb=True), Form([certain], pattern, (), is_verb=True)]


def _written(stem: str) -> Iterator[str]:
    bare, soft, joined, is_open = shapes_of(stem)
    followers = [(stem, _AFTER_STEM), (bare, _AFTER_BARE), (soft, _AFTER_SOFT)]
    followers += [(stem if is_open else soft, _AFTER_LINK), (joined, _AFTER_JOINED)]
    followers += [(ending_in(soft, final), after) for final, after in _AFTER_FINAL.items()]
    if len(joined) > 1:
        followers.append((joined, _AUXILIARIES))
    if len(soft) > 1:
        followers += [(ending_in(soft, final), after) for final, after in _AFTER_LONG_FINAL.items()]
        followers.append((soft, _AFTER_LONG_STEM))
    if len(stem) > 1:
        followers.append((stem, _AFTER_LONG_STEM))
    if not is_open:
        followers.append((stem, "습"))
    elif letters(stem[-1])[2]:
        followers += [(stem, "-"), (ending_in(bare, "ㄻ"), _AFTER_LONG_FINAL["ㅁ"])]
    else:  # 보았다 beside 봤다
        followers.append(
            (stem, "였 여" if stem[-1] == "하" else "었 어- 어서 어야 어도 았 아- 아서 아야 아도")
        )
    return (shape + ending for shape, endings in followers for ending in endings.split())


def _terms_of(start: str, stem: str, is_whole: bool) -> list[str]:
    """Each word that starts so has one of these. The best is the pair in which the stem ends."""
    own, at = korean.terms(start), max(0, len(stem) - 2)
    if len(start) == 1:
        return [own[-1] if is_whole else start]
    return [start[at : at + 2]] if start[at : at + 2] in own else [start[:2], own[-1]]
