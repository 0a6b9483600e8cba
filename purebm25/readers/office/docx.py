"""Word (ECMA-376, WordprocessingML)."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from ..options import Record
from ..passages import to_passages
from ..source import Source
from .archive import Archive, Attributes, attribute, open_archive
from .charts import chart_text
from .flow import Flow
from .numbering import Numbering

_ASIDES = ("footnotes", "endnotes", "comments", "diagramData", "header", "footer")
_GENERATIONS = 9  # of styles that are based on each other


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        main = archive.main_part("word/document.xml")
        flow = Flow(archive, _Watcher(archive, main))
        flow.read(main)
        body = len(flow.blocks)
        for part in archive.of_kind(main, *_ASIDES):
            flow.read(part)
    # Notes and page headers belong under no heading, and least of all the last one.
    asides = [block._replace(level=0) for block in flow.blocks[body:]]
    return [
        record
        for blocks in (flow.blocks[:body], asides)
        for record in to_passages(source.name, blocks, "paragraph", gather=True)
    ]


class _Watcher:
    """Formatting comes from a paragraph's style, then from a run's style, then from the run."""

    def __init__(self, archive: Archive, main: str) -> None:
        self._archive, self._related = archive, archive.related(main)
        self._styles = _styles(archive, next(iter(archive.of_kind(main, "styles")), ""))
        self._numbering = Numbering(archive, next(iter(archive.of_kind(main, "numbering")), ""))
        self._paragraph: dict[str, Any] = {}

    def __call__(self, flow: Flow, tag: str, attributes: Attributes) -> None:
        if tag == "p":
            self._paragraph = {}
        elif tag == "r" and self._paragraph.get("vanish"):
            flow.hide("r")
        elif tag in ("pStyle", "outlineLvl", "numId", "ilvl"):
            value = attribute(attributes, "val")
            style = self._styles.get(value, {"level": _level_by_name(value)})
            self._paragraph.update(style if tag == "pStyle" else _property(tag, value))
            flow.level = self._paragraph.get("level", 0)
            if key := self._paragraph.get("numId"):
                flow.label = partial(self._numbering.next, key, self._paragraph.get("ilvl", 0))
        elif tag in ("rStyle", "vanish", "vertAlign") and flow.path[-3:-1] == ["r", "rPr"]:
            value = attribute(attributes, "val")
            run = self._styles.get(value, {}) if tag == "rStyle" else _property(tag, value)
            flow.is_raised = run.get("vertAlign", flow.is_raised)
            if "vanish" in run:
                (flow.hide if run["vanish"] else flow.unhide)("r")
        elif tag == "showingPlcHdr" and _is_on(attribute(attributes, "val")):
            flow.hide("sdt")  # "Click or tap here to enter text."
        elif tag == "comment" and not flow.is_hidden:
            flow.add(attribute(attributes, "author"))
        elif tag in ("chart", "altChunk") and not flow.is_hidden:
            part = self._related.get(attribute(attributes, "id"), ("", ""))[1]
            if part.lower() in self._archive.parts:
                for text in (
                    [chart_text(self._archive, part)] if tag == "chart" else self._chunk(part)
                ):
                    flow.add(text)

    def _chunk(self, part: str) -> list[str]:
        """A whole file of another format, which Word merges in as it opens the document."""
        from ..members import read_member

        data = self._archive.content(part)
        records = read_member(self._archive.source, part, len(data), partial(bytes, data))
        titles = dict.fromkeys([record.get("title", "") for record in records])
        return [*titles, *[record["text"] for record in records]]


def _styles(archive: Archive, part: str) -> dict[str, dict[str, Any]]:
    """What each says of headings, numbers, and hidden or raised text."""
    styles: dict[str, dict[str, Any]] = {}
    style: dict[str, Any] = {}
    tags = "style", "name", "basedOn", "outlineLvl", "numId", "ilvl", "vanish", "vertAlign"
    for tag, attributes in archive.elements(part, *tags):
        if tag == "style":
            style = styles[attribute(attributes, "styleId")] = {}
        else:
            style.update(_property(tag, attribute(attributes, "val")))
    for _ in range(_GENERATIONS):
        styles = {
            key: {**styles.get(own.get("basedOn", ""), {}), **own} for key, own in styles.items()
        }
    return styles


def _property(tag: str, value: str) -> dict[str, Any]:
    if tag == "name":
        return {"level": _level_by_name(value)} if _level_by_name(value) else {}
    if tag == "outlineLvl":  # they count from 0, and 9 is body text; 1 is left for the title
        return {"level": int(value) + 2 if value in tuple("012345678") else 0}
    if tag == "vanish":
        return {tag: _is_on(value)}
    if tag == "vertAlign":
        return {tag: value != "baseline"}
    return {tag: int(value or 0) if tag == "ilvl" else value}


def _is_on(value: str) -> bool:
    return value not in ("0", "false", "off")


def _level_by_name(name: str) -> int:
    """Built-in styles keep their English names in the file, in every language."""
    match = re.fullmatch(r"(?i)heading ?([1-9])|title", name)
    return int(match[1] or 0) + 1 if match else 0
