"""What keeps a small file from unpacking into a huge one, and a damaged one from a traceback."""

from __future__ import annotations

import struct
from contextlib import contextmanager
from typing import Iterator

MAX_UNPACKED = 1_000_000_000  # bytes, of all the parts that are read
FREE_UNPACKED = 20_000_000  # past this, they may be at most MAX_RATIO times their packed size
MAX_RATIO = 100
MAX_DEPTH = 250  # of XML elements


class Refused(ValueError):
    """The file is sound, but locked or past a limit."""


def locked(name: str) -> Refused:
    return Refused(f"{name} is locked by a password or DRM; save a copy without that and read it")


class Budget:
    def __init__(self, name: str) -> None:
        self.name, self.packed, self.unpacked = name, 0, 0

    def room(self, packed: int) -> int:
        """How many more bytes may come out, once this many more have gone in."""
        self.packed += packed
        return min(MAX_UNPACKED, max(FREE_UNPACKED, MAX_RATIO * self.packed)) - self.unpacked

    def spend(self, unpacked: int) -> None:
        if unpacked > self.room(0):
            raise Refused(
                f"{self.name} is past the limit on unpacked size, which is {MAX_RATIO} times the "
                f"packed size and at most {MAX_UNPACKED:,} bytes; split it"
            )
        self.unpacked += unpacked


@contextmanager
def reading(name: str, *others: type[Exception]) -> Iterator[None]:
    errors: tuple[type[Exception], ...]
    errors = (ValueError, LookupError, EOFError, ArithmeticError, struct.error, *others)
    try:
        yield
    except Refused:
        raise
    except errors as error:
        raise ValueError(
            f"{name} is damaged, or is not what its name says ({error!s:.80})"
        ) from None
