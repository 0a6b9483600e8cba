"""The little syntax that `find` reads if asked to: "a phrase", +word and -word. It never fails."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...text.phrases import Phrase

_ITEM = re.compile(r'(?:(?<!\S)([+-]))?["“]([^"“”]*)["”]|(?<!\S)([+-])([^\s"“”]*\w[^\s"“”]*)')


class Parsed(NamedTuple):
    text: str  # all that is looked for, without the marks
    phrases: list[str]
    barred_phrases: list[str]
    words: list[str]
    barred_words: list[str]


def parse(text: str) -> Parsed:
    parsed = Parsed("", [], [], [], [])

    def take(match: re.Match[str]) -> str:
        is_barred, is_phrase = "-" in (match[1], match[3]), match[4] is None
        content = match[2] if is_phrase else match[4]
        if Phrase(content).text:
            parsed[(1 if is_phrase else 3) + is_barred].append(content)  # type: ignore[union-attr]
        # The space marks its last word as finished.
        return " " if is_barred else f" {content} " if is_phrase else f"{content} "

    return parsed._replace(text=_ITEM.sub(take, text))
