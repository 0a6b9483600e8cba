"""The command `search`."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING, Any, Iterable

from ..index import Index
from ..search.bm25 import best, hits_of
from ..search.filters import make_filter
from ..search.marking import snippet
from ..search.query import read
from . import building, options
from .hits import print_hit
from .selecting import mention_unknown, parse_where, resolve_id
from .terminal import BOLD, DIM, columns, notice, paint, print_json, print_table, safe

if TYPE_CHECKING:
    from ..find.results import Results

FACETS_SHOWN = 20
_FIND_ONLY = (
    "match prefix syntax facet sort one_per highlights narrow boost distinct similar".split()
)


def declare_search(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "QUERY PATH...",
        options.FILES,
        '"연차 신청 방법" drive/',
        '"무선 키보드" products.csv --match all --where "price<50000" --sort price --facet brand',
        "--queries questions.txt notes.bm25 --json",
    )
    add = parser.add_argument
    add("-k", type=int, default=10, help="how many hits (default: 10)")
    add("--offset", type=int, default=0, metavar="N", help="skip this many, for the next page")
    add("--queries", metavar="FILE", help="in place of QUERY: one to a line; - for standard input")
    add("--match", metavar="SHARE", help="of the words that a hit must hold: any, all, or 0 to 1")
    add("--prefix", action="store_true", help="the last word is unfinished")
    add("--no-fuzzy", action="store_true", help="correct no word")
    add("--syntax", action="store_true", help='read "a phrase", +word, -word, title:word and OR')
    add("--similar", metavar="ID", help="in place of QUERY: documents like this one")
    options.declare_where(parser)
    about = "as --where, but after the query is read and corrected"
    add("--narrow", action="append", metavar="KEY=VALUE", type=options.unquoted, help=about)
    phrases: dict[str, Any] = {"action": "append", "metavar": "PHRASE", "type": options.typed_text}
    add("--must", **phrases, help="only documents with this phrase")
    add("--must-not", **phrases, help="only documents without it")
    key: dict[str, Any] = {"metavar": "KEY", "type": options.typed_text}
    add("--facet", action="append", **key, help="count all the matches by this metadata")
    add("--sort", **key, help="order by this metadata")
    add("--reverse", action="store_true", help="from the highest down")
    add("--one-per", **key, help="only the best hit for each value, as of path")
    add("--boost", metavar="KEY[=WEIGHT]", type=options.typed_text, help="favour high values")
    add("--distinct", action="store_true", help="one hit for each text, with its copies listed")
    add("--plain", action="store_true", help="plain BM25: no words, corrections or second stage")
    add("--full", action="store_true", help="print each hit's whole text")
    add("--highlights", action="store_true", help="with --json, the spans that match in each field")
    options.declare_index(parser)


def run_search(args: Namespace) -> int:
    if args.plain and (used := [name for name in _FIND_ONLY if getattr(args, name)]):
        args.usage_error(f"--{used[0].replace('_', '-')} does not go with --plain")
    if min(args.k, args.offset) < 0 or (args.reverse and not args.sort):
        args.usage_error("-k and --offset must be 0 or more, and --reverse needs --sort")
    queries, paths = _queries(args)
    index = building.open_index(args, paths)
    where = parse_where(index, args.where)
    filters = {"where": where, "must": args.must or (), "must_not": args.must_not or ()}

    found = False
    for query_id, query in queries:
        if query_id and not args.json:
            print(paint(f"# {safe(query)}", BOLD))
        asked = {"query_id": query_id, "query": query} if query_id else {}
        has_hits = (_plain if args.plain else _find)(args, index, query, filters, asked)
        found = found or has_hits
        if query_id and not args.json and not has_hits:
            print("(no hits)\n")
        sys.stdout.flush()  # a program at the other end of a pipe may wait for each answer
    keys = args.sort, args.one_per, (args.boost or "").partition("=")[0], *(args.facet or ())
    mention_unknown(index, list(filter(None, keys)))
    if not found:
        mention_unknown(index, list(where or ()))
        if not args.json and columns() and args.queries is None:
            print(f"No hits in {len(index):,} documents.")
    return 0 if found else 1


def _queries(args: Namespace) -> tuple[Iterable[tuple[str | None, str]], list[str]]:
    """Each query with its id, and the paths to search."""
    if args.similar is not None:
        if args.queries or args.must or args.must_not or args.match or args.prefix or args.syntax:
            args.usage_error("--similar takes the place of a query and its flags")
        return [(None, "")], args.words
    if args.queries is None:
        if not args.words:
            args.usage_error("give a query and something to search")
        return [(None, options.typed_text(args.words[0]))], args.words[1:]
    if args.queries == "-" and "-" in args.words:
        args.usage_error("standard input cannot hold both the queries and the documents")
    from ..readers.queries import read_queries

    asked = enumerate(read_queries(args.queries, building.encodings(args)), 1)
    queries = ((query.id or str(n), query.text) for n, query in asked)
    # A mistake in a file shows before the long part.
    return queries if args.queries == "-" else list(queries), args.words


def _plain(args: Namespace, index: Index, query: str, filters: Any, asked: dict[str, Any]) -> bool:
    """As `Index.search`, but by documents' numbers: to look up one id is to read them all."""
    now = index._snapshot()
    reading, only = read(now, query), make_filter(now, **filters)
    ranked = best(now, reading, args.offset + args.k, only)[args.offset :]
    for rank, (hit, (_, _, doc)) in enumerate(zip(hits_of(now, ranked), ranked), args.offset + 1):
        if args.json:
            print_json({**asked, "rank": rank, **hit._asdict()})
        else:
            print_hit(rank, hit, partial(snippet, now, reading.terms, doc, field="text"), args.full)
    return bool(ranked)


