"""One whole state of an index. It never changes, so any number of threads may read it."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from functools import partial
from itertools import accumulate, compress, repeat
from operator import is_
from typing import Any, Callable, Iterable, Mapping, NamedTuple, Sequence

from ..engine.lanes import Lanes
from ..engine.masks import docs_in, mask_of
from ..engine.ranker import Ranker, Statistics
from .documents import Document, Id, parse_id
from .lexicon import summed
from .metadata import Metadata
from .segment import Segment
from .settings import Settings


class Counters(NamedTuple):
    """What the next added document gets."""

    next_rank: int = 0
    next_id: int = 0
    retired: frozenset[int] = frozenset()  # removed ids that `next_id` has yet to pass


class Snapshot:
    """A list of segments. Documents are numbered through them all, the removed ones too.

    Whatever is made on first use comes out equal if threads race to make it.
    """

    def __init__(
        self,
        settings: Settings,
        segments: Sequence[Segment] = (),
        counters: Counters = Counters(),  # noqa: B008
        sources: Callable[[], str] | None = None,
        heads: Mapping[str, bytes] | None = None,
        lanes: Sequence[Lanes] = (),
        saved: Any = None,
    ) -> None:
        self.settings, self.segments, self.counters = settings, tuple(segments), counters
        self.sources = sources  # gives the text of `Index.sources`
        self.heads = heads or {}  # of the files that the index came from or went to, by real path
        self.saved = saved  # the file that has just this state, if one has
        *self.firsts, self.slots = accumulate([segment.slots for segment in segments], initial=0)
        self.size = sum([segment.size for segment in segments])
        self.token_lists = sum([segment.token_lists for segment in segments])
        self._records = [segment.records for segment in segments]
        self._lanes = lanes  # an earlier state's term caches, which may still serve
        self.derived: dict[Any, Any] = {}  # what is made from this state alone
        self._ranker: Ranker | None = None
        self._live: int | None = None
        self._ranks: array[int] | None = None
        self._order: list[int] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        segments = [segment.purged(self.settings) for segment in self.segments]
        sources = self.sources and partial(str, self.sources())
        return Snapshot, (self.settings, segments, self.counters, sources, self.heads)

    def replaced(self, **changes: Any) -> Snapshot:
        """The next state, which keeps what it can of this one's caches."""
        names = "settings", "segments", "counters", "sources", "heads"
        lanes = [run.lanes for run in self._ranker.runs] if self._ranker else self._lanes
        return Snapshot(**{**{n: getattr(self, n) for n in names}, "lanes": lanes, **changes})

    def is_like(self, other: Snapshot) -> bool:
        """Whether no edit lies between them."""
        is_same = self.settings is other.settings and self.sources is other.sources
        return is_same and self.segments == other.segments and self.counters == other.counters

    # Documents by number and by id

    def locate(self, doc: int) -> tuple[int, int]:
        """Which segment has the document, and its number there."""
        at = bisect_right(self.firsts, doc) - 1
        return at, doc - self.firsts[at]

    def by_segment(self, docs: Iterable[int]) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for at, local in map(self.locate, docs):
            found.setdefault(at, []).append(local)
        return found

    def record(self, doc: int) -> tuple[Id, str | None, Metadata]:
        """With the stored metadata itself, which must be copied before a caller sees it."""
        at, local = self.locate(doc)
        records = self._records[at]
        return records.ids[local], records.texts[local], records.metadata[local]

    def document(self, doc: int) -> Document:
        """As it would be indexed again."""
        doc_id, text, metadata = self.record(doc)
        return Document(doc_id, text, (), metadata, self.origin(doc))

    def texts(self, doc: int) -> list[str]:
        """The document's searched fields."""
        at, local = self.locate(doc)
        return self._records[at].searched(local, self.settings.fields)

    def origin(self, doc: int) -> int:
        at, local = self.locate(doc)
        return self._records[at].origins[local]

    def length_of(self, doc: int) -> int:
        at, local = self.locate(doc)
        return self.segments[at].inverted.lengths[local]

    def ids(self) -> list[Any]:
        """For every number."""
        return [doc_id for records in self._records for doc_id in records.ids]

    def find(self, ids: Sequence[Any]) -> list[int | None]:
        """Each id's document, or None."""
        found: dict[Any, int] = {}
        for first, segment in zip(self.firsts, self.segments) if ids else ():
            numbers, dead = segment.records.numbers, segment.dead
            for doc_id in filter(numbers.__contains__, ids):
                if numbers[doc_id] not in dead:
                    found[doc_id] = first + numbers[doc_id]
        return list(map(found.get, ids))

    def numbers(self, ids: Sequence[Id]) -> list[int]:
        docs: list[Any] = self.find(ids)
        for doc_id in compress(ids, map(is_, docs, repeat(None))):
            raise KeyError(f"no document has the id {doc_id!r}; check with `id in index`")
        return docs

    def number(self, doc_id: Any) -> int:
        return self.numbers([parse_id(doc_id)])[0]

    # The live documents and their order

    def live(self) -> int:
        """A mask of all the documents."""
        if self._live is None:
            dead = (first + d for first, s in zip(self.firsts, self.segments) for d in s.dead)
            self._live = ((1 << 8 * self.slots) - 1) ^ mask_of(dead, self.slots)
        return self._live

    def ranks(self) -> array[int]:
        """Every document's place in the insertion order."""
        if self._ranks is None:
            self._ranks = array("I", b"".join([s.ranks.tobytes() for s in self.segments]))
        return self._ranks

    def in_order(self, mask: int) -> list[int]:
        return sorted(docs_in(mask), key=self.ranks().__getitem__)

    def order(self) -> list[int]:
        """All the documents, in insertion order."""
        if self._order is None:
            self._order = self.in_order(self.live())
        return self._order

    # Terms

    def ranker(self) -> Ranker:
        if self._ranker is None:
            scoring = self.settings.scoring
            statistics = Statistics(self.size, sum([segment.length for segment in self.segments]))
            if scoring.variant == "okapi":  # its idf needs every term's df
                mean_idf = scoring.mean_idf(self.size, self.dfs().values())
                statistics = statistics._replace(mean_idf=mean_idf)
            self._ranker = Ranker(self.segments, statistics, scoring, self._lanes)
            self._lanes = ()
        return self._ranker

    def dfs(self) -> dict[str, int]:
        """Each term, with the number of documents that hold it."""
        return summed(segment.purged_postings(self.settings).dfs() for segment in self.segments)

    def tfs(self, terms: Iterable[str], docs: Sequence[int]) -> list[list[int]]:
        """For each term, its tf in each of these documents."""
        if len(self.segments) == 1:
            return [self.segments[0].inverted.tfs(term, docs) for term in terms]
        groups = self.by_segment(docs)
        grouped = [self.firsts[at] + local for at in groups for local in groups[at]]
        places = list(map({doc: place for place, doc in enumerate(grouped)}.__getitem__, docs))
        parts = [(self.segments[at].inverted.tfs, locals) for at, locals in groups.items()]
        rows = ([tf for tfs, locals in parts for tf in tfs(term, locals)] for term in terms)
        return [list(map(row.__getitem__, places)) for row in rows]
