"""One hit as a person reads it: id, score, title and place, over a marked snippet."""

from __future__ import annotations

from typing import Any, Callable, Sequence

from ..search.bm25 import Hit
from ..search.places import lines_before, place_of
from ..text.snippets import Snippet
from .terminal import BOLD, DIM, columns, mark, paint, safe, width, wrap

SNIPPET_LINES = 3
PIPED_SNIPPET = 1000  # characters


def print_hit(
    rank: int,
    hit: Hit,
    snippet_of: Callable[[int], Snippet],
    full: bool,
    copies: Sequence[Any] = (),
) -> None:
    text, room = hit.text or "", columns()
    size = len(text) if full else PIPED_SNIPPET
    if room and not full:
        sample = text[:500]
        size = SNIPPET_LINES * (room - 14) * len(sample) // max(1, width(sample))
    snippet = snippet_of(size) if text else Snippet("", 0, 0, [])

    # Of several matches, the line to lead to is where they stand thickest.
    core = snippet_of(min(size, 160)) if "\n" in snippet.text else snippet
    place = place_of(hit.metadata, lines_before(hit, core))
    title = safe(str(hit.metadata.get("title") or "")[:200])
    parts = paint(safe(hit.id), BOLD), paint(f"{hit.score:.2f}", DIM), title
    shown = "" if place in ("", hit.id) else paint(f"({safe(place)})", DIM)
    print(f"{rank:>2}. " + "  ".join(filter(None, (*parts, shown))))
    if text:
        pieces, at = [("…" if snippet.start else "", False)], 0
        for start, end in snippet.spans:
            pieces += [(safe(snippet.text[at:start]), False), (safe(snippet.text[start:end]), True)]
            at = end
        pieces.append((safe(snippet.text[at:]) + ("…" if snippet.end < len(text) else ""), False))
        for line in wrap(pieces, room - 4) if room else [mark(pieces)]:
            print("    " + line)
    elif cause := hit.metadata.get("unread"):
        print("    " + paint(f"not read: {safe(cause)}", DIM))
    for copy in copies:
        print("    " + paint(f"also in {safe(place_of(copy) or copy['id'])}", DIM))
    print()
