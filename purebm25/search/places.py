"""Where in its file a record stands, in words, from the metadata that the readers give it."""

from __future__ import annotations

from typing import Any, Mapping

from ..text.snippets import Snippet
from .bm25 import Hit

_PARTS = ("sheet", "row", "slide", "page", "section", "item")


def place_of(metadata: Mapping[str, Any], lines_in: int = 0) -> str:
    """Such as `notes.md:208` or `budget.xlsx, sheet 2024, row 7`. Empty without a path.

    `lines_in` is how many lines of the passage come before what is to be shown.
    """
    # Where a table has a column of that name, ours has an underscore.
    ours = {key: metadata.get(f"{key}_", metadata.get(key)) for key in ("path", "line", *_PARTS)}
    if not ours["path"]:
        return ""
    if member := metadata.get("member_", metadata.get("member")):
        ours["path"] = _with_member(str(ours["path"]), member)
    parts = [
        f"{key} {ours[key]}"
        for key in _PARTS
        if type(ours[key]) is int or (key == "sheet" and ours[key])
    ]
    if type(ours["line"]) is int and "page" in metadata and type(ours["page"]) is int:
        return f"{ours['path']}, page {ours['page']}, line {ours['line'] + lines_in}"
    if type(ours["line"]) is int:
        return f"{ours['path']}:{ours['line'] + lines_in}"
    return ", ".join([str(ours["path"]), *parts])


def _with_member(path: str, member: Any) -> str:
    """Elsewhere than in an archive or a message, it is a table's own column."""
    has_members = path.lower().endswith((".zip", ".eml", ".msg", ".mht", ".mhtml"))
    return f"{path} > {member}" if has_members else path


def lines_before(hit: Hit, snippet: Snippet | None) -> int:
    """How many of the passage's lines come before the snippet's first match.

    Only a passage of text has the lines of its file. A table's row and a web page's do not.
    """
    path = hit.metadata.get("path")
    is_passage = str(hit.id).startswith(f"{path}:") and "paragraph" not in hit.metadata
    is_row = str(path).lower().endswith((".csv", ".tsv", ".tab", "json", ".jsonl"))
    if not (is_passage and not is_row and hit.text and snippet and snippet.spans):
        return 0
    return hit.text.count("\n", 0, snippet.start + snippet.spans[0][0])
