"""A read-only Model Context Protocol server, on a pair of streams."""

from .protocol import serve

__all__ = ["serve"]
