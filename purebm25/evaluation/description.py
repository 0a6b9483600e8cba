"""The facts about an index that explain why settings rank differently on it."""

from __future__ import annotations

from typing import Any

from ..engine.scoring import VARIANTS, Scoring
from ..index import Index
from .metrics import mean

_TFS = (1, 2, 3, 5, 10, 20)


def describe(index: Index) -> dict[str, Any]:
    """Its settings, document lengths, the terms in over half the documents, and tf saturation."""
    size, vocabulary, parameters = len(index), index.vocabulary(), index.parameters
    lengths = sorted(index.lengths().values()) or [0]
    scorings = [Scoring(**{**parameters, "variant": variant}) for variant in VARIANTS]
    mean_idfs = [scoring.mean_idf(size, vocabulary.values()) for scoring in scorings]
    frequent = sorted((-df, term) for term, df in vocabulary.items() if 2 * df > size)
    parts = Scoring(**parameters).tf_parts(_TFS, 1.0)
    return {
        "documents": size,
        "terms": len(vocabulary),
        "postings": sum(vocabulary.values()),
        "tokenizer": index.tokenizer.name,
        "fields": index.fields,
        **parameters,
        "lengths": {
            "min": lengths[0],
            "median": lengths[len(lengths) // 2],
            "mean": mean(lengths),
            "p95": lengths[len(lengths) * 95 // 100],
            "max": lengths[-1],
        },
        "frequent_terms": [
            {
                "term": term,
                "df": -minus_df,
                "idf": {s.variant: s.idf(size, -minus_df, m) for s, m in zip(scorings, mean_idfs)},
            }
            for minus_df, term in frequent
        ],
        # What each tf is worth beside tf 1, in a document of mean length.
        "saturation": {tf: part / parts[0] for tf, part in zip(_TFS, parts)},
    }
