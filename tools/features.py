"""Times each feature from raw text, through the API."""

from __future__ import annotations

import argparse
import os
import tempfile
from collections import Counter
from functools import partial
from math import nan
from typing import Any, Callable, Iterator, Sequence

from purebm25 import Index, Tokenizer, rank_bm25
from purebm25.engine.scoring import VARIANTS

from . import corpora, engines
from .corpora import each, installed, timed

Row = Sequence[Any]


def our_pipeline(texts: list[str]) -> Callable[[str], Any]:
    return Index(texts).search


def peer_pipeline(language: str, texts: list[str]) -> Callable[[str], Any]:
    """bm25s with the tokenizer that its users pair with it."""
    import bm25s
    import Stemmer

    if language == "ko":
        kiwi = Tokenizer("kiwi-content")
        search = engines.bm25s_numpy(list(kiwi.many(texts)))
        return lambda query: search(kiwi(query) or ["\0"])
    cut = partial(bm25s.tokenize, stemmer=Stemmer.Stemmer("english"), show_progress=False)
    peer = engines.bm25s_index(cut(texts))
    return lambda query: peer.retrieve(cut(query), k=min(10, len(texts)), show_progress=False)


def pipeline(args: argparse.Namespace, texts: list[str], queries: list[str]) -> None:
    def measure(build: Callable[[list[str]], Any]) -> list[float]:
        seconds, search = timed(build, texts)
        return [seconds, each(search, queries), each(search, queries)]

    builders: dict[str, Any] = {"purebm25": our_pipeline}
    if args.language and installed("bm25s") and not args.alone:
        builders["bm25s"] = partial(peer_pipeline, args.language)
        builders["bm25s"](texts[:20])  # starts Kiwi
    results = corpora.medians(args.rounds, {n: partial(measure, b) for n, b in builders.items()})
    rows: list[Row] = [[name, *values] for name, values in results.items()]
    if len(results) > 1:
        rows.append(["our speed against it", *[f"{b / a:.2f}x" for a, b in zip(*results.values())]])
    corpora.table(f"{len(texts):,} texts", ["", "Build, s", "First pass, µs", "Warm, µs"], rows)


def apps(args: argparse.Namespace, texts: list[str], queries: list[str]) -> None:
    """`find` beside what an app would pick. Each cuts the raw text itself, and any word will do."""

    def ours() -> Callable[[str], Any]:
        index = Index(texts)
        return lambda query: index.find(query)[:10]

    def measure(build: Callable[[], Any]) -> list[float]:
        seconds, search = timed(build)
        return [seconds, each(search, queries[:500]), each(search, queries[:500])]

    builders = {"purebm25 find": ours, "FTS5": partial(engines.fts5_of_text, texts, args.language)}
    if installed("tantivy"):
        builders["tantivy"] = partial(engines.tantivy_of_text, texts, args.language)
    results = corpora.medians(args.rounds, {n: partial(measure, b) for n, b in builders.items()})
    rows = [[name, *values] for name, values in results.items()]
    corpora.table(f"{len(texts):,} texts", ["", "Build, s", "First pass, µs", "Warm, µs"], rows)


def twice(name: str, work: Callable[[Any], Any], items: Sequence[Any]) -> Row:
    return [name, each(work, items), each(work, items)]


