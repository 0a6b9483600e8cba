"""The BM25 formulas. A term adds `idf * tf part` to each document that holds it.

The variants are those compared by Kamphuis, de Vries, Boytsov and Lin in "Which BM25 Do You
Mean?" (ECIR 2020), and `okapi` is rank_bm25's. docs/scoring.md has them as a table.
"""

from __future__ import annotations

from collections import Counter
from math import fsum, log
from numbers import Real
from typing import Any, Callable, Iterable

DEFAULT_K1 = 0.9
DEFAULT_B = 0.5
MAX_PARAMETER = 1e9  # far past any useful value, and far short of overflow

_IDF: dict[str, Callable[[int, int], float]] = {
    "lucene": lambda size, df: log(1 + (size - df + 0.5) / (df + 0.5)),
    "robertson": lambda size, df: max(0.0, log((size - df + 0.5) / (df + 0.5))),
    "atire": lambda size, df: log(size / df),
    "okapi": lambda size, df: log((size - df + 0.5) / (df + 0.5)),
    "bm25l": lambda size, df: log((size + 1) / (df + 0.5)),
    "bm25+": lambda size, df: log((size + 1) / df),
}
VARIANTS = tuple(_IDF)


def _number(name: str, value: float, most: float = MAX_PARAMETER) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= value <= most:
        raise ValueError(f"{name} must be from 0 to {most:,.0f}, not {value!r}")
    return float(value)


class Scoring:
    """A variant with its parameters, checked."""

    def __init__(
        self, variant: str, k1: float, b: float, delta: float | None, epsilon: float
    ) -> None:
        if variant not in VARIANTS:
            error = ValueError if isinstance(variant, str) else TypeError
            raise error(f"unknown variant {variant!r}; choose from {', '.join(VARIANTS)}")
        self.variant = variant
        self.k1 = _number("k1", k1)
        self.b = _number("b", b, most=1)
        self.delta = None if delta is None else _number("delta", delta)
        self.epsilon = _number("epsilon", epsilon)
        # Every variant's tf part is gain * (tf / (tf + saturation * length factor) + lift).
        self.gain, self.saturation, self.lift = 1.0, self.k1, 0.0
        if variant == "bm25l":
            delta = 0.5 if self.delta is None else self.delta
            if self.k1 > 1e-100:  # at 0 the part is 1, and near it the lift would overflow
                self.saturation = self.k1 + delta
                self.gain, self.lift = (self.k1 + 1) * self.k1 / self.saturation, delta / self.k1
        elif variant not in ("lucene", "robertson"):
            self.gain = self.k1 + 1
            if variant == "bm25+":
                self.lift = (1.0 if self.delta is None else self.delta) / self.gain
        self.largest_part = self.gain * (1 + self.lift)

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("variant", "k1", "b", "delta", "epsilon")}

    def idf(self, size: int, df: int, mean_idf: float) -> float:
        """For a term in `df` of `size` documents. Only `okapi` goes below 0 and needs the mean."""
        idf = _IDF[self.variant](size, df)
        return idf if idf >= 0 else self.epsilon * mean_idf

    def mean_idf(self, size: int, dfs: Iterable[int]) -> float:
        # fsum makes it independent of the vocabulary's order, which edits change.
        counts = Counter(dfs)
        total = fsum(_IDF[self.variant](size, df) * count for df, count in counts.items())
        return total / max(1, sum(counts.values()))

    def length_factor(self, length: float, mean_length: float) -> float:
        return 1 - self.b + self.b * (length / mean_length if mean_length else 1)

    def tf_parts(self, tfs: Iterable[float], length_factor: float) -> list[float]:
        """The tf part for each tf above 0, in a document with this length factor."""
        gain, norm, lift = self.gain, self.saturation * length_factor, self.lift
        # Dividing first makes every tf part equal at k1 = 0, so that ties stay ties.
        return [gain * (tf / (tf + norm) + lift) for tf in tfs]

    def tf_part(self, tf: float, length_factor: float) -> float:
        return self.tf_parts([tf], length_factor)[0]
