"""An HTML page's visible text, under its headings."""

from __future__ import annotations

import re
from collections import Counter
from html.parser import HTMLParser
from typing import Iterator, NamedTuple, Sequence

from .blocks import Block
from .charsets import codec_for
from .options import Record
from .passages import to_passages
from .source import Source
from .visibility import Styles

MAX_DEPTH = 500  # of open elements that are followed, as in browsers

_CHARSET = re.compile(
    rb"(?i)<meta\s[^>]*?charset\s*=\s*[\"']?\s*([\w.:-]+)|^<\?xml[^>]*?encoding=[\"']([\w.-]+)"
)
_NO_TEXT = frozenset("script style template noscript iframe object del rp rt".split())
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LEVELS = {"title": 1, **{f"h{level}": level for level in range(1, 7)}}
_BLOCKS = frozenset(
    """address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption
    figure footer form header hr legend li main nav ol p pre section summary table tr ul
    center menu hgroup""".split()
)
_SPACES = {
    "br": "\n", "td": "\t", "th": "\t",
    **dict.fromkeys("option button img text label select textarea".split(), " "),
}  # fmt: skip
# Some end tags may be left out. A start tag then ends these elements, unless those are between.
_CELL = "td", "th", "table", "caption"
_IMPLIED = {
    **dict.fromkeys([*_BLOCKS, *_LEVELS], (("p",), (*_CELL, "button", "svg"))),
    **dict.fromkeys(["td", "th"], (("td", "th"), ("table",))),
    **dict.fromkeys(["dt", "dd"], (("dt", "dd", "p"), (*_CELL, "dl"))),
    **dict.fromkeys(["thead", "tbody", "tfoot"], (("thead", "tbody", "tfoot", "tr"), ("table",))),
    **dict.fromkeys(["rp", "rt"], (("rp", "rt"), ("ruby",))),
    "tr": (("tr", "td", "th"), ("table",)),
    "li": (("li", "p"), (*_CELL, "ul", "ol")),
    "option": (("option",), ("select",)),
}


def read(source: Source) -> Iterator[Record]:
    declared = _CHARSET.search(re.sub(rb"(?s)<!--.*?-->", b"", source.start(4096)))
    codec = declared and codec_for((declared[1] or declared[2]).decode(), source.name)
    if codec and codec.startswith(("utf-16", "utf-32")):  # or the declaration could not be read
        codec = "utf-8"
    blocks = blocks_of("".join(source.lines(codec)), source)
    # A whole page may stand on one line, so its passages are numbered and `line` is only a guide.
    numbered = [block._replace(number=number) for number, block in enumerate(blocks, 1)]
    for record in to_passages(source.name, numbered, "paragraph", gather=True):
        yield {**record, "line": blocks[record["paragraph"] - 1].number}


def blocks_of(html: str, source: Source) -> list[Block]:
    page = _Page(source, Styles(html))
    # The tag pushes out the last text. `close` would too, but takes quadratic time on open tags.
    page.feed(html.replace("\r\n", "\n").replace("\r", "\n") + "\n<hr>")
    page.edge("hr", opens=True)
    blocks = page.blocks
    is_repeated = len(blocks) > 1 and blocks[0].level and blocks[0].text == blocks[1].text
    return blocks[1:] if is_repeated else blocks  # the first heading often repeats the title


class _Element(NamedTuple):
    tag: str
    has_no_text: bool = False  # as a script has not
    is_undisplayed: bool = False
    is_invisible: bool = False  # which an element within it may undo


