"""The command `export`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any, Iterable

from ..platforms import expanded
from . import building, options
from .terminal import Progress, notice, print_json, safe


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
        index = building.empty_index(args)
        records = read_documents(*expanded(args.words), **building.reading(args))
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
