"""purebm25 and its peers behind one face: give token lists, get a function from query to top k."""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from typing import Any, Callable, Iterable, List

from purebm25 import Index

from .corpora import installed

K1, B, K = 1.5, 0.75, 10  # bm25s's defaults. tantivy and FTS5 fix k1 at 1.2.

Docs = List[List[str]]
Search = Callable[[List[str]], Any]


def ours(docs: Docs) -> Search:
    index = Index(docs, k1=K1, b=B)
    return lambda query: index.search(query, K)


def bm25s_index(docs: Any, **options: Any) -> Any:
    import bm25s

    peer = bm25s.BM25(**{"k1": K1, "b": B, **options})
    peer.index(docs, show_progress=False)
    return peer


def bm25s_numpy(docs: Docs, backend: str = "numpy", k: int = K) -> Search:
    peer, k = bm25s_index(docs, backend=backend), min(k, len(docs))
    return lambda query: peer.retrieve([query], k=k, show_progress=False)


def bm25s_numba(docs: Docs) -> Search:
    return bm25s_numpy(docs, "numba")


def rank_bm25(docs: Docs) -> Search:
    from rank_bm25 import BM25Okapi

    peer, ids = BM25Okapi(docs, k1=K1, b=B), range(len(docs))
    return lambda query: peer.get_top_n(query, ids, K)


def _spell(tokens: list[str]) -> list[str]:
    """In letters and digits alone, so that another engine's tokenizer keeps each token whole."""
    return [token.encode().hex() for token in tokens]


def tantivy_index(texts: Iterable[str], tokenizer: str) -> Any:
    import tantivy

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name=tokenizer, index_option="freq")
    index = tantivy.Index(builder.build())
    writer = index.writer(num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    index.reload()
    return index


def tantivy(docs: Docs) -> Search:
    index = tantivy_index((" ".join(_spell(doc)) for doc in docs), "whitespace")
    searcher = index.searcher()
    return lambda query: searcher.search(
        index.parse_query(" ".join(_spell(query)), ["text"]), K, count=False
    )


def fts5(docs: Docs) -> Search:
    import sqlite3

    db = sqlite3.connect(":memory:")
    db.execute("create virtual table docs using fts5(text, content='', tokenize='ascii')")
    db.executemany("insert into docs values (?)", ((" ".join(_spell(doc)),) for doc in docs))
    sql = f"select rowid from docs where docs match ? order by rank limit {K}"
    return lambda query: db.execute(sql, (" OR ".join(_spell(query)),)).fetchall()


def fts5_of_text(texts: list[str], language: str | None) -> Callable[[str], Any]:
    """Korean is cut at spaces, so a word with another particle is missed."""
    import sqlite3

    db, tokenizer = sqlite3.connect(":memory:"), "porter" if language == "en" else "unicode61"
    db.execute(f"create virtual table docs using fts5(text, tokenize='{tokenizer}')")
    db.executemany("insert into docs values (?)", zip(texts))
    sql = f"select text from docs where docs match ? order by rank limit {K}"
    return lambda query: db.execute(sql, (" OR ".join(_quoted_words(query)),)).fetchall()


def tantivy_of_text(texts: list[str], language: str | None) -> Callable[[str], Any]:
    index = tantivy_index(texts, "en_stem" if language == "en" else "default")
    search = index.searcher().search
    return lambda query: search(index.parse_query(" ".join(_quoted_words(query)), ["text"]), K)


def _quoted_words(query: str) -> list[str]:
    return [f'"{word}"' for word in re.findall(r"[^\W_]+", query) or ["none"]]


def textbook(docs: Docs) -> Search:
    """The snippet that people write for themselves: a tuple per posting and a dict of scores."""
    postings = defaultdict(list)
    for number, doc in enumerate(docs):
        for term, tf in Counter(doc).items():
            postings[term].append((number, tf))
    mean_length = sum(map(len, docs)) / len(docs)
    norms = [K1 * (1 - B + B * len(doc) / mean_length) for doc in docs]

    def search(query: list[str]) -> Any:
        scores: dict[int, float] = {}
        for term in query:
            entries = postings.get(term, ())
            idf = math.log(1 + (len(docs) - len(entries) + 0.5) / (len(entries) + 0.5))
            for number, tf in entries:
                scores[number] = scores.get(number, 0.0) + idf * tf / (tf + norms[number])
        return heapq.nlargest(K, scores.items(), key=lambda item: item[1])

    return search


# Each engine, and the modules it needs.
_ENGINES = {
    "purebm25": (ours, ()),
    "bm25s": (bm25s_numpy, ("bm25s",)),
    "bm25s-numba": (bm25s_numba, ("bm25s", "numba")),
    "tantivy": (tantivy, ("tantivy",)),
    "fts5": (fts5, ("_sqlite3",)),
    "textbook": (textbook, ()),
    "rank_bm25": (rank_bm25, ("rank_bm25",)),
}
SLOW = ("fts5", "textbook", "rank_bm25")


def available(names: str | None = None) -> dict[str, Callable[[Docs], Search]]:
    return {
        name: build
        for name, (build, modules) in _ENGINES.items()
        if all(map(installed, modules)) and (not names or name in names.split(","))
    }


def check_agreement(docs: Docs, queries: Docs) -> None:
    """A speed means nothing unless the answers are the same."""
    search, peer = ours(docs), bm25s_numpy(docs)
    for query in queries:
        mine = [hit.score for hit in search(query)]
        theirs = [score for score in peer(query).scores[0] if score > 0]
        same = (math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-6) for a, b in zip(mine, theirs))
        if len(mine) != len(theirs) or not all(same):
            raise SystemExit(f"purebm25 and bm25s disagree on {query}: {mine} and {theirs}")
