"""From people's files to records that `Index` takes."""

from .files import FORMATS, read_documents

__all__ = ["FORMATS", "read_documents"]
