"""Measuring ranking on judged queries. Search neither imports nor needs any of this."""

from .collection import Collection, load_collection
from .comparison import Comparison, Flip, compare, without_frequent_terms
from .description import describe
from .metrics import METRICS, evaluate, per_query
from .runs import Run, read_run, run_queries, write_run
from .statistics import Interval, bootstrap, kendall_tau
from .tuning import Cell, Tuning, tune

__all__ = [
    "METRICS",
    "Cell",
    "Collection",
    "Comparison",
    "Flip",
    "Interval",
    "Run",
    "Tuning",
    "bootstrap",
    "compare",
    "describe",
    "evaluate",
    "kendall_tau",
    "load_collection",
    "per_query",
    "read_run",
    "run_queries",
    "tune",
    "without_frequent_terms",
    "write_run",
]
