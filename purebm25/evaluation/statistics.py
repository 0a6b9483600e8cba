"""How sure a difference is, and how alike two rankings are."""

from __future__ import annotations

from itertools import combinations
from math import exp, lgamma, log, sqrt
from random import Random
from typing import NamedTuple, Sequence

from .metrics import mean


class Interval(NamedTuple):
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float


def bootstrap(differences: Sequence[float], samples: int = 1000, seed: int = 0) -> Interval:
    """The percentile bootstrap of the mean of per-query differences."""
    if samples < 1:
        raise ValueError(f"samples must be 1 or more, not {samples}")
    size, changed = len(differences), [value for value in differences if value]
    if not changed:
        return Interval(0.0, 0.0, 0.0)
    # Most queries do not differ, and drawing a zero adds nothing. So draw how many of a sample's
    # picks fall on the others, which is binomial, and then only those picks.
    random = Random(seed)
    counts = [size] * samples
    if len(changed) < size:
        share = len(changed) / size
        chances = [
            exp(
                lgamma(size + 1) - lgamma(n + 1) - lgamma(size - n + 1)
                + n * log(share) + (size - n) * log(1 - share)
            )
            for n in range(size + 1)
        ]  # fmt: skip
        counts = random.choices(range(size + 1), chances, k=samples)
    means = sorted(sum(random.choices(changed, k=count)) / size for count in counts)
    tail = samples // 40
    return Interval(mean(differences), means[tail], means[-1 - tail])


def kendall_tau(a: Sequence[float], b: Sequence[float]) -> float | None:
    """Kendall's τ-b of a few paired values, or None where one side is all ties."""
    balance = untied_a = untied_b = 0
    for (a1, b1), (a2, b2) in combinations(zip(a, b), 2):
        order_a, order_b = (a1 > a2) - (a1 < a2), (b1 > b2) - (b1 < b2)
        balance += order_a * order_b
        untied_a += order_a != 0
        untied_b += order_b != 0
    return balance / sqrt(untied_a * untied_b) if untied_a and untied_b else None
