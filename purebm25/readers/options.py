"""How files are to be read. A saved index keeps these, so they hold nothing that runs."""

from __future__ import annotations

import sys
from fnmatch import fnmatchcase
from typing import Any, Callable, Dict, Mapping, NamedTuple, Sequence
from unicodedata import normalize

from ..text.tokenizer import strings

Record = Dict[str, Any]
Notice = Callable[[str], None]
Converters = Mapping[str, Callable[[str], str]]  # by extension, from a file's path to its text

FORMATS = tuple(
    "text jsonl json csv tsv markdown html code docx pptx xlsx hwpx hwp pdf eml msg zip".split()
)


class Reading(NamedTuple):
    encoding: str | Mapping[str, str] | None = None  # one for all, or one for each glob
    format: str | None = None
    text_column: Sequence[str] = ()
    id_column: str | None = None
    title_column: str | None = None
    header_line: int | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    size: int | None = None
    overlap: int | None = None
    hidden_text: bool = False

    def given(self, options: Mapping[str, Any]) -> Reading:
        """With these in place of its own, but for any that are None or an empty list."""
        if unknown := options.keys() - self._fields:
            raise TypeError(
                f"unknown option {min(unknown)!r}; choose from {', '.join(self._fields)}"
            )
        changes = {name: value for name, value in options.items() if value not in (None, (), [])}
        for name in changes.keys() & {"text_column", "include", "exclude"}:
            changes[name] = strings(name, changes[name])
        reading = self._replace(**changes)
        reading._check()
        return reading

    def _check(self) -> None:
        """A mistake here would spoil every file, so it must show before any is read."""
        if self.format not in (None, *FORMATS):
            raise ValueError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
        for name in (
            self.encoding.values() if isinstance(self.encoding, Mapping) else [self.encoding]
        ):
            try:
                "".encode(name or "utf-8")
            except (LookupError, ValueError):
                raise ValueError(f"unknown encoding {name!r}; try utf-8, cp949 or utf-16") from None
        if self.size is not None:
            check_size(self.size, self.overlap or 0)
        elif self.overlap:
            raise ValueError("an overlap needs a size")
        if self.header_line is not None and (
            type(self.header_line) is not int or self.header_line < 0
        ):
            raise ValueError(f"the header's line must be 0 or more, not {self.header_line!r}")


def check_size(size: int, overlap: int) -> None:
    if not (type(size) is type(overlap) is int and 0 <= overlap < size):
        raise ValueError(
            f"size must be a whole number above the overlap, not {size!r} with {overlap!r}"
        )


def encoding_for(path: str, encoding: str | Mapping[str, str] | None) -> str | None:
    """The last glob that matches wins, and the bare `*` comes before all others."""
    if not isinstance(encoding, Mapping):
        return encoding
    matching = [name for glob, name in encoding.items() if glob != "*" and matches(path, glob)]
    return matching[-1] if matching else encoding.get("*")


def matches(path: str, glob: str) -> bool:
    """Whether a glob fits the path, or any run of its names. Letter case does not count."""
    path, glob = (normalize("NFC", text).replace("\\", "/").casefold() for text in (path, glob))
    glob = (glob[2:] if glob.startswith("./") else glob).strip("/")
    forms = {glob, glob.replace("**/", "")}  # which may stand for no folder at all
    # Only * and ? are special. [공지] is far more often a name than a set of letters.
    return any(fnmatchcase(f"/{path}/", f"*/{form}/*".replace("[", "[[]")) for form in forms)


def to_stderr(message: str) -> None:
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
