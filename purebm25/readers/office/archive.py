"""A zip archive of XML parts, as Office Open XML and HWPX both are. Parts are read as a stream."""

from __future__ import annotations

import os
import posixpath
import zipfile
import zlib
from contextlib import contextmanager
from typing import Any, Callable, Container, Dict, Iterator
from urllib.parse import unquote
from xml.parsers import expat

from ..failures import Unreadable, locked, parsing
from ..limits import MAX_DEPTH
from ..source import Source

Attributes = Dict[str, str]
Start = Callable[[str, Attributes], None]


@contextmanager
def open_archive(source: Source) -> Iterator[Archive]:
    errors = zipfile.BadZipFile, zlib.error, expat.ExpatError, NotImplementedError
    with source.open() as file, parsing(source.name, *errors), zipfile.ZipFile(file) as zipped:
        yield Archive(zipped, source, file.seek(0, os.SEEK_END))


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def is_in(tag: str) -> Callable[[list[str]], bool]:
    """For `Archive.texts`: the text that stands directly in such an element."""
    return lambda path: path[-1] == tag


def attribute(attributes: Attributes, name: str) -> str:
    """By its local name, whatever prefix the file gave its namespace. Empty if it is absent."""
    return next((attributes[key] for key in attributes if key.endswith(f":{name}")), "")


class Archive:
    def __init__(self, zipped: zipfile.ZipFile, source: Source, size: int) -> None:
        self._zipped, self._unspent = zipped, size
        self.source, self.name, self.budget = source, source.name, source.budget
        self.parts = {i.filename.replace("\\", "/").lower(): i for i in zipped.infolist()}

    def parse(
        self,
        part: str,
        start: Start,
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Call these for each element, with its local name, and for the text between."""
        info, depth = self._paid_for(part), 0

        def opened(name: str, attributes: Attributes) -> None:
            nonlocal depth
            depth += 1
            if depth > MAX_DEPTH:
                raise Unreadable(f"{self.name} is past the limit on nesting, {MAX_DEPTH} elements")
            start(name.rpartition(":")[2], attributes)

        def closed(name: str) -> None:
            nonlocal depth
            depth -= 1
            if end:
                end(name.rpartition(":")[2])

        def refuse(*_: Any) -> None:
            raise Unreadable(
                f"{self.name} declares XML entities or a DTD, which its format forbids"
            )

        parser = expat.ParserCreate()
        parser.buffer_text, parser.StartDoctypeDeclHandler = True, refuse
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler = text
        with self._zipped.open(info) as stream:
            while chunk := stream.read(1 << 20):
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def content(self, part: str) -> bytes:
        info = self._paid_for(part)
        with self._zipped.open(info) as stream:
            return stream.read(info.file_size)

    def _paid_for(self, part: str) -> zipfile.ZipInfo:
        info = self.parts[part.lower()]
        if info.flag_bits & 1:
            raise locked(self.name)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("a part is packed in a way that the format does not allow")
        packed = min(info.compress_size, self._unspent)  # a forged size buys no more than the file
        self._unspent -= packed
        self.budget.room(packed)
        self.budget.spend(info.file_size + 1000)  # zipfile reads no further than the stated size
        return info

    def texts(
        self, part: str, openers: Container[str], is_wanted: Callable[[list[str]], bool]
    ) -> list[str]:
        """From each of the `openers` to the next, the text whose path of elements is wanted."""
        found: list[list[str]] = []
        path: list[str] = []

        def start(name: str, _: Attributes) -> None:
            path.append(name)
            if name in openers:
                found.append([])

        def end(_: str) -> None:
            path.pop()

        def text(piece: str) -> None:
            if found and is_wanted(path):
                found[-1].append(piece)

        self.parse(part, start, end, text)
        return ["".join(pieces) for pieces in found]

    def elements(self, part: str, *names: str) -> list[tuple[str, Attributes]]:
        """Those with these local names, in order. A part that is absent has none."""
        found: list[tuple[str, Attributes]] = []
        if part.lower() in self.parts:
            self.parse(
                part, lambda tag, given: found.append((tag, given)) if tag in names else None
            )
        return found

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one points to, by the relation's id."""
        folder, name = posixpath.split(part)
        found = {}
        for _, link in self.elements(
            posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"
        ):
            target = posixpath.join(folder, unquote(link["Target"]).replace("\\", "/"))
            target = posixpath.normpath(target).lstrip("/")
            if link.get("TargetMode") != "External":
                found[link["Id"]] = link["Type"].rpartition("/")[2], target
        return found

    def of_kind(self, part: str, *kinds: str) -> list[str]:
        related = self.related(part).values()
        found = [name for kind in kinds for its_kind, name in related if its_kind == kind]
        return [name for name in dict.fromkeys(found) if name.lower() in self.parts]

    def main_part(self, usual: str) -> str:
        return next(iter(self.of_kind("", "officeDocument")), usual)
