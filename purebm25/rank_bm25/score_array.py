"""A list whose arithmetic works item by item, for callers of rank_bm25 who expect an array."""

from __future__ import annotations

import operator
from itertools import repeat
from math import copysign, inf, nan
from typing import Any, Callable, List


def _divide(a: float, b: float) -> float:
    # `s / s.max()` must survive a query that matches nothing, as it does with numpy.
    return a / b if b else a * copysign(inf, b) if a else nan


def _itemwise(function: Callable[[Any, Any], Any], swap: bool = False) -> Any:
    def method(self: ScoreArray, other: Any) -> ScoreArray:
        many = hasattr(other, "__len__") and getattr(other, "ndim", None) != 0
        if many and len(other) != len(self):
            raise ValueError(f"cannot combine {len(self)} scores with {len(other)} values")
        others = other if many else repeat(other)
        return ScoreArray(map(function, others, self) if swap else map(function, self, others))

    return method


def _in_place(function: Callable[[Any, Any], Any]) -> Any:
    def method(self: ScoreArray, other: Any) -> ScoreArray:
        self[:] = _itemwise(function)(self, other)
        return self

    return method


class ScoreArray(List[Any]):
    """For more than this, `numpy.asarray(scores)` gives the real thing."""

    __add__ = __radd__ = _itemwise(operator.add)
    __mul__ = __rmul__ = _itemwise(operator.mul)
    __sub__, __rsub__ = _itemwise(operator.sub), _itemwise(operator.sub, swap=True)
    __truediv__, __rtruediv__ = _itemwise(_divide), _itemwise(_divide, swap=True)
    __iadd__, __isub__ = _in_place(operator.add), _in_place(operator.sub)
    __imul__, __itruediv__ = _in_place(operator.mul), _in_place(_divide)

    def __neg__(self) -> ScoreArray:
        return ScoreArray(map(operator.neg, self))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (int, float)):  # a list would silently say False
            raise TypeError("to compare each score with a number, use numpy.asarray(scores)")
        return list.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: object) -> bool:  # a list would compare as a whole
        raise TypeError("to compare scores one by one, use numpy.asarray(scores)")

    __le__ = __gt__ = __ge__ = __lt__
    __hash__ = None

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return ScoreArray(super().__getitem__(key))
        if hasattr(key, "__len__"):  # scores[scores.argsort()]
            if len(key) and type(key[0]).__name__.startswith("bool"):
                raise TypeError("to select scores by a mask, use numpy.asarray(scores)")
            return ScoreArray(map(super().__getitem__, key))
        return super().__getitem__(key)

    # numpy's functions of these names call them with `axis`, `out` and perhaps `dtype`.
    def max(self, axis: int | None = None, out: None = None) -> Any:
        return max(self)

    def min(self, axis: int | None = None, out: None = None) -> Any:
        return min(self)

    def sum(self, axis: int | None = None, dtype: None = None, out: None = None) -> Any:
        return sum(self)

    def mean(self, axis: int | None = None, dtype: None = None, out: None = None) -> Any:
        return _divide(sum(self), len(self))

    def argmax(self, axis: int | None = None, out: None = None) -> int:
        return self.index(max(self))

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def copy(self) -> ScoreArray:
        return ScoreArray(self)

    def argsort(self) -> ScoreArray:
        return ScoreArray(sorted(range(len(self)), key=super().__getitem__))

    def tolist(self) -> list[Any]:
        return list(self)
