"""Hangul's XML format (OWPML, KS X 6101)."""

from __future__ import annotations

import re

from ..failures import locked
from ..options import Record
from ..passages import to_passages
from ..source import Source
from .archive import Attributes, open_archive
from .flow import Flow


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        if archive.elements("META-INF/manifest.xml", "encryption-data"):
            raise locked(source.name)
        levels, shape = {}, ""  # of the paragraph shapes that are part of the outline
        raised = set()  # the character shapes that are raised or lowered
        tags = "paraPr", "heading", "charPr", "supscript", "subscript"
        for tag, given in archive.elements("Contents/header.xml", *tags):
            if tag in ("paraPr", "charPr"):
                shape = given["id"]
            elif tag != "heading":
                raised.add(shape)
            elif given.get("type") == "OUTLINE":
                levels[shape] = abs(int(given["level"])) + 1

        def watch(flow: Flow, tag: str, attributes: Attributes) -> None:
            if tag == "p":
                flow.level = levels.get(attributes.get("paraPrIDRef", ""), 0)
            elif tag in ("deleteBegin", "deleteEnd"):
                flow.is_deleted = tag == "deleteBegin"
            elif tag == "hiddenComment":
                flow.hide(tag)
            elif tag == "run":
                flow.is_raised = attributes.get("charPrIDRef") in raised

        flow = Flow(archive, watch)
        sections = [
            part for part in archive.parts if re.fullmatch(r"contents/section\d+\.xml", part)
        ]
        if not sections:
            raise ValueError("it has no section")
        for part in sorted(sections, key=lambda part: (len(part), part)):
            flow.read(part)
    return list(to_passages(source.name, flow.blocks, "paragraph", gather=True))
