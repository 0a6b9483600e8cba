"""A tuning grid as a heat map, for the terminal and as a page that needs no other file."""

from __future__ import annotations

from html import escape
from itertools import groupby
from typing import Iterator, Sequence

from ..evaluation import Cell, Tuning
from .terminal import BOLD, has_colour, paint

PAGE_START = "<!doctype html><!-- purebm25 tune -->"

# From low to high: a terminal's colour, a page's, and a sign for where there is no colour.
_SHADES = (
    (231, "#f4f8fd", " "),
    (195, "#d3e3f5", "."),
    (153, "#9fc3e8", ":"),
    (32, "#2f72b8", "+"),
    (25, "#123f73", "#"),
)
_DARK = 3  # this shade and those above it take white text
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; margin: 2rem auto; padding: 0 1rem; max-width: 46rem;
  color: #1b1f24; background: #fff }
table { border-spacing: 2px; margin: 1rem 0; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600 }
th, td { padding: .4rem .7rem; text-align: right; white-space: nowrap }
.best { outline: 3px solid #e08a00; outline-offset: -3px; font-weight: 700 }
.default { text-decoration: underline }
pre { white-space: pre-wrap; background: #f3f4f6; padding: 1rem }
div { overflow-x: auto }"""


def print_grid(tuning: Tuning) -> None:
    for tokenizer, rows in _tables(tuning):
        print(paint(f"{tuning.metric} on {tuning.queries:,} queries, tokenizer {tokenizer}", BOLD))
        print(" " * 9 + "".join(f"{f'b {cell.b:g}':>7}  " for cell in rows[0]).rstrip())
        for row in rows:
            line = f"k1 {row[0].k1:<6g}"
            for cell in row:
                shade = _shade(tuning, cell)
                colour, _, sign = _SHADES[shade]
                sign = "*" if cell == tuning.best else " " if has_colour() else sign
                ink = 231 if shade >= _DARK else 16
                line += paint(f" {cell.score:.4f}{sign} ", f"48;5;{colour};38;5;{ink}")
            print(line.rstrip())
        print()
    print(
        "* is the best cell. From low to high: " + ("light to dark" if has_colour() else ". : + #")
    )


def page(tuning: Tuning, verdict: Sequence[str]) -> str:
    parts = [
        PAGE_START,
        '<html lang="en"><meta charset="utf-8"><title>purebm25 tune</title>',
        f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>',
        f"<h1>{escape(tuning.metric)} on {tuning.queries:,} queries</h1>",
        "<pre>" + escape("\n".join(verdict)) + "</pre>",
        "<p>Darker is better. The best cell is framed, and the default is underlined.</p>",
    ]
    for tokenizer, rows in _tables(tuning):
        parts.append(f"<div><table><caption>Tokenizer: {escape(tokenizer)}</caption><tr><td>")
        parts += [f'<th scope="col">b {cell.b:g}' for cell in rows[0]]
        for row in rows:
            parts.append(f'<tr><th scope="row">k1 {row[0].k1:g}')
            for cell in row:
                shade = _shade(tuning, cell)
                kinds = [kind for kind in ("best", "default") if cell == getattr(tuning, kind)]
                style = f"background:{_SHADES[shade][1]}" + (
                    ";color:#fff" if shade >= _DARK else ""
                )
                parts.append(f'<td class="{" ".join(kinds)}" style="{style}">{cell.score:.4f}')
        parts.append("</table></div>")
    return "\n".join([*parts, "</html>\n"])


def _tables(tuning: Tuning) -> Iterator[tuple[str, list[list[Cell]]]]:
    for tokenizer, cells in groupby(tuning.grid, key=lambda cell: cell.tokenizer):
        yield tokenizer, [list(row) for _, row in groupby(cells, key=lambda cell: cell.k1)]


def _shade(tuning: Tuning, cell: Cell) -> int:
    """By rank, so that a few very poor cells do not make all the others look alike."""
    not_above = sum(other.score <= cell.score for other in tuning.grid)
    return (not_above * len(_SHADES) - 1) // len(tuning.grid)
