"""Where each object is, by the chain of cross-reference sections from the newest back (7.5.4).

An update leaves the objects that it replaces in the file, so only this chain tells which text the
document has now. The file is scanned only if the chain is broken, as viewers do.
"""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import chain
from typing import Any

from ..failures import Unreadable, locked
from .objects import OBJECT, Objects, Packed, Places
from .syntax import Reference, parse

MAX_OBJECTS = 8_388_607  # as the standard has it

_TABLE = re.compile(rb"[\0\s]*xref")
_ROW = re.compile(rb"\s*(\d{1,10}) +(\d{1,10})(?: +([nf]))?")
_CONTENT = re.compile(rb"(?s)(?:(?!/Metadata|/XRef|endobj).){0,400}?stream")
_LANDMARK = re.compile(rb"(?<!\d)(\d{1,10})\s{1,9}\d{1,5}\s{0,9}obj\b|trailer|/ObjStm|/XRef\b")


def open_catalog(objects: Objects, name: str) -> Any:
    """Fills in the places and the cipher of `objects`, and returns the document's root."""
    try:
        trailer = _follow_chain(objects)
        _unlock(objects, trailer, name)
        if objects.get(trailer, "Root", "Pages"):
            return objects.get(trailer, "Root")
    except Unreadable:
        raise
    except (ValueError, TypeError, LookupError):
        pass
    return _rebuild(objects, name)


def _follow_chain(objects: Objects) -> dict[str, Any]:
    data = objects.data
    trailer: dict[str, Any] = {}
    waiting, seen = [parse(data, data.rindex(b"startxref") + len("startxref"))[0]], set()
    while waiting:
        offset = waiting.pop()
        if offset and offset not in seen:
            seen.add(offset)
            table = _TABLE.match(data, offset)
            places, section = _table(objects, table.end()) if table else _stream(objects, offset)
            if section.get("XRefStm"):  # has objects that the table calls deleted
                more = _stream(objects, section["XRefStm"])[0]
                places.update({n: place for n, place in more.items() if not places.get(n)})
            for number, place in places.items():
                is_replaced = objects.places.setdefault(number, place) != place
                if is_replaced and isinstance(place, int) and _CONTENT.match(data, place):
                    objects.has_replaced_content = True
            trailer = {**section, **trailer}
            waiting.append(section.get("Prev"))
    for number, place in objects.places.items():
        if isinstance(place, int) and place:
            found = OBJECT.match(data, place)
            if not found or int(found[1]) != number:
                raise ValueError("an object is not where its table says")
    return trailer


def _table(objects: Objects, start: int) -> tuple[Places, dict[str, Any]]:
    places: Places = {}
    number, at = 0, start
    while row := _ROW.match(objects.data, at):
        at = row.end()
        if row[3]:
            places[number] = int(row[1]) if row[3] == b"n" else None
            number += 1
        else:
            number = int(row[1])
    trailer, end = parse(objects.data, objects.data.index(b"trailer", at) + len("trailer"))
    objects.budget.spend(end - start)
    return places, {**trailer}


def _stream(objects: Objects, offset: int) -> tuple[Places, dict[str, Any]]:
    stream = objects.at(offset)
    data, (first, second, third) = objects.content(stream), stream["W"]
    spans, size = stream.get("Index") or [0, stream["Size"]], first + second + third
    if min(first, second - 1, third) < 0 or len(data) > size * MAX_OBJECTS:
        raise ValueError("its table of objects is out of shape")
    numbers = chain.from_iterable(range(n, n + count) for n, count in zip(spans[::2], spans[1::2]))
    places: Places = {}
    for number, at in zip(numbers, range(0, len(data), size)):
        kind = int.from_bytes(data[at : at + first], "big") if first else 1
        place = int.from_bytes(data[at + first : at + first + second], "big")
        places[number] = place if kind == 1 else Packed(place) if kind == 2 else None
    return places, stream


def _rebuild(objects: Objects, name: str) -> Any:
    """Of the objects with one number, the last in the file is the newest."""
    objects.places, objects.cipher = {}, None
    trailer: dict[str, Any] = {}
    found: list[tuple[int, int]] = []
    object_streams = set()
    for mark in _LANDMARK.finditer(objects.data):
        with suppress(ValueError, TypeError, IndexError):
            if mark[1]:
                found.append((int(mark[1]), mark.start()))
            elif mark[0] == b"/ObjStm":
                object_streams.add(found[-1][0])
            elif mark[0] == b"/XRef":
                trailer.update(objects.at(found[-1][1]))
            else:
                trailer.update(parse(objects.data[mark.end() : mark.end() + 2000], 0)[0])
        objects.budget.spend(20_000 if mark[0] == b"trailer" else 100)  # a file has few trailers
    objects.places.update(found)
    _unlock(objects, trailer, name)
    for number, offset in found:
        objects.places[number] = offset
        if number in object_streams:
            with suppress(ValueError, TypeError):
                objects.places.update(dict.fromkeys(objects.numbers_in(number), Packed(number)))
    objects.forget()
    for root in chain([trailer.get("Root")], map(Reference, reversed(objects.places))):
        if isinstance(objects.get(root, "Pages"), dict):
            return objects.get(root)
    raise ValueError("it has no pages")


def _unlock(objects: Objects, trailer: dict[str, Any], name: str) -> None:
    objects.forget()
    if settings := objects.entries(trailer, "Encrypt"):
        from .encryption import cipher_of

        settings["CF"] = objects.entries(settings, "CF")
        objects.cipher = cipher_of(settings, [*objects.items(trailer, "ID"), b""][0])
        if not objects.cipher:
            raise locked(name)
        objects.forget()
