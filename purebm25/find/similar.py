"""Documents like a given one, by a search for its most telling terms."""

from __future__ import annotations

from collections import Counter
from heapq import nlargest
from math import log

from ..corpus.metadata import field_texts
from ..corpus.snapshot import Snapshot
from ..engine.masks import mask_of, without
from ..search.matcher import Matcher
from .matching import WordScope, rarity
from .query import Query
from .ranking import Ranking
from .results import Results
from .words import term_word

TERMS = 30  # that are searched for


def similar(snapshot: Snapshot, doc: int, only: Matcher | None) -> Results:
    scope, tfs = WordScope(snapshot, only), _terms_of(snapshot, doc)
    dfs = {term: df for term in tfs if (df := scope.ranker.df(term)) > 1}  # others have it too
    weights = {term: (1 + log(tfs[term])) * rarity(df, snapshot.size) for term, df in dfs.items()}
    terms = nlargest(TERMS, sorted(weights), key=weights.__getitem__)
    others = without(scope.holders(terms), mask_of([doc], snapshot.slots))
    query = Query("", list(map(term_word, terms)), terms, sequence=[])
    return Results(Ranking(snapshot, query, scope.narrowed(Matcher(others)), depth=0))


def _terms_of(snapshot: Snapshot, doc: int) -> Counter[str]:
    _, text, metadata = snapshot.record(doc)
    if text is None:  # only the postings know the terms of a list of tokens
        at, local = snapshot.locate(doc)
        inverted = snapshot.segments[at].inverted
        return +Counter({term: inverted.tfs(term, [local])[0] for term in inverted.dfs()})
    pieces = field_texts(text, metadata, snapshot.settings.fields)
    tokenizer = snapshot.settings.tokenizer
    return Counter(term for piece, weight in pieces for term in tokenizer(piece) * weight)
