"""Korean verbs and adjectives, whose stems change as they conjugate: 쓰다 to 썼다."""

from __future__ import annotations

from functools import lru_cache
from typing import Iterator, NamedTuple

from . import korean
from .hangul import letters, syllable

# These are closed classes. For a stem in ㅂ or ㅎ the regular ones are the few.
_IRREGULAR_D = ("듣", "걷", "묻", "싣", "붇", "긷", "눋", "깨닫", "일컫")
_IRREGULAR_S = tuple("짓잇낫붓긋젓잣")
_REGULAR_B = tuple("입잡씹좁접집뽑업꼽")
_REGULAR_H = tuple("좋놓넣낳닿쌓찧땋")
_REGULAR_REU = ("따르", "치르", "들르", "다다르", "우러르")
_OPEN_STEMS = (
    "가나사자차타짜싸까파따하서켜펴오보쏘꼬주두추꾸쓰크끄뜨트치지피찌"
    "되내매빼새재캐깨베세떼쉬뛰쥐띠띄기"
)
_CONTRACTED = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅣ": "ㅕ", "ㅚ": "ㅙ"}
_UNCONTRACTED = {"ㅓ": "ㅡ", "ㅏ": "ㅡ", "ㅐ": "ㅏ", **{v: k for k, v in _CONTRACTED.items()}}


def other_forms(word: str) -> list[str]:
    """If the word is plainly a verb's, a term for each of its common forms."""
    return list({_term(form, stem): None for stem in stems_of(word) for form in _forms(stem)})


@lru_cache(4096)
def stems_of(word: str) -> tuple[str, ...]:
    """The stems of the verbs that the word is plainly a form of."""
    root = korean.stem(word)
    is_derived = len(root) > 1 and word.startswith(tuple("하한했해합되된됐됩이입"), len(root))
    if len(word) > 8 or is_derived:  # the noun of 신청했다 is its term already
        return ()
    return tuple(dict.fromkeys(_stems(word)))


class Shapes(NamedTuple):
    """What a stem becomes before its endings. The examples are of 살다 and 듣다."""

    bare: str  # before 는: 사, 듣
    soft: str  # before 니 and 시, and to take a final ㄴ or ㄹ: 사, 들으
    joined: str  # with 아 or 어: 살아, 들어
    is_open: bool  # whether it ends in a vowel or in ㄹ


def shapes_of(stem: str) -> Shapes:
    # Before ㄴ and ㅂ a final ㄹ drops out, and any other calls for a syllable in between.
    final = letters(stem[-1])[2]
    bare, is_open = ending_in(stem, "") if final == "ㄹ" else stem, final in ("", "ㄹ")
    soft = bare if is_open else _before_vowel(stem) or stem + "으"
    return Shapes(bare, soft, _infinitive(stem), is_open)


def _stems(word: str) -> Iterator[str]:
    for size in range(1, len(word)):
        head, (initial, vowel, final) = word[: size - 1], letters(word[size - 1])
        vowels, finals = {vowel, _UNCONTRACTED.get(vowel, vowel)}, {final, "", *"ㅂㄷㅅㄹㅎ"}
        stems = {head + syllable(initial, v, f) for v in vowels for f in finals}
        for stem in sorted(stems | {head + syllable(initial, vowel) + "르"}):
            if _may_be_stem(stem):
                plain, polite, formal, because, past, present = _forms(stem)[:6]
                during = stem + "는" if letters(stem[-1])[2] else plain  # no particle follows so
                tenses = (
                    past[:-1],
                    stem + "겠",
                    stem + ("였" if stem[-1] == "하" else "었"),
                    stem + "았",
                )
                is_form = word in (plain, polite, formal, because, present, during)
                if is_form or word.startswith(tenses):
                    yield stem


def _may_be_stem(stem: str) -> bool:
    """Not if it has the shape of an ending."""
    _, vowel, final = letters(stem[-1])
    if final:
        return (final not in "ㅆㄴ" and stem[1:] != "늘") or stem in ("있", "안", "신")
    is_ending = vowel in "ㅕㅝㅘㅙ" or stem[-1] in "어아으느니"
    return stem in _OPEN_STEMS if len(stem) == 1 else not is_ending or stem[-2:] in ("다니", "모으")


@lru_cache(512)
def _forms(stem: str) -> list[str]:
    """The six that no noun looks like, and then others."""
    bare, soft, joined, is_open = shapes_of(stem)
    return [
        stem + "다",
        joined + "요",
        ending_in(bare, "ㅂ") + "니다" if is_open else stem + "습니다",
        joined + "서",
        ending_in(joined, "ㅆ") + "다",
        ending_in(bare, "ㄴ") + "다" if is_open else stem + "는다",
        *[stem + ending for ending in ("고", "게", "기")],
        *[joined + ending for ending in ("", "야")],
        bare + "는",
        (stem if is_open else soft) + "면",
        ending_in(soft, "ㄴ"),
        ending_in(soft, "ㄹ"),
    ]


def _before_vowel(stem: str) -> str:
    """An irregular stem with the 으 that follows it: 더우 for 덥, 들으 for 듣. Or else nothing."""
    final = letters(stem[-1])[2]
    if final == "ㅂ" and not stem.endswith(_REGULAR_B):
        return ending_in(stem, "") + "우"
    if final == "ㅎ" and not stem.endswith(_REGULAR_H):
        return ending_in(stem, "")
    if stem.endswith(_IRREGULAR_D):
        return ending_in(stem, "ㄹ") + "으"
    return ending_in(stem, "") + "으" if stem.endswith(_IRREGULAR_S) else ""


def _infinitive(stem: str) -> str:
    """The stem with 아 or 어, as it is spoken."""
    (initial, vowel, final), soft = letters(stem[-1]), _before_vowel(stem)
    # The vowel before a dropped ㅡ decides.
    decider = letters(stem[-2])[1] if vowel == "ㅡ" and not final and len(stem) > 1 else vowel
    ending = "ㅏ" if decider in "ㅏㅑㅗ" else "ㅓ"
    if final == "ㅂ" and soft:
        return soft[:-1] + ("와" if stem in ("돕", "곱") else "워")
    if final == "ㅎ" and soft:
        return stem[:-1] + syllable(initial, "ㅒ" if vowel in "ㅑㅕ" else "ㅐ")
    if final or vowel in "ㅟㅢ":
        return (soft[:-1] or stem) + syllable("ㅇ", ending)
    if stem[-1] == "하":
        return stem[:-1] + "해"
    if stem[-1] == "르" and len(stem) > 1 and not stem.endswith(_REGULAR_REU):
        return ending_in(stem[:-1], "ㄹ") + syllable("ㄹ", ending)
    return stem[:-1] + syllable(initial, ending if vowel == "ㅡ" else _CONTRACTED.get(vowel, vowel))


def ending_in(word: str, final: str) -> str:
    return word[:-1] + syllable(*letters(word[-1])[:2], final)


def _term(form: str, stem: str) -> str:
    """The pair that holds the end of the stem, where it changes."""
    terms, at = korean.terms(form), max(0, len(stem) - 2)
    if len(form) == 2 and letters(form[0])[2] == "ㅆ":
        return form[0]  # a past tense is itself under any ending
    return form[at : at + 2] if form[at : at + 2] in terms[1:] else terms[-1]
