"""Which documents hold a query's words."""

from __future__ import annotations

from math import fsum, log
from typing import Mapping, Sequence

from ..corpus.records import Records
from ..corpus.snapshot import Snapshot
from ..engine.masks import docs_in, docs_of, flags_of, mask_of, size_of, without
from ..search.filters import having_phrases
from ..search.matcher import Matcher, all_of, any_of
from ..search.scope import Scope
from ..text.characters import normalize
from ..text.phrases import comparable
from .patterns import Pattern
from .words import Form, Word

WORDS_KEPT = 100  # whose matchers are held at once, as each has masks
MAX_KEPT = 100  # characters, for each document
MAX_WEIGHED = 1000  # words, where `match` is a share


class WordScope(Scope):
    def __init__(self, snapshot: Snapshot, only: Matcher | None) -> None:
        super().__init__(snapshot, only)
        # By the identity of each word, which is kept so that no other can take its identity.
        self._matchers: dict[int, tuple[Word, Matcher]] = {}
        self._held: dict[int, tuple[Word, bool]] = {}

    def matcher(self, word: Word) -> Matcher:
        """Hidden documents may be among its matches."""
        if id(word) in self._matchers:
            return self._matchers[id(word)][1]
        matcher = self.of_forms(word.forms)
        if len(self._matchers) < WORDS_KEPT:
            self._matchers[id(word)] = word, matcher
        return matcher

    def is_held(self, word: Word) -> bool:
        if id(word) not in self._held:
            self._held[id(word)] = word, bool(self.narrowed(self.matcher(word)))
        return self._held[id(word)][1]

    def of_forms(self, forms: Sequence[Form]) -> Matcher:
        """The documents with any of these."""
        return any_of([self._of_form(form) for form in forms])

    def holding_any(self, words: Sequence[Word]) -> Matcher:
        if len(words) <= WORDS_KEPT:
            return any_of(list(map(self.matcher, words)))
        left = live = self.snapshot.live()
        for matcher in map(self.matcher, words):
            left ^= matcher.among(left)
            if not left:
                break
        return Matcher(live ^ left)

    def holding_all(self, words: Sequence[Word]) -> Matcher:
        if len(words) <= WORDS_KEPT:
            return all_of(list(map(self.matcher, words)))
        mask = self.snapshot.live()
        for word in words:
            mask = mask and self.matcher(word).among(mask)
        return Matcher(mask)

    def holding_share(self, words: Sequence[Word], share: float) -> Matcher:
        if len(words) > MAX_WEIGHED:
            raise ValueError(
                f'a share takes up to {MAX_WEIGHED:,} different words; use match="any"'
            )
        masks = [self.narrowed(self.matcher(word)).all() for word in words]
        return Matcher(self.in_share(masks, share, self.snapshot.live()))

    def in_share(self, masks: Sequence[int], share: float, among: int) -> int:
        """The documents that are in this share of the masks, each weighted by its rarity."""
        size = self.size()
        weights = [rarity(size_of(mask), size) for mask in masks]
        left = fsum(weights)
        needed, candidates = share * left * (1 - 1e-9), 0
        for at in sorted(range(len(masks)), key=weights.__getitem__, reverse=True):
            if left >= needed:  # without any of the rarest few, the rest cannot add up
                candidates |= masks[at]
            left -= weights[at]
        candidates &= among
        sums = dict.fromkeys(docs_in(candidates), 0.0)
        for weight, mask in zip(weights, masks):
            for doc in docs_in(mask & candidates):
                sums[doc] += weight
        return mask_of([doc for doc in sums if sums[doc] >= needed], self.snapshot.slots)

    def lacking(self, words: Sequence[Word], terms: Sequence[str]) -> list[str]:
        """Terms for the forms of verbs that would match with none of `terms`, and so score 0."""
        verbs = [
            form for word in words if word.text[-1] >= "가" for form in word.forms if form.is_verb
        ]
        starts = {term[0] for form in verbs for term in form.groups[0] if self.has_terms([term])}
        return [start for start in sorted(starts.difference(terms)) if self.has_terms([start])]

    def _of_form(self, form: Form) -> Matcher:
        if form.phrases:
            return having_phrases(self.snapshot, form.phrases, any)
        if form.field and form.words:
            from .fields import holding_in

            return holding_in(self, form.field, form.words)
        if not form.groups:
            return self.holding_all(form.words) if form.words else Matcher(0)
        candidates = self.fitting(form.groups)
        if form.pattern is None or not candidates:
            return Matcher(candidates)
        certain = 0 if form.doubts is None else without(candidates, self.holders(form.doubts))
        is_hangul = any(term[0] >= "가" for term in form.groups[0])  # which has no letter case
        return _Reader(self.snapshot, form.pattern, is_hangul, candidates, certain)


class _Reader(Matcher):
    """Of the documents whose text shows a pattern."""

    def __init__(
        self, snapshot: Snapshot, pattern: Pattern, is_hangul: bool, candidates: int, certain: int
    ) -> None:
        self._snapshot, self._pattern, self._fields = snapshot, pattern, snapshot.settings.fields
        self._reads_as_it_stands = is_hangul and "text" in self._fields
        super().__init__(candidates, certain=certain)

    def confirm(self, doc: int) -> bool:
        at, local = self._snapshot.locate(doc)
        return not self._lacking(self._snapshot.segments[at].records, [local])

    def confirmed(self, doubtful: int) -> int:
        flags, snapshot = bytearray(flags_of(doubtful)), self._snapshot
        for first, segment in zip(snapshot.firsts, snapshot.segments):
            docs = docs_of(flags[first : first + segment.slots])
            for doc in self._lacking(segment.records, docs):
                flags[first + doc] = 0
        return int.from_bytes(flags, "little")

    def _lacking(self, records: Records, docs: list[int]) -> list[int]:
        """A list of tokens is never among them, having no text to say so."""
        is_in, texts, fields = self._pattern.is_in, records.texts, self._fields
        if self._reads_as_it_stands:
            docs = [doc for doc in docs if (text := texts[doc]) is not None and not is_in(text)]
            return [
                d
                for d in docs
                if not ((rest := _beyond_the_text(records, d, fields)) and is_in(rest))
            ]
        docs = [doc for doc in docs if texts[doc] is not None]
        return [d for d in docs if not is_in(comparable("\0".join(records.searched(d, fields))))]


def _beyond_the_text(records: Records, doc: int, fields: Mapping[str, int]) -> str:
    """The searched fields, normalised, apart from a text that is normal as it stands.

    That is nearly always little or nothing, and slower to find out than to keep.
    """
    known: dict[int, str] = records.derived.setdefault("beyond the text", {})
    rest = known.get(doc)
    if rest is None:
        pieces = map(normalize, records.searched(doc, fields))
        rest = "\0".join([piece for piece in pieces if piece != records.texts[doc]])
        if len(rest) <= MAX_KEPT:
            known[doc] = rest
    return rest


def rarity(count: int, size: int) -> float:
    return log(1 + (size - count + 0.5) / (count + 0.5))
