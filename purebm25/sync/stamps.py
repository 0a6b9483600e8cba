"""Two ways to tell whether a file has changed: its state is quick, and its digest is sure."""

from __future__ import annotations

import os
import time
from typing import IO

from ..platforms import change_time

# A change within one tick of the file system's clock may leave the times as they were.
_FINE_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000  # nanoseconds


def size_and_times(path: str, status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_mtime_ns, change_time(path, status)]


def state_of(path: str, status: os.stat_result) -> list[int] | None:
    """Its size and times; or None for a file so recent that another change might not show."""
    size, *times = size_and_times(path, status)
    tick = _FINE_TICK if any(moment % 10**7 for moment in times) else _COARSE_TICK
    is_recent = any(abs(time.time_ns() - moment) < tick for moment in times)
    return None if is_recent else [size, *times]


def digest_of(path: str) -> str:
    with open(path, "rb") as file:
        return digest_of_file(file)


def digest_of_file(file: IO[bytes]) -> str:
    from hashlib import sha256  # which is slow to load, and not needed if no file has changed

    digest = sha256()
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()[:32]
