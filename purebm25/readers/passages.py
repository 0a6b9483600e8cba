"""From a document's blocks to records, each with the headings above it as its title."""

from __future__ import annotations

from typing import Any, Iterable, Iterator

from .articles import with_articles
from .blocks import Block, gathered
from .options import Record
from .splitting import cut

MAX_PASSAGE = 4000  # characters; a longer paragraph is split
MAX_TITLE = 300  # of a heading's characters that are repeated in every paragraph under it


def to_passages(
    path: str, blocks: Iterable[Block], unit: str = "line", gather: bool = False, **part: Any
) -> Iterator[Record]:
    """`unit` is what the blocks' numbers count, and `part` names their slide.

    `gather` is for formats in which every line, list item and table row is a paragraph.
    """
    headings: dict[int, str] = {}  # by level
    childless: Block | None = None  # the last heading, until text follows it
    section = 0

    def records(block: Block) -> Iterator[Record]:
        where = {**part, "page": block.page} if block.page else part
        prefix = ":".join(map(str, [path, *where.values()]))
        title = {"title": " > ".join(headings.values())} if headings else {}
        where = where or ({} if unit == "line" else {"section": section})
        for number, column, text in _split(block, unit == "line"):
            place = f"{prefix}:{number}:{column}" if column > 1 else f"{prefix}:{number}"
            yield {"id": place, "text": text, **title, "path": path, **where, unit: number}

    blocks = with_articles(blocks, counts_lines=unit == "line")
    for block in gathered(blocks) if gather else blocks:
        if childless and 0 < block.level <= childless.level:
            yield from records(childless)  # or nothing would find that heading
        childless = None
        section += bool(block.level or not section)
        if block.level:
            headings = {depth: text for depth, text in headings.items() if depth < block.level}
            if block.text:
                headings[block.level] = block.text[:MAX_TITLE].replace("\n", " ")
        if block.is_label:
            continue
        if block.level and len(block.text) <= MAX_TITLE:
            childless = block
        else:
            yield from records(block)
    if childless:
        yield from records(childless)


def _split(block: Block, counts_lines: bool) -> Iterator[tuple[int, int, str]]:
    """The number, column and text of each passage."""
    number, column = block.number, block.column
    for start, end in cut(block.text, MAX_PASSAGE):
        passage = block.text[start:end]
        if passage.strip():
            yield number, column, passage.rstrip()
        breaks = passage.count("\n") if counts_lines else 0
        column = len(passage) - passage.rfind("\n") if breaks else column + len(passage)
        number += breaks
