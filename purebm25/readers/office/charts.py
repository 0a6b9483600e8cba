"""The words of a chart (DrawingML): its titles, and the names of its series and categories."""

from __future__ import annotations

from .archive import Archive, Attributes


def chart_text(archive: Archive, part: str) -> str:
    labels: list[list[str]] = []
    path: list[str] = []

    def start(tag: str, _: Attributes) -> None:
        path.append(tag)
        if tag in ("p", "v", "pt"):
            labels.append([])

    def text(piece: str) -> None:
        # The numbers that it plots are no labels.
        is_name = path[-1] in ("v", "pt") and not {"numCache", "numLit", "numDim"}.intersection(
            path
        )
        if labels and (path[-1] == "t" or is_name):
            labels[-1].append(piece)

    def end(_: str) -> None:
        path.pop()

    archive.parse(part, start, end, text)
    return "\n".join(dict.fromkeys(filter(None, ["".join(label).strip() for label in labels])))
