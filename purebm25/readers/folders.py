"""Which files of a folder are read, and an account of those that are not."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from typing import Iterator
from unicodedata import normalize

from .options import Notice, Reading, matches

KEYS = "keys or credentials"

_DEPENDENCIES = frozenset(
    "node_modules bower_components __pycache__ site-packages dist-packages __macosx".split()
)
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


class LeftOut(ValueError):
    """A file that is no document at all. In a folder, such files are counted and not each named."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason  # empty for what is not worth a mention


class Skipped:
    """What was passed over, by the reason."""

    def __init__(self, notice: Notice, list_all: bool) -> None:
        self.notice, self.list_all = notice, list_all
        self.names: dict[str, list[str]] = {}

    def add(self, name: str, reason: str) -> None:
        if reason:
            self.names.setdefault(reason, []).append(name)
            if self.list_all:
                self.notice(f"skipped: {name}: {reason}")

    def sum_up(self) -> None:
        parts = [
            f"{len(names):,} {reason} ({names[0]}{', ...' * (len(names) > 1)})"
            for reason, names in self.names.items()
        ]
        if parts:
            advice = "" if self.list_all else "; --list-skipped names them all"
            self.notice(f"skipped {', '.join(parts)}{advice}")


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
    waiting = [""]
    while waiting:
        inside = waiting.pop()
        try:
            with os.scandir(os.path.join(folder, inside)) as listing:
                entries = sorted(listing, key=lambda entry: portable(entry.name))
        except OSError as error:
            yield inside, error
            continue
        folders = []
        for entry in entries:
            path = os.path.join(inside, entry.name)
            if entry.name.startswith((".", "~$")):  # the second is Office's lock file
                continue
            if reason := _why_not(entry, portable(path), root, reading):
                skipped.add(display_name(root, path), reason)
            elif entry.is_dir():
                folders.append(path)
            else:
                yield path, None
        waiting += reversed(folders)


def is_key_name(name: str) -> bool:
    stem, ending = os.path.splitext(name := name.lower())
    if ending in _SETTINGS_ENDINGS and any(fnmatchcase(stem, glob) for glob in _KEY_NAMES):
        return True
    return name.endswith(_KEY_ENDINGS) or name.startswith(_KEY_STARTS) or ".env." in name


def _why_not(entry: os.DirEntry[str], path: str, root: str, reading: Reading) -> str:
    def fits(glob: str) -> bool:
        # The root's own names count only for a glob that spells them out.
        start = portable(os.path.normpath(root)) + "/"
        return matches(path, glob[len(start) :] if glob.startswith(start) else glob)

    if any(map(fits, reading.exclude)):
        return "excluded"
    if entry.is_dir(follow_symlinks=False):
        is_named = any(entry.name in glob.split("/") for glob in reading.include)
        marks = (os.path.join(entry.path, mark) for mark in _ENVIRONMENT_MARKS)
        if not is_named and (
            entry.name.lower() in _DEPENDENCIES or any(map(os.path.exists, marks))
        ):
            return "dependency folders"
        return ""
    if not entry.is_file(follow_symlinks=False):
        return "links or devices"
    including = list(filter(fits, reading.include))
    if reading.include and not including:
        return "not included"
    if is_key_name(entry.name) and not any(is_key_name(g.split("/")[-1]) for g in including):
        return KEYS
    return ""
