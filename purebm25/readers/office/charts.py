"""The words of a chart (DrawingML): its titles, and the names of its series and categories."""

from __future__ import annotations

from .archive import Archive


def chart_text(archive: Archive, part: str) -> str:
    labels = map(str.strip, archive.texts(part, ("p", "v", "pt"), _is_label))
    return "\n".join(dict.fromkeys(filter(None, labels)))


def _is_label(path: list[str]) -> bool:
    """The numbers that it plots are none."""
    is_name = path[-1] in ("v", "pt") and {"numCache", "numLit", "numDim"}.isdisjoint(path)
    return is_name or path[-1] == "t"
