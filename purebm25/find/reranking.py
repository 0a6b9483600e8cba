"""The second stage: what BM25 cannot see, read from the first few hits.

Each signal runs from 0 to 1. A hit's score is its BM25 plus, for each signal, the weight times the
signal times the best hit's BM25. No signal is negative, so no later hit can overtake one of these.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from heapq import nlargest
from operator import mul
from typing import NamedTuple, Sequence, Tuple

from ..corpus.metadata import pieces_of
from ..corpus.snapshot import Snapshot
from ..engine.scoring import Scoring
from ..search.query import KEYWORDS
from ..text.lazy import regex
from ..text.phrases import comparable
from ..text.scripts import fold_kana
from ..text.tokenizer import Tokenizer
from .query import Query
from .words import needle_of

DEPTH = 25  # hits that are read
MAX_TERMS = 60  # the rarest of a longer query
MAX_WORDS = 40  # the first of a longer query
MAX_TEXT = 10_000  # characters of each hit
MAX_TITLE = 300
NEAR = 10  # characters between neighbours
INFLECTED = 0.25  # what `typed` counts for in a sentence, whose grammar chose each word's ending
LEAST_IDF = 1e-6  # for variants that go down to 0 or below

_SENTENCE_ENDS = ("! ", "? ", "。", "\n")  # beside ". "
_ARTICLE = regex(r"(제 ?\d+ ?조(?:의 ?\d+)?)(.*)")
_TOPICAL = Scoring("lucene", 2.0, 0.75, None, 0)

Terms = Tuple[str, ...]


class Signals(NamedTuple):
    title: float = 0.0  # the share of the title's terms, by idf, that the query holds
    sentence: float = 0.0  # the share of the query's terms in the best sentence, with the title
    neighbours: float = 0.0  # the share of the query's neighbouring words that are so here too
    repeats: float = 0.0  # BM25 at k1 2 and b 0.75, where repeats count for more, beside the best
    typed: float = 0.0  # the share of the query's words that stand as they were typed

    def bonus(self) -> float:
        return sum(map(mul, self, WEIGHTS))  # type: ignore[no-any-return]


WEIGHTS = Signals(title=1.5, sentence=1.2, neighbours=0.8, repeats=1.0, typed=1.0)


class _Sought(NamedTuple):
    """A word of the query, with its share of the rarity of them all."""

    stem: str
    typed: str
    share: float
    typed_share: float


def signals_of(snapshot: Snapshot, query: Query, docs: Sequence[int]) -> list[Signals]:
    ranker, counts = snapshot.ranker(), Counter([*query.terms, *query.guesses])

    def idf_of(term: str) -> float:
        return max(ranker.weight(term) or 0, LEAST_IDF)

    idfs = {term: idf_of(term) for term in counts if ranker.df(term)}
    if len(idfs) > MAX_TERMS:
        idfs = {term: idfs[term] for term in nlargest(MAX_TERMS, idfs, key=idfs.__getitem__)}
    if not idfs or not docs:
        return [Signals()] * len(docs)
    total, needles = sum(idfs.values()), {term: needle_of(term) for term in idfs}
    sought, has_kana = _sought(query, idfs), re.search("[ぁ-ゖ]", "".join(idfs))
    titles, texts = zip(*[_read(snapshot, doc) for doc in docs])
    sharing, rows, topical = Counter(titles), [], []

    def share_asked(name: Terms, is_shared: bool) -> float:
        asked = sum([idfs[term] for term in name if term in idfs])
        # A heading over many passages picks out none, unless the query is little but that heading.
        return asked and asked * (asked / total if is_shared else 1) / sum(map(idf_of, name))

    for doc, names, text, tfs in zip(docs, titles, texts, ranker.held(list(idfs), docs)):
        title = names[0]
        text = fold_kana(text) if has_kana else text
        in_title = sum([idfs[term] for term in title if term in idfs])
        in_text = [(needles[term], idfs[term]) for term in tfs if term not in title]
        rows.append(
            (
                in_title and max([share_asked(name, sharing[names] > 1) for name in names]),
                (in_title + _best_sentence(text, in_text)) / total,
                *_words_in(text, sought),
            )
        )
        factor = _TOPICAL.length_factor(snapshot.length_of(doc), ranker.mean_length)
        parts = _TOPICAL.tf_parts(tfs.values(), factor)
        topical.append(sum([counts[term] * idfs[term] * part for term, part in zip(tfs, parts)]))
    most = max(topical) or 1.0
    return [
        Signals(title, sentence, neighbours, repeats / most, typed)
        for (title, sentence, neighbours, typed), repeats in zip(rows, topical)
    ]


def _sought(query: Query, idfs: dict[str, float]) -> list[_Sought]:
    words = [word for word in query.sequence[:MAX_WORDS] if word.stem]
    rarities = [max([idfs.get(term, 0.0) for term in word.terms], default=0.0) for word in words]
    total, sought = sum(rarities) or 1.0, []
    for word, rarity in zip(words, rarities):
        is_inflected = len(words) > KEYWORDS and word.text[0] < "가"  # Korean's is typed without it
        worth = INFLECTED if is_inflected else 1.0
        sought.append(_Sought(word.stem, word.typed, rarity / total, worth * rarity / total))
    return sought


def _read(snapshot: Snapshot, doc: int) -> tuple[tuple[Terms, ...], str]:
    """The terms of the title's names, and the text with the title."""
    _, text, metadata = snapshot.record(doc)
    if text is None or "title" not in metadata or "title" not in snapshot.settings.fields:
        return ((),), comparable((text or "")[:MAX_TEXT])
    title = " ".join(pieces_of(metadata["title"]))[:MAX_TITLE]
    return _names_in(snapshot.settings.tokenizer, title), comparable(f"{text[:MAX_TEXT]}\n{title}")


