"""nDCG@10 on each judged collection of the data folder, ours beside bm25s's."""

from __future__ import annotations

import argparse
import re
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator

from purebm25 import Index, Tokenizer
from purebm25.engine.scoring import DEFAULT_B, DEFAULT_K1
from purebm25.evaluation import Collection, Run, evaluate, load_collection, run_queries

from .corpora import installed, table
from .engines import K1, B, bm25s_index

# What bm25s's users would pair it with.
PAIRINGS = {
    **dict.fromkeys(["korquad", "mrtydi-ko", "msmarco-ko-mt"], ["kiwi-content"]),
    **dict.fromkeys(["cranfield", "npl", "scifact", "xquad-en"], ["english"]),
    **dict.fromkeys(["jsquad-ja", "cmrc2018-zh"], ["pairs"]),
    **dict.fromkeys(["xquad-hi", "xquad-th", "xquad-vi"], ["default"]),
    "xquad-de": ["default", "german"],
    "xquad-ru": ["default", "russian"],
    "xquad-tr": ["default", "turkish"],
}
SETTINGS = [(0.3, 0.75), (0.6, 0.5), (0.9, 0.25), (0.9, 0.5), (0.9, 0.75), (1.2, 0.5), (1.5, 0.75)]
_CJK = "\u3040-\u30ff\u3400-\u9fff"


def pairs(text: str) -> list[str]:
    """Pairs of Chinese and Japanese characters, and other words whole."""
    tokens = []
    for cjk, other in re.findall(f"([{_CJK}]+)|([^\\W{_CJK}]+)", text.lower()):
        tokens += [cjk[at : at + 2] for at in range(len(cjk) - 1)] or [cjk or other]
    return tokens


def peer_tokenizer(pairing: str) -> Callable[[list[str]], Any]:
    import bm25s
    import Stemmer

    if pairing in ("kiwi-content", "pairs"):
        return Tokenizer(pairs if pairing == "pairs" else pairing).many
    stemmer = None if pairing == "default" else Stemmer.Stemmer(pairing)
    return partial(bm25s.tokenize, stemmer=stemmer, return_ids=False, show_progress=False)


def peer_runs(collection: Collection, pairing: str) -> Iterator[Run]:
    """At its own k1 and b, then at ours."""
    cut, documents = peer_tokenizer(pairing), collection.documents
    docs = list(cut([f"{doc.get('title', '')} {doc['text']}" for doc in documents]))
    queries = [terms or ["\0"] for terms in cut(list(collection.queries.values()))]
    for k1, b in ((K1, B), (DEFAULT_K1, DEFAULT_B)):
        found, scores = bm25s_index(docs, k1=k1, b=b).retrieve(queries, k=10, show_progress=False)
        yield {
            query_id: [(documents[at]["id"], score) for at, score in zip(*hits) if score > 0]
            for query_id, *hits in zip(collection.queries, found, scores)
        }


def rows(data: Path, names: list[str], settings: bool) -> Iterator[list[str]]:
    for name in names:
        collection = load_collection(data / name)
        index = Index(collection.documents)
        indexes = [index.with_params(k1=k1, b=b) for k1, b in SETTINGS] if settings else [index]
        ours = [run_queries(each, collection.queries, 10) for each in indexes]
        ours += [] if settings else [run_queries(index, collection.queries, 10, find=True)]
        for pairing in PAIRINGS[name] if installed("bm25s") and not settings else [None]:
            runs = [*ours, *(peer_runs(collection, pairing) if pairing else ())]
            for metric in ("R@1", "nDCG@10") if name == "korquad" else ("nDCG@10",):
                scores = [evaluate(run, collection.qrels, [metric])[metric] for run in runs]
                gains = [f"{100 * (score - scores[2]):+.1f}" for score in scores[:2] if pairing]
                gain = [*gains, pairing] if pairing else []
                label = name if metric == "nDCG@10" else f"{name}, {metric}"
                yield [label, *[f"{score:.4f}" for score in scores], *gain]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(PAIRINGS), help="collections, with commas")
    parser.add_argument("--settings", action="store_true", help="ours alone, at several k1 and b")
    args = parser.parse_args()
    heading = ["search", "find"]
    if args.settings:
        heading = [f"{k1}, {b}" for k1, b in SETTINGS]
    elif installed("bm25s"):
        heading += ["bm25s", "bm25s at our k1, b", "search's gain", "find's gain", "bm25s's tokens"]
    table("nDCG@10", ["", *heading], rows(args.data, args.only.split(","), args.settings))


if __name__ == "__main__":
    main()
