"""A query's words, and the forms in which a document may hold each. docs/find.md has the rules."""

from __future__ import annotations

from operator import add
from typing import Collection, Container, Iterator, NamedTuple, Sequence

from ..search.query import Reading
from ..search.scope import Groups, Scope
from ..search.spelling import Spelling, noun_in
from ..text import korean, languages
from ..text.characters import shape
from ..text.phrases import Phrase, comparable
from ..text.splitter import Token
from ..text.words import LETTER, MARK
from . import patterns
from .patterns import Pattern

TYPED_WORD = rf"[ㄱ-ㅣ가-힣]+|(?:(?!\d){LETTER}|{MARK})+"

_AUXILIARIES = tuple("있 않 없다 없었 했 하였 됐 되었 이었".split())


class Form(NamedTuple):
    """One way to hold a word: by its terms, as a phrase, or by holding all of some other words.

    The postings propose the documents that have a term of each of the `groups`. If there is a
    `pattern`, the text must show it too.
    """

    groups: Groups = ()
    pattern: Pattern | None = None
    doubts: Collection[str] | None = None  # if given, only a text with one of these need be read
    phrases: Sequence[Phrase] = ()  # any of which will do
    words: Sequence[Word] = ()
    field: str = ""  # in which those words must stand
    is_verb: bool = False


class Word(NamedTuple):
    text: str
    forms: Sequence[Form]  # a document holds the word in any of them
    parts: Sequence[Form] = ()  # what is searched if no document does, where any word will do
    terms: Sequence[str] = ()  # its own, of those that rank
    stem: str = ""  # letters that most of its forms start with
    typed: str = ""  # what a text has if it has the word as it was typed, but for a particle

    def or_else(self, forms: Sequence[Form]) -> Word:
        return self._replace(forms=[*self.forms, *forms]) if forms else self


def words_of(scope: Scope, text: str, reading: Reading) -> list[Word]:
    """The distinct words that count, which stop words and question words do not."""
    words = _words(scope, reading) or [term_word(term) for term in dict.fromkeys(reading.terms)]
    for spelling in reading.spellings:
        words = [w.or_else(_spelled(spelling)) if w.text == spelling.word else w for w in words]
    tokenizer = scope.tokenizer
    for needed, others in tokenizer.synonyms_in(text) if tokenizer.name == "auto" else ():
        parsed = map(tokenizer.parse, others)
        forms = [Form(words=_words(scope, Reading(p.terms, p.helpers, p))) for p in parsed]
        words = [w if needed.isdisjoint(tokenizer(w.text)) else w.or_else(forms) for w in words]
    return words


def phrase_word(texts: Sequence[str]) -> Word:
    """Held by any of these phrases."""
    phrases = list(map(Phrase, texts))
    return Word(" OR ".join(texts), [Form(pattern=patterns.Quoted(phrases), phrases=phrases)])


def noun_form(noun: str) -> Form:
    """Of two syllables or more, with any particle, in a compound, or otherwise spaced."""
    pattern, root = patterns.Noun(noun), korean.stem(noun)
    if len(noun) == 2:
        # Its pair is a term where it is written, and also before a lone syllable: 는밤 in 헤는 밤.
        return Form([[noun]], pattern, doubts=[noun[1] + "="])
    # A document has no pair for an end that was cut off with what follows, as in 카이로부터.
    *groups, last = cover(noun)
    if len(root) < len(noun) and noun[len(root) :] not in tuple("가의과도인"):
        last += (root[-2:] if len(root) > 1 else noun[:2],)
    return Form([*groups, last], pattern)


def cover(stem: str) -> list[tuple[str, ...]]:
    """A pair over each syllable, which a text has however it spaces the word."""
    pairs = tuple(map(add, stem, stem[1:]))
    inner = [pairs[at - 1 : at + 1] for at in range(2, len(stem) - 2)]
    return [pairs[:1], *inner, pairs[-1:]] if len(pairs) > 1 else [pairs]


def needle_of(term: str) -> str:
    """The letters that a text has where it has this term."""
    needle = term.rstrip("=*").lower() or term
    is_cut = needle.isascii() and len(needle) > 3 and needle[-1] in "ie"  # studi, hope
    return needle[:-1] if is_cut else needle


def term_word(term: str) -> Word:
    return Word(term, [Form([[term]])], terms=[term], stem=needle_of(term))


def _words(scope: Scope, reading: Reading) -> list[Word]:
    parsed = reading.parsed
    if parsed is None:
        return []
    wanted = set(parsed.terms) - parsed.helpers
    found: dict[str, Word] = {}
    for token in [token for chunk in parsed.chunks for token in chunk.tokens]:
        text = token.text
        if text in found:
            continue
        if "가" <= text[0] <= "힣" and min(text) >= "가":
            if not wanted.isdisjoint([*token.terms, text[0] + "="]):
                noun = (
                    _noun_in_sentence(scope, text)
                    if reading.nouns is None
                    else reading.nouns.get(text)
                )
                found[text] = _korean(scope, token, noun or "")
        elif shape(text[0]) in "CTp":
            found.update((letter.text, letter) for letter in _letters(token.terms, wanted))
        elif not wanted.isdisjoint([*token.terms, *[t for p in token.parts for t in p.terms]]):
            found[text] = _name(token, wanted)
    for join in parsed.joins:  # the 새 of 새 차, or the Connell of O'Connell
        form = Form([join.terms]) if join.terms[0].isascii() else noun_form(join.terms[0])
        for text in [t for t in found if t in join.text and (len(t) == 1 or t.isascii())]:
            found[text] = found[text].or_else([form])
    words = list(found.values())
    return [word for word in words if not _is_grammar(word.text)] or words