@lru_cache(4096)
def _names_in(tokenizer: Tokenizer, title: str) -> tuple[Terms, ...]:
    """The whole title; its last heading; and an article's number and its name, each alone."""
    heading = title.rpartition(" > ")[2]
    article = _ARTICLE.match(heading)
    names = dict.fromkeys([title, heading, *(article.groups() if article else ())])
    return tuple([tuple(dict.fromkeys(tokenizer(name))) for name in names])


def _best_sentence(text: str, needles: list[tuple[str, float]]) -> float:
    """Looking for a term's letters is far quicker than tokenizing the text again."""
    best = 0.0
    for end in _SENTENCE_ENDS:
        text = text.replace(end, ". ")
    for sentence in text.split(". "):
        weight = 0.0
        for needle, idf in needles:
            if needle in sentence:
                weight += idf
        if weight > best:
            best = weight
    return best


def _words_in(text: str, sought: list[_Sought]) -> tuple[float, float]:
    """The signals `neighbours` and `typed`."""
    neighbours = as_typed = 0.0
    before: _Sought | None = None  # the word before, if the text has it
    for word in sought:
        if word.stem not in text:
            before = None
            continue
        if before and _follows(text, before.stem, word.stem):
            # A stop word has no share, and is sought only because it may be part of a name.
            both = before.share + word.share
            neighbours += both / 2 if before.share and word.share else both
        if word.typed and _has_whole(text, word.typed):
            as_typed += word.typed_share
        before = word
    return min(neighbours, 1.0), as_typed


def _follows(text: str, first: str, second: str) -> bool:
    at = text.find(first)
    while at >= 0:
        end = at + len(first)
        if second in text[end : end + NEAR + len(second)]:
            return True
        at = text.find(first, end)
    return False


def _has_whole(text: str, word: str) -> bool:
    """A Korean word may go on, as it does with a particle."""
    at = text.find(word)
    while at >= 0 and word[-1] < "\u0e00":
        around = text[at - 1 : at] + text[at + len(word) : at + len(word) + 1]
        if not any(char.isalnum() and char < "\u0e00" for char in around):
            return True
        at = text.find(word, at + 1)
    return at >= 0
