"""Judgements name whole documents, so a piece of one counts as its `parent`, and only once."""

from __future__ import annotations

from typing import Any, Callable, Container, Mapping, Sequence

from ..corpus.documents import Id
from ..index import Index
from ..search.bm25 import Hit


def counted_as(doc_id: Id, metadata: Mapping[str, Any], judged: Container[str]) -> str:
    """A piece that is `judged` under its own id keeps that."""
    is_piece = "parent" in metadata and type(metadata.get("offset")) is int
    return str(metadata["parent"] if is_piece and str(doc_id) not in judged else doc_id)


def best_documents(
    first_hits: Callable[[int], Sequence[Hit]], k: int, judged: Container[str]
) -> dict[str, float]:
    """The first `k`, each with the score of its best piece."""
    depth = k
    while True:
        hits = first_hits(depth)
        best: dict[str, float] = {}
        for hit in hits:
            if len(best) < k:
                best.setdefault(counted_as(hit.id, hit.metadata, judged), hit.score)
        if len(best) == k or len(hits) < depth:
            return best
        depth *= 4


def pieces_of(index: Index, judged: Container[str]) -> dict[str, list[Id]]:
    """The ids that count as each document."""
    pieces: dict[str, list[Id]] = {}
    for doc_id in index:
        pieces.setdefault(counted_as(doc_id, index[doc_id], judged), []).append(doc_id)
    return pieces


def judged_in(qrels: Mapping[str, Mapping[str, int]]) -> set[str]:
    return {str(doc) for grades in qrels.values() for doc in grades}
