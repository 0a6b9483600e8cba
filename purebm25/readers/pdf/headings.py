"""Which paragraphs are headings: those that the outline names, or else those in larger type."""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from ..blocks import Block
from .lines import Line
from .pages import Bookmark
from .paragraphs import Paragraph

LARGER = 1.14  # times the size of the body
MAX_HEADING = 150  # characters
LEVELS = 4


def body_size(lines: Iterable[Line | Paragraph]) -> float:
    """The size that most of the text has."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def blocks_of(
    pages: Sequence[list[Paragraph]], outline: Mapping[int, list[Bookmark]], body: float
) -> Iterator[Block]:
    large = {paragraph for page in pages for paragraph in _in_larger_type(page, body)}
    sizes = sorted({round(paragraph.size) for paragraph in large}, reverse=True)[: LEVELS - 1]
    # Slides and merged files often have an outline that says nothing of their text.
    named = [_named(page, outline.get(number, [])) for number, page in enumerate(pages, 1)]
    by_type = not outline or (large and not any(named))
    for number, (page, levels) in enumerate(zip(pages, named), 1):
        for bookmark in [] if by_type or levels else outline.get(number, []):
            yield Block(bookmark.level, 0, bookmark.title, number, is_label=True)
        for at, paragraph in enumerate(page):
            level = levels.get(at, 0)
            if by_type and paragraph in large:
                level = 1 + sum([size > round(paragraph.size) for size in sizes])
            yield Block(level, at + 1, paragraph.text, number)


def heading_keys(bookmarks: Iterable[Bookmark]) -> dict[str, int]:
    """The level of each, by its `key_of`."""
    return {key: bookmark.level for bookmark in bookmarks if (key := key_of(bookmark.title))}


def key_of(text: str) -> str:
    """An outline may leave out a heading's number, or space it otherwise."""
    return re.sub(r"^[\d.\s]+|\W+", "", normalize("NFKC", text[: 2 * MAX_HEADING])).lower()


def _named(page: list[Paragraph], bookmarks: list[Bookmark]) -> dict[int, int]:
    """The level of each paragraph that a bookmark names."""
    levels = heading_keys(bookmarks)
    keys = enumerate(key_of(paragraph.text) for paragraph in page) if levels else ()
    return {at: levels.pop(key) for at, key in keys if key in levels}


def _in_larger_type(page: list[Paragraph], body: float) -> Iterator[Paragraph]:
    if sum([len(paragraph.text) for paragraph in page]) > 3 * MAX_HEADING:
        body = max(body, body_size(page))  # a whole page may be set large
    for paragraph in page:
        is_short = len(paragraph.text) <= MAX_HEADING and " | " not in paragraph.text
        is_large = paragraph.size >= LARGER * body
        if is_large and is_short and sum(map(str.isalpha, paragraph.text)) > 1:
            yield paragraph
