"""The second stage: what BM25 cannot see, read from the first few hits.

Each signal runs from 0 to 1. A hit's score is its BM25 plus, for each signal, the weight times the
signal times the best hit's BM25. No signal is negative, so no later hit can overtake one of these.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from math import sqrt
from typing import Container, NamedTuple, Sequence

from ...corpus.metadata import pieces_of
from ...corpus.snapshot import Snapshot
from ...engine.ranker import Ranked
from ...engine.scoring import Scoring
from ...text.english import STOP_WORDS
from ...text.phrases import comparable
from ...text.scripts import fold_kana

DEPTH = 30  # hits that are read
MAX_TERMS = 60  # the rarest of a longer query
MAX_TEXT = 10_000  # characters of each hit
NEAR = 8  # characters between neighbours
LEADERS = 5  # hits that the others are likened to

_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")
_KATAKANA = re.compile("[ァ-ヶ]")
_WORD = re.compile(r"\w{3,}")
_TOPICAL = Scoring("lucene", 2.0, 0.75, None, 0)


class Signals(NamedTuple):
    title: float  # the share of the title's terms, by idf, that the query holds
    sentence: float  # the share of the query's terms in the best sentence, with the title
    neighbours: float  # the share of the query's neighbouring terms that are neighbours here too
    repeats: float  # BM25 at k1 2 and b 0.75, where repeats count for more, beside the best such
    likeness: float = 0.0  # words shared with the leading hits, as far as the query is a topic

    def bonus(self) -> float:
        return sum([value * weight for value, weight in zip(self, WEIGHTS)])


WEIGHTS = Signals(title=1.5, sentence=1.2, neighbours=0.8, repeats=1.0, likeness=1.1)


def signals_of(
    snapshot: Snapshot, terms: Sequence[str], words: int, hits: Sequence[Ranked]
) -> list[Signals]:
    """`words` is how many the query has, and `hits` are the best by BM25, in order."""
    ranker, counts, docs = snapshot.ranker(), Counter(terms), [doc for _, _, doc in hits]
    idfs = {term: max(idf, 1e-6) for term in counts if (idf := ranker.weight(term)) is not None}
    rarest = set(sorted(idfs, key=idfs.__getitem__, reverse=True)[:MAX_TERMS])
    idfs = {term: idf for term, idf in idfs.items() if term in rarest}
    if not idfs or not hits or hits[0][0] <= 0:
        return [Signals(0.0, 0.0, 0.0, 0.0)] * len(hits)
    titles, texts = zip(*[_read(snapshot, doc) for doc in docs])
    rows, total, sharing = [], sum(idfs.values()), Counter(titles)
    columns = [ranker.tfs(term, docs) for term in idfs]
    for doc, title, text, *tfs in zip(docs, titles, texts, *columns):
        held = {term: tf for term, tf in zip(idfs, tfs) if tf}
        title_idfs = {term: max(ranker.weight(term) or 0, 1e-6) for term in title}
        asked = sum([idf for term, idf in title_idfs.items() if term in counts])
        # A heading over many passages picks out none, unless the query is little but that heading.
        if sharing[title] > 1:
            asked *= min(1.0, asked / total)
        places = {term: _places(term, text) for term in held}
        factor = _TOPICAL.length_factor(snapshot.inverted.length_of(doc), ranker.mean_length)
        parts = _TOPICAL.tf_parts(held.values(), factor)
        rows.append(
            Signals(
                asked / (sum(title_idfs.values()) or 1),
                _best_sentence(text, places, title_idfs, idfs) / total,
                _neighbours(places, idfs) / total,
                sum([counts[term] * idfs[term] * part for term, part in zip(held, parts)]),
            )
        )
    most = max([row.repeats for row in rows]) or 1.0
    rows = [row._replace(repeats=row.repeats / most) for row in rows]

    # A question has one answer, which stands out. A topic takes many words to state and has many
    # hits, so that the tenth is near the first; and the right ones resemble each other.
    tenth = hits[9][0] / hits[0][0] if len(hits) > 9 else 0
    crowd = _ramp(tenth, 0.35, 0.65) * _ramp(words, 3, 8)
    if not crowd:
        return rows
    order = sorted(range(len(hits)), key=lambda at: -hits[at][0] / hits[0][0] - rows[at].bonus())
    return [
        row._replace(likeness=crowd * x) for row, x in zip(rows, _likeness(texts, order[:LEADERS]))
    ]


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _read(snapshot: Snapshot, doc: int) -> tuple[tuple[str, ...], str]:
    """The title's terms, and the text as terms are spelled."""
    _, text, metadata = snapshot.records.get(doc)
    is_titled = text is not None and "title" in snapshot.settings.fields
    title = " ".join(pieces_of(metadata.get("title")))[:300] if is_titled else ""
    text = comparable(f"{(text or '')[:MAX_TEXT]}\n{title}")
    terms = tuple(snapshot.settings.tokenizer(title)) if title else ()
    return terms, fold_kana(text) if _KATAKANA.search(text) else text


def _places(term: str, text: str) -> list[int]:
    """Where its letters stand. Looking for them is far quicker than tokenizing the text again."""
    needle = term.rstrip("=*").lower() or term
    if needle.isascii() and len(needle) > 3 and needle[-1] in "ie":
        needle = needle[:-1]  # as the stems of "study" and "hoping" end
    places: list[int] = []
    at = text.find(needle)
    while at >= 0 and len(places) < 50:
        if not (needle[0] < "\u0530" and text[at - 1 : at].isalpha() and text[at - 1] < "\u0530"):
            places.append(at)
        at = text.find(needle, at + 1)
    return places


def _best_sentence(
    text: str, places: dict[str, list[int]], title: Container[str], idfs: dict[str, float]
) -> float:
    ends = [match.start() for match in _SENTENCE_END.finditer(text)]
    sentences, in_title = [0.0] * (len(ends) + 1), 0.0
    for term in places:
        if term in title:
            in_title += idfs[term]
        else:
            for number in {bisect_left(ends, at) for at in places[term]}:
                sentences[number] += idfs[term]
    return in_title + max(sentences)


def _neighbours(places: dict[str, list[int]], idfs: dict[str, float]) -> float:
    found, terms = 0.0, list(idfs)
    for first, second in zip(terms, terms[1:]):
        later = places.get(second, [])
        for at in places.get(first, ()) if later else ():
            following = bisect_left(later, at)
            if following < len(later) and later[following] - at <= len(first) + NEAR:
                found += (idfs[first] + idfs[second]) / 2
                break
    return found


def _likeness(texts: Sequence[str], leaders: list[int]) -> list[float]:
    """By the beginnings of words, which stand in for stems in any language."""
    words = [{w[:6] for w in _WORD.findall(text[:2000]) if w not in STOP_WORDS} for text in texts]
    sums = []
    for at, own in enumerate(words):
        others = [words[leader] for leader in leaders if leader != at]
        cosines = [len(own & other) / sqrt(len(own) * len(other) + 1) for other in others]
        sums.append(sum(cosines) / len(cosines))
    return [total / (max(sums) or 1) for total in sums]
