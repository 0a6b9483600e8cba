"""The one error of our own."""

from __future__ import annotations

import os
from contextlib import contextmanager
from typing import Iterator


class IndexFileError(ValueError):
    """The file is damaged, is not an index, comes from a newer release, or changed meanwhile."""


def damaged(name: str, why: str) -> IndexFileError:
    return IndexFileError(f"{name} is damaged ({why}); restore it or build the index again")


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """For work on a file's bytes, where any of these means that they were forged or miswritten."""
    try:
        yield
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as e:
        if not name or isinstance(e, IndexFileError):
            raise
        raise damaged(name, f"its parts do not fit together: {e!s:.80}") from None


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """An error names the file that the caller knows, and not a temporary one or none."""
    try:
        yield
    except OSError as error:
        if not error.errno:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
