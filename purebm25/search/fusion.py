"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, SIGIR 2009), for hybrid search."""

from __future__ import annotations

from math import fsum, inf
from typing import Any, Hashable, Iterable, Mapping, Sequence

from .bm25 import Hit


def fuse(
    *rankings: Iterable[Hit | Hashable],
    constant: float = 60,
    weights: Sequence[float] | None = None,
) -> list[tuple[Hashable, float]]:
    """Merge ranked lists of hits, ids or `(id, score)` pairs into such pairs, best first.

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
        for rank, doc_id in enumerate(dict.fromkeys(map(_id_of, ranking)), 1):
            shares.setdefault(doc_id, []).append(weight / (constant + rank))
    scored = [(doc_id, fsum(parts)) for doc_id, parts in shares.items()]
    return sorted(scored, key=lambda pair: -pair[1])


def _id_of(item: Any) -> Any:
    if isinstance(item, list):
        raise TypeError("pass each ranking as its own argument: fuse(hits, other_ids)")
    is_scored = isinstance(item, tuple) and len(item) > 1 and not isinstance(item[1], (str, int))
    return item[0] if is_scored else item
