"""What to do with each file, from the manifest and a scan alone. Nothing here touches the disk."""

from __future__ import annotations

from enum import Enum, auto
from typing import Collection, Iterator, NamedTuple, Sequence

from ..readers.formats import REVISION
from ..readers.source import extension
from .manifest import Entry, Manifest, Root
from .scan import Scan, Seen


class Action(Enum):
    KEEP = auto()  # its passages stay, with their edits
    READ = auto()  # it is new, or its content is
    READ_AGAIN = auto()  # its content is the same, so edits and removals hold
    WAIT = auto()  # it cannot be read just now, and keeps any passages that it has
    DROP = auto()


class Step(NamedTuple):
    action: Action
    root: int
    inside: str  # the file's path within that root
    old: Entry | None
    seen: Seen | None = None  # None if it is gone or was not looked at


def plan(
    manifest: Manifest, scans: Sequence[Scan], converters: Collection[str], read_all: bool
) -> list[Step]:
    """In the order of a fresh reading. `converters` are the extensions that have one now."""
    steps: list[Step] = []
    for number, (root, scan) in enumerate(zip(manifest.roots, scans)):
        own = list(_unseen(root, number, scan))
        for inside, seen in scan.seen.items():
            old = root.files.get(inside)
            action = _action(old, seen, manifest, converters, read_all)
            own.append(Step(action, number, inside, old, seen))
        steps += sorted(_following_renames(own), key=lambda step: _reading_order(step.inside))
    return steps


def _action(
    old: Entry | None, seen: Seen, manifest: Manifest, converters: Collection[str], read_all: bool
) -> Action:
    if seen.file.error:
        return Action.WAIT
    ending = extension(seen.file.name)
    has_converter, had_converter = ending in converters, ending in manifest.converted
    if not old or not _is_unchanged(old, seen):
        return Action.WAIT if had_converter and not has_converter else Action.READ
    if had_converter and not has_converter:
        return Action.KEEP
    is_due = read_all or old.revision != REVISION or (has_converter and not had_converter)
    return Action.READ_AGAIN if is_due else Action.KEEP


def _is_unchanged(old: Entry, seen: Seen) -> bool:
    if old.digest or old.ids:
        return bool(seen.digest) and seen.digest == old.digest
    return bool(seen.state) and seen.state == old.state  # a picture, say, which was never opened


def _unseen(root: Root, number: int, scan: Scan) -> Iterator[Step]:
    closed = tuple([f"{inside}/" for inside, seen in scan.seen.items() if seen.file.error])
    for inside, old in root.files.items():
        if inside in scan.passed_over:
            yield Step(Action.KEEP, number, inside, old)
        elif inside not in scan.seen:
            yield Step(
                Action.WAIT if inside.startswith(closed) else Action.DROP, number, inside, old
            )


def _following_renames(steps: list[Step]) -> Iterator[Step]:
    """A renamed file that waits for its converter keeps the passages of its old name, for now."""
    waiting = {s.seen.digest for s in steps if s.action is Action.WAIT and s.seen and not s.old}
    for step in steps:
        is_renamed = step.action is Action.DROP and step.old and step.old.digest in waiting - {""}
        yield step._replace(action=Action.WAIT) if is_renamed else step


def _reading_order(inside: str) -> list[tuple[bool, str]]:
    """In each folder its files come first, and then its folders."""
    *folders, name = inside.split("/")
    return [*[(True, folder) for folder in folders], (False, name)]
