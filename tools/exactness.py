"""How exactly `find` matches Korean nouns and verbs, with Kiwi as the judge."""

from __future__ import annotations

import re
import statistics
from collections import defaultdict
from itertools import groupby
from random import Random
from typing import Any

from purebm25 import Index

from . import corpora


def judged(texts: list[str]) -> tuple[dict[str, set[int]], dict[str, set[int]], dict[str, str]]:
    """The documents with each noun and each verb; and the words that are verbs in -다."""
    from kiwipiepy import Kiwi

    nouns, verbs, written = defaultdict(set), defaultdict(set), {}
    for doc, (text, morphemes) in enumerate(zip(texts, Kiwi().tokenize(texts))):
        for morpheme in morphemes:
            if morpheme.tag in ("NNG", "NNP") and re.fullmatch("[가-힣]{3,7}", morpheme.form):
                nouns[morpheme.form].add(doc)
            elif morpheme.tag.startswith(("VV", "VA", "VX")):
                verbs[morpheme.form].add(doc)
        for word, *rest in _words(morphemes):
            typed = text[word.start : rest[-1].end] if rest else ""
            is_plain = word.tag.startswith("VV") and all(m.tag[0] == "E" for m in rest)
            if is_plain and re.fullmatch("[가-힣]+다", typed):
                written[typed] = word.form
    return nouns, verbs, written


def _words(morphemes: list[Any]) -> list[list[Any]]:
    letters = [morpheme for morpheme in morphemes if morpheme.tag[0] != "S"]
    grouped = groupby(letters, lambda morpheme: (morpheme.sent_position, morpheme.word_position))
    return [list(group) for _, group in grouped]


def found(index: Index, word: str) -> set[Any]:
    return {hit.id for hit in index.find(word, match="all", fuzzy=False)}


def noun_row(index: Index, texts: list[str], nouns: dict[str, set[int]], asked: list[str]) -> Any:
    """A hit lacks a noun unless its text has it, in a word or spaced from a word's start."""
    wrong = hits = wrong_queries = missed = 0
    for noun in asked:
        docs = found(index, noun)
        spaced = re.compile(f"{noun}|(?<![가-힣])" + r"\s*".join(noun))
        lacking = [doc for doc in docs if not spaced.search(texts[doc])]
        hits, wrong = hits + len(docs), wrong + len(lacking)
        wrong_queries += bool(lacking)
        missed += len(nouns[noun] - docs)
    relevant = sum(len(nouns[noun]) for noun in asked)
    return [
        len(asked),
        100 * wrong_queries / len(asked),
        100 * wrong / hits,
        100 * missed / relevant,
    ]


def verb_row(index: Index, verbs: dict[str, set[int]], asked: dict[str, str]) -> list[Any]:
    precisions, recalls = [], []
    for word, verb in asked.items():
        docs = found(index, word)
        precisions.append(len(docs & verbs[verb]) / max(1, len(docs)))
        recalls.append(len(docs & verbs[verb]) / len(verbs[verb]))
    return [len(asked), statistics.mean(precisions), statistics.mean(recalls)]


def main() -> None:
    parser = corpora.parser(__doc__, size="8000")
    parser.add_argument("--seed", type=int, default=0, help="for the choice of words")
    args = parser.parse_args()
    texts, random = corpora.load(args)[0], Random(args.seed)
    index, (nouns, verbs, written) = Index(texts), judged(texts)

    asked = random.sample(sorted(noun for noun in nouns if len(nouns[noun]) > 1), 800)
    heading = ["Queries", "With a hit that lacks it, %", "Such hits, %", "Documents missed, %"]
    corpora.table("Nouns of 3 to 7 syllables", heading, [noun_row(index, texts, nouns, asked)])

    as_written = dict(random.sample(sorted(written.items()), 200))
    plain = {verb + "다": verb for verb in as_written.values()}
    rows = [["As written", *verb_row(index, verbs, as_written)]]
    rows.append(["As in a dictionary", *verb_row(index, verbs, plain)])
    corpora.table("Verbs", ["", "Queries", "Mean precision", "Mean recall"], rows)


if __name__ == "__main__":
    main()
