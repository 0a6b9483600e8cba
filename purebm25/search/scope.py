"""The documents that a query is read against: which terms and words they have.

Whatever shapes a query is asked of a scope. So if a filter hides a document, nothing that depends
on it can show in a match, a correction or a suggestion.
"""

from __future__ import annotations

from typing import Any, Callable, Collection, Hashable, Sequence, TypeVar

from ..corpus.lexicon import LAST, summed
from ..corpus.snapshot import Snapshot
from ..engine.masks import size_of
from ..text import korean
from ..text.phrases import comparable
from ..text.words import BROKEN, words_in
from .matcher import Matcher, Tested, all_of

T = TypeVar("T")
Groups = Sequence[Collection[str]]  # a document fits by having one term of each

MANY = 100  # terms; so many are a range of those that there are, and need no looking up
TEXTS_KEPT = 3000
FACTS_KEPT = 20_000
MASKS_KEPT = 50_000_000  # bytes


class Scope:
    """For one query, so it may remember what it has looked up."""

    def __init__(self, snapshot: Snapshot, only: Matcher | None = None) -> None:
        self.snapshot, self.only, self.ranker = snapshot, only, snapshot.ranker()
        self.tokenizer = snapshot.settings.tokenizer
        self.lexicons = [segment.contents.lexicon for segment in snapshot.segments]
        self._masks: dict[tuple[str, ...], int] = {}
        self._texts: dict[int, str] = {}
        self._facts: dict[Any, Any] = (
            snapshot.derived.setdefault("words", {}) if only is None else {}
        )

    def remembered(self, find: Callable[..., T], *arguments: Hashable) -> T:
        """`find(self, *arguments)`, for a fact about a word. Scopes with no filter share these."""
        key = find, arguments
        found = self._facts.get(key)
        if found is None:
            if len(self._facts) >= FACTS_KEPT:
                self._facts.clear()
            found = self._facts[key] = find(self, *arguments)
        return found

    def narrowed(self, matcher: Matcher) -> Matcher:
        return matcher if self.only is None else all_of([self.only, matcher])

    def size(self) -> int:
        return size_of(self.narrowed(Matcher(self.snapshot.live())).all())

    # Terms

    def holders(self, terms: Collection[str]) -> int:
        """The live documents with any of these, hidden ones too."""
        known = tuple(terms if len(terms) > MANY else filter(self.ranker.df, terms))
        mask = self._masks.get(known) if known else 0
        if mask is None:
            mask = self.ranker.holders(known)
            if self.snapshot.size < self.snapshot.slots:
                mask &= self.snapshot.live()
            if len(self._masks) * self.snapshot.slots < MASKS_KEPT:
                self._masks[known] = mask
        return mask

    def fitting(self, groups: Groups) -> int:
        if not all(any(map(self.ranker.df, group)) for group in groups):
            return 0
        mask = self.holders(groups[0]) if groups else self.snapshot.live()
        for group in groups[1:]:
            mask = mask and mask & self.holders(group)
        return mask

    def has_terms(self, terms: Sequence[str]) -> bool:
        """Whether one document has them all."""
        if not terms or not all(map(self.ranker.df, terms)):
            return False
        if len(terms) == 1 and self.only is None:
            return True
        return bool(self.narrowed(Matcher(self.fitting(list(zip(terms))))))

    def df(self, term: str) -> int:
        return (
            self.ranker.df(term)
            if self.only is None
            else size_of(self.only.among(self.holders([term])))
        )

    # Texts

    def text(self, doc: int) -> str:
        """Its searched fields, as words are compared."""
        if doc not in self._texts:
            if len(self._texts) >= TEXTS_KEPT:
                self._texts.clear()
            self._texts[doc] = comparable("\0".join(self.snapshot.texts(doc)))
        return self._texts[doc]

    def has_text(self, terms: Sequence[str], test: Callable[[str], object]) -> bool:
        """Whether a document with all these terms has a text that passes."""
        proposed = self.fitting(list(zip(terms)))
        return bool(self.narrowed(Tested(proposed, lambda doc: bool(test(self.text(doc))))))

    # Words as they are written

    def is_written(self, word: str) -> bool:
        count = sum([lexicon.count(word) for lexicon in self.lexicons])
        if not count or (self.only is None and count > self._stale()):
            return count > 0
        return self.has_text(self.terms_of(word), lambda text: word in words_around(word, text))

    def is_listed(self, start: str) -> bool:
        """Whether any word starts so, in a hidden or removed document too. It only rules out."""
        return any(lexicon.has_start(start) for lexicon in self.lexicons)

    def sure_terms(self, word: str) -> list[str]:
        """Terms of each document in which this word is written; or, in Korean, a word starts so."""
        if self.tokenizer.name != "auto":
            return []
        if word[0] == BROKEN:
            return self.sure_terms(word.split()[1])
        if "가" <= word[0] <= "힣":  # the particle of API를 leaves no term
            return [] if korean.may_start_suffix(word) else [word[0], *korean.sure_pairs(word)[:1]]
        return list(self.tokenizer.word_terms(word)[:1]) if word.isalpha() and word[1:] else []

    def terms_of(self, word: str) -> list[str]:
        """As `sure_terms`, with the rarest last. A whole Korean word has more than its start."""
        terms = self.sure_terms(word)
        if terms and "가" <= word[0] <= "힣":
            terms += [term for term in self.tokenizer(word) if term[-1] != "="]
        return sorted(set(terms), key=self.ranker.df, reverse=True)[-2:]

    def _stale(self) -> int:
        """How many removed documents the lexicons still count."""
        return sum([len(segment.stale) for segment in self.snapshot.segments])


def listed(scope: Scope, first: str, last: str) -> dict[str, int]:
    """The words that start with `first`, with `last` or with anything between, and their counts.

    Hidden and removed documents count here, so a word must be checked before it is shown.
    """
    return summed(lexicon.between(first, last + LAST) for lexicon in scope.lexicons)


def forms_of_root(scope: Scope, root: str) -> dict[str, int]:
    """As `listed`, the Korean words that are this one, alone or with a particle or an ending."""
    return {w: n for w, n in listed(scope, root, root).items() if root in (w, korean.stem(w))}


def words_around(part: str, text: str) -> set[str]:
    """The words of a comparable text that have this in them, and perhaps a few more."""
    if part[0] == BROKEN:
        return words_in([text])
    return words_in([" ".join([c for c in text.split() if part in c])]) if part in text else set()
