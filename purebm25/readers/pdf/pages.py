"""The document's pages (7.7.3), its outline (12.3.3), and the layers that are off (8.11)."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from ..articles import opens_an_article
from .objects import Objects
from .syntax import text_of

_INHERITED = ("Resources", "MediaBox", "CropBox")


class Page(NamedTuple):
    own: Any  # its dictionary
    resources: Any
    box: tuple[float, float, float, float]  # that is shown: left, bottom, right, top


class Bookmark(NamedTuple):
    level: int
    title: str


def pages_of(objects: Objects, catalog: Any) -> list[Page]:
    pages, seen = [], set()
    waiting: list[tuple[Any, dict[str, Any]]] = [(objects.get(catalog, "Pages"), {})]
    while waiting:
        node, inherited = waiting.pop()
        if not isinstance(node, dict) or id(node) in seen:
            continue
        seen.add(id(node))
        given = {**inherited, **{key: node[key] for key in _INHERITED if key in node}}
        if "Kids" in node:
            kids = objects.items(node, "Kids")
            objects.budget.spend(100 * len(kids))
            waiting += [(kid, given) for kid in reversed(kids)]
        else:
            pages.append(Page(node, objects.get(given, "Resources"), _box(objects, given)))
    return pages


def outline_of(objects: Objects, catalog: Any, pages: list[Page]) -> dict[int, list[Bookmark]]:
    """By the number of their page."""
    numbers = {id(page.own): number for number, page in enumerate(pages, 1)}
    outline: dict[int, list[Bookmark]] = {}
    waiting, seen = [(objects.get(catalog, "Outlines", "First"), 1)], set()
    named = dict(_named_destinations(objects, catalog)) if waiting[0][0] else {}
    while waiting:
        item, level = waiting.pop()
        if not isinstance(item, dict) or id(item) in seen:
            continue
        seen.add(id(item))
        waiting += [(objects.get(item, "Next"), level), (objects.get(item, "First"), level + 1)]
        target = objects.get(item, "Dest") or objects.get(item, "A", "D")
        target = objects.get(named.get(target)) if isinstance(target, (str, bytes)) else target
        target = objects.get(target, "D") or target
        page = numbers.get(id(objects.get(target[0]))) if target and type(target) is list else None
        title = " ".join(text_of(objects.get(item, "Title")).replace("\0", " ").split())
        if page and title and not opens_an_article(title):  # articles title themselves
            outline.setdefault(page, []).append(Bookmark(min(level, 9), title))
    return outline


def is_switched_off(objects: Objects, catalog: Any, layer: Any) -> bool:
    """Whether the document opens without this layer, or without what this group of them shows."""
    settings = objects.get(catalog, "OCProperties", "D")
    if not settings or not isinstance(layer, dict):
        return False
    is_off_by_default = objects.get(settings, "BaseState") == "OFF"
    exceptions = set(map(id, objects.items(settings, "ON" if is_off_by_default else "OFF")))
    members = objects.items(layer, "OCGs") if objects.get(layer, "Type") == "OCMD" else [layer]
    on = [(id(member) in exceptions) == is_off_by_default for member in members]
    shown = {"AllOn": all(on), "AnyOff": not all(on), "AllOff": not any(on)}
    return bool(on) and not shown.get(objects.get(layer, "P"), any(on))


def _box(objects: Objects, page: Any) -> tuple[float, float, float, float]:
    for key in ("CropBox", "MediaBox"):
        box = objects.items(page, key)
        if len(box) == 4 and box[0] != box[2] and box[1] != box[3]:
            return min(box[::2]), min(box[1::2]), max(box[::2]), max(box[1::2])
    return 0, 0, 612, 842


def _named_destinations(objects: Objects, catalog: Any) -> Iterator[tuple[Any, Any]]:
    yield from (objects.get(catalog, "Dests") or {}).items()
    waiting, seen = [objects.get(catalog, "Names", "Dests")], set()
    while waiting:
        node = waiting.pop()
        if node and id(node) not in seen:
            seen.add(id(node))
            waiting += objects.items(node, "Kids")
            listed = objects.get(node, "Names") or []
            objects.budget.spend(len(waiting) + len(listed))
            yield from zip(map(objects.resolved, listed[::2]), listed[1::2])
