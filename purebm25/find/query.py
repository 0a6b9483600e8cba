"""A query as `find` reads it. Matches, scores, highlights and snippets all come from this."""

from __future__ import annotations

import re
from typing import Iterator, Mapping, NamedTuple, Sequence

from ..search.matcher import Matcher, all_of, other_than
from ..search.query import KEYWORDS, read
from ..text.english import STOP_WORDS
from ..text.lazy import regex
from ..text.phrases import comparable
from .matching import WordScope
from .syntax import Clauses, Item
from .words import TYPED_WORD, Form, Word, phrase_word, words_of

MAX_WORDS = 20_000
MAX_ITEMS = 200  # phrases, and words with a sign, a field or an OR
MAX_UNFINISHED = 40  # characters

_UNFINISHED = regex(f"(?:[A-Za-z]*[0-9][A-Za-z0-9]*(?:[.,-][0-9]+)*|{TYPED_WORD})$")


class Boost(NamedTuple):
    mask: int
    score: float


class Query(NamedTuple):
    text: str  # its plain words, as they were typed or corrected
    words: Sequence[Word]  # of that text; `match` says how many a hit must hold
    terms: Sequence[str]  # that BM25 ranks by
    sequence: Sequence[Word]  # that the second stage looks for, in order
    required: Sequence[Word] = ()  # these count for `match` too
    barred: Sequence[Word] = ()
    corrected: Mapping[str, str] = {}
    unfinished: str = ""  # the last word, if it may go on and nothing starts so
    guesses: Sequence[str] = ()  # terms that rank the completions of the last word
    boosts: Sequence[Boost] = ()

    def may_have_slips(self, scope: WordScope) -> bool:
        return bool(re.search("[ㄱ-ㅣ]", self.text)) or not all(map(scope.is_held, self.words))

    def with_parts(self, scope: WordScope) -> Query:
        """Where any word will do, one that no document holds is searched by its parts."""
        words = [w if scope.is_held(w) else w._replace(forms=w.parts) for w in self.words]
        return self._replace(words=words)


def parse(
    scope: WordScope,
    clauses: Clauses,
    prefix: bool,
    meant: Mapping[str, Sequence[str]] | None = None,
) -> Query:
    """`meant` has the words to search in place of each mistyped one."""
    text, meant = clauses.text, meant or {}
    last = split_last(text)[1] if prefix else ""
    corrected = {typed: words[0] for typed, words in meant.items()}
    if corrected:
        text = re.sub(TYPED_WORD, lambda match: corrected.get(match[0], match[0]), text)
    query = _plain(scope, text)._replace(corrected=corrected)
    for first, *others in meant.values():
        query = _or_else(query, first, [_plain(scope, other) for other in others])
    if last and last not in corrected:
        from .completion import completed

        query = completed(scope, query, _plain)
    return query if clauses == Clauses(clauses.text) else _with_items(scope, query, clauses)


def matches_of(scope: WordScope, query: Query, share: float) -> Matcher:
    """`share` is how much of the words, by rarity, a document must hold; 0 stands for any."""
    live, words = scope.snapshot.live(), [*query.words, *query.required]
    parts = [scope.matcher(word) for word in query.required]
    parts += [other_than(scope.matcher(word), live) for word in query.barred]
    if not words:  # a blank text matches everything, and one of marks alone nothing
        parts.append(Matcher(0 if query.text.strip() else live))
    elif share == 1:
        parts.append(scope.holding_all(words))
    elif share:
        parts.append(scope.holding_share(words, share))
    elif not query.required:
        parts.append(scope.holding_any(words))
    return all_of(parts)


def split_last(text: str) -> tuple[str, str]:
    """What is finished, and the word that is still being typed."""
    match = _UNFINISHED.search(text, max(0, len(text) - MAX_UNFINISHED))
    return (text[: match.start()], match[0]) if match else (text, "")


def without_stop_words(query: Query) -> Query:
    """For plain words that stand beside other English. Alone, stop words would have counted."""
    if all(word.text.lower() in STOP_WORDS and not word.text.isupper() for word in query.words):
        return query._replace(words=[], terms=[])
    return query


def _plain(scope: WordScope, text: str) -> Query:
    if not text.strip():
        return Query(text, [], [], [])
    reading = read(scope.snapshot, text, scope)
    words = words_of(scope, text, reading)
    if len(words) > MAX_WORDS:
        raise ValueError(f"the query has over {MAX_WORDS:,} different words; `search` takes more")
    terms = [*reading.terms, *scope.lacking(words, reading.terms)]
    return Query(text, words, terms, list(_in_sequence(text, words)))


def _in_sequence(text: str, words: Sequence[Word]) -> Iterator[Word]:
    """Among a few keywords a stop word may be a name, as in "will smart"."""
    chunks, left = comparable(text).split() if len(words) < KEYWORDS else [], list(words)
    for chunk in chunks if len(chunks) <= KEYWORDS else ():
        if left and left[0].text.lower() in chunk:
            yield left.pop(0)
        elif chunk in STOP_WORDS:
            yield Word(chunk, (), stem=chunk)
    yield from left


def _or_else(query: Query, text: str, others: Sequence[Query]) -> Query:
    """The word with this text is held by any of the others too."""
    forms = [form for other in others for word in other.words for form in word.forms]
    words = [w.or_else(forms) if w.text == text else w for w in query.words]
    terms = dict.fromkeys([t for other in others for t in other.terms if t not in query.terms])
    return query._replace(words=words, terms=[*query.terms, *terms])


def _with_items(scope: WordScope, query: Query, clauses: Clauses) -> Query:
    groups = [*clauses.choices, *clauses.required_choices]
    if len(clauses.required) + len(clauses.barred) + sum(map(len, groups)) > MAX_ITEMS:
        raise ValueError(f"the query has over {MAX_ITEMS} phrases and words with +, -, : or OR")
    if groups or clauses.required:
        query = without_stop_words(query)
    sought = [item for items in (clauses.required, *groups) for item in items]
    own = {item: _plain(scope, item.text) for item in (*sought, *clauses.barred)}

    def word_of(items: Sequence[Item]) -> Word:
        """Held by any of them. The phrases of one field are looked for together."""
        forms = [Form(words=own[i].words, field=i.field) for i in items if not i.is_phrase]
        for field in dict.fromkeys([item.field for item in items if item.is_phrase]):
            texts = [item.text for item in items if item.is_phrase and item.field == field]
            forms.append(Form(words=[phrase_word(texts)], field=field))
        return Word(" OR ".join([item.text for item in items]), forms)

    return query._replace(
        words=[*query.words, *map(word_of, clauses.choices)],
        terms=[*query.terms, *[term for item in sought for term in own[item].terms]],
        sequence=[*query.sequence, *[word for item in sought for word in own[item].sequence]],
        required=list(map(word_of, [*zip(clauses.required), *clauses.required_choices])),
        barred=[word_of(clauses.barred)] if clauses.barred else [],
    )
