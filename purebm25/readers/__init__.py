"""From people's files to records that `Index` takes."""

from importlib import import_module
from typing import Any

from .converters import command
from .files import read_documents
from .formats import FORMATS
from .splitting import join_passages, split_documents

__all__ = ["FORMATS", "command", "join_passages", "read_documents", "split_documents"]

_OF_SYNC = ("Changes", "add_files", "index_files", "sync")


def __getattr__(name: str) -> Any:
    """These are in a room of their own, which may have been deleted."""
    if name not in _OF_SYNC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("..sync.commands", __name__), name)
