"""rank_bm25 0.2.2's classes on our engine: change the import and nothing else.

Scores are rank_bm25's, with one exception. Its released BM25L multiplies by tf once too often;
this one has the formula as mended upstream. New code should use `purebm25.Index`.
"""

from .models import BM25, BM25L, BM25Okapi, BM25Plus

__all__ = ["BM25", "BM25L", "BM25Okapi", "BM25Plus"]
