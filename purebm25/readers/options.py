"""How files are to be read. A saved index keeps these, so they hold nothing that runs."""

from __future__ import annotations

import sys
from fnmatch import fnmatchcase
from typing import Any, Callable, Dict, Mapping, NamedTuple, Sequence
from unicodedata import normalize

from ..text.tokenizer import strings

Record = Dict[str, Any]
Notice = Callable[[str], None]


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

    def given(self, options: Mapping[str, Any]) -> Reading:
        """With these in place of its own, but for any that are None or an empty list."""
        if unknown := options.keys() - self._fields:
            raise TypeError(
                f"unknown option {min(unknown)!r}; choose from {', '.join(self._fields)}"
            )
        changes = {name: value for name, value in options.items() if value not in (None, (), [])}
        for name in changes.keys() & {"text_column", "include", "exclude"}:
            changes[name] = strings(name, changes[name])
        return self._replace(**changes)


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
    return any(fits(f"/{path}/", f"*/{form}/*") for form in forms)


def fits(text: str, glob: str) -> bool:
    """Only * and ? are special. [공지] is far more often a name than a set of letters."""
    return fnmatchcase(text, glob.replace("[", "[[]"))


def to_stderr(message: str) -> None:
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
