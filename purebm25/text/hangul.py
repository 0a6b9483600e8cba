"""A Hangul syllable's letters, and the keys that type them on the standard two-set keyboard."""

from __future__ import annotations

from functools import lru_cache
from typing import Dict, Iterable

from .lazy import regex

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
KEYS = "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ"

_LATIN = "qwertyuiopasdfghjklzxcvbnmQWERTOP"  # on the same keys
_TO_LATIN = str.maketrans(KEYS, _LATIN)
_FROM_LATIN = str.maketrans(_LATIN[:26].upper() + _LATIN, KEYS[:26] + KEYS)
_TWO_KEYS = dict(
    zip(
        "ㅘㅙㅚㅝㅞㅟㅢㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ",
        """ㅗㅏ ㅗㅐ ㅗㅣ ㅜㅓ ㅜㅔ ㅜㅣ ㅡㅣ ㄱㅅ ㄴㅈ ㄴㅎ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ
        ㅂㅅ""".split(),
    )
)
_ONE_LETTER = {keys: letter for letter, keys in _TWO_KEYS.items()}
_VOWEL = "|".join([keys for letter, keys in _TWO_KEYS.items() if letter in VOWELS])
_FINAL = "|".join([keys for letter, keys in _TWO_KEYS.items() if letter in FINALS])
# A consonant that a vowel follows starts the next syllable.
_SYLLABLE = regex(
    f"([{INITIALS}])({_VOWEL}|[ㅏ-ㅣ])((?:{_FINAL}|[{''.join(FINALS)}])(?![ㅏ-ㅣ]))?|(.)"
)
_WHOLE = regex(f"(?:[{INITIALS}](?:{_VOWEL}|[ㅏ-ㅣ])(?:{_FINAL}|[{''.join(FINALS)}])?)+")


def letters(syllable: str) -> tuple[str, str, str]:
    rest, final = divmod(ord(syllable) - 0xAC00, 28)
    return INITIALS[rest // 21], VOWELS[rest % 21], FINALS[final]


def syllable(initial: str, vowel: str, final: str = "") -> str:
    return chr(
        0xAC00 + (INITIALS.index(initial) * 21 + VOWELS.index(vowel)) * 28 + FINALS.index(final)
    )


class _Keys(Dict[int, str]):
    def __missing__(self, code: int) -> str:
        if not 0xAC00 <= code <= 0xD7A3:
            return _TWO_KEYS.get(chr(code), chr(code))
        keys = self[code] = "".join(
            [_TWO_KEYS.get(letter, letter) for letter in letters(chr(code))]
        )
        return keys


_KEYS = _Keys()


def keys_of(text: str) -> str:
    """What is pressed to type it: ㄱㅗㅏ for 과. Other characters stay."""
    return text.translate(_KEYS)


def typed(keys: str) -> str:
    """What an input method makes of these keys."""
    return "".join(map(_composed, _SYLLABLE.findall(keys)))


@lru_cache(12_000)
def _composed(parts: tuple[str, str, str, str]) -> str:
    initial, vowel, final, other = parts
    return other or syllable(initial, _ONE_LETTER.get(vowel, vowel), _ONE_LETTER.get(final, final))


def on_other_layout(word: str) -> str:
    """What the same keys give with the keyboard switched: 연차 for dusck, and the reverse."""
    return (
        typed(word.translate(_FROM_LATIN)) if word.isascii() else keys_of(word).translate(_TO_LATIN)
    )


@lru_cache(512)
def syllables_from(keys: str) -> str:
    """Every syllable whose typing starts with these keys."""
    if keys[0] not in INITIALS:
        return ""
    first = ord(syllable(keys[0], "ㅏ"))
    return "".join(
        [chr(code) for code in range(first, first + 588) if _KEYS[code].startswith(keys)]
    )


def whole_words(all_keys: Iterable[str]) -> list[str]:
    """What those of them type that leave no letter outside a syllable."""
    return list(map(typed, filter(_WHOLE.fullmatch, all_keys)))


def is_korean(word: str) -> bool:
    return "ㄱ" <= word[0] <= "ㅣ" or "가" <= word[0] <= "힣"
