"""A run is each query's ranked documents. It comes from an index, or from a TREC run file."""

from __future__ import annotations

import os
import re
import struct
from functools import partial
from math import isfinite
from typing import Any, Container, Dict, Iterable, Iterator, List, Mapping, Sequence, Tuple
from urllib.parse import quote

from ..index import Index
from ..readers.options import encoding_for
from ..readers.source import read_lines
from ..search.bm25 import Hit
from ..storage import atomic
from .pieces import best_documents

Hits = List[Tuple[str, float]]  # document id and score, best first
Run = Dict[str, Hits]  # by query id

_UNSAFE = re.compile("[\\s\0-\x1f\x7f-\x9f\ud800-\udfff]")


def run_queries(
    index: Index,
    queries: Mapping[str, str],
    k: int = 1000,
    *,
    find: bool = False,
    skip_own_id: bool = False,
    judged: Container[str] = (),
) -> Run:
    """By plain BM25, or as `Index.find` ranks. BEIR skips a hit that has its query's own id.

    A piece counts as its `parent`, unless its own id is among the `judged`.
    """
    run, depth = {}, k + skip_own_id
    for query_id, text in queries.items():
        first_hits = partial(_first, index.find(text)) if find else partial(index.search, text)
        hits = best_documents(first_hits, depth, judged).items()
        run[query_id] = [hit for hit in hits if not skip_own_id or hit[0] != str(query_id)][:k]
    return run


def _first(results: Sequence[Hit], k: int) -> Sequence[Hit]:
    return results[:k]


def ranked(hits: Hits | Mapping[str, float]) -> Hits:
    """A mapping of document to score, as BEIR and pytrec_eval have it, in trec_eval's order."""
    if not isinstance(hits, Mapping):
        return hits
    return sorted([(str(doc), hits[doc]) for doc in hits], key=lambda hit: hit[::-1], reverse=True)


def write_run(run: Run | Iterable[tuple[str, Hits]], path: str | os.PathLike[str]) -> None:
    """Write a run, or its items as they come, as a file that trec_eval reads in our order.

    trec_eval ignores the rank, holds scores as 32-bit floats and breaks ties by id, so a score
    that would tie is written just below the one before it.
    """

    def lines() -> Iterator[bytes]:
        for query_id, hits in run.items() if isinstance(run, dict) else run:
            above = float("inf")
            for rank, (doc_id, score) in enumerate(ranked(hits), 1):
                (single,) = struct.unpack("f", struct.pack("f", score))
                if single >= above:
                    step = max(abs(above) * 2**-22, 1e-30)
                    (single,) = struct.unpack("f", struct.pack("f", above - step))
                above = single
                line = f"{_field(query_id)} Q0 {_field(doc_id)} {rank} {single:.9g} purebm25\n"
                yield line.encode()

    atomic.write(path, lines())


def read_run(
    path: str | os.PathLike[str], known_ids: Iterable[str] = (), encoding: Any = None
) -> Run:
    """Read a TREC run in trec_eval's order. `known_ids` are given back the spaces they had."""
    name = os.fspath(path)
    original = {_field(known): known for known in known_ids}
    scores: dict[str, dict[str, float]] = {}
    for number, line in enumerate(read_lines(name, encoding_for(name, encoding)), 1):
        fields = line.split()
        if not fields or line[0] == "#":
            continue
        try:
            query_id, _, doc_id, _, score, _ = fields
            value = float(score)
        except ValueError:
            value = float("nan")
        if not isfinite(value):
            raise ValueError(f"{name}:{number}: expected `query Q0 document rank score tag`")
        hits = scores.setdefault(original.get(query_id, query_id), {})
        if original.get(doc_id, doc_id) in hits:
            raise ValueError(f"{name}:{number}: {doc_id!r} is ranked twice for query {query_id!r}")
        hits[original.get(doc_id, doc_id)] = value
    return {query_id: ranked(hits) for query_id, hits in scores.items()}


def _field(text: str) -> str:
    """White space would start a new field or line, so it is written as %20 and the like."""
    return _UNSAFE.sub(lambda match: quote(match[0], errors="surrogatepass"), text) or "%00"
