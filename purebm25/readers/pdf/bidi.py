"""A page has Arabic and Hebrew from left to right, as it looks. Text has them as they are read."""

from __future__ import annotations

import re

_LETTERS = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")

_FORWARD = rf"[^\W{_LETTERS}]"
# Latin words with what is between them, or one number.
_FORWARD_RUN = re.compile(
    rf"(?=[^\W\d]){_FORWARD}(?:[^\w{_LETTERS}]{{0,9}}{_FORWARD})*|\d+(?:[.,:/-]\d+)*"
)
_BACKWARD_RUN = re.compile(rf"[{_LETTERS}](?:(?:[\d\W](?<![{_LETTERS}])){{0,30}}[{_LETTERS}])*")
_CHANGE_OF_SCRIPT = re.compile(f"(?<=[{_LETTERS}])(?=[A-Za-z])|(?<=[A-Za-z])(?=[{_LETTERS}])")


def in_visual_order(glyph: str) -> str:
    """The letters of a ligature come as they are read, so they must be turned with their line."""
    return glyph[::-1] if len(glyph) > 1 and RIGHT_TO_LEFT.search(glyph) else glyph


def is_mostly_backward(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_reading_order(line: str) -> str:
    line = _CHANGE_OF_SCRIPT.sub(" ", line)  # the space there is often drawn on the other side
    if is_mostly_backward(line):
        return _turned(line)
    return _BACKWARD_RUN.sub(lambda run: _turned(run[0]), line)


def _turned(text: str) -> str:
    return _FORWARD_RUN.sub(lambda run: run[0][::-1], text)[::-1]