def _noun_in_sentence(scope: Scope, word: str) -> str:
    """There, 물의 is as likely to be one syllable and a particle, so it is read both ways."""
    return "" if len(word) == 2 or len(korean.stem(word)) == 1 else noun_in(scope, word)


def _is_grammar(word: str) -> bool:
    """As 것을 is, and the 하나요 of a question."""
    if word.startswith(_AUXILIARIES) or (word[0] in "하해합되됩돼" and word in korean.SUFFIXES):
        return word != "하자"
    if word[0] not in korean.GRAMMATICAL:
        return False
    return korean.is_one_syllable(word) or (len(word) > 2 and len(korean.stem(word)) == 1)


def _korean(scope: Scope, token: Token, noun: str) -> Word:
    """`noun` is given if the documents show that the word's end is no particle or ending."""
    word, terms = token.text, token.terms
    root = noun or korean.stem(word)
    verb: list[Form] = []
    if not noun and word[-1] in korean.VERB_ENDS:
        from .conjugation import verb_forms

        verb = verb_forms(word)
    suffix = word[len(root) :]
    may_be_noun = suffix.startswith(("이", "입", "마다", "보다")) or (
        suffix[:1] == "였" and root[1:]
    )
    is_verb = verb and word[-1] == "다" and not may_be_noun
    if is_verb:  # as it stands, it may be a noun too
        forms = [*verb, noun_form(word)]
    elif len(root) > 1:
        forms = [noun_form(root), *([] if may_be_noun else verb)]  # which would only repeat it
        if len(root) > 2 and len(longer := korean.possible_noun(word)) > len(root):
            forms.append(noun_form(longer))  # 연차 휴가 has 연차휴가, but no pair of 연차휴
    else:
        forms = [*_syllable_forms(scope, word), *verb]
    pairs = [term for term in terms if len(term) == 2 and term[1] != "="]
    parts = list(map(noun_form, pairs))
    if korean.is_one_syllable(word):
        parts = [Form([[root]], patterns.HangulWord([root], bool), ())]
    return Word(word, forms, parts, terms, root, word if is_verb else root)


def _syllable_forms(scope: Scope, word: str) -> list[Form]:
    """For a word that may be one syllable and a suffix, as 책을 is and 회의 seems."""
    root = word[0]
    # With these particles it has no term of its own. But 제도 is a noun, and no 제.
    pairs = [pair for pair in [root + end for end in "의도로과만"] if scope.ranker.df(pair)]
    nouns = [pair for pair in pairs if noun_in(scope, pair)]

    def is_form(other: str) -> bool:
        is_noun = other[:2] in nouns and root + "=" not in korean.terms(other)
        return len(korean.stem(other)) == 1 and not is_noun

    pattern = patterns.HangulWord([root], is_form, size=1)
    if root in korean.GRAMMATICAL:  # which has no term to show that it stands alone
        forms = [Form([[root]], pattern)] if _is_grammar(word) else []
    else:
        forms = [Form([[root + "="]], pattern, doubts=())]
    if not korean.is_one_syllable(word):
        return [*forms, noun_form(korean.possible_noun(word) or word[:2])]
    if len(word) == 2:  # as it stands, it may be a name too: 샤를, 한은
        forms.append(noun_form(word))
    return [*forms, Form([[root], [pair for pair in pairs if pair not in nouns]], pattern)]


def _letters(terms: Sequence[str], wanted: Container[str]) -> Iterator[Word]:
    """Without spaces there is no telling where words end, so each letter counts as one."""
    letters, pairs = terms[: len(terms) // 2 + 1], terms[len(terms) // 2 + 1 :]
    for at, letter in enumerate(letters):
        group = [t for t in (letter, *pairs[max(0, at - 1) : at + 1]) if t in wanted]
        if group:
            text = "".join(letters[max(0, at - 1) : at + 2]) + (" " if at == 0 else "")
            yield Word(text, [Form([group])], terms=group, stem=letter)


def _name(token: Token, wanted: Container[str]) -> Word:
    """A word, a number with its unit, or a name with parts, as e-mail is."""
    text, terms = token.text, token.terms
    wholes = [term for term in terms if term[-1] != "*"]
    wholes += [term for part in token.parts if part.text == text for term in part.terms]
    # Other languages find a word's inflections under its beginning.
    wholes += [t for t in languages.beginnings(terms[0])[-1:] if t in wanted] if terms else []
    firsts = [part.terms[0] for part in token.parts if part.text != text and part.terms]
    parts, has_unit = [term for term in firsts if term in wanted], "H" in shape(text)
    # 1989년 is held by 1989 alone, but 5만원 not by 5, nor A4 by an a and a 4.
    long_parts = [part for part in parts if len(part) > (2 if has_unit else 1)]
    forms = [Form([wholes])]
    if long_parts and (long_parts == parts or has_unit):
        is_amount = has_unit and len(long_parts) == 1 and long_parts[0].isdigit()
        forms.append(
            Form(list(zip(long_parts)), patterns.Bare(long_parts[0]) if is_amount else None)
        )
    typed = comparable(text)
    stem = needle_of(terms[0]) if terms and not token.parts else typed
    return Word(text, forms, [Form([long_parts])], [*wholes, *parts], stem, typed)


def _spelled(spelling: Spelling) -> list[Form]:
    groups = list(zip(spelling.terms))
    if "가" <= spelling.word[0] <= "힣":  # a verb, which has all its forms already
        return []
    if spelling.terms[0][-1] == "*":
        return [Form(groups, patterns.Akin(comparable(spelling.word)))]
    return [Form(groups, patterns.Regex(spelling.pattern) if spelling.pattern else None)]
