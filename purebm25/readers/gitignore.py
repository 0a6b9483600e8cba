"""The rules of .gitignore files, as gitignore(5) describes them."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from typing import NamedTuple, Sequence

MAX_SIZE = 1_000_000  # bytes of one file that are read

_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "digit": "0-9", "lower": "a-z", "upper": "A-Z",
    "space": " \t", "blank": " \t", "xdigit": "0-9a-fA-F",
}  # fmt: skip


class Rule(NamedTuple):
    depth: int  # how many names of a path lead to the folder of its file
    globs: tuple[str, ...]  # one for each name; ** stands for any number of them
    is_negated: bool
    is_for_folders: bool


class Ignored(NamedTuple):
    """The rules that hold in one folder."""

    rules: Sequence[Rule] = ()
    names: tuple[str, ...] = ()  # that lead to the folder

    @classmethod
    def around(cls, folder: str) -> Ignored:
        """Those that a repository's upper folders lay on this one. It was named, so it is read."""
        path, above = os.path.abspath(folder), []
        while not os.path.exists(os.path.join(path, ".git")):
            path, name = os.path.split(path)
            if not name:
                return cls()
            above.append((path, name))
        ignored = cls()
        for path, name in reversed(above):
            ignored = ignored.with_files_of(
                path, os.listdir(path) if os.access(path, os.R_OK) else ()
            )
            if ignored.has(name, is_folder=True):
                return cls()
            ignored = ignored.within(name)
        return ignored

    def with_files_of(self, folder: str, listed: Sequence[str]) -> Ignored:
        rules = list(self.rules)
        if ".git" in listed:  # another repository, with rules of its own
            rules = _read(os.path.join(folder, ".git", "info", "exclude"), len(self.names))
        if ".gitignore" in listed:
            rules += _read(os.path.join(folder, ".gitignore"), len(self.names))
        return self._replace(rules=rules)

    def within(self, name: str) -> Ignored:
        return self._replace(names=(*self.names, name))

    def has(self, name: str, is_folder: bool) -> bool:
        for rule in reversed(self.rules):
            applies = is_folder or not rule.is_for_folders
            if applies and _fits(rule.globs, (*self.names[rule.depth :], name)):
                return not rule.is_negated
        return False


def _read(path: str, depth: int) -> list[Rule]:
    if not os.path.isfile(path) or os.path.islink(path) or not os.access(path, os.R_OK):
        return []
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        lines = file.read(MAX_SIZE).split("\n")
    rules = []
    for line in lines:
        bare = line.rstrip(" ")
        line = bare + " " if bare.endswith("\\") and bare != line else bare
        pattern = line[1:] if line.startswith("!") else line
        if pattern.strip("/") and not line.startswith("#"):
            globs = [_as_fnmatch(name) for name in pattern.strip("/").split("/")]
            if "/" not in pattern.rstrip("/"):  # then it may stand in any folder
                globs.insert(0, "**")
            if globs[-1] == "**":  # which is all that is inside, and not the folder itself
                globs.append("*")
            rules.append(Rule(depth, tuple(globs), line.startswith("!"), line.endswith("/")))
    return rules


def _as_fnmatch(glob: str) -> str:
    glob = re.sub(r"\[:(\w+):\]", lambda match: _CLASSES.get(match[1], match[0]), glob)
    return re.sub(r"\\(.)|\[\^", _translated, glob)


def _translated(match: re.Match[str]) -> str:
    if match[1] is None:
        return "[!"
    return f"[{match[1]}]" if match[1] in "*?[" else match[1]


def _fits(globs: Sequence[str], names: Sequence[str]) -> bool:
    if not fnmatchcase(names[-1], globs[-1]):  # which settles nearly all
        return False
    reached = {0}  # how many names the globs so far may have taken
    for glob in globs:
        if glob == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], glob)}
        if not reached:
            return False
    return len(names) in reached
