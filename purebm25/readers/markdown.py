"""Markdown's headings and paragraphs, found as CommonMark finds them."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import Iterable, Iterator, NamedTuple

from ..corpus.metadata import ALSO_SEARCHED
from .blocks import Block
from .options import Record
from .passages import to_passages
from .source import Source
from .visibility import Styles

LEAD_IN = 200  # characters of a paragraph that the code below it stays with
REACH = 200  # lines within which an element or a comment in a paragraph must close

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t](.*)|$)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}")
_ITEM = r"(?:[-*+]|\d{1,9}[.)])[ \t]{1,4}"
_LIST_ITEM = re.compile(f" {{0,3}}{_ITEM}")
# No underline makes a heading of these.
_NO_PARAGRAPH = re.compile(rf" {{0,3}}(?:{_ITEM}|>|\||```|~~~)")
_FENCE = re.compile(f"( {{0,3}}(?:{_ITEM}){{0,9}})(`{{3,}}|~{{3,}}|(?i:<pre)\\b)(.*)")
# What may open hidden text; or a span of code, in which nothing does.
_HIDDEN_OR_CODE = re.compile(
    r"(?<!\\)<(?:!--|(?P<tag>\w{1,20})(?P<attributes>\s[^<>]{0,600})?>)"
    r"|(?<!`)(?P<ticks>`{1,9})(?!`).{1,999}?(?<!`)(?P=ticks)(?!`)"
)
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
# Emphasis on a part of a word, which a particle often follows: **출장**비
_IN_A_WORD = re.compile(
    r"(\*\*?|~~)(?=\w)([^*~`\n]{0,80}[\w)])\1(?=[가-힣])|(?<=[가-힣])(\*\*?|~~)(?=\w)([^*~`\n]{0,80}[\w)])\3"
)
_SEARCHED_KEYS = re.compile(r"(title|tags?|alias(?:es)?|keywords)\s*[:=](.*)")


def read(source: Source) -> list[Record]:
    lines = list(map(str.rstrip, source.lines()))
    size = _front_matter(lines)
    words, lines[:size] = list(_searched_in(lines[:size])), [""] * size
    records = list(to_passages(source.name, _with_lead_ins(_blocks(_shown(lines, source)))))
    if words and not records:  # a note that has only tags
        return list(to_passages(source.name, [Block(0, 1, "\n".join(words))]))
    if words:
        records[0][ALSO_SEARCHED] = "\n".join(words)
    return records


def _searched_in(matter: list[str]) -> Iterator[str]:
    """The title, tags and aliases of front matter, on one line or as a list below their key."""
    is_searched = False
    for line in matter[1:-1]:
        if line[:1] not in ("", " ", "\t", "-"):
            key = _SEARCHED_KEYS.match(line)
            is_searched, line = bool(key), key[2] if key else ""
        if is_searched and (text := line.strip("\"'[]- \t")):
            yield text


class _Line(NamedTuple):
    text: str
    is_code: bool


def _shown(lines: list[str], source: Source) -> Iterator[_Line]:
    """Each line without its comments, scripts and hidden elements."""
    fence, indent = "", 0  # what opened the code that we are in, and in what list item
    closers: list[str] = []  # that must come before the hidden text that we are in ends
    for at, line in enumerate(lines):
        depth = len(line) - len(line.lstrip())
        if fence and line and depth < indent:
            fence = ""  # the list item has ended, and its code with it
        if fence:
            is_fence = line[depth:].startswith(fence) and not line[depth:].strip(fence[0])
            if "</pre" in line.lower() if fence[0] == "<" else is_fence and depth < indent + 4:
                fence = ""
            yield _Line(line, True)
        elif not closers and (opening := _opening_fence(line)):
            fence = "" if opening[2][0] == "<" and "</pre" in line.lower() else opening[2]
            indent = len(opening[1]) if opening[1].strip() else 0
            yield _Line(line, True)
        else:
            was_hidden = bool(closers)
            if closers or "<" in line:
                line = _without_hidden(line, closers, lines[at + 1 : at + REACH], source)
            # A comment that is read is still no heading.
            is_comment = was_hidden and bool(line) and source.reading.hidden_text
            yield _Line(
                _IN_A_WORD.sub(r"\2\4", line) if "*" in line or "~" in line else line, is_comment
            )


def _opening_fence(line: str) -> re.Match[str] | None:
    opening = _FENCE.match(line)
    is_inline_code = opening and opening[2][0] == "`" and "`" in opening[3]
    return None if is_inline_code else opening


def _without_hidden(line: str, closers: list[str], below: list[str], source: Source) -> str:
    """It leaves in `closers` what will close the hidden text that is open at the line's end."""
    pieces, at = [], 0
    while at < len(line):
        if closers:
            end, after = _end_of_hidden(line, at, closers)
            pieces.append("" if source.hides(line[at:end]) else f" {line[at:end]} ")
        elif found := _HIDDEN_OR_CODE.search(line, at):
            closers += filter(None, [_closer_of(found, below)])
            after = found.end()
            pieces.append(line[at : found.start() if closers else after])
        else:
            after = len(line)
            pieces.append(line[at:])
        at = after
    return "".join(pieces).rstrip()


