"""Korean statutes and rules are cut by their articles, and titled by those and their chapters."""

from __future__ import annotations

import re
from itertools import chain
from typing import Iterable, Iterator
from unicodedata import normalize

from .blocks import Block

# These levels lie below those of any format's own headings.
_LEVELS = {"편": 101, "장": 102, "칙": 102, "절": 103, "관": 104, "조": 105}
_ARTICLE = _LEVELS["조"]

_HINT = re.compile(r"제 ?\d+ ?[편장절관조]|부 *칙")
# What follows an article's number where the line only cites it.
_CITING = (
    r"(?:및|또는|내지|부터|까지|단서|본문|전단|후단|각 ?호|참조|규정|위반|관련|중|등|제 ?\d"
    r"|[에의을를은는와과로]|가(?!\.))(?:\s|\b|\d)"
)
# The same, with no space after the article's name. In 이 법은 the 이 is no particle.
_CITING_CLOSELY = (
    r"[에의을를은는가와과로,]|제\d|부터|까지|이(?! (?:법|영|규|정관|약관|조례|지침|계약))"
)
_DIVISION = re.compile(
    r"\s*(?:제 ?\d+ ?([편장절관])(?:의\d+)?(?:\s+(?!제 ?\d)\S.{0,60})?"
    r"|부 *(칙)(?:\s*[<(〈].{0,60})?)"
)
_OPENING = re.compile(
    r"\s*(?:\*\*)?(제 ?\d+ ?조(?:의 ?\d+)?"
    r"(?: ?[(（\[【](?:[^()（）\]】\n]|\([^()]*\)){1,80}[)）\]】])?)(?:\*\*)?"
    rf"(?:$|\s+(?!{_CITING})|(?=[①-⑳])|(?<=[)）\]】])(?!{_CITING_CLOSELY}))"
)
_NO_BODY = re.compile(r"[\s.·…‥ㆍ_-]*\d{0,4}\s*")  # at most the dots and page of a listing
_ENDS_A_SENTENCE = re.compile(r"(?:다|[.>\])」』】:])\s*$")


def opens_an_article(line: str) -> bool:
    """Or a chapter, as far as the line alone shows."""
    return bool(_HINT.search(line[:12])) and bool(_OPENING.match(line) or _level_of_division(line))


def with_articles(blocks: Iterable[Block], counts_lines: bool) -> Iterator[Block]:
    """With a heading for each chapter, and a label before each article."""
    in_chapter = False
    held: Block | None = None  # each is cut once the first line after it is known
    for block in chain(map(_composed, blocks), [None]):
        if held and not _HINT.search(held.text):
            yield held
        elif held and held.level:
            is_article = in_chapter and _OPENING.match(held.text)
            in_chapter = bool(is_article)
            yield held._replace(level=_ARTICLE) if is_article else held
        elif held:
            following = block.text.partition("\n")[0] if block else ""
            for piece in _pieces(held, following, counts_lines):
                in_chapter = in_chapter or 0 < piece.level < _ARTICLE
                yield piece
        held = block


def _composed(block: Block) -> Block:
    """Text from macOS may have each syllable as its letters."""
    is_decomposed = "\u110c\u1166" in block.text  # 제
    return block._replace(text=normalize("NFC", block.text)) if is_decomposed else block


def _pieces(block: Block, following: str, counts_lines: bool) -> Iterator[Block]:
    lines = block.text.split("\n")
    start = offset = 0  # the first line that has not been given yet, and where it starts

    def piece(end: int, level: int = 0) -> Iterator[Block]:
        nonlocal start, offset
        text = "\n".join(lines[start:end])
        where = {"number": block.number + start} if counts_lines else {"column": offset + 1}
        if text.strip():
            yield block._replace(level=level, text=text.strip() if level else text, **where)  # type: ignore[arg-type]
        start, offset = end, offset + len(text) + (end > start)

    for at, (line, after) in enumerate(zip(lines, [*lines[1:], following])):
        if not _HINT.search(line[:16]):
            continue
        # A line that a page's width has broken may start with anything.
        is_fresh = (
            at == start or not lines[at - 1].strip() or _ENDS_A_SENTENCE.search(lines[at - 1])
        )
        opening = _OPENING.match(line)
        if opening and (is_fresh or opening[1][-1] in ")）]】"):
            rest = line[opening.end() :]
            is_listed = _NO_BODY.fullmatch(rest) and (
                rest.strip() or opens_an_article(after) or not after
            )
            if not is_listed:
                yield from piece(at)
                yield block._replace(level=_ARTICLE, text=opening[1], is_label=True)
        elif (
            not opening
            and (level := _level_of_division(line))
            and (is_fresh or opens_an_article(after))
        ):
            yield from piece(at)
            yield from piece(at + 1, level)
    yield from piece(len(lines))


def _level_of_division(line: str) -> int:
    match = _DIVISION.fullmatch(line.rstrip())
    is_sentence = line.rstrip().endswith(("다.", "다")) or re.search(r"[.·…]{3}\s*\d+\s*$", line)
    return _LEVELS[match[1] or match[2]] if match and not is_sentence else 0
