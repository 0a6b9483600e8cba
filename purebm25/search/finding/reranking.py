"""The second stage: what BM25 cannot see, read from the first few hits.

Each signal runs from 0 to 1. A hit's score is its BM25 plus, for each signal, the weight times the
signal times the best hit's BM25. No signal is negative, so no later hit can overtake one of these.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple, Sequence

from ...corpus.metadata import pieces_of
from ...corpus.snapshot import Snapshot
from ...engine.scoring import Scoring
from ...text.phrases import comparable
from ...text.scripts import fold_kana

DEPTH = 30  # hits that are read
MAX_TERMS = 60  # the rarest of a longer query
MAX_TEXT = 10_000  # characters of each hit
NEAR = 8  # characters between neighbours

_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")
_TOPICAL = Scoring("lucene", 2.0, 0.75, None, 0)


class Signals(NamedTuple):
    title: float  # the share of the title's terms, by idf, that the query holds
    sentence: float  # the share of the query's terms in the best sentence, with the title
    repeats: float  # BM25 at k1 2 and b 0.75, where repeats count for more, beside the best such
    neighbours: float  # the share of the query's neighbouring terms that are neighbours here too


WEIGHTS = Signals(title=0.6, sentence=0.4, repeats=0.4, neighbours=0.2)


def signals_of(snapshot: Snapshot, terms: Sequence[str], docs: Sequence[int]) -> list[Signals]:
    ranker, counts = snapshot.ranker(), Counter(terms)
    idfs = {term: max(idf, 1e-6) for term in counts if (idf := ranker.weight(term)) is not None}
    rarest = set(sorted(idfs, key=idfs.__getitem__, reverse=True)[:MAX_TERMS])
    kept = [term for term in idfs if term in rarest]
    rows = zip(*[ranker.tfs(term, docs) for term in kept]) if kept else [()] * len(docs)
    total, found = sum(map(idfs.__getitem__, kept)) or 1.0, []
    for doc, tfs in zip(docs, rows):
        held = {term: tf for term, tf in zip(kept, tfs) if tf}
        factor = _TOPICAL.length_factor(snapshot.inverted.length_of(doc), ranker.mean_length)
        parts = _TOPICAL.tf_parts(held.values(), factor)
        repeats = sum([counts[term] * idfs[term] * part for term, part in zip(held, parts)])

        _, text, metadata = snapshot.records.get(doc)
        titles = pieces_of(metadata.get("title")) if "title" in snapshot.settings.fields else []
        title = set(snapshot.settings.tokenizer(" ".join(titles)[:300]) if text is not None else ())
        weights = {term: max(ranker.weight(term) or 0, 1e-6) for term in title}
        in_title = sum([weights[term] for term in sorted(title.intersection(counts))])

        text = comparable(f"{(text or '')[:MAX_TEXT]}\n{' '.join(titles)[:300]}")
        text = fold_kana(text) if _KATAKANA.search(text) else text
        places = {term: _places(term, text) for term in held}
        ends = [match.end() - 1 for match in _SENTENCE_END.finditer(text)]
        sentences = [0.0] * (len(ends) + 1)
        for term in held.keys() - title:
            for number in {bisect_left(ends, at) for at in places[term]}:
                sentences[number] += idfs[term]
        sentence = max(sentences) + sum([idfs[term] for term in held if term in title])
        near = sum(
            idfs[a] + idfs[b]
            for a, b in zip(kept, kept[1:])
            if a in held and b in held and _are_near(places[a], places[b], len(a) + NEAR)
        )
        title_share = in_title / (sum(sorted(weights.values())) or 1)
        found.append(Signals(title_share, sentence / total, repeats, near / total / 2))
    best = max([signals.repeats for signals in found], default=0) or 1.0
    return [signals._replace(repeats=signals.repeats / best) for signals in found]


_KATAKANA = re.compile("[ァ-ヶ]")


def _places(term: str, text: str) -> list[int]:
    """Where its letters stand. Looking for them is far quicker than tokenizing the text again."""
    needle = term.rstrip("=*").lower() or term
    if needle.isascii() and len(needle) > 3 and needle[-1] in "ie":
        needle = needle[:-1]  # as the stems of "study" and "hoping" end
    places, at = [], text.find(needle)
    while at >= 0 and len(places) < 50:
        if not (needle[0] < "\u0530" and text[at - 1 : at].isalpha() and text[at - 1] < "\u0530"):
            places.append(at)
        at = text.find(needle, at + 1)
    return places


def _are_near(first: list[int], second: list[int], reach: int) -> bool:
    for at in first:
        following = bisect_left(second, at)
        if following < len(second) and second[following] - at <= reach:
            return True
    return False
