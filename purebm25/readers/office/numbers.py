"""A cell's number as the sheet shows it, where that matters to a search: dates, times and codes."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from functools import partial
from typing import Callable

# ECMA-376 part 1, 18.8.30. From 27 on they are those of the Chinese, Japanese and Korean versions.
BUILT_IN = {
    **dict.fromkeys([*range(14, 18), *range(27, 32), *range(34, 37), *range(50, 59)], "ymd"),
    **dict.fromkeys([*range(18, 22), 32, 33, 45, 47], "hs"),
    9: "0%", 10: "0%", 22: "ymd hs", 46: "[h]",
}  # fmt: skip
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[-+]')


def shown_as(code: str, from_1904: bool) -> Callable[[str], str]:
    """From the number as stored to its text under this format code."""
    code = code[:255].lower()
    if re.fullmatch(
        r"0[-0]+", digits := re.sub(r'[\\"]|;@$', "", code)
    ):  # postal codes and the like
        return partial(_padded, digits)
    code = _LITERAL.sub("", code).split(";")[0]
    if "[" in code:
        return _duration
    if re.search("[ydhsm]", code):
        return partial(
            _moment, datetime(1904, 1, 1) if from_1904 else None, not re.search("[yd]", code)
        )
    return _percentage if "%" in code else plain


def plain(stored: str) -> str:
    return stored if stored.isdigit() else f"{float(stored):.15g}"  # Excel shows 15 digits


def _percentage(stored: str) -> str:
    return f"{float(stored) * 100:.13g}%"


def _padded(pattern: str, stored: str) -> str:
    if not stored.isdigit() or len(stored) > pattern.count("0"):
        return plain(stored)
    return pattern.replace("0", "{}").format(*stored.zfill(pattern.count("0")))


def _duration(stored: str) -> str:
    minutes, seconds = divmod(round(float(stored) * 86400), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _moment(epoch: datetime | None, may_be_time: bool, stored: str) -> str:
    days = float(stored)
    if not 0 <= days < 2_950_000:
        return plain(stored)
    # Excel counts a 29 February 1900 that never was.
    start = epoch or datetime(1899, 12, 30 if days >= 60 else 31)
    text = (start + timedelta(seconds=round(days * 86400))).isoformat(" ")
    if days < 1 and may_be_time:
        return text[11:16] if text.endswith(":00") else text[11:]
    return text[:10] if text.endswith(" 00:00:00") else text
