"""Which documents hold which words, as masks."""

from __future__ import annotations

from functools import reduce
from math import fsum, inf, log
from operator import or_
from typing import Any, Callable, Iterable

from ...corpus.snapshot import Snapshot
from ...engine.masks import docs_in, mask_of, size_of
from ...text.words import Reading, Word, words_of
from ..bm25 import is_keywords
from ..spellings import bare_nouns


class Holdings:
    """For one query, so it may remember everything."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.ranker = snapshot, snapshot.ranker()
        self._masks: dict[Any, int] = {}
        self._room = 50_000_000 // (snapshot.slots + 100)  # masks that are worth their memory

    def is_known(self, term: str) -> bool:
        return self.ranker.weight(term) is not None

    def any_of(self, terms: Iterable[str]) -> int:
        known = tuple(filter(self.is_known, terms))
        return self._kept(known, lambda: self.ranker.holders(known) & self.snapshot.live())

    def may_fit(self, reading: Reading) -> bool:
        """By the vocabulary alone, which is quick."""
        return all(any(map(self.is_known, group)) for group in reading)

    def fitting(self, reading: Reading) -> int:
        if not reading or not self.may_fit(reading):
            return 0
        mask, sure = -1, {group[0] for group in reading if len(group) == 1}
        for group in sorted(set(reading), key=len):
            if mask and (len(group) == 1 or sure.isdisjoint(group)):
                mask &= self.any_of(group)
        return mask

    def of(self, word: Word) -> int:
        return self._kept(word, lambda: reduce(or_, map(self.fitting, word.readings), 0))

    def words_of(self, text: str) -> list[Word]:
        nouns = bare_nouns(self.snapshot, text) if is_keywords(self.snapshot, text) else ()
        words = words_of(self.snapshot.settings.tokenizer, text)
        # Such a word's first reading is that of its one syllable.
        return [w._replace(readings=w.readings[1:]) if w.text in nouns else w for w in words]

    def of_text(self, text: str) -> int:
        """The documents that hold every word of it."""
        words = self.words_of(text)
        mask = -1 if words else 0
        for word in words:
            mask &= self.of(word) if mask else 0
        return mask

    def rarity(self, mask: int) -> float:
        count = size_of(mask)
        return log(1 + (self.snapshot.size - count + 0.5) / (count + 0.5))

    def holding_share(self, masks: Callable[[], Iterable[int]], share: float) -> int:
        """The documents that are in this share of the masks, each weighted by its rarity."""
        weights = list(map(self.rarity, masks()))
        left, least = fsum(weights), inf
        needed, candidates = share * left * (1 - 1e-9), 0
        for weight in sorted(weights, reverse=True):
            if left >= needed:  # without any of the rarest few, the rest cannot add up
                least = weight
            left -= weight
        for weight, mask in zip(weights, masks()):
            candidates |= mask if weight >= least else 0
        sums = dict.fromkeys(docs_in(candidates), 0.0)
        for weight, mask in zip(weights, masks()):
            for doc in docs_in(mask & candidates):
                sums[doc] += weight
        return mask_of([doc for doc in sums if sums[doc] >= needed], self.snapshot.slots)

    def _kept(self, key: Any, make: Callable[[], int]) -> int:
        mask = self._masks.get(key)
        if mask is None:
            mask = make()
            if not mask or self._room > 0:
                self._masks[key] = mask
                self._room -= bool(mask)
        return mask
