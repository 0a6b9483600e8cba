"""The search page, as a WSGI application that only reads."""

from .app import application

__all__ = ["application"]
