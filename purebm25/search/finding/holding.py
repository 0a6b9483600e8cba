"""Which documents hold which words, as masks."""

from __future__ import annotations

from math import fsum, log
from typing import Iterable, Sequence

from ...corpus.snapshot import Snapshot
from ...engine.masks import docs_in, mask_of, size_of
from ...text.words import Reading, Word, words_of


class Holdings:
    """For one query, so it may remember everything."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.ranker = snapshot, snapshot.ranker()
        self._masks: dict[tuple[str, ...], int] = {}
        self._room = 50_000_000 // (snapshot.slots + 100)  # masks that are worth their memory

    def is_known(self, term: str) -> bool:
        return self.ranker.weight(term) is not None

    def any_of(self, terms: Iterable[str]) -> int:
        known = tuple(filter(self.is_known, terms))
        mask = self._masks.get(known)
        if mask is None:
            mask = self.ranker.holders(known) & self.snapshot.live() if known else 0
            if len(self._masks) < self._room:
                self._masks[known] = mask
        return mask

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
        mask = 0
        for reading in word.readings:
            mask |= self.fitting(reading)
        return mask

    def of_text(self, text: str) -> int:
        """The documents that hold every word of it."""
        words = words_of(self.snapshot.settings.tokenizer, text)
        mask = -1 if words else 0
        for word in words:
            mask &= self.of(word) if mask else 0
        return mask

    def rarity(self, mask: int) -> float:
        count = size_of(mask)
        return log(1 + (self.snapshot.size - count + 0.5) / (count + 0.5))

    def holding_share(self, masks: Sequence[int], share: float) -> int:
        """The documents that are in this share of the masks, each weighted by its rarity."""
        weighted = sorted([(self.rarity(mask), mask) for mask in masks], key=lambda pair: -pair[0])
        left = total = fsum([weight for weight, _ in weighted])
        needed, candidates = share * total * (1 - 1e-9), 0
        for weight, mask in weighted:  # without any of the rarest few, the rest cannot add up
            if left >= needed:
                candidates |= mask
            left -= weight
        sums = dict.fromkeys(docs_in(candidates), 0.0)
        for weight, mask in weighted:
            for doc in docs_in(mask & candidates):
                sums[doc] += weight
        return mask_of([doc for doc in sums if sums[doc] >= needed], self.snapshot.slots)
