"""Which files of a folder are read, and an account of those that are not."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from typing import Iterator
from unicodedata import normalize

from .. import platforms
from .gitignore import Ignored
from .options import Notice, Reading, matches

KEYS = "keys or credentials"

_DEPENDENCIES = frozenset(
    "node_modules bower_components __pycache__ site-packages dist-packages __macosx".split()
)
_OF_WINDOWS = ("$recycle.bin", "system volume information", "desktop.ini", "thumbs.db")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_KEY_ENDINGS = (
    ".pem", ".key", ".der", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".env",
    ".tfvars", ".tfstate", ".ovpn", ".secret", "htpasswd",
)  # fmt: skip
_KEY_STARTS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "env.prod", "env.local")
_KEY_NAMES = (
    "*credentials",
    "secret",
    "secrets",
    "client_secret*",
    "service?account*",
    "*accesskeys",
)
_SETTINGS_ENDINGS = ("", ".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".xml", ".csv", ".txt")


class Skipped:
    """What was passed over, by the reason."""

    def __init__(self, notice: Notice, list_all: bool) -> None:
        self.notice, self.list_all = notice, list_all
        self.names: dict[str, list[str]] = {}
        self.hidden: dict[str, int] = {}  # stretches of hidden text, by file

    def add(self, name: str, reason: str) -> None:
        if reason:
            self.names.setdefault(reason, []).append(name)
            if self.list_all:
                self.notice(f"skipped: {name}: {reason}")

    def add_hidden(self, name: str, count: int) -> None:
        self.hidden[name] = count
        if self.list_all:
            self.notice(f"skipped: {name}: hidden text in {count:,} places")

    def sum_up(self) -> None:
        if self.hidden:
            self.notice(
                f"left out hidden text in {sum(self.hidden.values()):,} places of "
                f"{len(self.hidden):,} files ({_some(list(self.hidden))}); "
                "--hidden-text takes it in"
            )
        parts = [f"{len(names):,} {why} ({_some(names)})" for why, names in self.names.items()]
        if parts:
            advice = "" if self.list_all else "; --list-skipped names them all"
            self.notice(f"skipped {', '.join(parts)}{advice}")


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}, ..."


def portable(path: str) -> str:
    """With / and read as UTF-8, so that it is the same on any system and in any locale."""
    return (
        path.encode("utf-8", "surrogateescape")
        .decode("utf-8", "surrogateescape")
        .replace(os.sep, "/")
    )


def display_name(root: str, inside: str) -> str:
    """What ids and the `path` key hold: the root as it was typed, and the rest."""
    name = os.path.normpath(os.path.join(root, inside)) if inside else root
    return normalize("NFC", portable("./-" if name == "-" and inside else name))


def walk(
    folder: str, root: str, reading: Reading, skipped: Skipped
) -> Iterator[tuple[str, OSError | None]]:
    """Each file's path within `folder`, in name order; or a folder's, with why it is unreadable.

    Hidden names are passed over, and no link is followed.
    """
    waiting = [("", Ignored.around(folder))]
    while waiting:
        inside, ignored = waiting.pop()
        here = platforms.long_path(os.path.join(folder, inside))
        try:
            with os.scandir(here) as listing:
                entries = sorted(listing, key=lambda entry: portable(entry.name))
            ignored = ignored.with_files_of(here, [e.name for e in entries])
        except OSError as error:
            yield inside, error
            continue
        folders = []
        for entry in entries:
            path = os.path.join(inside, entry.name)
            if _is_hidden_name(entry.name) or platforms.is_marked_hidden(entry):
                continue
            if reason := _why_not(entry, portable(path), root, reading, ignored):
                skipped.add(display_name(root, path), reason)
            elif entry.is_dir():
                folders.append((path, ignored.within(entry.name)))
            else:
                yield path, None
        waiting += reversed(folders)


def why_not_member(outer: str, member: str, reading: Reading) -> str:
    """Why a member of an archive or an attachment is left out, as a file of a folder would be."""
    *folders, name = [part for part in member.split("/") if part not in ("", ".", "..")] or [""]
    if any(map(_is_hidden_name, (*folders, name))):
        return "hidden files"
    if any(matches(f"{outer.rpartition('/')[2]}/{member}", glob) for glob in reading.exclude):
        return "excluded"
    if _DEPENDENCIES.intersection(map(str.lower, folders)):
        return "dependency folders"
    return KEYS if is_key_name(name) else ""


def is_key_name(name: str) -> bool:
    stem, ending = os.path.splitext(name := name.lower())
    if ending in _SETTINGS_ENDINGS and any(fnmatchcase(stem, glob) for glob in _KEY_NAMES):
        return True
    return name.endswith(_KEY_ENDINGS) or name.startswith(_KEY_STARTS) or ".env." in name


def _is_hidden_name(name: str) -> bool:
    """~$ starts the name of Office's lock file."""
    return name.startswith((".", "~$")) or name.lower() in _OF_WINDOWS


def _why_not(
    entry: os.DirEntry[str], path: str, root: str, reading: Reading, ignored: Ignored
) -> str:
    def fits(glob: str) -> bool:
        # The root's own names count only for a glob that spells them out.
        start = portable(os.path.normpath(root)) + "/"
        glob = glob.replace("\\", "/")
        return matches(path, glob[len(start) :] if glob.startswith(start) else glob)

    if any(map(fits, reading.exclude)):
        return "excluded"
    is_folder, name = entry.is_dir(follow_symlinks=False), normalize("NFC", entry.name).casefold()
    is_spelled_out = any(name in re.split(r"[/\\]", glob.casefold()) for glob in reading.include)
    if not is_spelled_out and ignored.has(entry.name, is_folder):
        return "ignored by .gitignore"
    if is_folder and not platforms.is_junction(entry):
        marks = (os.path.join(entry.path, mark) for mark in _ENVIRONMENT_MARKS)
        is_foreign = name in _DEPENDENCIES or any(map(os.path.exists, marks))
        return "dependency folders" if is_foreign and not is_spelled_out else ""
    if not entry.is_file(follow_symlinks=False):
        return "links or devices"
    including = list(filter(fits, reading.include))
    if reading.include and not including:
        return "not included"
    if is_key_name(entry.name) and not any(is_key_name(g.split("/")[-1]) for g in including):
        return KEYS
    return ""
