"""From a document's headings and paragraphs to records, each with the headings above as title."""

from __future__ import annotations

from typing import Any, Iterable, Iterator, NamedTuple

from .options import Record
from .splitting import cut

MAX_PASSAGE = 4000  # characters; a longer paragraph is split
MAX_TITLE = 300  # of a heading's characters that are repeated in every paragraph under it
SHORT_PASSAGE = 500  # up to this, the paragraphs of a Word, Hangul or web page are gathered


class Block(NamedTuple):
    level: int  # a heading's, from 1; or 0 for other text
    number: int  # of its first line, or its place among the paragraphs
    text: str


def paragraphs(lines: Iterable[str]) -> Iterator[Block]:
    """Of plain text, where a blank line ends each."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(map(str.rstrip, lines), 1):
        if line:
            block.append(line)
        elif block:
            yield Block(0, number - len(block), "\n".join(block))
            block = []
    if block:
        yield Block(0, number + 1 - len(block), "\n".join(block))


def gathered(blocks: Iterable[Block]) -> Iterator[Block]:
    """Where every line, list item and table row is a paragraph, one alone says too little."""
    held = None
    for block in blocks:
        if held and not held.level + block.level and len(held.text + block.text) < SHORT_PASSAGE:
            held = Block(0, held.number, f"{held.text}\n{block.text}")
            continue
        if held:
            yield held
        held = block
    if held:
        yield held


def to_passages(
    path: str, blocks: Iterable[Block], unit: str = "line", **part: Any
) -> Iterator[Record]:
    """`unit` is what the blocks' numbers count, and `part` names their slide or page."""
    prefix = ":".join(map(str, [path, *part.values()]))
    headings: dict[int, str] = {}  # by level
    childless: Block | None = None  # the last heading, until text follows it
    section = 0

    def records(block: Block) -> Iterator[Record]:
        title = {"title": " > ".join(headings.values())} if headings else {}
        sections = {} if part or unit == "line" else {"section": section}
        for number, column, text in _split(block, unit == "line"):
            place = f"{prefix}:{number}:{column}" if column > 1 else f"{prefix}:{number}"
            yield {
                "id": place,
                "text": text,
                **title,
                "path": path,
                **part,
                **sections,
                unit: number,
            }

    for block in blocks:
        if childless and 0 < block.level <= childless.level:
            yield from records(childless)  # or nothing would find that heading
        childless = None
        section += bool(block.level or not section)
        if block.level:
            headings = {depth: text for depth, text in headings.items() if depth < block.level}
            headings[block.level] = block.text[:MAX_TITLE].replace("\n", " ")
        if block.level and len(block.text) <= MAX_TITLE:
            childless = block
        else:
            yield from records(block)
    if childless:
        yield from records(childless)


def _split(block: Block, counts_lines: bool) -> Iterator[tuple[int, int, str]]:
    """The number, column and text of each passage."""
    number, column = block.number, 1
    for start, end in cut(block.text, MAX_PASSAGE):
        passage = block.text[start:end]
        if passage.strip():
            yield number, column, passage.rstrip()
        breaks = passage.count("\n") if counts_lines else 0
        column = len(passage) - passage.rfind("\n") if breaks else column + len(passage)
        number += breaks
