"""Exact BM25 search in pure Python: Korean first, and right in other scripts too."""

from typing import TYPE_CHECKING, Any

from .errors import IndexFileError
from .index import Index
from .search.bm25 import Hit
from .search.explaining import QueryCoverage, TermScore
from .search.fusion import fuse
from .text.snippets import Snippet
from .text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from .find.results import Results

__version__ = "0.3.0"
__all__ = [
    "Hit",
    "Index",
    "IndexFileError",
    "QueryCoverage",
    "Results",
    "Snippet",
    "TermScore",
    "Tokenizer",
    "fuse",
]


def __getattr__(name: str) -> Any:
    if name != "Results":  # which a program that never calls `find` should not pay for
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .find.results import Results

    return Results
