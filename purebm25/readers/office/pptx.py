"""PowerPoint (ECMA-376, PresentationML): each slide with its speaker notes, under its title."""

from __future__ import annotations

from ..options import Record
from ..passages import Block, gathered, to_passages
from ..source import Source
from .archive import Archive, Attributes, attribute, open_archive
from .flow import Flow


def read(source: Source) -> list[Record]:
    records: list[Record] = []
    with open_archive(source) as archive:
        main = archive.main_part("ppt/presentation.xml")
        slides, found = archive.related(main), archive.elements(main, "presentation", "sldId")
        if not found:
            raise ValueError("it has no presentation")
        listed = [slides[key][1] for _, given in found if (key := attribute(given, "id"))]
        for number, slide in enumerate(listed, 1):
            blocks = gathered(_blocks(archive, slide))
            records += to_passages(source.name, blocks, "paragraph", slide=number)
    return records


def _blocks(archive: Archive, slide: str) -> list[Block]:
    placeholder = ""

    def watch(flow: Flow, tag: str, attributes: Attributes) -> None:
        nonlocal placeholder
        if tag in ("sp", "graphicFrame", "ph"):
            placeholder = attributes.get("type", "")
        elif tag == "p" and placeholder in ("title", "ctrTitle"):
            flow.level = 1
        elif tag == "fld" and attributes.get("type") == "slidenum":
            flow.passing_over = 1

    flow = Flow(archive, watch)
    for part in (slide, *archive.of_kind(slide, "diagramData", "chart", "notesSlide")):
        placeholder = ""
        flow.read(part)
    title = " ".join([block.text for block in flow.blocks if block.level])  # wherever its shape is
    texts = [block.text for block in flow.blocks if not block.level]
    body = [Block(0, number, text) for number, text in enumerate(texts, 1 + bool(title))]
    return [Block(1, 1, title), *body] if title else body
