"""Choosing k1, b and the tokenizer on judged queries, and saying whether the choice is real."""

from __future__ import annotations

from functools import partial
from itertools import product
from random import Random
from typing import Callable, Iterable, Mapping, NamedTuple, Sequence, Tuple

from ..index import Index
from .collection import Qrels
from .metrics import Metric, by_string_id, mean
from .pieces import best_documents, judged_in
from .statistics import Interval, bootstrap

K1_VALUES = (0.0, 0.2, 0.5, 0.9, 1.2, 1.5, 2.0)
B_VALUES = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_EXTENSIONS = 6
FOLDS = 5
MIN_QUERIES = 20  # with fewer, a bootstrap interval is too narrow to trust

_Setting = Tuple[int, float, float]  # which index, k1, b


class Cell(NamedTuple):
    tokenizer: str
    k1: float
    b: float
    score: float


class Tuning(NamedTuple):
    metric: str
    queries: int
    best: Cell  # on all the queries, as are `default` and `grid`
    default: Cell
    grid: list[Cell]
    gain: Interval  # over `default`, each query scored by a cell chosen without it

    @property
    def is_real(self) -> bool:
        return self.gain.low > 0 and self.queries >= MIN_QUERIES


def tune(
    indexes: Index | Sequence[Index],
    queries: Mapping[str, str],
    qrels: Qrels,
    *,
    metric: str = "nDCG@10",
    k1: Iterable[float] = K1_VALUES,
    b: Iterable[float] = B_VALUES,
    extend: bool = True,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
) -> Tuning:
    """Try each k1 and b on each index, one index to a tokenizer.

    The first index as it stands is the default to beat. With `extend`, the grid grows while the
    best cell is on an edge that can move. `progress` is told how many cells are done.
    """
    grid = _Grid(
        [indexes] if isinstance(indexes, Index) else indexes, queries, qrels, metric, progress
    )
    k1s, bs = sorted(set(k1)), sorted(set(b))
    if not (k1s and bs and grid.indexes and qrels):
        raise ValueError("tuning needs at least one index, judged query, k1 and b")
    default = (0, grid.indexes[0].k1, grid.indexes[0].b)

    def choose(chosen: Sequence[int]) -> tuple[_Setting, list[_Setting]]:
        rows, columns = k1s, bs
        for _ in range(MAX_EXTENSIONS + 1):
            settings = list(product(range(len(grid.indexes)), rows, columns))
            # Of equal cells the nearest to the default wins, so a flat grid does not grow.
            settings.sort(key=lambda s: (s[0], abs(s[1] - default[1]) + abs(s[2] - default[2])))
            best = max(settings, key=lambda setting: grid.score(setting, chosen))
            wider = (
                _wider(rows, best[1], 1.5 * rows[-1], None),
                _wider(columns, best[2], columns[-1] + 0.25, 1.0),
            )
            if not extend or wider == (rows, columns):
                break
            rows, columns = wider
        return best, sorted(settings)

    everything = range(len(qrels))
    best, settings = choose(everything)
    shuffled = Random(seed).sample(everything, len(everything))
    gains = []
    for fold in range(min(FOLDS, len(shuffled))):
        held_out = set(shuffled[fold::FOLDS])
        winner, _ = choose([query for query in everything if query not in held_out])
        gains += [grid.values(winner)[q] - grid.values(default)[q] for q in sorted(held_out)]

    def cell(setting: _Setting) -> Cell:
        name = grid.indexes[setting[0]].tokenizer.name
        return Cell(name, setting[1], setting[2], grid.score(setting, everything))

    cells = list(map(cell, settings))
    gain = bootstrap(gains, seed=seed)
    return Tuning(grid.metric.name, len(qrels), cell(best), cell(default), cells, gain)


def _wider(values: list[float], best: float, above: float, most: float | None) -> list[float]:
    """`values`, and one more past the edge that `best` is on. A lone value was fixed on purpose."""
    if len(values) > 1 and best == values[-1] and best != most:
        return [*values, round(min(above, most or above), 6)]
    if len(values) > 1 and best == values[0] and best > 0:
        return [round(best / 2, 6) if best > 0.25 else 0.0, *values]
    return values


def _prepared(index: Index, text: str) -> str | list[str]:
    """Tokenized once for all the cells, but `auto` needs the text to tell its helpers."""
    return text if index.tokenizer.name == "auto" else index.tokenizer.query(text)


class _Grid:
    """Each cell's value for each query, worked out once and only when it is asked for."""

    def __init__(
        self,
        indexes: Sequence[Index],
        queries: Mapping[str, str],
        qrels: Qrels,
        metric: str,
        progress: Callable[[int], None] | None,
    ) -> None:
        self.indexes, self.metric, self.progress = indexes, Metric(metric), progress
        self.grades = list(by_string_id(qrels).values())
        self.judged = judged_in(qrels)
        self.relevant = [{doc for doc in grades if grades[doc] > 0} for grades in self.grades]
        self.terms = [[_prepared(i, queries.get(q, "")) for q in qrels] for i in indexes]
        self.depths = [max(1, len(relevant)) for relevant in self.relevant]
        self.done: dict[_Setting, list[float]] = {}

    def score(self, setting: _Setting, chosen: Sequence[int]) -> float:
        return mean(list(map(self.values(setting).__getitem__, chosen)))

    def values(self, setting: _Setting) -> list[float]:
        which, k1, b = setting
        if k1 == 0:
            setting = (which, 0.0, 0.0)  # length plays no part
        if setting not in self.done:
            index = self.indexes[which].with_params(k1=k1, b=b)
            self.done[setting] = [self._value(index, q, t) for q, t in enumerate(self.terms[which])]
            if self.progress:
                self.progress(len(self.done))
        return self.done[setting]

    def _value(self, index: Index, query: int, terms: str | list[str]) -> float:
        # Hits below the last relevant one change no metric, and a shallow search is faster. So
        # look as deep as was last needed, and to the metric's full depth only if that falls short.
        relevant, full = self.relevant[query], self.metric.depth
        depth = min(self.depths[query], full)
        ranked = list(best_documents(partial(index.search, terms), depth, self.judged))
        if len(ranked) == depth < full and not relevant.issubset(ranked):
            ranked = list(best_documents(partial(index.search, terms), full, self.judged))
            found = relevant.issubset(ranked)
            self.depths[query] = max(map(ranked.index, relevant)) + 2 if found else full
        return self.metric(ranked, self.grades[query])