def _end_of_hidden(line: str, at: int, closers: list[str]) -> tuple[int, int]:
    """The span of its closer, or the line's end. An element may have others of its name in it."""
    closer = closers[0]
    marks = closer if closer == "-->" else rf"(?i){closer}|<{closer[2:-1]}(?=[\s>])"
    for mark in re.compile(marks).finditer(line, at):
        if mark[0].lower() != closer.lower():
            closers.append(closer)
            continue
        closers.pop()
        if not closers:
            return mark.span()
    return len(line), len(line)


def _closer_of(found: re.Match[str], below: list[str]) -> str:
    """Empty if it opens nothing. What opens within a paragraph must close within it."""
    name, line = found["tag"], found.string
    if found["ticks"] or (name and _is_shown(name.lower(), found["attributes"] or "")):
        return ""
    closer = f"</{name}>" if name else "-->"
    starts_line = found.start() < 20 and not line[: found.start()].strip()
    if (starts_line and not name) or line.find(closer, found.end(), found.end() + 100_000) >= 0:
        return closer
    rest = below if starts_line else takewhile(bool, below)
    return closer if any(closer in other for other in rest) else ""


def _is_shown(tag: str, attributes: str) -> bool:
    given = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(attributes)}
    shown = Styles("").of(tag, given)
    return tag not in ("script", "style") and shown.is_displayed and shown.is_visible is not False


def _front_matter(lines: list[str]) -> int:
    """How many lines it has. A rule at the top with no `key:` after it opens none."""
    if lines[:1] in (["---"], ["+++"]):
        end = next((at for at, line in enumerate(lines) if at and line in (lines[0], "...")), 0)
        first = next((line for line in lines[1:end] if line and line[0] != "#"), "")
        if end and (end == 1 or re.match(r"[^:=]{1,60}(:(\s|$)|=)", first)):
            return end + 1
    return 0


def _blocks(lines: Iterable[_Line]) -> Iterator[Block]:
    block: list[str] = []
    is_paragraph, number = True, 0

    def flush(end: int, level: int = 0) -> Iterator[Block]:
        nonlocal is_paragraph
        text = "\n".join(map(str.strip, block) if level else block)
        if block:
            yield Block(level, end - len(block), text)
        block.clear()
        is_paragraph = True

    for number, (line, is_code) in enumerate(lines, 1):
        if is_code:
            block.append(line)
            is_paragraph = False
            continue
        is_table = bool(block) and "|" in block[-1]
        if block and is_paragraph and not is_table and _UNDERLINE.fullmatch(line):
            yield from flush(number, 1 if "=" in line else 2)
            continue
        if _RULE.fullmatch(line):
            line = ""
        elif heading := _HEADING.match(line):
            yield from flush(number)
            text = (heading[2] or "").strip()
            bare = text.rstrip("#")
            if text := bare.strip() if bare[-1:] in ("", " ", "\t") else text:
                yield Block(len(heading[1]), number, text)
            continue
        elif _NO_PARAGRAPH.match(line) or (line.startswith(("    ", "\t")) and not block):
            is_paragraph = False
        if line:
            block.append(line)
        else:
            yield from flush(number)
    yield from flush(number + 1)


def _with_lead_ins(blocks: Iterable[Block]) -> Iterator[Block]:
    """A list stays with the paragraph above it and its own items, and code with a short one."""
    held: list[Block] = []
    for block in (*blocks, Block(1, 0, "")):
        if held and (block.level or held[0].level or not _stays(held[-1], block)):
            pieces, line = [], held[0].number
            for each in held:
                pieces.append("\n" * (each.number - line) + each.text)
                line = each.number + each.text.count("\n")
            yield held[0]._replace(text="".join(pieces))
            held = []
        held.append(block)


def _stays(above: Block, block: Block) -> bool:
    if _FENCE.match(block.text) or block.text.startswith(("    ", "\t")):
        is_prose = not above.text.endswith(("```", "~~~"))
        return is_prose and (above.text.endswith(":") or len(above.text) <= LEAD_IN)
    return bool(_LIST_ITEM.match(block.text))
