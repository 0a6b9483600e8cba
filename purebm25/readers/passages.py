"""Plain text and Markdown, a paragraph to a record."""

from __future__ import annotations

import re
from typing import Any, Iterable, Iterator

MAX_PASSAGE = 4000  # characters; a longer paragraph is split
MAX_TITLE = 300  # of a heading's characters that are repeated in every paragraph under it

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def read_passages(path: str, lines: Iterable[str], markdown: bool) -> Iterator[dict[str, Any]]:
    headings: dict[int, str] = {}  # by level
    childless: tuple[int, list[str]] | None = None  # the last heading, until text follows it

    def records(first: int, block: list[str]) -> Iterator[dict[str, Any]]:
        title = {"title": " > ".join(headings.values())} if headings else {}
        for line, column, text in _split(first, "\n".join(block)):
            place = f"{path}:{line}:{column}" if column > 1 else f"{path}:{line}"
            yield {"id": place, "text": text, **title, "path": path, "line": line}

    for level, first, block in _blocks(lines, markdown):
        if level and childless and level <= max(headings):
            yield from records(*childless)  # or nothing would find that heading
        childless = None
        if level:
            headings = {depth: text for depth, text in headings.items() if depth < level}
            headings[level] = block[0][:MAX_TITLE]
        if level and len(block[0]) <= MAX_TITLE:
            childless = first, block
        else:
            yield from records(first, block)
    if childless:
        yield from records(*childless)


def _blocks(lines: Iterable[str], markdown: bool) -> Iterator[tuple[int, int, list[str]]]:
    """Each heading's level, or 0 for a paragraph; its first line's number; and its lines."""
    block: list[str] = []
    fence = ""  # what ends the code or front matter that we are in
    number = 0
    for number, line in enumerate(map(str.rstrip, lines), 1):
        if fence:
            fence = "" if line.lstrip().startswith(fence) else fence
        elif markdown and (opening := _FENCE.match(line)):
            fence = opening[1]
        elif markdown and number == 1 and line == "---":
            fence = line
        elif markdown and len(block) == 1 and _UNDERLINE.fullmatch(line):
            yield 1 if "=" in line else 2, number - 1, [block.pop().strip()]
            continue
        elif markdown and (heading := _HEADING.match(line)):
            if block:
                yield 0, number - len(block), block
            block, bare = [], heading[2].rstrip("#")
            yield len(heading[1]), number, [bare.strip() if bare.endswith(" ") else heading[2]]
            continue
        if line:
            block.append(line)
        elif block:
            yield 0, number - len(block), block
            block = []
    if block:
        yield 0, number + 1 - len(block), block


def _split(line: int, text: str) -> Iterator[tuple[int, int, str]]:
    """Line, column and text of each passage, cut at a line's end, a sentence's or a word's."""
    start, column = 0, 1
    while start < len(text):
        end = start + MAX_PASSAGE
        if end < len(text):
            cuts = (
                text.rfind(mark, end - MAX_PASSAGE // 2, end) for mark in ("\n", ". ", "。", " ")
            )
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        passage = text[start:end]
        yield line, column, passage.rstrip()
        breaks = passage.count("\n")
        column = len(passage) - passage.rfind("\n") if breaks else column + len(passage)
        start, line = end, line + breaks
