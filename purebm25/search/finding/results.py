"""`Results`: what `find` returns."""

from __future__ import annotations

from itertools import count, islice
from typing import Any, Iterator, Pattern, Sequence, overload

from ...corpus.documents import Id
from ...engine.ranker import Ranked
from ...text.phrases import comparable
from ...text.snippets import Snippet
from .. import marking
from ..bm25 import Hit, hits_of
from .ranking import Order
from .reranking import WEIGHTS


class Results(Sequence[Hit]):
    """Every match, in order. It holds its own state of the index, and works out only what is asked.

    `results[:10]` is the first page and `len(results)` the exact total.
    """

    def __init__(
        self, order: Order, corrected: dict[str, str], unfinished: Pattern[str] | None
    ) -> None:
        self.corrected = dict(corrected)  # each typed word, and the one searched in its place
        self._order, self._unfinished, self._snapshot = order, unfinished, order.ranking.snapshot
        self._ranked: list[Ranked] = []
        self._is_whole = False
        self._size: int | None = None
        self._docs: dict[Id, int] = {}  # of the hits handed out, which saves reading every id

    def __len__(self) -> int:
        if self._size is None:
            self._size = self._order.size()
        return self._size

    def __bool__(self) -> bool:
        return bool(self._first(1))

    def __repr__(self) -> str:
        return f"<Results: {len(self):,} documents>"

    @overload
    def __getitem__(self, at: int) -> Hit: ...

    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...

    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        part = at if isinstance(at, slice) else slice(at, at + 1 or None)
        is_near = part.stop is not None and min(part.start or 0, part.stop, part.step or 1) >= 0
        ranked = self._first(part.stop if is_near else len(self))[part]
        hits = hits_of(self._snapshot, ranked)
        self._docs.update((hit.id, doc) for hit, (_, _, doc) in zip(hits, ranked))
        if not isinstance(at, slice) and not hits:
            raise IndexError(f"there is no hit {at}; there are {len(self):,}")
        return hits if isinstance(at, slice) else hits[0]

    def __iter__(self) -> Iterator[Hit]:
        for start in count(0, 10):
            page = self[start : start + 10]
            yield from page
            if len(page) < 10:
                break

    def facets(self, key: Any) -> dict[Any, int]:
        """How many of all the matches have each value of a metadata key, commonest first."""
        from .ordering import facets

        return facets(self._snapshot, self._order.mask(), key)

    def sorted_by(self, key: Any, reverse: bool = False) -> Results:
        """Equal values stay in order of relevance, and documents without the key come last."""
        from .ordering import Sorted

        return Results(Sorted(self._order, key, reverse), self.corrected, self._unfinished)

    def one_per(self, key: Any) -> Results:
        """The first hit with each value of a metadata key, and every hit that lacks the key."""
        from .ordering import OnePer

        return Results(OnePer(self._order, key), self.corrected, self._unfinished)

    def highlight(self, hit: Hit | Id, field: str = "text") -> list[tuple[int, int]]:
        """Spans of a searched field that hold what was found, corrections and completions too."""
        doc = self._doc(hit)
        return marking.highlight(self._snapshot, self._terms_in(doc), doc, field)

    def snippet(self, hit: Hit | Id, width: int = 160, field: str = "text") -> Snippet:
        doc = self._doc(hit)
        return marking.snippet(self._snapshot, self._terms_in(doc), doc, width, field)

    def signals(self, hit: Hit | Id) -> dict[str, tuple[float, float]]:
        """Each signal of the second stage with its weight. Empty for a hit that it did not read."""
        read = self._order.ranking.head().get(self._doc(hit))
        return dict(zip(WEIGHTS._fields, zip(read[1], WEIGHTS))) if read else {}

    @property
    def terms(self) -> list[str]:
        """Those that BM25 ranked by."""
        return self._order.ranking.terms[:]

    def _first(self, wanted: int) -> list[Ranked]:
        """At least this many, if there are. No generator is kept, so threads may share `self`."""
        ranked = self._ranked
        if len(ranked) < wanted and not self._is_whole:
            wanted = min(max(wanted, 3 * len(ranked)), self._snapshot.size + 1)
            ranked = list(islice(self._order.within(-1), wanted))
            if len(ranked) >= len(self._ranked):
                self._ranked, self._is_whole = ranked, len(ranked) < wanted
        return ranked

    def _doc(self, hit: Hit | Id) -> int:
        doc_id = hit.id if isinstance(hit, Hit) else hit
        return self._docs[doc_id] if doc_id in self._docs else self._snapshot.records.number(doc_id)

    def _terms_in(self, doc: int) -> list[str]:
        if not self._unfinished:
            return self.terms
        words = self._unfinished.findall(comparable("\n".join(self._snapshot.texts(doc))))
        return self.terms + [
            t for word in set(words) for t in self._snapshot.settings.tokenizer(word)
        ]
