"""English: function words, and one spelling and base form for each word before it is stemmed."""

from __future__ import annotations

import re
from typing import Iterator

from . import porter2
from .lazy import regex

# These are indexed like any word, and left out of a query that has other words.
STOP_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am
    among an and another any anybody anyone anything are around as at be became because become
    becomes been before being below besides between both but by can cannot could did do does doing
    done down during each either else enough especially etc even ever every few for from further
    get gets give given gives got had has have having he hence her here hers herself him himself
    his how however i if in into is it its itself just least less let like made make makes many may
    me might more most much must my myself neither no nor not now of off often on once only onto or
    other others otherwise our ours ourselves out over own per perhaps please quite rather really
    same several shall she should since so some somebody someone something sometimes still such than
    that the their theirs them themselves then there thereby therefore these they this those though
    through throughout thus to together too toward towards under unless until up upon us use used
    uses using various very via was we were what whatever when whenever where whereas whether which
    while who whoever whom whose why will with within without would yet you your yours yourself
    s t ll ve don doesn didn isn aren wasn weren""".split()
)

# Forms that no suffix rule reaches. Those that are also other words (left, saw, rose) are omitted.
_IRREGULAR = """
    arise arose arisen, begin began begun, break broke broken, bring brought, build built,
    buy bought, catch caught, choose chose chosen, come came, deal dealt, draw drew drawn, drive
    drove driven, eat ate eaten, fall fallen, fight fought, fly flew flown, forget forgot forgotten,
    freeze froze frozen, give gave given, go goes went gone, grow grew grown, hear heard, hide hid
    hidden, hold held, keep kept, know knew known, lose lost, make made, mean meant, meet met, pay
    paid, ride rode ridden, rise risen, run ran, say said, see seen, seek sought, sell sold, send
    sent, show shown, sing sang sung, sink sank sunk, sleep slept, speak spoken, spend spent, stand
    stood, steal stole stolen, strike struck, take took taken, teach taught, tell told, throw threw
    thrown, understand understood, wear wore worn, win won, write wrote written, child children,
    foot feet, man men, mouse mice, tooth teeth, woman women, wife wives, knife knives, half halves,
    analysis analyses, criterion criteria, hypothesis hypotheses, index indices, matrix matrices,
    nucleus nuclei, phenomenon phenomena, radius radii, spectrum spectra, stimulus stimuli, vertex
    vertices, bacterium bacteria, fungus fungi"""
BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]
}

# British stems, as of organise, analyse, colour and centre. Respelling the stem and not the word
# keeps a family together. The lengths spare rise and hour.
_BRITISH = regex(r"(?:..[^aeiou](is)|..l(ys)|..[bdilmnv](our)|(?:cent|met|lit|theat|fib)(r))$")
_AMERICAN = {"is": "ize", "ys": "yze", "our": "or", "r": "er"}
_BRITISH_ENDINGS = ("is", "ys", "ur", "tr", "br")
_DOUBLING = regex("[^aeiou]+[aeiou][^aeiouwxy]")  # big, bigger
_MODEL_NAME = regex(r"\d[ey]s?$")  # as in x5e, where the letter is no suffix


def stem(word: str) -> str:
    if not word.isalpha() and _MODEL_NAME.search(word):
        return word.rstrip("s")
    word = porter2.stem(BASE_FORMS.get(word, word))
    if word.endswith(_BRITISH_ENDINGS) and (match := _BRITISH.search(word)):
        ending = match[match.lastindex or 0]
        return porter2.stem(word[: -len(ending)] + _AMERICAN[ending])
    return word


def degrees(word: str) -> Iterator[tuple[str, str, str]]:
    """Each way to spell an adjective's three degrees with this word among them."""
    root = re.sub("e(r|st)$", "", word)
    bases = [word] if root == word else [word, root, root + "e", root[:-1], root[:-1] + "y"]
    for base in [base for base in dict.fromkeys(bases) if len(base) > 2]:
        stem = base[:-1] if base[-1] == "e" else base
        if base[-1] == "y" and base[-2] not in "aeiou":
            stem = base[:-1] + "i"
        elif _DOUBLING.fullmatch(base):
            stem = base + base[-1]
        if word in (forms := (base, stem + "er", stem + "est")):
            yield forms
