"""A bounded cache from text to terms, that `map` can read without running any Python code."""

from __future__ import annotations

from typing import Callable, Dict, Sequence


class Memo(Dict[str, Sequence[str]]):
    """`memo[key]` is `function(key)`. It starts afresh once it holds about `limit` terms.

    Threads may share it: a race can at worst compute a value twice, or miscount by a little.
    """

    __slots__ = ("function", "held", "limit")

    def __init__(self, function: Callable[[str], Sequence[str]], limit: int) -> None:
        self.function, self.limit, self.held = function, limit, 0

    def __missing__(self, key: str) -> Sequence[str]:
        value = self.function(key)
        if len(key) <= 40:  # longer ones are seldom seen twice
            if self.held > self.limit:
                self.clear()
            self.held += len(value) or 1
            self[key] = value
        return value

    def clear(self) -> None:
        super().clear()
        self.held = 0
