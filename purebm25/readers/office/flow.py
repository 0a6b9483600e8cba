"""Running text in XML. Word, PowerPoint and HWPX all have `p` for a paragraph and `t` for text."""

from __future__ import annotations

from typing import Callable, NamedTuple

from ..blocks import Block
from .archive import Archive, Attributes, attribute

_CHARACTERS = {
    "tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "lineBreak": "\n", "noBreakHyphen": "-",
    "nbSpace": " ", "fwSpace": " ", "hyphen": "-",
    # What stands between two stretches of text keeps them apart.
    **dict.fromkeys("sym tbl pic rect equation subText dutmal".split(), " "),
}  # fmt: skip
_TEXTS = ("t", "mainText", "subText")
_NOTES = ("footnote", "endnote", "comment")
_DELETED = ("del", "moveFrom")
# The second copy of a text box; ruby readings; tab stops; former formatting.
_PASSED_OVER = frozenset([*_DELETED, *"Fallback rt tabs tabLst pPrChange rPrChange".split()])


class _Open(NamedTuple):
    """A paragraph or a table row that we are in."""

    tag: str
    pieces: list[str]
    outer_level: int
    outer_label: Callable[[], str] | None


class Flow:
    """Gathers a block for each paragraph and table row. A word stays whole across runs.

    `watch` sees each element open, and says what is particular to its format.
    """

    def __init__(self, archive: Archive, watch: Callable[[Flow, str, Attributes], None]) -> None:
        self.blocks: list[Block] = []
        self.path: list[str] = []  # the elements that we are in
        self.level = 0  # which makes this paragraph a heading
        self.label: Callable[[], str] | None = None  # gives this paragraph's automatic number
        self.is_deleted = False  # between HWPX's marks around a tracked deletion
        self.is_raised = False  # or lowered, as this run is
        self._archive, self._source, self._watch = archive, archive.source, watch
        self._open: list[_Open] = []
        self._was_raised = False
        self._hidden_notes: set[tuple[str, str]] = set()
        self._deleted_notes: set[tuple[str, str]] = set()
        # The depth of the outermost element that is left out, or hidden, if we are in one.
        self._skipped_at: int | None = None
        self._hidden_at: int | None = None

    @property
    def is_hidden(self) -> bool:
        return self._hidden_at is not None and not self._source.reading.hidden_text

    def read(self, part: str) -> None:
        self._archive.parse(part, self._start, self._end, self._text)

    def add(self, text: str, level: int = 0) -> None:
        if text:
            self.blocks.append(Block(level, len(self.blocks) + 1, text))

    def skip(self) -> None:
        """Leave out the element that has just opened."""
        self._skipped_at = len(self.path)

    def hide(self, *tags: str) -> None:
        """The viewer does not show the innermost element with one of these names."""
        depth = max([at for at, tag in enumerate(self.path, 1) if tag in tags], default=None)
        if self._hidden_at is None and depth:
            self._hidden_at = depth

    def unhide(self, tag: str) -> None:
        if self._hidden_at and self.path[self._hidden_at - 1] == tag:
            self._hidden_at = None

    def _start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag)
        if tag.endswith("Reference"):  # to a note or a comment, which goes where its mark goes
            note = tag[: -len("Reference")], attribute(attributes, "id")
            if any(name in self.path for name in _DELETED):
                self._deleted_notes.add(note)
            elif self._hidden_at is not None:
                self._hidden_notes.add(note)
        if self._skipped_at is not None:
            return
        if tag in _NOTES and (tag, attribute(attributes, "id")) in self._hidden_notes:
            self.hide(tag)
        elif tag in _NOTES and (tag, attribute(attributes, "id")) in self._deleted_notes:
            self.skip()
            return
        elif tag == "del" and "trPr" in self.path:
            self.hide("tr")
        if tag in _PASSED_OVER:
            self._source.tally.is_partial |= tag in _DELETED
            self.skip()
            return
        if tag in ("p", "tr"):
            self._open.append(_Open(tag, [], self.level, self.label))
            self.level, self.label = 0, None
        elif tag in ("r", "run"):
            self.is_raised = False
        elif tag in _CHARACTERS and self._open and not self.is_hidden:
            self._open[-1].pieces.append(_CHARACTERS[tag])
        self._watch(self, tag, attributes)

    def _text(self, text: str) -> None:
        if self._skipped_at is not None or not self._open or self.path[-1] not in _TEXTS:
            return
        pieces = self._open[-1].pieces
        if self.is_deleted:
            self._source.tally.is_partial = True
        elif self._hidden_at is not None:
            pieces += [] if self._source.hides(text) else [" ", text, " "]
        else:
            is_in_number = pieces and pieces[-1][-1:].isdigit() and text[:1].isdigit()
            pieces += [" ", text] if is_in_number and self.is_raised != self._was_raised else [text]
            self._was_raised = self.is_raised

    def _end(self, tag: str) -> None:
        if self._skipped_at is None and tag in ("p", "tr"):
            self._finish(self._open.pop())
        elif self._skipped_at is None and tag == "dutmal" and self._open:
            self._open[-1].pieces.append(" ")
        if self._skipped_at == len(self.path):
            self._skipped_at = None
        if self._hidden_at == len(self.path):
            self._hidden_at = None
        self.path.pop()

    def _finish(self, done: _Open) -> None:
        text, label = "".join(done.pieces).strip(), self.label() if self.label else ""
        text = f"{label} {text}" if label and text else text
        if text and done.tag == "p" and self._open and self._open[-1].tag == "tr":
            self._open[-1].pieces.append(text + "\t")
        else:  # what stands in a text box or a note heads nothing
            self.add(text, 0 if self._open else self.level)
        self.level, self.label = done.outer_level, done.outer_label
