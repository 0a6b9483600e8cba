"""`Results`: what `find` returns."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, Iterator, Sequence, overload

from ..corpus.documents import Id
from ..engine.ranker import Ranked
from ..search.bm25 import Hit, hits_of, record_of, whole_number
from ..search.filters import make_filter
from ..search.marking import field_text
from ..text import snippets
from ..text.snippets import Snippet
from .marks import Marks
from .ranking import Order
from .reranking import WEIGHTS

if TYPE_CHECKING:
    from .grouping import OnePer

PAGE = 10  # hits that are made at once, for one who walks through them


class Results(Sequence[Hit]):
    """Every match, in order. It holds its own state of the index, and works out only what is asked.

    `results[:10]` is the first page and `len(results)` the exact total.
    """

    def __init__(self, order: Order, folding: OnePer | None = None) -> None:
        self._order, self._folding = order, folding  # the latter is of `distinct`
        self._snapshot, self._query = order.ranking.snapshot, order.ranking.query
        self.corrected = dict(self._query.corrected)  # each typed word, and the one in its place
        self._ranked: list[Ranked] = []
        self._is_whole = False
        self._size: int | None = None
        self._docs: dict[Id, int] = {}  # of the hits handed out, which saves reading every id
        self._marks: dict[str, Marks] = {}  # by field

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
        hits = self._hits(self._first(part.stop if is_near else len(self))[part])
        if not isinstance(at, slice) and not hits:
            raise IndexError(f"there is no hit {at}; there are {len(self):,}")
        return hits if isinstance(at, slice) else hits[0]

    def __iter__(self) -> Iterator[Hit]:
        ranked = self._order.all()
        while page := list(islice(ranked, PAGE)):
            yield from self._hits(page)

    def facets(self, key: Any) -> dict[Any, int]:
        """How many of all the matches have each value of a metadata key, commonest first."""
        from .ordering import facets

        return facets(self._snapshot, self._order.counted_for(key), key)

    def sorted_by(self, key: Any, reverse: bool = False) -> Results:
        """Equal values stay in order of relevance, and documents without the key come last."""
        from .ordering import Sorted

        return Results(Sorted(self._order, key, reverse), self._folding)

    def where(self, filter: Any) -> Results:
        """Those that a mapping or a function allows. Corrections and order stay as they are."""
        from .ordering import Narrowed

        only = make_filter(self._snapshot, filter)
        return self if only is None else Results(Narrowed(self._order, only), self._folding)

    def boosted_by(self, key: Any, weight: float = 1) -> Results:
        """By score again, each times 1 + weight * the share of documents with a lower value."""
        from .boosting import Boosted

        return Results(Boosted(self._order, key, weight), self._folding)

    def one_per(self, key: Any) -> Results:
        """The first hit with each value of a metadata key, and every hit that lacks the key."""
        from .grouping import OnePer

        return Results(OnePer(self._order, key), self._folding)

    def distinct(self) -> Results:
        """The first hit with each text."""
        from .grouping import TEXT, OnePer

        order = OnePer(self._order, TEXT)
        return Results(order, self._folding or order)

    def copies(self, hit: Hit | Id) -> list[dict[str, Any]]:
        """The records that `distinct` folded into this hit."""
        if self._folding is None:
            raise ValueError("copies needs results that are distinct(); call that first")
        docs = self._folding.others_in_group(self._doc(hit))
        return [record_of(self._snapshot, doc) for doc in docs]

    def highlight(self, hit: Hit | Id, field: str = "text") -> list[tuple[int, int]]:
        """Spans of a searched field that hold what was found, corrections and completions too."""
        text = field_text(self._snapshot, self._doc(hit), field)
        return snippets.merge(self._marks_for(field).places(text))

    def snippet(self, hit: Hit | Id, width: int = 160, field: str = "text") -> Snippet:
        text, marks = field_text(self._snapshot, self._doc(hit), field), self._marks_for(field)
        width = whole_number("width", width)
        return snippets.best_snippet(text, marks.places(text), marks.weights, width)

    def signals(self, hit: Hit | Id) -> dict[str, tuple[float, float]]:
        """Each signal of the second stage with its weight. Empty for a hit that it did not read."""
        read = self._order.ranking.head().get(self._doc(hit))
        return dict(zip(WEIGHTS._fields, zip(read.signals, WEIGHTS))) if read else {}

    @property
    def terms(self) -> list[str]:
        """Those that BM25 ranked by, apart from any for the completions of an unfinished word."""
        return list(self._query.terms)

    def _first(self, wanted: int) -> list[Ranked]:
        """At least this many, if there are. No generator is kept, so threads may share `self`."""
        ranked = self._ranked
        if len(ranked) < wanted and not self._is_whole:
            wanted = min(max(wanted, 3 * len(ranked)), self._snapshot.size + 1)
            ranked = list(islice(self._order.all(), wanted))
            if len(ranked) >= len(self._ranked):
                self._ranked, self._is_whole = ranked, len(ranked) < wanted
        return ranked

    def _hits(self, ranked: Sequence[Ranked]) -> list[Hit]:
        hits = hits_of(self._snapshot, ranked)
        self._docs.update((hit.id, doc) for hit, (_, _, doc) in zip(hits, ranked))
        return hits

    def _doc(self, hit: Hit | Id) -> int:
        doc_id = hit.id if isinstance(hit, Hit) else hit
        return self._docs[doc_id] if doc_id in self._docs else self._snapshot.number(doc_id)

    def _marks_for(self, field: str) -> Marks:
        if field not in self._marks:
            self._marks[field] = Marks(self._snapshot, self._query, field)
        return self._marks[field]
