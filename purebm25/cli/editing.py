"""The commands that write an index: `index`, `sync`, `add` and `remove`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import Any

from ..index import Index
from ..platforms import expanded
from ..storage.file import is_index
from ..storage.lock import is_stream, locked
from ..sync import manifest
from ..sync.commands import add_files, index_files, sync
from . import building, options
from .selecting import mention_unknown, parse_where, resolve_id
from .terminal import Progress, notice, print_json, safe


def declare_index(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "PATH... -o FILE",
        f"It holds the documents and settings, and `sync` keeps it current.\n{options.FILES}",
        "drive/ faq.csv -o drive.bm25",
        'drive/ --exclude drafts --encoding "*.csv=cp949" -o drive.bm25',
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="where to save it")
    options.declare_index(parser)


def run_index(args: Namespace) -> int:
    path = args.output
    if os.path.isdir(path) or (
        os.path.isfile(path) and os.path.getsize(path) and not is_index(path)
    ):
        raise ValueError(f"{path} exists and is not an index; choose another name, or delete it")
    os.stat(os.path.dirname(path) or ".")  # a missing folder shows before the long part
    if args.words and not building.is_saved(args.words):
        index = building.empty_index(args)
        with Progress() as progress:
            index_files(
                *expanded(args.words),
                to=path,
                into=index,
                **building.reading(args),
                **_how(args, progress),
            )
    else:
        with locked(path):
            index = building.open_index(args, args.words)
            index.sources = manifest.moved(index.sources, args.words[0], path)
            index.save(path, permissions=os.stat(args.words[0]).st_mode & 0o777 | 0o600)
    # The index itself may be going to standard output.
    with redirect_stdout(sys.stderr if is_stream(path) and path != os.devnull else sys.stdout):
        _report(args, path, len(index), indexed=len(index))
    return 0


def declare_sync(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "INDEX",
        "It reads only what changed, from any working directory. A file that cannot be read just\n"
        "now keeps its passages. A converter is never saved, so give --convert each time.",
        "drive.bm25",
        "drive.bm25 --dry-run",
    )
    add = parser.add_argument
    add("--dry-run", action="store_true", help="say what it would do")
    add("--full", action="store_true", help="read every file, whatever its size and times say")
    add("--forget", action="append", metavar="PATH", help="drop a file or folder that was named")
    options.declare_running(parser)


def run_sync(args: Namespace) -> int:
    if len(args.words) != 1:
        args.usage_error("name one saved index")
    with Progress() as progress:
        how = {**building.running(args), **_how(args, progress)}
        changes = sync(
            args.words[0], dry_run=args.dry_run, full=args.full, forget=args.forget or (), **how
        )
    if args.json:
        print_json({"path": args.words[0], "dry_run": args.dry_run, **changes._asdict()})
        return 0
    for what in ("added", "changed", "renamed", "deleted", "stale"):
        for name in getattr(changes, what):
            print(f"{what:<8} {safe(' -> '.join(name) if what == 'renamed' else name)}")
    summary = "no change" if changes.stale else "up to date"
    if any(changes.counts().values()):
        summary = ("would have " if args.dry_run else "") + _counted(changes.counts())
    print(f"{safe(args.words[0])}: {summary}; {changes.documents:,} in all")
    if changes.stale:
        notice("to read a stale file with other options, give them to `add INDEX FILE --replace`")
    return 0


def declare_add(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "INDEX PATH...",
        "They are read as the index's first files were, unless flags say otherwise, and `sync`\n"
        "keeps them current too. If anything is refused, the index stays as it was.",
        "notes.bm25 new.md",
        "notes.bm25 edited.md faq.csv --replace",
    )
    about = "read again the files that the index has, in place of all that they gave before"
    parser.add_argument("--replace", action="store_true", help=about)
    options.declare_reading(parser)


def run_add(args: Namespace) -> int:
    if len(args.words) < 2:
        args.usage_error("name a saved index, then the files to add")
    with Progress() as progress:
        how = {**building.reading(args), **_how(args, progress)}
        changes = add_files(*expanded(args.words), replace=args.replace, **how)
    _report(args, args.words[0], changes.documents, **changes.counts())
    return 0


def declare_remove(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "INDEX ID...",
        "Their text is gone from the file afterwards. An unknown id changes nothing.\n"
        "A file's passage stays out until that file changes.",
        "faq.bm25 17 18",
        "notes.bm25 --where path=notes/old.md",
    )
    options.declare_where(parser)


def run_remove(args: Namespace) -> int:
    if not args.words or (len(args.words) > 1) == bool(args.where):
        args.usage_error("name a saved index, then either ids or --where")
    with locked(args.words[0]), Index.open(args.words[0]) as index:
        where = parse_where(index, args.where)
        ids = index.select(where) if where else [resolve_id(index, w) for w in args.words[1:]]
        if ids:
            index.remove(ids)
            index.save(args.words[0])
        else:
            mention_unknown(index, list(where or ()))
    _report(args, args.words[0], len(index), removed=len(ids))
    return 0 if ids else 1


def _how(args: Namespace, progress: Progress) -> dict[str, Any]:
    return {"progress": progress.bar, "processes": building.processes(args)}


def _report(args: Namespace, path: str, documents: int, **counts: Any) -> None:
    if args.json:
        print_json({"path": path, "documents": documents, **counts})
    else:
        total = "" if "indexed" in counts else f"; {documents:,} in all"
        print(f"{safe(path)}: {_counted(counts)}{total}")


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())
