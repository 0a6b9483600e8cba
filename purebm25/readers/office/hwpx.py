"""Hangul's XML format (OWPML, KS X 6101)."""

from __future__ import annotations

import re

from ..options import Record
from ..passages import gathered, to_passages
from ..source import Source
from .archive import Attributes, open_archive
from .flow import Flow
from .limits import locked


def read(source: Source) -> list[Record]:
    with open_archive(source) as archive:
        if archive.elements("META-INF/manifest.xml", "encryption-data"):
            raise locked(source.name)
        levels, shape = {}, ""  # of the paragraph shapes that are part of the outline
        for tag, given in archive.elements("Contents/header.xml", "paraPr", "heading"):
            if tag == "paraPr":
                shape = given["id"]
            elif given.get("type") == "OUTLINE":
                levels[shape] = abs(int(given["level"])) + 1

        def watch(flow: Flow, tag: str, attributes: Attributes) -> None:
            if tag == "p":
                flow.level = levels.get(attributes.get("paraPrIDRef", ""), 0)
            elif tag in ("deleteBegin", "deleteEnd"):
                flow.is_deleted = tag == "deleteBegin"

        flow = Flow(archive, watch)
        sections = [
            part for part in archive.parts if re.fullmatch(r"contents/section\d+\.xml", part)
        ]
        if not sections:
            raise ValueError("it has no section")
        for part in sorted(sections, key=lambda part: (len(part), part)):
            flow.read(part)
    return list(to_passages(source.name, gathered(flow.blocks), "paragraph"))
