"""The one error of our own."""

from __future__ import annotations

import os
from contextlib import contextmanager
from typing import Iterator

_MISFITS = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError


class IndexFileError(ValueError):
    """The file is damaged, is not an index, comes from a newer release, or changed meanwhile."""


def damaged(name: str, why: str) -> IndexFileError:
    return IndexFileError(f"{name} is damaged ({why}); restore it or build the index again")


class blaming:
    """For work on a file's bytes, where a `_MISFITS` error means that they were miswritten.

    It is a class because it surrounds each row that is read, and a generator is slower.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, _MISFITS) and self._name and not isinstance(error, IndexFileError):
            raise damaged(self._name, f"its parts do not fit together: {error!s:.80}") from None


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """An error names the file that the caller knows, and not a temporary one or none."""
    try:
        yield
    except OSError as error:
        if not error.errno:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
