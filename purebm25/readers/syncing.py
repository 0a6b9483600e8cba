"""Saving an index of files, and keeping it equal to them."""

from __future__ import annotations

import os
from typing import Any, Iterable, Sequence, Union

from ..index import Index
from ..storage.lock import locked
from ..text.tokenizer import TokenizerLike
from . import manifest
from .files import by_extension, read_documents
from .folders import Skipped, portable, walk
from .formats import Converters
from .manifest import Manifest, Root
from .options import Notice, Reading, to_stderr
from .refreshing import Changes as Changes
from .refreshing import Progress, Refresh

Path = Union[str, "os.PathLike[str]"]


def index_files(
    *paths: Path, to: Path, into: Index | None = None, processes: int = 1, **options: Any
) -> Changes:
    """Index these files and folders and save that, with what `sync` needs to keep it current.

    `into` is an empty index with the settings to use. `options` are those of `read_documents`,
    and `progress`, a function that is told what is being done and the share done.
    """
    index = Index() if into is None else into
    job = _Job(index, os.fspath(to), Manifest([], []), **options)
    changes = job.add(_names(paths), False, processes)
    if not len(index):
        named = ", ".join(_names(paths))
        raise ValueError(f"found no documents in {named}; nothing was saved")
    check_fields(index)
    job.save()
    return changes


def add_files(
    path: Path,
    *paths: Path,
    replace: bool = False,
    tokenizer: TokenizerLike | None = None,
    processes: int = 1,
    **options: Any,
) -> Changes:
    """Add files and folders to a saved index. With `replace`, those that it has are read again."""
    with locked(path), Index.open(path, tokenizer=tokenizer) as index:
        job = _Job(index, os.fspath(path), manifest.load(index.sources, os.fspath(path)), **options)
        changes = job.add(_names(paths), replace, processes)
        job.save()
    return changes


def sync(
    path: Path,
    *,
    dry_run: bool = False,
    forget: Iterable[Path] = (),
    convert: Converters | None = None,
    notice: Notice = to_stderr,
    list_skipped: bool = False,
    progress: Progress | None = None,
    tokenizer: TokenizerLike | None = None,
    processes: int = 1,
) -> Changes:
    """Make a saved index equal to a fresh one of its files, reading only those that changed.

    `forget` names files or folders that it should no longer hold.
    """
    name = os.fspath(path)
    with locked(os.devnull if dry_run else name), Index.open(name, tokenizer=tokenizer) as index:
        before = manifest.load(index.sources, name)
        if not before.roots:
            raise ValueError(f"{name} does not know its files; build it once more with `index`")
        job = _Job(index, name, before, convert, notice, list_skipped, progress)
        dropped = job.forget(_names([forget] if isinstance(forget, (str, os.PathLike)) else forget))
        changes = job.finish(job.refresh(None), dry_run, processes)
        changes.deleted.extend(dropped)
        is_same = not any(changes[5:8]) and _essence(job.manifest) == _essence(before)
        if not dry_run and (index.retokenized or not is_same):
            job.save()
    return changes


def check_fields(index: Index) -> None:
    """A field that no document has is a slip of the hand."""
    for name in index.fields.keys() - {"title", "text"}:
        if len(index) and not any(name in index[doc_id] for doc_id in index):
            keys = list(index[next(iter(index))])[1:]
            raise ValueError(f"no document has the field {name!r}; the first one has {keys}")


def _essence(known: Manifest) -> Any:
    """Without the files' times. New times alone are not worth writing the whole index for."""
    entries = [
        {k: e._replace(state=None) for k, e in r.files.items() if e.ids} for r in known.roots
    ]
    return entries, known.converted


