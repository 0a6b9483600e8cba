"""The Porter2 English stemmer, as described for Snowball 2.2 at snowballstem.org.

R1 is the part of a word after its first vowel-then-consonant, and R2 the same part of R1. A y
that acts as a consonant is held as Y.
"""

from __future__ import annotations

import re

_EXCEPTIONS = {
    "skis": "ski", "skies": "sky", "dying": "die", "lying": "lie", "tying": "tie", "idly": "idl",
    "gently": "gentl", "ugly": "ugli", "early": "earli", "only": "onli", "singly": "singl",
    **{word: word for word in ("sky", "news", "howe", "atlas", "cosmos", "bias", "andes")},
}  # fmt: skip
_DONE_AFTER_PLURAL = frozenset(
    ("inning", "outing", "canning", "herring", "earring", "proceed", "exceed", "succeed")
)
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
_STEP_4 = "al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion"
_ONLY_AFTER = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}
_DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")

_VOWEL = re.compile("[aeiouy]")
_CONSONANT_Y = re.compile("(^|[aeiouy])y")
_REGION = "[^aeiouy]*[aeiouy]+[^aeiouy]"
_REGIONS = re.compile(f"(gener|commun|arsen|{_REGION})({_REGION})?")
_SHORT_SYLLABLE = re.compile("(?:[^aeiouy][aeiouy][^aeiouywxY]|^[aeiouy][^aeiouy])$")


def _by_last_two(suffixes: dict[str, str]) -> dict[str, list[tuple[str, str]]]:
    """Longest first under their last two letters, so that most words are passed at a glance."""
    table: dict[str, list[tuple[str, str]]] = {}
    for suffix in sorted(suffixes, key=len, reverse=True):
        table.setdefault(suffix[-2:], []).append((suffix, suffixes[suffix]))
    return table


_STEPS = [_by_last_two(step) for step in (_STEP_2, _STEP_3, dict.fromkeys(_STEP_4.split(), ""))]
_ENDS = frozenset(("ed", "ng", "ll", *[end for step in _STEPS for end in step]))  # or e, y


def stem(word: str) -> str:
    """The stem of a lower-case word."""
    if "'" in word and len(word) > 2:
        word = re.sub("^'|'(s'?)?$", "", word)
    elif len(word) <= 2 or word in _EXCEPTIONS:
        return _EXCEPTIONS.get(word, word)
    if "y" in word:
        word = _CONSONANT_Y.sub(lambda match: match[1] + "Y", word)
    if word.endswith(("s", "ied")):
        word = _strip_plural(word)
    if (word[-1:] not in "eyY" and word[-2:] not in _ENDS) or word in _DONE_AFTER_PLURAL:
        return word.replace("Y", "y")

    regions = _REGIONS.match(word)
    r1 = regions.end(1) if regions else len(word)
    r2 = regions.end() if regions and regions[2] else len(word)
    if word.endswith(("ed", "ing", "edly", "ingly")):
        word = _strip_tense(word, r1)
    if len(word) > 2 and word[-1] in "yY" and word[-2] not in "aeiouy":
        word = word[:-1] + "i"

    for step in _STEPS:
        for suffix, replacement in step.get(word[-2:], ()):
            if word.endswith(suffix):
                cut = len(word) - len(suffix)
                inside = cut >= (r2 if step is _STEPS[2] or suffix == "ative" else r1)
                if inside and (suffix not in _ONLY_AFTER or word[cut - 1] in _ONLY_AFTER[suffix]):
                    word = word[:cut] + replacement
                break

    last = len(word) - 1
    if word.endswith("e"):
        if last >= r2 or (last >= r1 and not _SHORT_SYLLABLE.search(word, 0, last)):
            word = word[:-1]
    elif word.endswith("ll") and last >= r2:
        word = word[:-1]
    return word.replace("Y", "y")


def _strip_plural(word: str) -> str:
    if word.endswith("sses"):
        return word[:-2]
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    if not word.endswith(("us", "ss")) and _VOWEL.search(word, 0, len(word) - 2):
        return word[:-1]
    return word


def _strip_tense(word: str, r1: int) -> str:
    root = word[:-2] if word.endswith("ly") else word
    if root.endswith("eed"):
        return root[:-1] if len(root) - 3 >= r1 else word
    root = root[:-2] if root.endswith("ed") else root[:-3]
    if not _VOWEL.search(root):
        return word
    if root.endswith(_DOUBLES):
        return root[:-1]
    if root.endswith(("at", "bl", "iz")) or (len(root) == r1 and _SHORT_SYLLABLE.search(root)):
        return root + "e"
    return root
