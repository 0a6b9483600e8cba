"""The Porter2 English stemmer, as described for Snowball 2.2 at snowballstem.org.

Each step is one substitution over any number of words. They are spelled backwards, a word to a
line, so that a suffix is what follows a line break and the rest of its word can be looked ahead at.
Capitals keep letters from the rules, such as a y that acts as a consonant.
"""

from __future__ import annotations

import re
from typing import Any, Iterable

_EXCEPTIONS = {
    "skis": "ski", "skies": "sky", "dying": "die", "lying": "lie", "tying": "tie", "idly": "idl",
    "gently": "gentl", "ugly": "ugli", "early": "earli", "only": "onli", "singly": "singl",
    **{word: word for word in ("sky", "news", "howe", "atlas", "cosmos", "bias", "andes")},
}  # fmt: skip
_DONE_AFTER_PLURAL = "inning outing canning herring earring proceed exceed succeed".split()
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
_STEP_4 = "al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion".split()

# No rule changes a word of letters that ends otherwise.
ENDINGS = frozenset(
    [suffix[-2:] for suffix in (*_STEP_2, *_STEP_3, *_STEP_4, "ed", "ing", "ll")]
    + [a + b for a in "abcdefghijklmnopqrstuvwxyz" for b in "sey"]
)

_V, _C = "[aeiouy]", "[^aeiouy\n]"
_HAS_VOWEL = f"(?={_C}*{_V})"
_SHORT_SYLLABLE = f"(?:[^aeiouywxY\n]{_V}{_C}|{_C}{_V}\n)"
# A suffix is in R1 if a vowel and then a consonant come before it, and in R2 if two such pairs do.
# The first vowel of gener-, commun- and arsen- does not count.
_PAIR, _FIRST = f"{_V}*{_C}+{_V}", "(?!(?<=rene)g\n|(?<=nummo)c\n|(?<=nesra)\n)"
_R1, _R2 = f"(?={_PAIR}{_FIRST})", f"(?={_PAIR}{_PAIR}{_FIRST})"
_SHORT_WORD = f"(?={_SHORT_SYLLABLE}){_R1}(?!.{_R1})"  # it has nothing in R1
_ONLY_IF = {"ogi": "(?=l)", "li": "(?=[cdeghkmnrt])", "ion": "(?=[st])", "ative": _R2}


def _backwards(words: Iterable[str]) -> str:
    return "|".join(word[::-1] for word in words)


def _longest(suffixes: Iterable[str]) -> str:
    """A step looks only at the longest of its suffixes, whether or not it may replace that one."""
    options = []
    for suffix in suffixes:
        longer = [s[: -len(suffix)] for s in suffixes if s != suffix and s.endswith(suffix)]
        alone = f"(?!{_backwards(longer)})" if longer else ""
        options.append(suffix[::-1] + alone + _ONLY_IF.get(suffix, ""))
    return f"(?:{'|'.join(options)})"


def _replacing(table: dict[str, str]) -> tuple[str, Any]:
    lines = {"\n" + old[::-1]: "\n" + new[::-1] for old, new in table.items()}
    return _longest(table) + _R1, lambda match: lines[match[0]]


_RULES: list[tuple[str, Any]] = [
    # 1a: caress(es), poni(es), tie(s), cat(s)
    (f"(?:se(?=ss)|[sd]e(?=i..)|[sd](?=ei)|s(?![us])(?=.{_C}*{_V}))", "\n"),
    # 1b
    (
        f"(?=[dgy])(?!(?:{_backwards(_DONE_AFTER_PLURAL)})\n)(?:yl)?"
        f"(?:d(?=ee{_R1})"  # agree(d)
        f"|(?:de(?!e)|gni){_HAS_VOWEL}"  # play(ed), play(ing)
        "(?:([bdfgmnprt])(?=\\1)"  # hop(ping)
        f"|(?=ta|lb|zi|{_SHORT_WORD})())?)",  # relat(ed) and hop(ing), which get an e back
        lambda match: "\ne" if match.lastindex == 2 else "\n",
    ),
    # 1c: cry becomes cri
    (f"y(?={_C}.)", "\ni"),
    _replacing(_STEP_2),
    _replacing(_STEP_3),
    (_longest(_STEP_4) + _R2, "\n"),
    # 5: debat(e), control(l)
    (f"(?:e(?:{_R2}|{_R1}(?!{_SHORT_SYLLABLE}))|l(?=l){_R2})", "\n"),
]
_STEPS = [(re.compile("\n" + suffix).sub, replacement) for suffix, replacement in _RULES]
_KEPT = {word: stem.upper() for word, stem in _EXCEPTIONS.items()}
_MODEL_LETTER = re.compile("(?<=[0-9])[ey](?=s?$)")  # as of the model x5e, and so no suffix
_CONSONANT_Y = re.compile("y(?<=[aeiouy\n]y)y?")


def stems(words: list[str]) -> list[str]:
    """`stem` for many words of letters only, in a third of the time."""
    return _stem_lines("\n".join(map(_KEPT.get, words, words))).split("\n") if words else []


def stem(word: str) -> str:
    """The stem of a lower-case word."""
    if word.isalpha():
        word = _KEPT.get(word, word)
    elif "'" in word and len(word) > 2:
        word = re.sub("^'|'(s'?)?$", "", word)
    else:
        word = _MODEL_LETTER.sub(lambda match: match[0].upper(), word)
    return _stem_lines(word)


def _stem_lines(lines: str) -> str:
    lines = f"\n{lines}\n"
    if "y" in lines:
        lines = _CONSONANT_Y.sub(lambda match: match[0].capitalize(), lines)
    lines = lines[::-1]
    for substitute, replacement in _STEPS:
        lines = substitute(replacement, lines)
    return lines[-2:0:-1].lower()
