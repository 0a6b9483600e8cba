"""tf normalisation as tables, so that scoring a posting is `idf * tables[doc][tf]`."""

from __future__ import annotations

from typing import Dict, Sequence, Tuple, Union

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


Table = Union[Tuple[float, ...], AnyTf]


class Parts:
    """A table for each document of a run. Those of one length share theirs.

    Whoever meets an `IndexError` in a table asks for a `longer` one. So a table starts empty, since
    an edit outdates them all; then it holds the usual tfs, and only then is it the slower `AnyTf`.
    """

    def __init__(self, scoring: Scoring, mean_length: float, lengths: Sequence[int]) -> None:
        self.scoring, self.mean_length, self.lengths = scoring, mean_length, lengths
        self.tables: list[Table] = [()] * len(lengths)
        self._usual: dict[int, Table] = {}  # by length
        self._any: dict[int, AnyTf] = {}
        self._is_filled = False

    def longer(self, doc: int, table: Table) -> Table:
        length = self.lengths[doc]
        table = self.tables[doc] = self._any_for(length) if table else self._usual_for(length)
        return table

    def filled(self) -> list[Table]:
        """The tables, with none empty."""
        if not self._is_filled:
            usual = {length: self._usual_for(length) for length in set(self.lengths)}
            self.tables[:], self._is_filled = list(map(usual.__getitem__, self.lengths)), True
        return self.tables

    def _usual_for(self, length: int) -> Table:
        if length not in self._usual:
            parts = self.scoring.tf_parts(_USUAL_TFS[:length], self._factor(length))
            self._usual[length] = (0.0, *parts)
        return self._usual[length]

    def _any_for(self, length: int) -> Table:
        if length not in self._any:
            self._any[length] = AnyTf(self.scoring, self._factor(length))
        return self._any[length]

    def _factor(self, length: int) -> float:
        return self.scoring.length_factor(length, self.mean_length)
