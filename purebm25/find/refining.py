"""What may be done to results after `find`, in the one order that all the front ends use."""

from __future__ import annotations

from typing import Any, NamedTuple

from .results import Results


class Refinements(NamedTuple):
    narrow: Any = None
    boost: str | None = None
    boost_weight: float = 1
    distinct: bool = False
    one_per: str | None = None
    sort: str | None = None
    reverse: bool = False

    def applied_to(self, results: Results) -> Results:
        if self.narrow is not None:
            results = results.where(self.narrow)
        if self.boost:
            results = results.boosted_by(self.boost, self.boost_weight)
        if self.distinct:
            results = results.distinct()
        if self.one_per:
            results = results.one_per(self.one_per)
        return results.sorted_by(self.sort, self.reverse) if self.sort else results
