"""An HTML page's visible text, under its headings."""

from __future__ import annotations

from html.parser import HTMLParser
from typing import Iterator

from .options import Record
from .passages import Block, gathered, to_passages
from .source import Source

MAX_DEPTH = 250  # of elements that are followed inside a hidden one

_UNSEEN = frozenset("script style template noscript iframe object del rp rt".split())
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LEVELS = {"title": 1, **{f"h{level}": level for level in range(1, 7)}}
_BLOCKS = frozenset(
    """address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption
    figure footer form header hr legend li main nav ol p pre section summary table tr ul
    center menu hgroup""".split()
)
# Elements whose end tag may be left out, and the start tags that then end each.
_ENDED_BY = {
    "p": {*_BLOCKS, *_LEVELS},
    **{
        tag: group
        for group in map(str.split, "li,tr,option,dt dd,td th,rp rt".split(","))
        for tag in group
    },
}
_NESTS = frozenset("ul ol dl table".split())
_SPACES = {"br": "\n", "td": "\t", "th": "\t", **dict.fromkeys("option button img".split(), " ")}


def read(source: Source) -> Iterator[Record]:
    page = _Page()
    # The tag pushes out the last text. `close` would too, but takes quadratic time on open tags.
    page.feed("".join(source.lines()).replace("\r\n", "\n").replace("\r", "\n") + "\n<hr>")
    page.edge("hr", 1)
    blocks = page.blocks
    if len(blocks) > 1 and blocks[0].level and blocks[0].text == blocks[1].text:
        del blocks[0]  # a title that the first heading repeats
    # A whole page may stand on one line, so its passages are numbered and `line` is only a guide.
    numbered = [block._replace(number=number) for number, block in enumerate(blocks, 1)]
    for record in to_passages(source.name, gathered(numbered), "paragraph"):
        yield {**record, "line": blocks[record["paragraph"] - 1].number}


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._level = self._line = self._in_pre = self._in_svg = 0
        self._hidden: list[str] = []  # a hidden element, and those that are open in it

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        hidden = self._hidden
        if hidden and tag in _ENDED_BY.get(hidden[0], ()) and _NESTS.isdisjoint(hidden[1:]):
            hidden.clear()
        if hidden:
            hidden += [tag] * (tag not in _EMPTY and len(hidden) < MAX_DEPTH)
        elif tag in _UNSEEN or (tag == "title" and self._in_svg) or _is_hidden(tag, attrs):
            hidden.append(tag)
        else:
            self.edge(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hidden:
            while self._hidden.pop() != tag:
                pass
        elif not self._hidden or tag in _BLOCKS:  # what holds the hidden element has ended
            self._hidden.clear()
            self.edge(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            if not self._line and data.strip():
                self._line = self.getpos()[0] + data.count("\n", 0, -len(data.lstrip()))
            self._pieces.append(data if self._in_pre else data.replace("\n", " "))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        return self.parse_bogus_comment(i)  # as browsers do; the parser's own would raise

    def edge(self, tag: str, step: int) -> None:
        if tag in _LEVELS or (tag in _BLOCKS and (self._line or not self._level)):
            lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
            if text := "\n".join(filter(None, lines)):
                self.blocks.append(Block(self._level, self._line, text))
            self._pieces, self._line = [], 0
            self._level = _LEVELS.get(tag, 0) if step > 0 else 0
        self._pieces.append(_SPACES.get(tag, ""))
        self._in_pre = max(0, self._in_pre + step * (tag == "pre"))
        self._in_svg = max(0, self._in_svg + step * (tag == "svg"))


def _is_hidden(tag: str, attrs: list[tuple[str, str | None]]) -> bool:
    return tag not in _EMPTY and any(
        name == "hidden" or (name == "style" and "display:none" in (value or "").replace(" ", ""))
        for name, value in attrs
    )
