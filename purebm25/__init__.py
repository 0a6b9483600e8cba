"""Exact BM25 search in pure Python: Korean first, and right in other scripts too."""

from .errors import IndexFileError
from .index import Index
from .search.bm25 import Hit
from .search.explaining import QueryCoverage, TermScore
from .search.fusion import fuse
from .text.snippets import Snippet
from .text.tokenizer import Tokenizer

__version__ = "0.1.0"
__all__ = [
    "Hit",
    "Index",
    "IndexFileError",
    "QueryCoverage",
    "Snippet",
    "TermScore",
    "Tokenizer",
    "fuse",
]