def api_rows(texts: list[str], queries: list[str], path: str) -> Iterator[Row]:
    records = [{"text": text, "group": at % 100} for at, text in enumerate(texts)]
    seconds, index = timed(Index, records)
    yield "build", seconds * 1e6, nan
    yield twice("save", index.save, [path])
    yield twice("load", Index.load, [path])
    some, long = queries[:200], [text[:500] for text in texts[:50]]
    ninety = {"group": list(range(90))}
    word = max(filter(str.isalpha, texts[len(texts) // 2].split()), key=len)
    commonest = Counter(" ".join(texts[:200]).split()).most_common(1)[0][0]
    for name, work, items in (
        *[
            (f"search, k {k:,}", partial(Index.search, k=k), queries if k < 99 else some)
            for k in (1, 10, 20, 1000)
        ],
        ("search, one word", Index.search, [query.split()[0] for query in queries]),
        ("search, the commonest word", Index.search, [commonest] * 20),
        ("search, a paragraph", Index.search, long),
        ("where, 1% pass", partial(Index.search, where={"group": 7}), queries),
        ("where, 90% pass", partial(Index.search, where=ninety), queries),
        (
            "where, a function, 1% pass",
            partial(Index.search, where=lambda m: m["group"] == 7),
            some,
        ),
        ("must, a rare word", partial(Index.search, must=word), some[:20]),
        ("must_not, a rare word", partial(Index.search, must_not=word), some),
        ("scores", Index.scores, some),
    ):
        yield twice(name, partial(work, index.with_params(k1=index.k1)), items)
    for variant in VARIANTS[1:]:
        yield twice(f"search, {variant}", index.with_params(variant=variant).search, queries)

    found = [(query, [hit.id for hit in index.search(query, 20)]) for query in some]
    found = [pair for pair in found if pair[1] and len(pair[0]) < 2000]
    yield twice("coverage of 20", lambda pair: index.coverage(*pair), found)
    yield twice("explain", lambda pair: index.explain(pair[0], pair[1][0]), found)
    yield twice("snippet", lambda pair: index.snippet(pair[0], pair[1][0]), found)
    asked = queries[: min(1500, len(texts) // 2)]
    yield twice("search, before the edits", index.search, asked)
    for name, edit in (
        ("add", lambda copy, n: copy.add([texts[n]])),
        ("update", lambda copy, n: copy.update({n: texts[-n]})),
        ("remove", Index.remove),
    ):
        copy = index.with_params()
        step = each(lambda n, c=copy, e=edit: (e(c, n), c.search(asked[n])), range(len(asked)))
        yield f"{name}, then search", step, nan


def api(args: argparse.Namespace, texts: list[str], queries: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = api_rows(texts, queries, os.path.join(folder, "a.bm25"))
        corpora.table(f"{len(texts):,} texts", ["", "Cold, µs", "Warm, µs"], rows)


def stand_in(args: argparse.Namespace, texts: list[str], queries: list[str]) -> None:
    tokenizer, rows = Tokenizer(args.tokenizer), []
    docs, asked = list(tokenizer.many(texts)), list(map(tokenizer, queries[:300]))
    modules = [rank_bm25, *([__import__("rank_bm25")] if installed("rank_bm25") else [])]
    for name in ("BM25L", "BM25Okapi", "BM25Plus"):
        models = [getattr(module, name)(docs) for module in modules]
        for method, extra in (("get_top_n", {"documents": texts, "n": 10}), ("get_scores", {})):
            ours, *peer = [partial(getattr(model, method), **extra) for model in models]
            _, cold, warm = twice("", ours, asked)
            theirs = each(peer[0], asked) if peer else nan
            rows.append([f"{name}.{method}", cold, warm, theirs, theirs / warm])
    heading = ["", "Cold, µs", "Warm, µs", "rank_bm25, µs", "Times as fast, warm"]
    corpora.table(f"{len(texts):,} documents, {args.tokenizer} tokens", heading, rows)


PARTS = {"pipeline": pipeline, "apps": apps, "api": api, "stand-in": stand_in}


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--parts", default=",".join(PARTS), help="default: %(default)s")
    parser.add_argument("--tokenizer", default="auto", help="for the stand-in")
    parser.add_argument("--alone", action="store_true", help="leave the peer out of the pipeline")
    args = parser.parse_args()
    texts, queries = corpora.load(args)
    for part in args.parts.split(","):
        for size in args.sizes:
            PARTS[part](args, texts[:size], queries)


if __name__ == "__main__":
    main()
