"""Naming files and folders for an index to follow, and forgetting them."""

from __future__ import annotations

import os
from typing import Any, Mapping

from ..readers.folders import Skipped, portable, walk
from ..readers.options import Reading
from .manifest import Entry, Manifest, Root, is_within


def usual_reading(manifest: Manifest) -> Reading:
    return manifest.roots[0].reading if manifest.roots else Reading()


def with_root(manifest: Manifest, path: str, options: Mapping[str, Any]) -> Manifest:
    """Unless one has the path already. Options that are given hold for this path alone."""
    roots, real, status = list(manifest.roots), os.path.realpath(path), os.stat(path)
    given = {name: value for name, value in options.items() if value is not None}
    for at, root in enumerate(roots):
        start = os.path.realpath(root.path)
        if is_within(real, start) and is_within(start, real):
            reading = root.reading.given(given)  # what was excluded once stays so
            exclude = list(dict.fromkeys([*root.reading.exclude, *reading.exclude]))
            roots[at] = root._replace(reading=reading._replace(exclude=exclude))
            return manifest._replace(roots=roots)
        if is_within(real, start) and (own := _files_within(root, real)):
            more = {name: {**root.exceptions.get(name, {}), **given} for name in own if given}
            roots[at] = root._replace(exceptions={**root.exceptions, **more})
            return manifest._replace(roots=roots)
    reading = usual_reading(manifest).given(given)
    root = Root(portable(path), os.path.abspath(path), reading, status.st_dev, status.st_ino)
    return manifest._replace(roots=[*roots, root])


def without_root(manifest: Manifest, path: str, index_path: str) -> tuple[Manifest, list[Entry]]:
    """And the files that it had."""
    real = os.path.realpath(path)
    for root in manifest.roots:
        if path == root.typed or real == os.path.realpath(root.path):
            others = [other for other in manifest.roots if other is not root]
            return manifest._replace(roots=others), list(root.files.values())
    known = ", ".join(root.typed for root in manifest.roots)
    raise ValueError(f"{index_path} was not made from {path}, but from {known}")


def _files_within(root: Root, real: str) -> list[str]:
    start = os.path.realpath(root.path)
    found = walk(start, root.typed, root.reading, Skipped(lambda _: None, False))
    return [portable(name) for name, _ in found if is_within(os.path.join(start, name), real)]
