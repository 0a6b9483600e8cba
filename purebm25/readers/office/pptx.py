"""PowerPoint (ECMA-376, PresentationML): each slide under its title, with notes and comments."""

from __future__ import annotations

from ..blocks import Block
from ..options import Record
from ..passages import to_passages
from ..source import Source
from .archive import Archive, Attributes, attribute, is_in, is_true, open_archive
from .charts import chart_text
from .flow import Flow

_SHAPES = "sp", "grpSp", "graphicFrame", "pic", "cxnSp"


def read(source: Source) -> list[Record]:
    records: list[Record] = []
    with open_archive(source) as archive:
        main = archive.main_part("ppt/presentation.xml")
        slides, found = archive.related(main), archive.elements(main, "presentation", "sldId")
        if not found:
            raise ValueError("it has no presentation")
        listed = [slides[key][1] for _, given in found if (key := attribute(given, "id"))]
        for number, slide in enumerate(listed, 1):
            blocks = _blocks(archive, slide)
            records += to_passages(source.name, blocks, "paragraph", gather=True, slide=number)
    return records


def _blocks(archive: Archive, slide: str) -> list[Block]:
    placeholder, is_shown = "", True
    unshown: set[str] = set()  # the charts and diagrams of hidden shapes
    related = archive.related(slide)

    def watch(flow: Flow, tag: str, attributes: Attributes) -> None:
        nonlocal placeholder, is_shown
        if tag in ("sp", "graphicFrame", "ph"):
            placeholder = attributes.get("type", "")
        elif tag == "p" and placeholder in ("title", "ctrTitle"):
            flow.level = 1
        elif tag == "fld" and attributes.get("type") == "slidenum":
            flow.skip()
        elif tag == "rPr":
            flow.is_raised = attributes.get("baseline", "0") != "0"
        elif tag == "cNvPr" and is_true(attributes.get("hidden")):
            flow.hide(*_SHAPES)
        elif tag == "sld":
            is_shown = is_true(attributes.get("show", "1"))
        elif tag in ("chart", "relIds") and flow.is_hidden:
            unshown.update([related[key][1] for key in attributes.values() if key in related])

    flow = Flow(archive, watch)
    flow.read(slide)
    for kind in ("diagramData", "chart", "notesSlide", "comments"):
        for part in archive.of_kind(slide, kind):
            placeholder = ""
            if part in unshown and archive.source.hides():
                continue
            if kind == "chart":
                flow.add(chart_text(archive, part))
                continue
            flow.read(part)
            if kind == "comments":  # the older kind has plain text, and no paragraphs
                flow.add("\n".join(archive.texts(part, ["text"], is_in("text"))))
    if not is_shown and archive.source.hides("".join([block.text for block in flow.blocks])):
        return []
    title = " ".join([block.text for block in flow.blocks if block.level])  # wherever its shape is
    texts = [block.text for block in flow.blocks if not block.level]
    body = [Block(0, number, text) for number, text in enumerate(texts, 2 if title else 1)]
    return [Block(1, 1, title), *body] if title else body
