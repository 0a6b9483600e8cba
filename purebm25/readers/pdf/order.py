"""Putting a page's lines in reading order, by cutting the page again and again along its gaps."""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple, Sequence

from .bidi import is_mostly_backward
from .lines import Line

MAX_CUTS = 16  # within each other
LEADING = 2.1  # sizes, the most from one line of a paragraph to the next
PROSE = 12  # sizes, the least width of a column of prose; a table's are narrower


class Stack(NamedTuple):
    """Lines that were drawn one under another, which stay together."""

    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Text that runs in another direction comes after the rest."""
    by_angle: dict[int, list[Line]] = {}
    for line in lines:
        by_angle.setdefault(line.angle, []).append(line)
    is_backward = is_mostly_backward("".join([line.text[:9] for line in lines]))
    groups = sorted(by_angle.values(), key=len, reverse=True)
    stacks = [s for group in groups for s in _ordered(list(_stacks(group)), is_backward, MAX_CUTS)]
    return [line for stack in stacks for line in stack.lines]


def is_under(line: Line, above: Line) -> bool:
    """Whether it could be the next line of the same paragraph."""
    drop = above.baseline - line.baseline
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and line.angle == above.angle and 0.5 * line.size < drop < LEADING * line.size


def _stacks(lines: list[Line]) -> Iterator[Stack]:
    starts = [at for at, line in enumerate(lines) if not at or not is_under(line, lines[at - 1])]
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        own = lines[start:end]
        left, right = min([line.left for line in own]), max([line.right for line in own])
        yield Stack(own, left, right, own[0].baseline + 0.7 * own[0].size, own[-1].baseline)


def _ordered(stacks: list[Stack], is_backward: bool, cuts: int) -> list[Stack]:
    if len(stacks) < 2 or not cuts:
        return stacks
    columns = _parts(stacks, lambda stack: (stack.left, stack.right), 0)
    bands = _parts(stacks, lambda stack: (-stack.top, -stack.bottom), 0.75)
    if len(columns) > 1 and (len(bands) == 1 or sum(map(_is_prose, columns)) > 1):
        parts = columns[::-1] if is_backward else columns
    elif len(bands) > 1:
        parts = bands
    else:
        return stacks
    return [stack for part in parts for stack in _ordered(part, is_backward, cuts - 1)]


def _parts(
    stacks: list[Stack], span: Callable[[Stack], tuple[float, float]], share: float
) -> list[list[Stack]]:
    """Cut at each gap that is at least this share of the widest. A part keeps the order given."""
    spans = list(map(span, stacks))
    order = sorted(range(len(stacks)), key=spans.__getitem__)
    gaps, reach = [], spans[order[0]][1]
    for at in order:
        gaps.append(spans[at][0] - reach)
        reach = max(reach, spans[at][1])
    least = max(0.0, share * max(gaps))
    starts = [0, *[place for place, gap in enumerate(gaps) if place and gap > least], len(order)]
    return [[stacks[at] for at in sorted(order[a:b])] for a, b in zip(starts, starts[1:])]


def _is_prose(column: list[Stack]) -> bool:
    lines = [line for stack in column for line in stack.lines]
    wide = sum([line.right - line.left > PROSE * line.size for line in lines])
    return wide >= 2 and 2 * wide >= len(lines)
