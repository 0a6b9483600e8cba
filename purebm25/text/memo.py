"""A bounded cache that `map` can read without running any Python code."""

from __future__ import annotations

from itertools import islice
from typing import Callable, Dict, TypeVar

V = TypeVar("V")

_MAX_KEY = 30  # characters; longer keys are seldom seen twice


class Memo(Dict[str, V]):
    """`memo[key]` is `function(key)`. It makes room once it holds `limit` keys.

    Threads may share it: a race can at worst compute a value twice.
    """

    __slots__ = ("function", "limit")

    def __init__(self, function: Callable[[str], V], limit: int) -> None:
        self.function, self.limit = function, limit

    def __missing__(self, key: str) -> V:
        value = self.function(key)
        if len(key) <= _MAX_KEY:
            if len(self) >= self.limit:
                self._make_room()
            self[key] = value
        return value

    def _make_room(self) -> None:
        """Common keys are met early, so the first are kept."""
        first = dict(islice(self.copy().items(), self.limit // 3))
        self.clear()
        self.update(first)
