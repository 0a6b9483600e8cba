"""Word (ECMA-376, WordprocessingML)."""

from __future__ import annotations

import re

from ..options import Record
from ..passages import gathered, to_passages
from ..source import Source
from .archive import Archive, Attributes, attribute, open_archive
from .flow import Flow

_ASIDES = ("footnotes", "endnotes", "diagramData", "header", "footer")


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        main = archive.main_part("word/document.xml")
        levels = _heading_styles(archive, next(iter(archive.of_kind(main, "styles")), ""))

        def watch(flow: Flow, tag: str, attributes: Attributes) -> None:
            if tag == "pStyle":
                style = attribute(attributes, "val")
                flow.level = levels.get(style) or _level_by_name(style)
            elif tag == "outlineLvl":
                flow.level = _outline_level(attributes)

        flow = Flow(archive, watch)
        flow.read(main)
        body = len(flow.blocks)
        for part in archive.of_kind(main, *_ASIDES):
            flow.read(part)
    # Notes and page headers belong under no heading, and least of all the last one.
    asides = [block._replace(level=0) for block in flow.blocks[body:]]
    return [
        record
        for blocks in (flow.blocks[:body], asides)
        for record in to_passages(source.name, gathered(blocks), "paragraph")
    ]


def _heading_styles(archive: Archive, part: str) -> dict[str, int]:
    levels: dict[str, int] = {}
    parents, style = {}, ""
    for tag, attributes in archive.elements(part, "style", "name", "basedOn", "outlineLvl"):
        if tag == "style":
            style = attribute(attributes, "styleId")
        elif tag == "basedOn":
            parents[style] = attribute(attributes, "val")
        elif tag == "outlineLvl":
            levels[style] = _outline_level(attributes)
        elif level := _level_by_name(attribute(attributes, "val")):
            levels[style] = level
    for _ in range(5):  # generations of styles that are based on a heading
        levels = {
            **{s: levels[parent] for s, parent in parents.items() if parent in levels},
            **levels,
        }
    return levels


def _level_by_name(name: str) -> int:
    """Built-in styles keep their English names in the file, in every language."""
    match = re.fullmatch(r"(?i)heading ?([1-9])|title", name)
    return int(match[1] or 0) + 1 if match else 0


def _outline_level(attributes: Attributes) -> int:
    """They count from 0, and 9 is body text. Level 1 is left for the document's title."""
    level = attribute(attributes, "val")
    return int(level) + 2 if level in tuple("012345678") else 0
