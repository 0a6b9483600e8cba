"""The commands `search`, `explain` and `tokens`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import Any, Iterable

from .. import Hit, Index
from ..readers.queries import read_queries
from . import options
from .terminal import BOLD, DIM, columns, mark, paint, print_json, print_table, safe, width, wrap

SNIPPET_LINES = 3
PIPED_SNIPPET = 1000  # characters


def declare_search(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "QUERY PATH...",
        "PATH is text, Markdown, JSON, JSON Lines, CSV or TSV, gzipped or not; a folder of them;\n"
        "- for standard input; or one saved index. The query is plain text, with no syntax.",
        '"연차 신청 방법" notes/',
        '"refund" faq.csv --where team=billing --must-not "gift card"',
        "--queries questions.txt notes.bm25 --json",
    )
    add = parser.add_argument
    add("-k", type=int, default=10, help="how many hits (default: 10)")
    add("--queries", metavar="FILE", help="in place of QUERY: one to a line; - for standard input")
    options.declare_where(parser)
    phrases: dict[str, Any] = {"action": "append", "metavar": "PHRASE", "type": options.typed_text}
    add("--must", **phrases, help="only documents with this phrase")
    add("--must-not", **phrases, help="only documents without it")
    add("--full", action="store_true", help="print each hit's whole text")
    options.declare_index(parser)


def run_search(args: Namespace) -> int:
    queries: Iterable[tuple[str | None, str]]
    if args.queries is None:
        if not args.words:
            args.usage_error("give a query and something to search")
        queries, paths = [(None, options.typed_text(args.words[0]))], args.words[1:]
    else:
        if args.queries == "-" and "-" in args.words:
            args.usage_error("standard input cannot hold both the queries and the documents")
        asked = enumerate(read_queries(args.queries, args.encoding), 1)
        queries, paths = ((query.id or str(n), query.text) for n, query in asked), args.words
        if args.queries != "-":
            queries = list(queries)  # a mistake in the file shows before the long part
    where = options.parse_where(args.where)
    index = options.open_index(args, paths)

    found = False
    for query_id, query in queries:
        hits = index.search(
            query, args.k, where=where, must=args.must or (), must_not=args.must_not or ()
        )
        found = found or bool(hits)
        if query_id and not args.json:
            print(paint(f"# {safe(query)}", BOLD) + ("" if hits else "\n(no hits)\n"))
        for rank, hit in enumerate(hits, 1):
            if args.json:
                asked_by = {"query_id": query_id, "query": query} if query_id else {}
                print_json({**asked_by, "rank": rank, **hit._asdict()})
            else:
                _print_hit(index, query, rank, hit, args.full)
        sys.stdout.flush()  # a program at the other end of a pipe may wait for each answer
    if not found and not args.json and columns() and args.queries is None:
        print(f"No hits in {len(index):,} documents.")
    return 0 if found else 1


def _print_hit(index: Index, query: str, rank: int, hit: Hit, full: bool) -> None:
    title = safe(hit.metadata.get("title") or "")[:200]
    head = f"{rank:>2}. {paint(safe(hit.id), BOLD)}  {paint(f'{hit.score:.2f}', DIM)}  {title}"
    print(head.rstrip())
    text, room = hit.text or "", columns()
    size = len(text) if full else PIPED_SNIPPET
    if room and not full:
        sample = text[:500]
        size = SNIPPET_LINES * (room - 14) * len(sample) // max(1, width(sample))
    if text:
        snippet = index.snippet(query, hit.id, size)
        pieces, at = [("…" if snippet.start else "", False)], 0
        for start, end in snippet.spans:
            pieces += [(safe(snippet.text[at:start]), False), (safe(snippet.text[start:end]), True)]
            at = end
        pieces.append((safe(snippet.text[at:]) + ("…" if snippet.end < len(text) else ""), False))
        for line in wrap(pieces, room - 4) if room else [mark(pieces)]:
            print("    " + line)
    print()


def declare_explain(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "QUERY PATH...",
        "Each term's share is its idf times its tf part, and the shares sum to the score.",
        '"연차 신청" notes/',
        '"refund" faq.bm25 --id 17',
    )
    parser.add_argument("--id", help="the document (default: the first hit)")
    options.declare_index(parser)


def run_explain(args: Namespace) -> int:
    index = options.open_index(args, args.words[1:])
    query = options.typed_text(args.words[0])
    if args.id is not None:
        doc_id = options.resolve_id(index, args.id)
    elif hits := index.search(query, 1):
        doc_id = hits[0].id
    else:
        return 1
    rows, (score,) = index.explain(query, doc_id), index.scores(query, [doc_id])
    if args.json:
        print_json({"id": doc_id, "score": score, "terms": [row._asdict() for row in rows]})
    elif rows:
        print(f"{safe(doc_id)}: score {score:.4f}, length factor {rows[0].length_factor:.3f}")
        body = [(r.term, r.repeats, r.tf, r.df, f"{r.idf:.3f}", f"{r.share:.4f}") for r in rows]
        print_table([("term", "in query", "tf", "df", "idf", "share"), *body])
    return 0 if any(row.tf for row in rows) else 1


def declare_tokens(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "TEXT",
        "A term that ends in * is the beginning of a word, and one in = is a whole short word.",
        '"도서관에서 책을 빌렸다"',
        '--query "what is the capital of Korea"',
    )
    parser.add_argument("--query", action="store_true", help="as a query, not as a document")
    parser.add_argument("--encoding", help="of the word lists (default: UTF-8)")
    options.declare_tokenizing(parser)


def run_tokens(args: Namespace) -> int:
    if not args.words:
        args.usage_error("give a text")
    tokenizer, text = options.make_tokenizer(args), options.typed_text(" ".join(args.words))
    terms = tokenizer.query(text) if args.query else tokenizer(text)
    if args.json:
        print_json(terms)
    else:
        print(" ".join(safe(term if term.split() == [term] else repr(term)) for term in terms))
    return 0 if terms else 1
