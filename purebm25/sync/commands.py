"""`index_files`, `add_files` and `sync`: open a saved index, run a round, and save it."""

from __future__ import annotations

import os
from typing import Any, Iterable, Iterator, Sequence, Union

from ..corpus import edits
from ..corpus.documents import Document, parse_documents
from ..corpus.indexing import index_documents
from ..index import Index
from ..readers.files import Readers, read_documents
from ..readers.formats import Converters
from ..readers.options import Notice, Reading, to_stderr
from ..search.values import check_fields
from ..storage.lock import is_stream, locked
from ..storage.saving import is_tidy
from ..text.tokenizer import TokenizerLike
from . import manifest, permissions, roots
from .apply import Outcome
from .changes import Changes
from .manifest import Manifest
from .rounds import Progress, Round, known_already
from .unread import names_alone

Path = Union[str, "os.PathLike[str]"]

_MAY_MISFIT = "encoding format text_column id_column title_column header_line".split()


def index_files(
    *paths: Path, to: Path, into: Index | None = None, processes: int = 1, **options: Any
) -> Changes:
    """Index these files and folders and save that, with what `sync` needs to keep it current.

    `into` is an empty index with the settings to use. `options` are those of `read_documents`,
    and `progress`, a function that is told what is being done and the share done.
    """
    index, names = Index() if into is None else into, [os.fspath(p) for p in paths]
    outcome = _add(index, Manifest(), os.fspath(to), names, False, processes, **options)
    if not (size := outcome.snapshot.size):
        raise ValueError(f"found no documents in {', '.join(names)}; nothing was saved")
    if any(map(options.get, _MAY_MISFIT)) and len(names_alone(outcome.snapshot)) == size:
        raise ValueError("no file could be read with these options; nothing was saved")
    check_fields(outcome.snapshot)
    _save(index, outcome, os.fspath(to))
    return outcome.changes


def add_files(
    path: Path,
    *paths: Path,
    replace: bool = False,
    tokenizer: TokenizerLike | None = None,
    processes: int = 1,
    **options: Any,
) -> Changes:
    """Add files and folders to a saved index. With `replace`, those that it has are read again."""
    name, names = os.fspath(path), [os.fspath(p) for p in paths]
    with locked(name), Index.open(name, tokenizer=tokenizer) as index:
        known = manifest.load(index.sources, name)
        outcome = _add(index, known, name, names, replace, processes, **options)
        _save(index, outcome, name)
    return outcome.changes


def sync(
    path: Path,
    *,
    dry_run: bool = False,
    full: bool = False,
    forget: Iterable[Path] = (),
    convert: Converters | None = None,
    notice: Notice = to_stderr,
    list_skipped: bool = False,
    progress: Progress | None = None,
    tokenizer: TokenizerLike | None = None,
    processes: int = 1,
) -> Changes:
    """Bring a saved index up to date with its files, reading only those that changed.

    `full` reads them all. `forget` names files or folders that it should no longer hold.
    """
    name, readers = os.fspath(path), Readers.of(convert, notice, list_skipped)
    with locked(os.devnull if dry_run else name), Index.open(name, tokenizer=tokenizer) as index:
        old, before = index._snapshot(), manifest.load(index.sources, name)
        if not before.roots:
            raise ValueError(f"{name} does not know its files; build it once more with `index`")
        known, forgotten = before, []
        for root in [forget] if isinstance(forget, (str, os.PathLike)) else forget:
            known, entries = roots.without_root(known, os.fspath(root), name)
            forgotten += entries
        round = Round(readers, progress, processes, manifest.folder_of(name), dry_run)
        outcome = round.sync(old, known, full, forgotten)
        if dry_run:
            return outcome.changes
        is_current = outcome.snapshot is old and _essence(outcome.manifest) == _essence(before)
        if is_current and is_tidy(old):
            permissions.narrow(name, permissions.allowed_bits(outcome.manifest, name))
        else:
            _save(index, outcome, name)
    return outcome.changes


def _add(
    index: Index,
    known: Manifest,
    index_path: str,
    paths: Sequence[str],
    replace: bool,
    processes: int,
    convert: Converters | None = None,
    notice: Notice = to_stderr,
    list_skipped: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Outcome:
    Reading().given(options)  # a mistake shows before anything is read
    # A pipe cannot be read again, so its documents are like those added through the API.
    streams = [path for path in paths if path == "-" or _is_pipe(path)]
    lasting = [path for path in paths if path not in streams]
    for path in lasting:
        known = roots.with_root(known, path, options)
    folder = None if is_stream(index_path) else manifest.folder_of(index_path)
    round = Round(Readers.of(convert, notice, list_skipped), progress, processes, folder)
    outcome = round.add(index._snapshot(), known, list(map(os.path.realpath, lasting)), replace)
    if not streams:
        return outcome
    reading = roots.usual_reading(known).given(options)._asdict()
    return _with_records(
        outcome, read_documents(*streams, notice=notice, **reading), round, replace
    )


def _with_records(outcome: Outcome, records: Iterable[Any], round: Round, replace: bool) -> Outcome:
    new = old = outcome.snapshot
    replacements: list[Document] = []

    def unknown() -> Iterator[Document]:
        for document in parse_documents(records, old.settings.fields):
            if old.find([document.id]) == [None]:
                yield document
            elif replace:
                replacements.append(document)
            else:
                raise known_already(document.id)  # type: ignore[arg-type]

    for contents in round.segments(old, unknown()):
        new = edits.append(new, contents)
    new = edits.put(new, index_documents(replacements, old.settings), replace=True)[0]
    changes = outcome.changes._replace(
        documents_added=outcome.changes.documents_added + new.size - old.size,
        documents_replaced=outcome.changes.documents_replaced + len(replacements),
        documents=new.size,
    )
    return Outcome(new, outcome.manifest, changes)


def _save(index: Index, outcome: Outcome, path: str) -> None:
    index._versions.change(lambda _: outcome.snapshot)
    index.sources = manifest.dump(outcome.manifest, path)
    index.save(path, permissions=permissions.allowed_bits(outcome.manifest, path))


def _essence(known: Manifest) -> Any:
    """Without the files' states. A new one alone is not worth writing the whole index for."""
    entries = [entry._replace(state=None) for entry in known.entries() if entry.ids]
    return [root.typed for root in known.roots], entries, list(known.converted)


def _is_pipe(path: str) -> bool:
    is_lasting = os.path.isfile(path) or os.path.isdir(path)
    return os.path.exists(path) and (not is_lasting or path.startswith(("/dev/std", "/dev/fd/")))
