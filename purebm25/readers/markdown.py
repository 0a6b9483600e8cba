"""Markdown's headings and paragraphs, found as CommonMark finds them."""

from __future__ import annotations

import re
from typing import Iterable, Iterator

from ..corpus.metadata import ALSO_SEARCHED
from .options import Record
from .passages import Block, to_passages
from .source import Source

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t](.*)|$)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}")
_ITEM = r"(?:[-*+]|\d{1,9}[.)])[ \t]{1,4}"
_LIST_ITEM = re.compile(f" {{0,3}}{_ITEM}")
_NO_PARAGRAPH = re.compile(
    rf" {{0,3}}(?:{_ITEM}|>|\||```|~~~)"
)  # so no underline makes it a heading
_FENCE = re.compile(f"( {{0,3}}(?:{_ITEM}){{0,9}})(`{{3,}}|~{{3,}}|<!--)(.*)")


def read(source: Source) -> list[Record]:
    lines = list(map(str.rstrip, source.lines()))
    matter = _front_matter(lines)
    titles = [line[6:].strip("\"' ") for line in lines[:matter] if line.startswith("title:")]
    lines[:matter] = [""] * matter
    records = list(to_passages(source.name, _with_lead_ins(_blocks(lines))))
    if records and titles:
        records[0][ALSO_SEARCHED] = titles[0]
    return records


def _front_matter(lines: list[str]) -> int:
    """How many lines it has. A rule at the top with no `key:` after it opens none."""
    if lines[:1] in (["---"], ["+++"]):
        end = next((at for at, line in enumerate(lines) if at and line in (lines[0], "...")), 0)
        first = next((line for line in lines[1:end] if line and line[0] != "#"), "")
        if end and (end == 1 or re.match(r"[^:=]{1,60}(:(\s|$)|=)", first)):
            return end + 1
    return 0


def _blocks(lines: list[str]) -> Iterator[Block]:
    block: list[str] = []
    fence, indent = "", 0  # what opened the code or comment that we are in, and in what list item
    is_paragraph = True

    def flush(end: int, level: int = 0) -> Iterator[Block]:
        nonlocal is_paragraph
        text = "\n".join(map(str.strip, block) if level else block)
        if block:
            yield Block(level, end - len(block), text)
        block.clear()
        is_paragraph = True

    for number, line in enumerate(lines, 1):
        depth = len(line) - len(line.lstrip())
        if fence and line and depth < indent:
            fence = ""  # the list item has ended, and its code with it
        if fence:
            closes = line[depth:].startswith(fence) and not line[depth:].strip(fence[0])
            if "-->" in line if fence == "<!--" else closes and depth < indent + 4:
                fence = ""
            is_paragraph = False
        elif (opening := _FENCE.match(line)) and not (opening[2][0] == "`" and "`" in opening[3]):
            fence = "" if opening[2] == "<!--" and "-->" in line else opening[2]
            indent, is_paragraph = len(opening[1]) if opening[1].strip() else 0, False
        elif block and is_paragraph and _UNDERLINE.fullmatch(line):
            yield from flush(number, 1 if "=" in line else 2)
            continue
        elif _RULE.fullmatch(line):
            line = ""
        elif heading := _HEADING.match(line):
            yield from flush(number)
            text = (heading[2] or "").strip()
            bare = text.rstrip("#")
            if text := bare.strip() if bare[-1:] in ("", " ", "\t") else text:
                yield Block(len(heading[1]), number, text)
            continue
        elif _NO_PARAGRAPH.match(line) or (depth > 3 and not block):
            is_paragraph = False
        if line:
            block.append(line)
        else:
            yield from flush(number)
    yield from flush(len(lines) + 1)


def _with_lead_ins(blocks: Iterable[Block]) -> Iterator[Block]:
    """A list stays with the paragraph above it, and with its own items across blank lines."""
    held: list[Block] = []
    for block in (*blocks, Block(1, 0, "")):
        if held and (block.level or held[0].level or not _LIST_ITEM.match(block.text)):
            pieces, line = [], held[0].number
            for _, number, text in held:
                pieces.append("\n" * (number - line) + text)
                line = number + text.count("\n")
            yield held[0]._replace(text="".join(pieces))
            held = []
        held.append(block)
