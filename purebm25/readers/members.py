"""An archive's members and a message's attachments, read from memory by the usual readers."""

from __future__ import annotations

from typing import Callable
from unicodedata import normalize

from .failures import LeftOut, Unreadable
from .folders import why_not_member
from .formats import is_media, name_only, read_file
from .limits import Budget
from .options import Record
from .source import Source, extension

MAX_NESTING = 5  # archives and messages within each other
MAX_MEMBER = 256_000_000  # bytes
MEMBER_COST = 1000  # bytes of the budget, so that a file cannot have endless empty members


def read_member(outer: Source, member: str, size: int, load: Callable[[], bytes]) -> list[Record]:
    """`size` is the most that `load` gives. A member that cannot be read is found by its name."""
    member = normalize("NFC", member.replace("\\", "/")).strip("/") or "attachment"
    name = f"{outer.name}/{member}"
    reading = outer.reading._replace(format=None)
    source = outer._replace(name=name, reading=reading, is_named=False, depth=outer.depth + 1)
    outer.budget.spend(MEMBER_COST)
    if is_media(name) and extension(name) not in outer.convert:
        return []
    try:
        if reason := why_not_member(outer.name, member, reading):
            raise LeftOut(f"{name} is left out", reason)
        if source.depth > MAX_NESTING or size > MAX_MEMBER:
            limit = f"{MAX_NESTING} deep and {MAX_MEMBER:,} bytes"
            raise Unreadable(f"{name} is past the limits on a file within another, {limit}")
        outer.budget.spend(size)
        records = list(read_file(source._replace(data=load(), budget=Budget(name, outer.budget))))
    except LeftOut as error:
        outer.skipped.add(name, error.reason)
        outer.tally.is_partial = True
        return []
    except ValueError as error:
        outer.notice(f"skipped: {error}")
        records = [name_only(source, error)]
    return [within(outer.name, member, record) for record in records]


def within(path: str, member: str, record: Record) -> Record:
    """A member's record, with the outer file as its path. A table's own columns stay."""
    key = "path_" if "path_" in record else "path"
    if extension(member) in (".zip", ".eml", ".msg") and "member" in record:
        return {**record, key: path, "member": f"{member}/{record['member']}"}
    return {**record, key: path, "member_" if "member" in record else "member": member}
