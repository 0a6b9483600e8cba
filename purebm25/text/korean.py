"""Korean without a dictionary: strip a word's particle or ending, then cut it into syllable pairs.

Pairs find a word inside a compound, however either is spaced. The first syllable finds a verb
under any conjugation, and a noun whose last syllable was mistaken for a particle.
"""

from __future__ import annotations

from operator import add

from .lazy import regex

# Many particles have one form after a final consonant and another after a vowel, which tells
# 사과 (apple) from 책과 (book and).
_AFTER_CONSONANT = """은 이 을 과 과의 과는 과도 으로 으로는 으로도 으로서 으로써 으로부터 으로의
    이나 이라 이라도 이라면 이자 이지만 이랑 이면 이든 이야"""
_AFTER_VOWEL = "는 가 를 와 와의 와는 와도 나 란 라는 라고 라도 라면 랑 예요"
_AFTER_VOWEL_OR_RIEUL = "로 로는 로도 로서 로써 로부터 로의"
_PARTICLES = """의 에 도 만 에서 에는 에도 에서는 에서도 에서의 에게 에게는 에게서 에게도 께서 한테
    까지 까지는 까지의 부터 부터는 보다 처럼 마다 조차 마저 밖에 만을 만이 만의 만큼"""
_COPULA = """인 인가 인가요 인지 인데 입니까 입니다 이다 이며 이고 이란 이라는 이라고 이에요
    일까 일까요 임을"""
# 하다, 되다 and 시키다 make verbs of nouns, and the noun carries the meaning.
_LIGHT_VERBS = """하다 한다 하는 하고 하며 하여 해서 하면 하기 하게 하지 하던 하자 하려 하려고
    하려는 하려면 하도록 하면서 하지만 하거나 하는데 하는가 하는지 하나요 한가 한가요 한다고 한다는
    할까 할까요 합니다 합니까 하세요 해요 해야 하기도 하기로 함 함으로써 한 할 해 되다 된다 되는
    되고 되며 되어 돼 되면 되기 되지 되던 되면서 되는가 되나요 됩니다 됩니까 된 될 됨 시킨 시키는
    시키고 시키기 시킬 시킨다"""
_ENDINGS = "습니다 습니까 는다 는가 는지 는데 으며 으나 으면 지만 면서 나요 다고 다는 도록 거나"
_PAST = "했 하였 되었 됐 시켰 이었 였 었 았"
_AFTER_PAST = _ENDINGS + " 다 고 던 나 을 을까 음 어요 기 으므로"

_ANY = frozenset(range(28))  # of the final consonants, where 0 is none and 8 is ㄹ
SUFFIXES = {
    **dict.fromkeys(_AFTER_CONSONANT.split(), _ANY - {0}),
    **dict.fromkeys(_AFTER_VOWEL.split(), frozenset({0})),
    **dict.fromkeys(_AFTER_VOWEL_OR_RIEUL.split(), frozenset({0, 8})),
    **dict.fromkeys(f"{_PARTICLES} {_COPULA} {_LIGHT_VERBS} {_ENDINGS}".split(), _ANY),
    **{past + ending: _ANY for past in _PAST.split() for ending in _AFTER_PAST.split()},
}
# The lengths worth trying, longest first, for a word that ends in these two syllables or this one.
_LENGTHS: dict[str, list[int]] = {}
for _suffix in sorted(SUFFIXES, key=len, reverse=True):
    _lengths = _LENGTHS.setdefault(_suffix[-2:], [1])
    if len(_suffix) not in _lengths:
        _lengths.insert(-1, len(_suffix))

_SUFFIX_STARTS = frozenset(s[:size] for s in SUFFIXES for size in range(1, len(s) + 1))
_STRIPPED = frozenset("들".join(SUFFIXES))

# Suffixes that are also how many nouns end: 본회의, 재확인, 코로나, 대출이자.
_NOUN_ENDS = "가 의 과 도 로 이 인 한 해 만 란 함 할 나 랑 이자 하자 인가 인지 라면 이나".split()
# How many syllables of a suffix may be such an end. What follows it is then a particle: 밤바다는.
NOUN_END_SIZES = {
    **{
        end + particle: 1
        for end in "과도로만인나다라임"
        for particle in "는 도 의 을 이".split()
        if end + particle in SUFFIXES
    },
    **{end: len(end) for end in _NOUN_ENDS},
}
VERB_ENDS = "다서요고던데만는"  # a word that ends otherwise is not plainly a verb
# The particles that tell a noun, after a vowel and after a consonant; and the few that may also
# follow another particle or a verb's ending.
_TELLING = (
    "를 가 의 에 는 와 에서 로 에는 에게".split(),
    "을 이 의 에 은 과 에서 으로 에는 에게".split(),
)
_NOT_TELLING = frozenset("다가 서는 서의 서와 고는 고의 만은 만으로 만에 해와".split())
_CLEAR_STARTS = ("", *"은는을를에으었았습")  # of a suffix that no two-syllable noun ends in

