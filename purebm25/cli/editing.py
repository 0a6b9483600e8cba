"""The commands that write an index: `index`, `add` and `remove`."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from functools import lru_cache
from typing import Sequence

from ..corpus.documents import Id
from ..index import Index
from ..readers.columns import Columns
from ..readers.files import read_files, with_distinct_ids
from ..readers.source import is_index
from . import options
from .terminal import Progress, notice, print_json, safe


def declare_index(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "PATH... -o FILE",
        "The file holds the documents and the settings, so `search` needs no flags for it.",
        "notes/ faq.csv -o notes.bm25",
        "articles.jsonl.gz --field title=2 -o articles.bm25",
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
    index = options.open_index(args, args.words)
    if not len(index):
        raise ValueError(f"found no documents in {', '.join(args.words)}; nothing was saved")
    return _save(args, index, path, indexed=len(index))


def declare_add(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "INDEX PATH...",
        "If any document is refused, the index stays as it was.",
        "notes.bm25 new.md",
        "notes.bm25 edited.md faq.csv --replace",
    )
    about = "replace documents with a known id, and all whose id is a line of these files"
    parser.add_argument("--replace", action="store_true", help=about)
    options.declare_reading(parser)


def run_add(args: Namespace) -> int:
    if len(args.words) < 2:
        args.usage_error("name a saved index, then the files to add")
    index = Index.load(args.words[0])
    columns = Columns(args.text_column or (), args.id_column, args.title_column, args.header_line)
    files = list(read_files(args.words[1:], args.encoding, args.format, columns, notice))
    records = list(with_distinct_ids(files, earlier=index))
    known = [record for record in records if record["id"] in index]
    if known and not args.replace:
        raise ValueError(f"id {known[0]['id']!r} is in the index already; --replace replaces it")
    ids = {record["id"] for record in records}
    earlier = _read_from(index, [path for path, _ in files]) if args.replace else []
    stale = [doc_id for doc_id in earlier if doc_id not in ids]
    with Progress("documents indexed") as progress:
        added = index.add(progress.over([r for r in records if r["id"] not in index]))
    index.update(known)
    index.remove(stale)
    return _save(
        args, index, args.words[0], added=len(added), replaced=len(known), removed=len(stale)
    )


def _read_from(index: Index, paths: Sequence[str]) -> list[Id]:
    """The ids that are `path:line` in one of these files. An edit moves text to other lines."""
    files = {os.path.realpath(path) for path in paths if path != "-"}
    is_ours = lru_cache(None)(lambda path: os.path.isfile(path) and os.path.realpath(path) in files)
    places = ((doc_id, re.fullmatch(r"(.+?)(:\d+){1,2}", str(doc_id))) for doc_id in index)
    return [doc_id for doc_id, place in places if place and is_ours(place[1])]


def declare_remove(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "INDEX ID...",
        "Their text is gone from the file afterwards. An unknown id changes nothing.",
        "faq.bm25 17 18",
        "notes.bm25 --where path=notes/old.md",
    )
    options.declare_where(parser)


def run_remove(args: Namespace) -> int:
    if not args.words or (len(args.words) > 1) == bool(args.where):
        args.usage_error("name a saved index, then either ids or --where")
    index = Index.load(args.words[0])
    where = options.parse_where(args.where)
    ids = index.select(where) if where else [options.resolve_id(index, w) for w in args.words[1:]]
    index.remove(ids)
    _save(args, index, args.words[0], removed=len(ids))
    return 0 if ids else 1


def _save(args: Namespace, index: Index, path: str, **counts: int) -> int:
    index.save(path)
    if args.json:
        print_json({"path": path, "documents": len(index), **counts})
    else:
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items())
        print(f"{safe(path)}: {done}" + ("" if "indexed" in counts else f"; {len(index):,} in all"))
    return 0
