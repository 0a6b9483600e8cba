"""From runs of glyphs to lines. A PDF need not draw its spaces, so gaps stand for them.

Distances here are shares of the type's size.
"""

from __future__ import annotations

import re
from typing import Iterable, Iterator, NamedTuple, Sequence
from unicodedata import normalize

from .bidi import RIGHT_TO_LEFT, in_reading_order
from .content import Run
from .fonts import UNKNOWN

SPACE = 0.14  # the least gap between words
MAX_TRACKING = 0.4  # the most that the letters of one word are set apart
CELL_GAP = 1.8  # a wider gap is between cells or columns
CUSHION = 0.3  # the most that a word processor puts between Hangul and a digit, unasked
SAME_LINE = 0.55  # how far a raised or lowered letter is from the baseline

_CUSHIONED = re.compile(r"[가-힣][!-~]|[!-~][가-힣]")
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING))


class Line(NamedTuple):
    text: str  # with the space at its end, if one was drawn
    left: float
    right: float
    baseline: float
    size: float
    angle: int


def lines_of(runs: Iterable[Run]) -> list[Line]:
    """In the order in which they were drawn."""
    lines: dict[tuple[str, int, int], Line] = {}
    for row in _rows(runs):
        is_backward = bool(RIGHT_TO_LEFT.search("".join([run.text for run in row])))
        for cell in _cells(sorted(row, key=lambda run: run.start) if is_backward else row):
            line = _line(cell, is_backward)
            if line.text and not _is_shadow(line, lines):
                lines[line.text, round(line.left / 2), round(line.baseline / 2)] = line
    return list(lines.values())


def _rows(runs: Iterable[Run]) -> Iterator[list[Run]]:
    """Runs that follow each other on one baseline."""
    row: list[Run] = []
    for run in runs:
        if row:
            last = row[-1]
            shift = abs(run.baseline - last.baseline)
            if run.angle != last.angle or shift > SAME_LINE * max(run.size, last.size):
                yield row
                row = []
            elif run.text == last.text and abs(run.start - last.start) < 0.08 * run.size:
                continue  # drawn twice, to look bold
        row.append(run)
    if row:
        yield row


def _cells(row: list[Run]) -> Iterator[list[Run]]:
    first, end = 0, row[0].end
    for at in range(1, len(row)):
        run, last = row[at], row[at - 1]
        size = max(run.size, last.size)
        if run.start - end > CELL_GAP * size or run.start < last.start - size:
            yield row[first:at]
            first, end = at, run.end
        end = max(end, run.end)
    yield row[first:]


def _line(runs: Sequence[Run], is_backward: bool) -> Line:
    least_gap, last = SPACE + _tracking(runs), runs[0]
    pieces, end = [last.text], last.end
    draws_spaces = any(" " in run.text for run in runs)
    for run in runs[1:]:
        text, gap = run.text, (run.start - end) / max(run.size, last.size)
        is_raised = run.size < 0.9 * last.size and run.baseline - last.baseline > 0.2 * last.size
        is_cushion = draws_spaces and gap < CUSHION and _CUSHIONED.match(last.text[-1:] + text[:1])
        if (gap > least_gap and not is_cushion) or (is_raised and text[:1].isdigit()):
            pieces.append(" ")
        elif gap < -0.2 and pieces[-1][-1:] in _ACCENTS:  # TeX sets the letter under its accent
            accented = text[:1].replace("ı", "i") + _ACCENTS[pieces[-1][-1]]
            pieces[-1], text = pieces[-1][:-1], normalize("NFC", accented) + text[1:]
        pieces.append(text)
        last, end = run, max(end, run.end)
    text = "".join(pieces).replace(UNKNOWN, " ")
    text = in_reading_order(text) if is_backward else text
    words = " ".join(text.split())
    main = max(runs, key=lambda run: len(run.text) * run.size)
    ending = " " if words and text[-1].isspace() else ""
    return Line(words + ending, runs[0].start, end, main.baseline, main.size, main.angle)


def _tracking(runs: Sequence[Run]) -> float:
    """How far apart the letters are, in a line where each stands alone."""
    if len(runs) < 5 or sum([len(run.text) for run in runs]) > 1.2 * len(runs):
        return 0.0
    pairs = [(a, b) for a, b in zip(runs, runs[1:]) if (a.text + b.text).isalpha()]
    gaps = sorted([(b.start - a.end) / a.size for a, b in pairs])
    usual = gaps[len(gaps) // 3] if len(gaps) > 3 else 0.0
    return usual if 0 < usual < MAX_TRACKING else 0.0


def _is_shadow(line: Line, lines: dict[tuple[str, int, int], Line]) -> bool:
    x, y = round(line.left / 2), round(line.baseline / 2)
    return any((line.text, x + dx, y + dy) in lines for dx in (0, -1, 1) for dy in (0, -1, 1))
