"""A PDF's passages: objects give pages, pages give runs of glyphs, then lines and paragraphs."""

from __future__ import annotations

from itertools import groupby
from typing import Any, Iterator, NamedTuple, Sequence

from ..failures import Unreadable, parsing
from ..formats import name_only
from ..options import Record
from ..passages import to_passages
from ..source import Source
from .content import Drawing, Painter
from .fonts import UNKNOWN
from .headings import blocks_of, body_size, heading_keys, key_of
from .lines import Line, lines_of
from .margins import without_margins
from .objects import Objects
from .order import in_reading_order
from .pages import Bookmark, Page, outline_of, pages_of
from .paragraphs import Joiner, Paragraph, is_broken
from .references import open_catalog

SCANNED = 0.3  # of a page that pictures cover, from which it is a scan if it has no text
MAX_UNKNOWN = 0.1  # of a page's glyphs; a few symbols that have no text are no loss

_SCAN, _FONT = "a scan, which needs OCR", "a font with no way to Unicode"
_DAMAGE = "damaged content"
_OUT_OF_SHAPE = (TypeError, AttributeError)  # which an object of the wrong kind leads to


class PageText(NamedTuple):
    lines: list[Line]
    comments: Sequence[str] = ()
    unread: str = ""  # why some or all of it is missing


def read(source: Source) -> list[Record]:
    data = source.read()
    source.budget.room(len(data))
    with parsing(source.name, *_OUT_OF_SHAPE):
        objects = Objects(data[max(0, data.find(b"%PDF-", 0, 1024)) :], source.budget)
        catalog = open_catalog(objects, source.name)
        source.tally.is_partial |= objects.has_replaced_content
        pages, painter = pages_of(objects, catalog), Painter(objects, catalog)
        texts = [_text_of(page, painter, source) for page in pages]
        if all(text.unread == _DAMAGE for text in texts):
            raise ValueError("none of its pages can be read")
        outline = _outline(objects, catalog, pages, source)
        body = body_size([line for text in texts for line in text.lines])
        bodies = without_margins(pages, [text.lines for text in texts], body)
        paragraphs = _paragraphs([in_reading_order(each.lines) for each in bodies], outline)
    for own, text, each in zip(paragraphs, texts, bodies):
        own[:0] = [Paragraph(head, body) for head in each.heads]
        own += [Paragraph(comment.replace("\r", "\n"), body) for comment in text.comments]
    blocks = blocks_of(paragraphs, outline, body)
    records = list(to_passages(source.name, blocks, "paragraph", gather=True))
    if cause := "; ".join(_causes(texts)) or ("" if records else "no text; a scan needs OCR"):
        error = Unreadable(f"{source.name}: {cause}")
        source.notice(f"not read: {error}")
        records.append(name_only(source, error))
    return records


def _text_of(page: Page, painter: Painter, source: Source) -> PageText:
    try:
        with parsing(source.name, *_OUT_OF_SHAPE):
            return _shown(painter.draw(page), source)
    except Unreadable:
        raise
    except ValueError:
        return PageText([], unread=_DAMAGE)


def _shown(drawing: Drawing, source: Source) -> PageText:
    is_scan = drawing.pictured > SCANNED
    runs = drawing.runs + drawing.invisible if is_scan else drawing.runs
    for hidden in [drawing.hidden] if is_scan else [drawing.hidden, drawing.invisible]:
        if not source.hides("".join([run.text for run in hidden])):
            runs = runs + hidden
    text = "".join([run.text for run in runs]).replace(" ", "")
    unread = _SCAN if is_scan and not any(map(str.isalpha, text)) else ""
    if text.count(UNKNOWN) > MAX_UNKNOWN * len(text):
        unread = _FONT
    return PageText(lines_of(runs), drawing.comments, unread)


def _outline(
    objects: Objects, catalog: Any, pages: list[Page], source: Source
) -> dict[int, list[Bookmark]]:
    try:
        with parsing(source.name, *_OUT_OF_SHAPE):
            return outline_of(objects, catalog, pages)
    except ValueError:  # the pages can do without it
        return {}


def _paragraphs(
    pages: list[list[Line]], outline: dict[int, list[Bookmark]]
) -> list[list[Paragraph]]:
    joiner = Joiner.of([line for lines in pages for line in lines])
    for lines, following in zip(pages, pages[1:]):
        if lines and following and is_broken(lines[-1].text, following[0].text):
            rest, _, text = following[0].text.partition(" ")
            lines[-1] = lines[-1]._replace(text=joiner.joined(lines[-1], rest) + rest)
            following[:1] = [following[0]._replace(text=text)] if text else []
    return [
        [p for part in _parts(lines, outline.get(number, [])) for p in joiner.paragraphs(part)]
        for number, lines in enumerate(pages, 1)
    ]


def _parts(lines: list[Line], bookmarks: list[Bookmark]) -> Iterator[list[Line]]:
    """A line that the outline names stands alone, whatever its type."""
    keys, start = heading_keys(bookmarks), 0
    for at, line in enumerate(lines if keys else ()):
        if key_of(line.text) in keys:
            yield from (lines[start:at], [line])
            start = at + 1
    yield lines[start:]


def _causes(texts: list[PageText]) -> Iterator[str]:
    for cause in (_SCAN, _FONT, _DAMAGE):
        numbers = [number for number, text in enumerate(texts, 1) if text.unread == cause]
        spans = []
        for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            first, *others = [number for _, number in group]
            spans.append(f"{first}-{others[-1]}" if others else str(first))
        if spans:
            yield f"{'pages' if numbers[1:] else 'page'} {', '.join(spans)}: {cause}"
