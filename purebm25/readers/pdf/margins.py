"""A running head is kept once, and a page's number not at all."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, Iterator, NamedTuple, Sequence

from .lines import Line
from .pages import Page

MARGIN = 0.14  # of the page's height
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—(\[ ]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?"
    r"(?: ?쪽| ?페이지)?[-–—)\] ]*"
)
# Invoices and forms are numbered page by page too: No. 12, 제3호, INV-7, 2024001.
_PAGE_IN_A_HEAD = (
    r"(?i)(?<![\d#])(?<!no\.)(?<!no\. |번호: )(?<!번호 )(?<![a-z]-)[1-9]\d{0,2}(?![\d호])"
)


class Body(NamedTuple):
    lines: list[Line]
    heads: list[str]  # the running heads and feet that this page is the first to have


def without_margins(
    pages: Sequence[Page], lines: Sequence[list[Line]], body_size: float
) -> list[Body]:
    edges = [list(_edge_rows(page, own, body_size)) for page, own in zip(pages, lines)]
    counts = Counter(
        key
        for number, rows in enumerate(edges)
        for key in {key for row in rows for line in row for key in _keys(line, number)}
    )
    least, kept = 2 if len(pages) < 5 else 3, []
    seen: set[Any] = set()
    for number, (rows, own) in enumerate(zip(edges, lines)):
        dropped, heads = set(), []
        for line, is_alone in [(line, len(row) == 1) for row in rows for line in row]:
            repeated = {key for key in _keys(line, number) if counts[key] >= least}
            if repeated & seen or (_PAGE_NUMBER.fullmatch(line.text) and (repeated or is_alone)):
                dropped.add(line)
            elif repeated:
                dropped.add(line)
                heads.append(line.text.strip())
            seen.update(repeated)
        kept.append(Body([line for line in own if line not in dropped], heads))
    return kept


def _edge_rows(page: Page, lines: list[Line], body_size: float) -> Iterator[list[Line]]:
    """The highest and the lowest row or two, if they are in a margin and apart from the rest."""
    _, bottom, _, top = page.box
    upright = sorted([line for line in lines if not line.angle], key=lambda line: line.baseline)
    for edge, inward in ((bottom, upright), (top, upright[::-1])):
        start = 0
        for at, (line, following) in enumerate(zip(inward[:9], inward[1:]), 1):
            if abs(line.baseline - edge) > MARGIN * (top - bottom):
                break
            if abs(following.baseline - line.baseline) > 1.7 * line.size:
                yield [line for line in inward[start:at] if line.size < 1.3 * body_size]
                start = at


def _keys(line: Line, page: int) -> list[Any]:
    """Its text at its height; and that with any one number counted from the page's own."""
    text, height = line.text.strip(), round(line.baseline / 4)
    pattern = r"\d{1,4}" if _PAGE_NUMBER.fullmatch(text) else _PAGE_IN_A_HEAD
    numbers = list(re.finditer(pattern, text))[:9]
    moved = [(text[: n.start()], int(n[0]) - page, text[n.end() :]) for n in numbers]
    return [(height, key) for key in (text, *moved)]
