"""A posting's *grade*: one byte that stands for "at most this tf, in at least this length".

A tf part rises with tf and falls with length, so a grade bounds it under any k1, b and mean
length. Grades are worked out while building and never go stale. Saved indexes hold them, so this
table is part of the file format.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache

LARGE_TF = 255  # stands for this tf or any higher one

# The highest tf of each class, and into how many steps it cuts each doubling of the length, from
# 16 to 1,024. The higher the tf, the less length matters. Other lengths get a third as many steps.
_CLASSES = ((1, 11), (2, 6), (3, 4), (4, 2.5), (5, 2), (7, 1.5), (11, 1), (19, 0.75), (254, 0.5))

GRADES: list[tuple[int, int]] = [(0, 0)]  # each one's highest tf and least length; 0 is no posting
_STEPS: list[tuple[int, int, list[int]]] = []  # a class's highest tf, first grade and lengths
for _tf, _steps in _CLASSES:
    _least = GRADES[-1][0] + 1  # no document is shorter than a tf in it
    _powers = [n / _steps for n in range(int(14 * _steps)) if 4 <= n / _steps <= 10 or n % 3 == 0]
    _lengths = sorted({max(_least, round(2**power)) for power in _powers})
    _STEPS.append((_tf, len(GRADES), _lengths))
    GRADES += [(_tf, length) for length in _lengths]
GRADES += [(2**64, LARGE_TF)] * (256 - len(GRADES))


@lru_cache(4096)
def grades_at(length: int) -> bytes:
    """The grade of each tf up to `LARGE_TF`, in a document of this length."""
    table = bytearray(1)
    for tf, first, lengths in _STEPS:
        table += bytes([first + max(0, bisect_right(lengths, length) - 1)]) * (tf + 1 - len(table))
    return bytes(table) + b"\xff"
