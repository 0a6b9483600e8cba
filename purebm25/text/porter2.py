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
_DOUBLES = frozenset(("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt"))

_VOWELS = frozenset("aeiouy")
_CONSONANT_Y = re.compile("(^|[aeiouy])y")
_REGION = "[^aeiouy]*[aeiouy]+[^aeiouy]"
_REGIONS = re.compile(f"(gener|commun|arsen|{_REGION})({_REGION})?")
_SHORT_SYLLABLE = re.compile("(?:[^aeiouy][aeiouy][^aeiouywxY]|^[aeiouy][^aeiouy])$")


# Steps 2 to 4 under the last two letters of their suffixes: by step, and longest first.
_RULES: dict[str, list[tuple[int, str, str]]] = {}
for _step, _table in enumerate((_STEP_2, _STEP_3, dict.fromkeys(_STEP_4.split(), "")), 2):
    for _suffix in sorted(_table, key=len, reverse=True):
        _RULES.setdefault(_suffix[-2:], []).append((_step, _suffix, _table[_suffix]))

# No rule changes a word of letters that ends otherwise. Many words do, and they leave early.
ENDINGS = frozenset(
    [*_RULES, "ed", "ng", "ll", *[a + b for a in "abcdefghijklmnopqrstuvwxyzY" for b in "seyY"]]
)


def stem(word: str) -> str:
    """The stem of a lower-case word."""
    if "'" in word and len(word) > 2:
        word = re.sub("^'|'(s'?)?$", "", word)
    elif len(word) <= 2 or word in _EXCEPTIONS:
        return _EXCEPTIONS.get(word, word)
    if "y" in word and _CONSONANT_Y.search(word):
        word = _CONSONANT_Y.sub(lambda match: match[1] + "Y", word)

    end = word[-2:]
    if end[-1:] == "s" or end == "ed":
        word = _strip_plural(word)
        end = word[-2:]
    if end not in ENDINGS or word in _DONE_AFTER_PLURAL:
        return word.replace("Y", "y")

    regions = _REGIONS.match(word)
    r1 = r2 = len(word)
    if regions:
        r1 = regions.end(1)
        r2 = regions.end() if regions.lastindex == 2 else r2
    if end == "ed" or (end in ("ng", "ly") and word.endswith(("ing", "edly", "ingly"))):
        word = _strip_tense(word, r1)
    if word[-1] in "yY" and len(word) > 2 and word[-2] not in "aeiouy":
        word = word[:-1] + "i"
    if word[-2:] in _RULES:
        word = _strip_suffixes(word, r1, r2, 1)

    last = len(word) - 1
    if word[-1] == "e":
        if last >= r2 or (last >= r1 and not _SHORT_SYLLABLE.search(word, last - 3, last)):
            word = word[:-1]
    elif last >= r2 and word[-2:] == "ll":
        word = word[:-1]
    return word.replace("Y", "y")


def _strip_plural(word: str) -> str:
    end = word[-3:]
    if end in ("ied", "ies"):
        return word[:-2] if len(word) > 4 else word[:-1]
    if end == "ses" and word.endswith("sses"):
        return word[:-2]
    if end[-1] == "s" and end[-2:] not in ("us", "ss") and not _VOWELS.isdisjoint(word[:-2]):
        return word[:-1]
    return word


def _strip_tense(word: str, r1: int) -> str:
    root = word[:-2] if word[-1] == "y" else word
    if root[-3:] == "eed":
        return root[:-1] if len(root) - 3 >= r1 else word
    root = root[:-2] if root[-1] == "d" else root[:-3]
    if _VOWELS.isdisjoint(root):
        return word
    if root[-2:] in _DOUBLES:
        return root[:-1]
    if root[-2:] in ("at", "bl", "iz") or (len(root) == r1 and _SHORT_SYLLABLE.search(root)):
        return root + "e"
    return root


def _strip_suffixes(word: str, r1: int, r2: int, done: int) -> str:
    """Each step after `done` looks only at its longest suffix, whether or not it may replace it."""
    for step, suffix, replacement in _RULES.get(word[-2:], ()):
        if step > done and word.endswith(suffix):
            done, cut = step, len(word) - len(suffix)
            inside = cut >= (r2 if step == 4 or suffix == "ative" else r1)
            if inside and (suffix not in _ONLY_AFTER or word[cut - 1] in _ONLY_AFTER[suffix]):
                return _strip_suffixes(word[:cut] + replacement, r1, r2, step)
    return word
