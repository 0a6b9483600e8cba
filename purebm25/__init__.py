"""Exact BM25 search in pure Python: Korean first, and right in other scripts too."""

from .engine.coverage import QueryCoverage
from .fusion import fuse
from .index import Hit, Index, TermScore
from .storage.container import IndexFileError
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
