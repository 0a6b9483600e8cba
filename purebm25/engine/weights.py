"""idf and tf normalisation for one state of a collection, computed ahead of any query."""

from __future__ import annotations

from typing import Dict, Sequence

from .postings import LARGE_TF, Postings
from .scoring import Scoring


class _LazyParts(Dict[int, float]):
    """A table of tf parts for documents whose tf runs too high to list."""

    def __init__(self, scoring: Scoring, length_factor: float) -> None:
        super().__init__({0: 0.0})
        self.scoring, self.length_factor = scoring, length_factor

    def __missing__(self, tf: int) -> float:
        part = self[tf] = self.scoring.tf_parts([tf], self.length_factor)[0]
        return part


class Weights:
    """`idf(df) * parts[document][tf]` is what a term adds to a document's score."""

    def __init__(self, postings: Postings, size: int, scoring: Scoring) -> None:
        self.scoring = scoring
        self.size = size  # live documents; `parts` also has a place for each removed one
        self.mean_length = sum(postings.lengths) / size if size else 0.0
        self.mean_idf = 0.0
        if scoring.variant == "okapi":
            dfs = (len(data) // 4 for data in postings.lists.values())
            self.mean_idf = scoring.mean_idf(size, dfs)

        # Documents of one length share a table, as long as the largest tf among them.
        tables: dict[int, Sequence[float] | _LazyParts] = {}
        self.largest_part = 0.0
        for length, peak in dict(sorted(set(zip(postings.lengths, postings.peaks)))).items():
            factor = self.length_factor(length)
            if peak == LARGE_TF:
                tables[length] = _LazyParts(scoring, factor)
                peak = length  # no tf is higher
            else:
                tables[length] = [0.0, *scoring.tf_parts(range(1, peak + 1), factor)]
            self.largest_part = max(self.largest_part, tables[length][peak])
        self.parts = list(map(tables.__getitem__, postings.lengths))

    def length_factor(self, length: int) -> float:
        return self.scoring.length_factor(length, self.mean_length)

    def idf(self, df: int) -> float:
        return self.scoring.idf(self.size, df, self.mean_idf)
