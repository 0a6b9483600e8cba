"""What `find` makes of a keyboard slip, and of a question that the documents cannot answer."""

from __future__ import annotations

import argparse
import re
from random import Random
from typing import Any

from purebm25 import Index
from purebm25.evaluation import Collection, load_collection
from purebm25.readers import split_documents
from purebm25.text import hangul

from .corpora import table

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(0, at - 1) : at] + row[at + 1 : at + 2]
    for row in _ROWS
    for at, key in enumerate(row)
}


def slipped(word: str, random: Random) -> str:
    """With one key missed, doubled, swapped with the next, or taken for its neighbour."""
    is_korean = hangul.is_korean(word)
    keys = hangul.on_other_layout(word) if is_korean else word
    at = random.randrange(len(keys) - 1)
    head, key, tail = keys[:at], keys[at], keys[at + 1 :]
    near = random.choice(_NEIGHBOURS[key.lower()])
    keys = head + random.choice([tail, key + key + tail, tail[0] + key + tail[1:], near + tail])
    return hangul.on_other_layout(keys) if is_korean else keys


def with_a_slip(index: Index, question: str, random: Random) -> str:
    """In the rarest word that some document holds."""
    words = re.findall(r"\b(?:[가-힣]{2,}|[A-Za-z]{4,})\b", question)
    counts = {word: len(index.find(word, match="all", fuzzy=False)) for word in words}
    rarest = min([word for word in words if counts[word]], key=counts.__getitem__, default="")
    return question.replace(rarest, slipped(rarest, random), 1) if rarest else question


def slips(collection: Collection, limit: int | None) -> list[float]:
    index, random = Index(collection.documents), Random(0)
    clean = dict(list(collection.queries.items())[:limit])
    typed = {query_id: with_a_slip(index, text, random) for query_id, text in clean.items()}

    def right(queries: dict[str, str], fuzzy: bool) -> float:
        firsts = {q: index.find(text, fuzzy=fuzzy)[:1] for q, text in queries.items()}
        return sum(hit.id in collection.qrels[q] for q in firsts for hit in firsts[q]) / len(firsts)

    before, lost, mended = right(clean, False), right(typed, False), right(typed, True)
    return [before, lost, mended, 100 * (mended - lost) / ((before - lost) or 1)]


def no_answer(
    documents: list[Any], collection: Collection, questions: dict[str, str]
) -> list[list[float]]:
    """With every other document indexed: the share of each kind of question that gets a hit."""
    kept = set(list(dict.fromkeys([str(d.get("parent", d["id"])) for d in documents]))[::2])
    index = Index([d for d in documents if str(d.get("parent", d["id"])) in kept])
    asked: dict[bool, list[str]] = {True: [], False: []}
    for query_id, text in questions.items():
        asked[not kept.isdisjoint(collection.qrels[query_id])].append(text)

    def with_a_hit(texts: list[str], share: float) -> float:
        return 100 * sum(bool(index.find(text, match=share)) for text in texts) / (len(texts) or 1)

    shares = 0.3, 0.4, 0.5, 0.6, 0.7
    return [[share, *[with_a_hit(texts, share) for texts in asked.values()]] for share in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", help="a BEIR folder, or documents with --queries")
    parser.add_argument("--queries")
    parser.add_argument("--limit", type=int, help="use only this many questions")
    args = parser.parse_args()
    collection = load_collection(args.collection, queries=args.queries)
    heading = ["Clean", "With a slip", "And fuzzy", "Won back, %"]
    table("R@1", heading, [slips(collection, args.limit)])
    questions = dict(list(collection.queries.items())[: args.limit])
    long = {query_id: text for query_id, text in questions.items() if len(text.split()) >= 14}
    pieces = list(split_documents(collection.documents, size=500))
    heading = ["match", "Answerable", "Others"]
    table(
        "Questions with a hit, %", heading, no_answer(collection.documents, collection, questions)
    )
    table("Those of 14 words or more, over pieces", heading, no_answer(pieces, collection, long))


if __name__ == "__main__":
    main()
