"""tf normalisation as tables, so that scoring a posting is `idf * parts[length][tf]`."""

from __future__ import annotations

from typing import Dict, List, Union

from .scoring import Scoring

_USUAL_TFS = tuple(map(float, range(1, 32)))


class AnyTf(Dict[int, float]):
    """The tf part for any tf, in documents of one length. Each is worked out on first use."""

    __slots__ = ("factor", "scoring")

    def __init__(self, scoring: Scoring, factor: float) -> None:
        self.scoring, self.factor, self[0] = scoring, factor, 0.0

    def __missing__(self, tf: int) -> float:
        part = self[tf] = self.scoring.tf_part(tf, self.factor)
        return part


Table = Union[List[float], AnyTf]


class Parts(Dict[int, Table]):
    """A table for each length. A list is quicker to look into, until a tf runs past its end."""

    __slots__ = ("mean_length", "scoring")

    def __init__(self, scoring: Scoring, mean_length: float) -> None:
        self.scoring, self.mean_length = scoring, mean_length

    def __missing__(self, length: int) -> list[float]:
        factor = self.scoring.length_factor(length, self.mean_length)
        table = self[length] = [0.0, *self.scoring.tf_parts(_USUAL_TFS[:length], factor)]
        return table

    def widened(self, length: int) -> AnyTf:
        """The table for this length, which from now on takes any tf."""
        table = self.get(length)
        if not isinstance(table, AnyTf):
            factor = self.scoring.length_factor(length, self.mean_length)
            table = self[length] = AnyTf(self.scoring, factor)
        return table
