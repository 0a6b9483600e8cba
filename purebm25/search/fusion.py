"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, SIGIR 2009), for hybrid search."""

from __future__ import annotations

from math import fsum, inf
from typing import Any, Callable, Hashable, Iterable, Mapping, Sequence

from .bm25 import Hit


def fuse(
    *rankings: Iterable[Any],
    constant: float = 60,
    weights: Sequence[float] | None = None,
    key: Callable[[Any], Hashable] | None = None,
) -> list[tuple[Hashable, float]]:
    """Merge ranked lists of hits, ids or `(id, score)` pairs into such pairs, best first.

    Any other object goes by its `id`, or by what `key` gives for it.
    An id scores `weight / (constant + rank)` for each list it is in, by its best rank there.
    Equal scores stay in the order in which their ids first appear.

    >>> [doc_id for doc_id, _ in fuse(["a", "b", "c"], ["c", "b"])]
    ['c', 'b', 'a']
    """
    weights = [1.0] * len(rankings) if weights is None else weights
    if len(weights) != len(rankings) or not all(0 <= x < inf for x in (constant, *weights)):
        raise ValueError(
            f"give one weight for each of the {len(rankings)} rankings, and no number below 0; "
            f"got weights {weights!r} and constant {constant!r}"
        )
    shares: dict[Hashable, list[float]] = {}
    for ranking, weight in zip(rankings, weights):
        if isinstance(ranking, (str, Mapping, set, Hit)):
            raise TypeError(f"a ranking must be a list of hits or ids, not {ranking!r:.60}")
        for rank, doc_id in enumerate(dict.fromkeys(_id_of(item, key) for item in ranking), 1):
            shares.setdefault(doc_id, []).append(weight / (constant + rank))
    scored = [(doc_id, fsum(parts)) for doc_id, parts in shares.items()]
    return sorted(scored, key=lambda pair: -pair[1])


def _id_of(item: Any, key: Callable[[Any], Hashable] | None) -> Any:
    if isinstance(item, list):
        raise TypeError("pass each ranking as its own argument: fuse(hits, other_ids)")
    if isinstance(item, tuple) and len(item) > 1 and not isinstance(item[1], (str, int)):
        item = item[0]  # of a hit, or of a pair with a score
    if isinstance(item, (str, int)):
        return item
    if key:
        return key(item)
    if not hasattr(item, "id") and isinstance(item, Hashable):
        return item
    doc_id = item.get("id") if isinstance(item, Mapping) else getattr(item, "id", None)
    if doc_id is None:
        raise TypeError(f"{item!r:.60} has no id; give `key`, a function from it to its id")
    return doc_id
