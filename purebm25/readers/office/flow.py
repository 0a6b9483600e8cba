"""Running text in XML. Word, PowerPoint and HWPX all have `p` for a paragraph and `t` for text."""

from __future__ import annotations

from typing import Callable

from ..passages import Block
from .archive import Archive, Attributes

_CHARACTERS = {
    "tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "lineBreak": "\n", "noBreakHyphen": "-",
    "nbSpace": " ", "fwSpace": " ", "hyphen": "-",
}  # fmt: skip
_TEXTS = ("t", "mainText")
# Tracked deletions; the second copy of a text box; ruby readings; tab stops; former formatting.
_PASSED_OVER = frozenset("del moveFrom Fallback rt tabs tabLst pPrChange hiddenComment".split())


class Flow:
    """Gathers a block for each paragraph and table row. A word stays whole across runs.

    `watch` sees each element open, and may set `level` to make the paragraph a heading.
    """

    def __init__(self, archive: Archive, watch: Callable[[Flow, str, Attributes], None]) -> None:
        self.blocks: list[Block] = []
        self.level = 0
        self.is_deleted = False  # between HWPX's marks around a tracked deletion
        self.passing_over = 0  # how deep we are in an element that is left out
        self._archive, self._watch, self._in_text = archive, watch, False
        # The paragraphs and rows that we are in: each one's tag, pieces and the level before it.
        self._open: list[tuple[str, list[str], int]] = []

    def read(self, part: str) -> None:
        self._archive.parse(part, self._start, self._end, self._text)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if self.passing_over or tag in _PASSED_OVER:
            self.passing_over += 1
            return
        if tag in _TEXTS:
            self._in_text = True
        elif tag in ("p", "tr"):
            self._open.append((tag, [], self.level))
            self.level = 0
        elif tag in _CHARACTERS and self._open:
            self._open[-1][1].append(_CHARACTERS[tag])
        self._watch(self, tag, attributes)

    def _text(self, text: str) -> None:
        if self._in_text and self._open and not self.passing_over and not self.is_deleted:
            self._open[-1][1].append(text)

    def _end(self, tag: str) -> None:
        if self.passing_over:
            self.passing_over -= 1
        elif tag in _TEXTS:
            self._in_text = False
        elif tag in ("p", "tr"):
            _, pieces, outer_level = self._open.pop()
            text = "".join(pieces).strip()
            if text and tag == "p" and self._open and self._open[-1][0] == "tr":
                self._open[-1][1].append(text + "\t")
            elif text:  # what stands in a text box or a note heads nothing
                self.blocks.append(
                    Block(0 if self._open else self.level, len(self.blocks) + 1, text)
                )
            self.level = outer_level