# Determiners, bound nouns and auxiliary stems: one syllable long, and never what is looked for.
GRAMMATICAL = frozenset("이그저것수등및때중더또각있없않하되한할된될해는은을를의에대위같")

_QUESTION_STEMS = ("무엇", "누구", "언제", "어디", "어떻", "어떠", "얼마", "몇", "뭐", "뭔")
_QUESTION_WORDS = frozenset({"무슨", "누가", "어느", "어떤", "왜", "뭘"})
_NOT_ASKING = regex("(?:언제|누구|어디서?)나|몇몇|..이?(?:든|라도)")  # always, anyone, a few


def stem(word: str) -> str:
    """`word` without its longest particle or ending, nor the plural 들 before that."""
    for length in _LENGTHS.get(word[-2:]) or _LENGTHS.get(word[-1]) or ():
        finals = SUFFIXES.get(word[-length:])
        if finals and length < len(word) and (ord(word[~length]) - 0xAC00) % 28 in finals:
            word = word[:-length]
            break
    return word[:-1] if word[-1] == "들" and len(word) > 2 else word


def terms(word: str, in_sentence: bool = False) -> tuple[str, ...]:
    """The terms of a run of Hangul syllables.

    `in_sentence` is for a word inside a query, where what looks like a particle nearly always is.
    """
    root = stem(word)
    size = len(root)
    found: tuple[str, ...]
    if size > 1:
        found = (root[0], root) if size == 2 else (root[0], *map(add, root, root[1:]))
        if word[size:] in NOUN_END_SIZES and not in_sentence:
            end = size + NOUN_END_SIZES[word[size:]]
            found += (word[end - 2 : end],)  # 휴가 must find 연차휴가
        return found
    found = (root,)
    if word[1:] not in ("", "은", "는", "을", "를"):
        found += (word[:2],)  # 회의 and 지하는 only look like one syllable and a suffix
    # So that 물 ranks 물을 above 물리. A document's 정도 gets none, or 정의 would find it.
    may_be_noun = word[1:] in NOUN_END_SIZES and word[1] not in "이가" and not in_sentence
    return found if root in GRAMMATICAL or may_be_noun else (*found, root + "=")


def is_one_syllable(word: str) -> bool:
    """Whether it is surely one syllable and perhaps a suffix, as 책을 is and 회의 is not."""
    return word[1:2] in _CLEAR_STARTS and len(stem(word)) == 1


def is_doubtful(word: str) -> bool:
    """Whether it is a noun of two syllables or one and a particle, by its spelling alone."""
    return len(word) == 2 and word[1] in NOUN_END_SIZES and len(stem(word)) == 1


def possible_noun(word: str) -> str:
    """The noun that the word would have, if what looks like its suffix or ending were none."""
    size = len(stem(word))
    suffix = word[size:]
    if word[-1] == "다" and (size == 1 or len(word) == 2):  # a verb, whatever else it may be
        return ""
    if size == 1 and not is_one_syllable(word):
        return word[: 1 + NOUN_END_SIZES.get(suffix, 1)]
    if suffix in NOUN_END_SIZES and suffix not in ("인가", "인지", "하자"):  # which end clauses too
        return word[: size + NOUN_END_SIZES[suffix]]
    if suffix == "은" and size > 1:  # as many names end
        return word
    return word if not suffix and size > 1 and word[-1] in VERB_ENDS else ""


def with_particles(noun: str) -> list[str]:
    """The words that show it to be a noun."""
    return [word for word in _inflected(noun) if not _is_unclear(word[len(noun) - 1 :])]


def with_unclear_particles(noun: str) -> list[str]:
    """The others, in which its last syllable may be a particle too."""
    return [word for word in _inflected(noun) if _is_unclear(word[len(noun) - 1 :])]


def _inflected(noun: str) -> list[str]:
    return [noun + particle for particle in _TELLING[(ord(noun[-1]) - 0xAC00) % 28 > 0]]


def _is_unclear(end: str) -> bool:
    return end in SUFFIXES or end in _NOT_TELLING


def may_start_suffix(text: str) -> bool:
    return text in _SUFFIX_STARTS


def sure_pairs(text: str) -> list[str]:
    """The syllable pairs of `text` that are terms of every word they stand in."""
    pairs = map(add, text, text[1:])
    return [p for p in pairs if "가" <= min(p) <= max(p) <= "힣" and p[1] not in _STRIPPED]


def is_question_word(word: str) -> bool:
    if word.startswith(_QUESTION_STEMS):
        return not _NOT_ASKING.match(word)
    return word in _QUESTION_WORDS
