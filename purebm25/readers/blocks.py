"""A document as a row of headings and paragraphs, which is what each format's reader makes."""

from __future__ import annotations

from typing import Iterable, Iterator, NamedTuple

SHORT_PASSAGE = 500  # characters, up to which short paragraphs are gathered


class Block(NamedTuple):
    level: int  # a heading's, from 1; or 0 for other text
    number: int  # of its first line, or its place among the paragraphs
    text: str
    page: int = 0  # if the document has pages
    column: int = 1  # at which it starts, if it is the later part of a paragraph
    is_label: bool = False  # a heading that only titles what follows, and is no text of its own


def paragraphs(lines: Iterable[str], first: int = 1) -> Iterator[Block]:
    """Of plain text, where a blank line ends each."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(map(str.rstrip, lines), first):
        if line:
            block.append(line)
        elif block:
            yield Block(0, number - len(block), "\n".join(block))
            block = []
    if block:
        yield Block(0, number + 1 - len(block), "\n".join(block))


def gathered(blocks: Iterable[Block]) -> Iterator[Block]:
    """With short neighbours joined, as one alone says too little."""
    held = None
    for block in blocks:
        is_alike = held and not held.level and not block.level and held.page == block.page
        if held and is_alike and len(held.text) + len(block.text) < SHORT_PASSAGE:
            held = held._replace(text=f"{held.text}\n{block.text}")
            continue
        if held:
            yield held
        held = block
    if held:
        yield held
