"""A segment: some documents that were indexed together, with their postings, records and words."""

from __future__ import annotations

from array import array
from collections import Counter
from itertools import chain
from typing import AbstractSet, Any, Iterable, NamedTuple, Sequence

from ..engine import merging
from ..engine.inverted import Inverted
from ..errors import blaming
from .documents import Document
from .indexing import index_batch
from .lexicon import Lexicon, count_words, summed
from .records import Records
from .settings import Settings

_NONE: frozenset[int] = frozenset()


class Contents:
    """The part of a segment that no edit changes."""

    def __init__(
        self, inverted: Inverted, records: Records, lexicon: Lexicon, saved: Any = None
    ) -> None:
        self.inverted, self.records, self.lexicon = inverted, records, lexicon
        self.saved = saved  # its bytes in a file, which saving copies as they are
        self.length = sum(inverted.lengths)
        self.dead_words: tuple[frozenset[int], Counter[str]] = _NONE, Counter()  # the latest

    @classmethod
    def of(cls, documents: Iterable[Document], settings: Settings) -> Contents:
        """The documents must have their ids."""
        batch = index_batch(iter(documents), settings)
        return cls(batch.inverted, Records.of(batch.documents), batch.lexicon)

    def __reduce__(self) -> tuple[Any, ...]:
        return Contents, (self.inverted, self.records, self.lexicon)


class Segment(NamedTuple):
    contents: Contents
    ranks: array[int]  # each document's place in the whole index's insertion order
    length: int  # of the live documents, in terms
    token_lists: int  # how many of those have no text
    dead: frozenset[int] = _NONE  # the removed documents
    is_purged: bool = True  # whether nothing is left of them but gaps in the numbers

    @classmethod
    def of(cls, contents: Contents, ranks: Sequence[int], token_lists: int) -> Segment:
        return cls(contents, array("I", ranks), contents.length, token_lists)

    @property
    def inverted(self) -> Inverted:
        return self.contents.inverted

    @property
    def records(self) -> Records:
        return self.contents.records

    @property
    def slots(self) -> int:
        return len(self.ranks)

    @property
    def size(self) -> int:
        return len(self.ranks) - len(self.dead)

    @property
    def stale(self) -> AbstractSet[int]:
        return _NONE if self.is_purged else self.dead

    def without(self, docs: Sequence[int]) -> Segment:
        """These live documents are only marked, which is quick."""
        texts, lengths = self.records.texts, self.inverted.lengths
        token_lists = self.token_lists and [texts[doc] for doc in docs].count(None)
        return self._replace(
            length=max(0, self.length - sum([lengths[doc] for doc in docs])),
            token_lists=self.token_lists - token_lists,
            dead=self.dead.union(docs),
            is_purged=False,
        )

    def dead_words(self, settings: Settings) -> Counter[str]:
        """What the lexicon counts of removed documents. After an edit only the new are read."""
        known, counts = self.contents.dead_words
        if self.is_purged or not known <= self.dead:
            known, counts = _NONE, Counter()
        if unread := self.stale - known:
            counts = counts.copy()
            counts.update(count_words(self.records.searched(d, settings.fields) for d in unread))
            self.contents.dead_words = self.dead, counts
        return counts

    def purged_postings(self, settings: Settings) -> Inverted:
        if self.is_purged:
            return self.inverted
        texts = [t for doc in self.dead for t in self.records.searched(doc, settings.fields)]
        hints = set(chain.from_iterable(settings.tokenizer.many(texts) if texts else ()))
        with blaming(self.inverted.file):
            return merging.purged(self.inverted, self.dead, hints)

    def purged(self, settings: Settings) -> Segment:
        """With no trace of the removed. Leaving gaps is far quicker than numbering anew."""
        if self.is_purged:
            return self
        lexicon = self.contents.lexicon.without(self.dead_words(settings))
        contents = Contents(
            self.purged_postings(settings), self.records.without(self.dead), lexicon
        )
        return self._replace(contents=contents, is_purged=True)

    def compacted(self, settings: Settings) -> Segment:
        """With no trace of the removed, and no gaps."""
        live = [doc for doc in range(self.slots) if doc not in self.dead]
        records = Records.of(list(map(self.records.documents().__getitem__, live)))
        lexicon = self.contents.lexicon.without(self.dead_words(settings))
        contents = Contents(merging.renumbered(self.inverted, self.dead), records, lexicon)
        return Segment.of(contents, [self.ranks[doc] for doc in live], self.token_lists)


def merged(segments: Sequence[Segment], settings: Settings) -> Segment:
    """One segment with the live documents of them all."""
    segments = [segment.compacted(settings) if segment.dead else segment for segment in segments]
    contents = Contents(
        merging.merged([segment.inverted for segment in segments]),
        Records.of([document for segment in segments for document in segment.records.documents()]),
        Lexicon.of(summed(segment.contents.lexicon.all() for segment in segments)),
    )
    ranks = [rank for segment in segments for rank in segment.ranks]
    return Segment.of(contents, ranks, sum([segment.token_lists for segment in segments]))
