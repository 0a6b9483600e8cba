"""The Porter2 English stemmer, step by step as described for Snowball 2.2 at snowballstem.org.

R1 is the part of a word after its first vowel-then-consonant, and R2 the same part of R1. Here
each is the position where it starts. A y that acts as a consonant is held as Y.
"""

from __future__ import annotations

import re

from .lazy import regex

_EXCEPTIONS = {
    "skis": "ski", "skies": "sky", "dying": "die", "lying": "lie", "tying": "tie", "idly": "idl",
    "gently": "gentl", "ugly": "ugli", "early": "earli", "only": "onli", "singly": "singl",
    **{word: word for word in ("sky", "news", "howe", "atlas", "cosmos", "bias", "andes")},
}  # fmt: skip
_DONE_AFTER_1A = frozenset("inning outing canning herring earring proceed exceed succeed".split())
_STEP_2 = {
    "tional": "tion", "enci": "ence", "anci": "ance", "abli": "able", "entli": "ent",
    "izer": "ize", "ization": "ize", "ational": "ate", "ation": "ate", "ator": "ate",
    "alism": "al", "aliti": "al", "alli": "al", "fulness": "ful", "ousli": "ous",
    "ousness": "ous", "iveness": "ive", "iviti": "ive", "biliti": "ble", "bli": "ble",
    "ogi": "og", "fulli": "ful", "lessli": "less", "li": "",
}  # fmt: skip
_STEP_3 = {
    "tional": "tion", "ational": "ate", "alize": "al", "icate": "ic", "iciti": "ic", "ical": "ic",
    "ful": "", "ness": "", "ative": "",
}  # fmt: skip
_STEP_4 = dict.fromkeys(
    "al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion".split(), ""
)
_ONLY_AFTER = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}

# All that any step looks for, apart from a final e, s or y: by its last two letters, longest first.
_BY_ENDING: dict[str, list[str]] = {}
for _suffix in sorted([*_STEP_2, *_STEP_3, *_STEP_4, "ed", "ing", "ll"], key=len, reverse=True):
    _BY_ENDING.setdefault(_suffix[-2:], []).append(_suffix)

_VOWELS = frozenset("aeiouy")
_DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")
_CONSONANT_Y = regex("(^|[aeiouy])y")
_REGION = "[^aeiouy]*[aeiouy]+[^aeiouy]"
_REGIONS = regex(f"(gener|commun|arsen|{_REGION}|.*)({_REGION}|.*)")
_SHORT_SYLLABLE = regex("(?:[^aeiouy][aeiouy][^aeiouywxY]|^[aeiouy][^aeiouy])$")


def stem(word: str) -> str:
    """The stem of a lower-case word."""
    if len(word) <= 2 or word in _EXCEPTIONS:
        return _EXCEPTIONS.get(word, word)
    if "'" in word:
        word = re.sub("^'|'(s'?)?$", "", word)  # and step 0
    if word[-2:] not in _BY_ENDING and word[-1:] not in "esy":
        return word  # as most names do
    if "y" in word:
        word = _CONSONANT_Y.sub(lambda match: match[1] + "Y", word)
    regions: re.Match[str] = _REGIONS.match(word)  # type: ignore[assignment]
    r1, r2 = regions.end(1), regions.end(2)

    if word[-1:] in "sd":
        word = _step_1a(word)
    if word not in _DONE_AFTER_1A:
        if word.endswith(("ed", "edly", "ing", "ingly")):
            word = _step_1b(word, r1)
        word = _step_1c(word)
        if word[-2:] in _BY_ENDING:
            word = _replace_longest(word, _STEP_2, r1)
            word = _replace_longest(word, _STEP_3, r2 if word.endswith("ative") else r1)
            word = _replace_longest(word, _STEP_4, r2)
        word = _step_5(word, r1, r2)
    return word.replace("Y", "y")


def _step_1a(word: str) -> str:
    if word.endswith("sses"):
        return word[:-2]
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    if word[-1:] == "s" and not word.endswith(("us", "ss")) and not _VOWELS.isdisjoint(word[:-2]):
        return word[:-1]
    return word


def _step_1b(word: str, r1: int) -> str:
    root = word[:-2] if word.endswith("ly") else word
    if root.endswith("eed"):
        return root[:-1] if len(root) - 3 >= r1 else word
    root = root[:-2] if root.endswith("ed") else root[:-3]
    if _VOWELS.isdisjoint(root):
        return word
    if root.endswith(_DOUBLES):
        return root[:-1]
    is_short = len(root) <= r1 and _SHORT_SYLLABLE.search(root)
    return root + "e" if root.endswith(("at", "bl", "iz")) or is_short else root


def _step_1c(word: str) -> str:
    if len(word) > 2 and word[-1] in "yY" and word[-2] not in _VOWELS:
        return word[:-1] + "i"
    return word


def _replace_longest(word: str, table: dict[str, str], region: int) -> str:
    """Steps 2 to 4. Each looks only at its longest suffix, whether or not it may replace it."""
    for suffix in _BY_ENDING.get(word[-2:], ()):
        if suffix in table and word.endswith(suffix):
            cut = len(word) - len(suffix)
            may_follow = suffix not in _ONLY_AFTER or word[cut - 1] in _ONLY_AFTER[suffix]
            return word[:cut] + table[suffix] if cut >= region and may_follow else word
    return word


def _step_5(word: str, r1: int, r2: int) -> str:
    last = len(word) - 1
    if word[-1:] == "e" and (last >= r2 or (last >= r1 and not _SHORT_SYLLABLE.search(word[:-1]))):
        return word[:-1]
    return word[:-1] if word.endswith("ll") and last >= r2 else word
