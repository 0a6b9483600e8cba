"""Why a file gives no text. Any other `ValueError` means that it is damaged, perhaps for now."""

from __future__ import annotations

import errno
import struct
from contextlib import contextmanager
from typing import Iterator


class LeftOut(ValueError):
    """A file that is no document at all. In a folder, such files are counted and not each named."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason  # empty for what is not worth a mention


class Unreadable(ValueError):
    """A sound document that is locked, past a limit, or in a format that we do not read."""


class Passing(ValueError):
    """The fault is not in the file, so another try may succeed."""


def locked(name: str) -> Unreadable:
    return Unreadable(
        f"{name} is locked by a password or DRM; save a copy without that and read it"
    )


@contextmanager
def parsing(name: str, *others: type[Exception]) -> Iterator[None]:
    """For work on a file's bytes, where any of these errors means that it is damaged."""
    errors: tuple[type[Exception], ...]
    errors = (ValueError, LookupError, EOFError, ArithmeticError, OSError, struct.error, *others)
    try:
        yield
    except (Unreadable, Passing):
        raise
    except errors as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # but EINVAL is a seek to before the file's start
        message = f"{name} is damaged, or is not what its name says ({error!s:.80})"
        raise ValueError(message) from None
