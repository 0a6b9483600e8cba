"""One whole state of an index. It never changes, so any number of threads may read it."""

from __future__ import annotations

from functools import partial
from itertools import chain, compress, repeat
from operator import ne, sub
from typing import Any, Iterator, NamedTuple

from ..engine.inverted import Inverted
from ..engine.lanes import Lanes
from ..engine.masks import docs_in, flags_of, mask_of, spread
from ..engine.ranker import Ranker
from ..engine.scoring import Scoring
from ..errors import blaming
from ..text.tokenizer import Tokenizer
from .metadata import field_texts
from .records import Records


class Settings(NamedTuple):
    scoring: Scoring
    fields: dict[str, int]
    tokenizer: Tokenizer
    tokenizer_named: bool  # if not, an index of token lists refuses a string as a query


class Snapshot:
    """Whatever is made on first use comes out equal if threads race to make it."""

    def __init__(
        self,
        settings: Settings,
        records: Records,
        inverted: Inverted,
        sources: Any = None,
        lanes: Lanes | None = None,
    ) -> None:
        self.settings, self.records, self.inverted = settings, records, inverted
        self.sources = sources  # None, or a function that gives them as JSON text
        self.size, self.slots = inverted.size, inverted.slots
        self._lanes = lanes  # an earlier state's term cache, which may still serve
        self._ranker: Ranker | None = None
        self._live: int | None = None
        self._order: list[int] | None = None
        self._runs: list[slice] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        sources = self.sources and partial(str, self.sources())
        return Snapshot, (self.settings, self.records.folded(), self.folded(), sources)

    def but(self, **changes: Any) -> Snapshot:
        """The next state, which keeps what it can of this one's caches."""
        lanes = self._ranker.base_lanes if self._ranker else self._lanes
        parts = {name: getattr(self, name) for name in ("settings", "records", "inverted")}
        return Snapshot(**{**parts, "sources": self.sources, "lanes": lanes, **changes})

    def ranker(self) -> Ranker:
        if self._ranker is None:
            scoring = self.settings.scoring
            if scoring.variant == "okapi":  # its idf needs every term's df
                self.inverted = self.folded()  # equal in all that a caller can see
            self._ranker = Ranker(self.inverted, scoring, self._lanes)
        return self._ranker

    def live(self) -> int:
        """A mask of all the documents."""
        if self._live is None:
            gone = mask_of(self.records.removed, self.slots)
            if self.size + len(self.records.removed) < self.slots:
                gone |= self.records.base.gaps(self.inverted.base.lengths)
            self._live = ((1 << 8 * self.slots) - 1) ^ gone
        return self._live

    def order(self) -> list[int]:
        """The documents in insertion order."""
        if self._order is None:
            self._order = self.in_order(self.live())
        return self._order

    def in_order(self, mask: int) -> list[int]:
        inverted = self.inverted
        ranks = [*inverted.base.ranks, *inverted.tail.ranks] if inverted.tail.ranks else None
        return sorted(docs_in(mask), key=(ranks or inverted.base.ranks).__getitem__)

    def sample(self, mask: int, count: int) -> Iterator[int]:
        """`spread` over the insertion order, so that it is the sample of a fresh build."""
        order, flags = self.order(), flags_of(mask, self.slots)
        if self._runs is None:  # of consecutive numbers, of which an edit makes only a few
            is_start = map(ne, map(sub, order, [-2, *order]), repeat(1))
            starts = [*compress(range(len(order)), is_start), len(order)]
            self._runs = [slice(order[a], order[b - 1] + 1) for a, b in zip(starts, starts[1:])]
        return map(order.__getitem__, spread(b"".join(map(flags.__getitem__, self._runs)), count))

    def texts(self, doc: int) -> list[str]:
        """The document's searched fields."""
        _, text, metadata = self.records.get(doc)
        return [piece for piece, _ in field_texts(text, metadata, self.settings.fields)]

    def folded(self) -> Inverted:
        """The postings in one piece, with nothing of removed documents."""
        inverted, hints = self.inverted, set()
        dead = inverted.dead()
        if len(dead) * 20 <= self.size:  # for more, one pass over the postings is quicker
            texts = list(chain.from_iterable(map(self.texts, dead)))
            hints = set(chain.from_iterable(self.settings.tokenizer.many(texts) if texts else ()))
        with blaming(inverted.base.file):
            return inverted.folded(hints)