class _Page(HTMLParser):
    def __init__(self, source: Source, styles: Styles) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._source, self._styles = source, styles
        self._pieces: list[str] = []
        self._level = self._line = 0
        self._open = [_Element("")]
        self._counts: Counter[str] = Counter()  # of the open elements
        self._is_raised_or_lowered = False  # since the last text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _IMPLIED:
            self._close(*_IMPLIED[tag], outermost=True)
        outer, shown = self._open[-1], self._styles.of(tag, {k: v or "" for k, v in attrs})
        element = _Element(
            tag,
            outer.has_no_text
            or tag in _NO_TEXT
            or (tag in ("title", "desc") and self._counts["svg"] > 0),
            outer.is_undisplayed or not shown.is_displayed,
            outer.is_invisible if shown.is_visible is None else not shown.is_visible,
        )
        if tag not in _EMPTY:
            if len(self._open) >= MAX_DEPTH:
                # It takes the innermost one's place, and hides no less.
                self._counts[self._open.pop().tag] -= 1
            self._open.append(element)
            self._counts[tag] += 1
        self._edge_of(element, opens=True)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Outside XML a browser ignores the slash, so `<div hidden/>` hides what follows."""
        self.handle_starttag(tag, attrs)
        is_xml = self._counts["svg"] or self._source.name.lower().endswith(".xhtml")
        if is_xml or not (self._open[-1].is_undisplayed or self._open[-1].is_invisible):
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        # A browser passes over an end tag that nothing in the same cell has opened.
        ended = list(_LEVELS)[1:] if tag in _LEVELS and tag != "title" else [tag]
        is_of_table = tag in ("table", "tr", "tbody", "thead", "tfoot")
        limits = () if tag == "table" else ("table",) if is_of_table else _CELL
        if tag in ("body", "html"):
            return
        if not self._close(ended, limits, outermost=False) and tag in ("p", "br"):
            self._edge_of(self._open[-1]._replace(tag=tag), opens=False)

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.has_no_text:
            self._source.tally.is_partial |= self._counts["del"] > 0
            return
        if element.is_undisplayed or element.is_invisible:
            data = " " if self._source.hides(data) else f" {data} "
            if data == " " and element.is_undisplayed:  # which takes no room
                return
        if not self._line and data.strip():
            self._line = self.getpos()[0] + data.count("\n", 0, -len(data.lstrip()))
        before = "".join(self._pieces[-3:])[-1:]
        if self._is_raised_or_lowered and before.isdigit() and data[:1].isdigit():
            data = " " + data  # or 10 and a raised 6 would be 106
        self._is_raised_or_lowered = False
        self._pieces.append(data if self._counts["pre"] else data.replace("\n", " "))

    def handle_comment(self, data: str) -> None:
        self._source.tally.is_partial |= bool(data.strip()) and not data.startswith(
            ("[if", "[endif")
        )

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        return self.parse_bogus_comment(i)  # as browsers do; the parser's own would raise

    def edge(self, tag: str, opens: bool) -> None:
        if tag in _LEVELS or (tag in _BLOCKS and (self._line or not self._level)):
            lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
            if text := "\n".join(filter(None, lines)):
                self.blocks.append(Block(self._level, self._line, text))
            self._pieces, self._line = [], 0
            self._level = _LEVELS.get(tag, 0) if opens else 0
        if tag in _SPACES:
            self._pieces.append(_SPACES[tag])
        self._is_raised_or_lowered |= tag in ("sup", "sub")

    def _edge_of(self, element: _Element, opens: bool) -> None:
        if not element.has_no_text and (
            not element.is_undisplayed or self._source.reading.hidden_text
        ):
            self.edge(element.tag, opens)

    def _close(self, tags: Sequence[str], limits: Sequence[str], outermost: bool) -> bool:
        """End the innermost or outermost of these elements that is within any of the `limits`."""
        found = 0
        for at in range(len(self._open) - 1, 0, -1) if any(map(self._counts.get, tags)) else ():
            if self._open[at].tag in tags:
                found = at
                if not outermost:
                    break
            elif self._open[at].tag in limits:
                break
        while found and len(self._open) > found:
            element = self._open.pop()
            self._counts[element.tag] -= 1
            self._edge_of(element, opens=False)
        return bool(found)
