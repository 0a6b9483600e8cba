"""The commands that hand documents to other programs: `mcp` and `export`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import Any, Callable, Iterable

from ..index import Index
from . import building, options
from .terminal import Progress, notice, print_json, safe


def declare_mcp(parser: ArgumentParser) -> None:
    about = "It speaks on standard input and output, and has the read-only tools search and read."
    options.describe(parser, "PATH...", f"{about}\n{options.FILES}", "drive.bm25", "notes/")
    options.declare_index(parser)


def run_mcp(args: Namespace) -> int:
    from ..mcp import serve

    if "-" in args.words:
        args.usage_error("standard input carries the protocol, so it cannot hold the documents")
    output = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # nothing else may reach the client
        serve(_watching(args), sys.stdin.buffer, output)
    return 0


def _watching(args: Namespace) -> Callable[[], Index]:
    """Gives the index, and opens a saved one again whenever its file has been replaced."""

    def stamp() -> Any:
        status = os.stat(args.words[0])
        return status.st_ino, status.st_size, status.st_mtime_ns

    seen = stamp() if building.is_saved(args.words) else None
    index = building.open_index(args, args.words)

    def current() -> Index:
        nonlocal seen, index
        try:
            if seen and seen != (now := stamp()) and building.is_saved(args.words):
                index, seen = building.open_index(args, args.words), now
        except (OSError, ValueError) as error:
            notice(f"{error}; still serving the index as it was")
        return index

    return current


def declare_export(parser: ArgumentParser) -> None:
    about = (
        "The files carry our terms, k1 and b. docs/opensearch.md shows the upload and the queries."
    )
    examples = "drive/ -o upload/", "drive.bm25 -o upload/"
    options.describe(parser, "PATH... -o DIR", f"{about}\n{options.FILES}", *examples)
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="a folder for them")
    options.declare_index(parser)


def run_export(args: Namespace) -> int:
    from ..opensearch import export
    from ..readers import read_documents

    records: Iterable[Any]
    if args.words and not building.is_saved(args.words):
        index, records = (
            building.empty_index(args),
            read_documents(*args.words, **building.reading(args)),
        )
    else:
        index = building.open_index(args, args.words)
        records = map(index.__getitem__, index)
    if index.variant != "lucene":
        notice(
            f"OpenSearch has only the lucene variant, so it will not rank as {index.variant} does"
        )
    with Progress("documents exported") as progress:
        documents, files = export(progress.over(records), args.output, like=index)
    if args.json:
        print_json({"path": args.output, "documents": documents, "files": files})
    else:
        print(f"{safe(args.output)}: {documents:,} documents in {files:,} bulk files")
    return 0