def _find(args: Namespace, index: Index, query: str, filters: Any, asked: dict[str, Any]) -> bool:
    results = _results(args, index, query, filters)
    for typed, meant in results.corrected.items():
        notice(f"no document has {typed!r}, so {meant!r} was searched; --no-fuzzy leaves it")
    hits = results[args.offset : args.offset + args.k]
    for rank, hit in enumerate(hits, args.offset + 1):
        copies = results.copies(hit) if args.distinct else []
        if args.json:
            extras: dict[str, Any] = {"corrected": results.corrected} if results.corrected else {}
            if args.distinct:
                extras["copies"] = [copy["id"] for copy in copies]
            if args.highlights and hit.text is not None:
                extras["highlights"] = {name: results.highlight(hit, name) for name in index.fields}
            print_json({**asked, "rank": rank, **hit._asdict(), "total": len(results), **extras})
        else:
            print_hit(rank, hit, partial(results.snippet, hit), args.full, copies)
    facets = {key: results.facets(key) for key in args.facet or ()}
    if args.json and facets:
        counts = {key: {str(value): n for value, n in facets[key].items()} for key in facets}
        print_json({**asked, "total": len(results), "facets": counts})
    elif results and not args.json:
        for key, counted in facets.items():
            print_table(
                [(key, "matches"), *[(v, f"{n:,}") for v, n in counted.items()][:FACETS_SHOWN]]
            )
            print()
        span = f"; {args.offset + 1:,} to {args.offset + len(hits):,} shown"
        shown = span if 0 < len(hits) < len(results) else ""
        print(paint(f"{len(results):,} {'match' if len(results) == 1 else 'matches'}{shown}", DIM))
        print(end="\n" if asked else "")
    return bool(results)


def _results(args: Namespace, index: Index, query: str, filters: Any) -> Results:
    from ..find.refining import Refinements

    if args.similar is not None:
        doc_id = resolve_id(index, options.typed_text(args.similar))
        results = index.similar(doc_id, where=filters["where"])
    else:
        how = {"prefix": args.prefix, "fuzzy": not args.no_fuzzy, "syntax": args.syntax}
        results = index.find(query, match=_match(args.match), **how, **filters)
    boost, _, weight = (args.boost or "").partition("=")
    if not re.fullmatch(r"(-?\d*\.?\d+)?", weight):
        args.usage_error(f"--boost needs a number, as in modified=0.5, not {weight!r}")
    narrow = parse_where(index, args.narrow)
    return Refinements(
        narrow, boost, float(weight or 1), args.distinct, args.one_per, args.sort, args.reverse
    ).applied_to(results)


def _match(given: str | None) -> str | float:
    try:
        return float(given or "")
    except ValueError:
        return given or "any"
