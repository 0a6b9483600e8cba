"""The results of `info`, `eval`, `tune` and `compare`, in words and tables."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from ..evaluation import Cell, Comparison, Flip, Interval, Tuning
from ..evaluation.tuning import MIN_QUERIES
from .terminal import print_table, safe

FREQUENT_SHOWN = 15


def plain(value: Any) -> Any:
    """Named tuples as dicts, for JSON."""
    if hasattr(value, "_asdict"):
        return {name: plain(item) for name, item in value._asdict().items()}
    return list(map(plain, value)) if isinstance(value, (list, tuple)) else value


def print_description(facts: Mapping[str, Any]) -> None:
    fields = ", ".join(f"{safe(name)}={weight}" for name, weight in facts["fields"].items())
    lengths = ", ".join(f"{name} {value:,.0f}" for name, value in facts["lengths"].items())
    print("{documents:,} documents, {terms:,} terms, {postings:,} postings".format_map(facts))
    print("tokenizer {tokenizer}, variant {variant}, k1 {k1:g}, b {b:g}".format_map(facts))
    print(f"fields: {fields}\nlength in terms: {lengths}")

    frequent = facts["frequent_terms"]
    print(f"\n{len(frequent):,} terms are in over half the documents.", end="")
    print(" Their idf under each variant:" if frequent else "")
    rows = [
        (repr(row["term"]), f"{row['df']:,}", *[f"{idf:.3f}" for idf in row["idf"].values()])
        for row in frequent[:FREQUENT_SHOWN]
    ]
    if rows:
        print_table([("term", "df", *frequent[0]["idf"]), *rows], indent="  ")
    if len(frequent) > len(rows):
        print(f"  and {len(frequent) - len(rows):,} more; --json lists them all")

    print(f"\nWhat a repeated term is worth at k1 {facts['k1']:g}, in a document of mean length:")
    worths = [f"{worth:.2f}" for worth in facts["saturation"].values()]
    print_table([("tf", *facts["saturation"]), ("worth", *worths)], indent="  ")

    if facts["unread"]:
        print(f"\n{len(facts['unread']):,} files were not read, or not all of them:")
    for name, cause in facts["unread"].items():
        print(f"  {safe(name)}: {safe(cause)}")


def print_scores(scores: Mapping[str, float], queries: int, documents: int) -> None:
    print(f"{queries:,} queries, {documents:,} documents")
    print_table([list(scores), [f"{score:.4f}" for score in scores.values()]], left=0)


def verdict(tuning: Tuning, variant: str) -> list[str]:
    def flags(cell: Cell) -> str:
        chosen = "" if variant == "lucene" else f" --variant {variant}"
        return f"--tokenizer {cell.tokenizer}{chosen} --k1 {cell.k1:g} --b {cell.b:g}"

    lines = [
        f"Best:    {tuning.metric} {tuning.best.score:.4f} with {flags(tuning.best)}",
        f"Default: {tuning.metric} {tuning.default.score:.4f} with {flags(tuning.default)}",
        f"Gain on held-out queries: {_points(tuning.gain)}",
    ]
    if tuning.is_real:
        return [*lines, f"The gain is real. Use: {flags(tuning.best)}"]
    few = f" can be shown with under {MIN_QUERIES} queries" if tuning.queries < MIN_QUERIES else ""
    return [*lines, f"No real gain{few}. Keep: {flags(tuning.default)}"]


def print_comparison(result: Comparison, name_a: str, name_b: str, shown: int) -> None:
    lengths = [_optional(length, ".1f") for length in result.first_hit_length]
    print_table(
        [
            (f"{result.queries:,} queries", result.metric, "first hit's length"),
            (f"A  {name_a}", f"{result.a:.4f}", lengths[0]),
            (f"B  {name_b}", f"{result.b:.4f}", lengths[1]),
        ]
    )
    _, low, high = result.difference
    outcome = "B is better" if low > 0 else "A is better" if high < 0 else "No real difference"
    if result.queries < MIN_QUERIES:
        outcome = "Too few queries to tell"
    print(f"\n{outcome}. B - A: {_points(result.difference)}")
    print(
        f"Same first hit {result.same_first:.1%}, same top ten in order {result.same_top_ten:.1%}"
    )
    print(f"Kendall's tau-b {_optional(result.kendall_tau, '.3f')}, ", end="")
    print(f"largest score difference {result.largest_score_difference:.4g}")
    _print_flips("right only under B", result.won, shown)
    _print_flips("right only under A", result.lost, shown)


def _print_flips(what: str, flips: Sequence[Flip], shown: int) -> None:
    print(f"\nFirst hit {what}: {len(flips):,} queries")
    for flip in flips[: max(0, shown)]:
        print(f"  {safe(flip.query_id)}  {safe(flip.query)[:200]}")
        for side, hit in (("A", flip.a), ("B", flip.b)):
            why = (
                ""
                if hit.coverage is None
                else f": coverage {hit.coverage:.2f}, largest tf {hit.largest_tf}"
            )
            print(f"    {side}  {safe('no hit' if hit.id is None else hit.id)}{why}")


def _points(interval: Interval) -> str:
    value, low, high = (100 * number for number in interval)
    return f"{value:+.2f} points, 95% interval [{low:+.2f}, {high:+.2f}]"


def _optional(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