class _Job:
    def __init__(
        self,
        index: Index,
        path: str,
        known: Manifest,
        convert: Converters | None = None,
        notice: Notice = to_stderr,
        list_skipped: bool = False,
        progress: Progress | None = None,
        **reading: Any,
    ) -> None:
        self.index, self.path, self.manifest, self.reading = index, path, known, reading
        self.convert, self.skipped = by_extension(convert), Skipped(notice, list_skipped)
        self.progress = progress or (lambda what, share: None)
        self.forgotten: list[Any] = []

    def refresh(self, only: Sequence[str] | None) -> Refresh:
        refresh = Refresh(
            self.index, self.manifest, self.convert, self.skipped, self.progress, only
        )
        refresh.tracked.update(self.forgotten)
        return refresh

    def finish(self, refresh: Refresh, dry_run: bool, processes: int) -> Changes:
        self.skipped.sum_up()
        self.manifest = refresh.manifest
        return refresh.apply(dry_run, processes)

    def save(self) -> None:
        self.index.sources = manifest.dump(self.manifest, self.path)
        self.index.save(self.path, permissions=manifest.permissions(self.manifest, self.path))

    def forget(self, paths: list[str]) -> list[str]:
        """The names of the files that go."""
        roots, names = list(self.manifest.roots), []
        for path in paths:
            real = os.path.realpath(path)
            root = next(
                (r for r in roots if path == r.typed or real == os.path.realpath(r.path)), None
            )
            if root is None:
                known = ", ".join(root.typed for root in roots)
                raise ValueError(f"{self.path} was not made from {path}, but from {known}")
            roots.remove(root)
            names += [entry.name for entry in root.files.values() if entry.ids]
            self.forgotten += [doc_id for entry in root.files.values() for doc_id in entry.ids]
        self.manifest = self.manifest._replace(roots=roots)
        return names

    def add(self, paths: list[str], replace: bool, processes: int) -> Changes:
        # A pipe cannot be read again, so its documents are like those added through the API.
        streams = [p for p in paths if p == "-" or os.path.exists(p) and not _is_lasting(p)]
        lasting = [path for path in paths if path not in streams]
        for path in lasting:
            self._add_root(path)
        refresh = self.refresh([os.path.realpath(path) for path in lasting])
        strays = refresh.strays()
        if not replace and (clashes := strays or refresh.met_again):
            raise _known_already(clashes[0])
        refresh.tracked.update(strays)
        changes = self.finish(refresh, False, processes)
        if streams:
            reading = self._saved_reading().given(self.reading)._asdict()
            records = list(read_documents(*streams, notice=self.skipped.notice, **reading))
            known = [record for record in records if record["id"] in self.index]
            if known and not replace:
                raise _known_already(known[0]["id"])
            new = [record for record in records if record["id"] not in self.index]
            self.index.update(known)
            self.index.add(new, processes=processes)
            counts = changes[5] + len(new), changes[6] + len(known), changes[7], len(self.index)
            changes = Changes(*changes[:5], *counts)
        return changes

    def _saved_reading(self) -> Reading:
        return self.manifest.roots[0].reading if self.manifest.roots else Reading()

    def _add_root(self, path: str) -> None:
        """Unless one has it already. Options that are given hold for this path alone."""
        roots, real, device = self.manifest.roots, os.path.realpath(path), os.stat(path).st_dev
        given = {name: value for name, value in self.reading.items() if value is not None}
        for at, root in enumerate(roots):
            start = os.path.realpath(root.path)
            if real == start:
                reading = root.reading.given(given)  # what was excluded once stays so
                exclude = list(dict.fromkeys([*root.reading.exclude, *reading.exclude]))
                roots[at] = root._replace(reading=reading._replace(exclude=exclude))
                return
            if manifest.is_within(real, start):
                found = walk(start, root.typed, root.reading, Skipped(self.skipped.notice, False))
                own = [
                    name for name, _ in found if manifest.is_within(os.path.join(start, name), real)
                ]
                for name in map(portable, own if given else ()):
                    root.exceptions[name] = {**root.exceptions.get(name, {}), **given}
                if own:
                    return
        reading = self._saved_reading().given(given)
        roots.append(Root(portable(path), os.path.abspath(path), reading, device, {}, {}))


def _is_lasting(path: str) -> bool:
    return (os.path.isfile(path) or os.path.isdir(path)) and not path.startswith(
        ("/dev/std", "/dev/fd/")
    )


def _known_already(doc_id: Any) -> ValueError:
    return ValueError(f"id {doc_id!r} is in the index already; --replace replaces it")


def _names(paths: Iterable[Path]) -> list[str]:
    return [os.fspath(path) for path in paths]
