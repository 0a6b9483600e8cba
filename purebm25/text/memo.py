"""A bounded cache that `map` and `str.translate` can read without running any Python code."""

from __future__ import annotations

from typing import Callable, Dict, Sized, TypeVar

K = TypeVar("K")
V = TypeVar("V", bound=Sized)


class Memo(Dict[K, V]):
    """`memo[key]` is `function(key)`. It starts afresh once it holds about `limit` objects.

    Threads may share it: a race can at worst compute a value twice, or miscount by a little.
    """

    def __init__(self, function: Callable[[K], V], limit: int) -> None:
        self.function, self.limit, self.held = function, limit, 0

    def __missing__(self, key: K) -> V:
        value = self.function(key)
        if not isinstance(key, str) or len(key) <= 40:  # longer ones are seldom seen twice
            if self.held > self.limit:
                self.clear()
            self.held += 1 + len(value)
            self[key] = value
        return value

    def clear(self) -> None:
        super().clear()
        self.held = 0
