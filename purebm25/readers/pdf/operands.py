"""Cutting a page's content into operations (7.8.2), and reading their operands."""

from __future__ import annotations

import re
from typing import Sequence, Tuple

from .syntax import NAME, NUMBER, STRING, name_of, string_of

Matrix = Tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)

# Operands, and their operator. Whatever follows the operands matches, so nothing is tried twice.
_INLINE_IMAGE = rb"BI[\s/].*?(?:[\s>]EI(?=\s(?:[\s!-~]{6}|[\s!-~]*\Z))|\Z)"
OPERATION = re.compile(
    rb"""(?s)((?:[^A-Za-z'"(</%%]+|%s|<<|%s|%%[^\r\n]*|true|false|null)*)(%s|[A-Za-z]+\*?|.|\Z)"""
    % (STRING, NAME, _INLINE_IMAGE)
)
_NUMBER, _NAME = re.compile(NUMBER), re.compile(NAME)
_SHOWN = re.compile(rb"(?s)(%s)|(%s)|%%[^\r\n]*" % (STRING, NUMBER))


def strings_in(operands: bytes) -> list[tuple[bytes, float]]:
    """Each a string, or a number that moves the next one."""
    items = _SHOWN.findall(operands)
    return [(string_of(string or b"()"), float(number or 0)) for string, number in items]


def numbers_in(operands: bytes, count: int) -> list[float]:
    """The last so many. Any that are missing are 0."""
    try:
        numbers = list(map(float, operands.split()[-count:]))
    except ValueError:  # one touches a name or another number, or there is a comment
        numbers = list(map(float, _NUMBER.findall(operands)[-count:]))
    return numbers if len(numbers) == count else [*numbers, *[0.0] * count][:count]


def matrix_of(numbers: Sequence[float]) -> Matrix:
    return tuple(numbers) if len(numbers) == 6 else IDENTITY  # type: ignore[return-value]


def times(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return (
        a * g + b * i,
        a * h + b * j,
        c * g + d * i,
        c * h + d * j,
        e * g + f * i + k,
        e * h + f * j + m,
    )


def last_name(operands: bytes) -> str:
    names = _NAME.findall(operands)
    return name_of(names[-1]) if names else ""
