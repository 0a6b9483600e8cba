"""From people's files to records that `Index` takes, and keeping an index equal to its files."""

from .converting import command
from .files import read_documents
from .formats import FORMATS
from .splitting import split_documents
from .syncing import Changes, add_files, index_files, sync

__all__ = [
    "FORMATS",
    "Changes",
    "add_files",
    "command",
    "index_files",
    "read_documents",
    "split_documents",
    "sync",
]
