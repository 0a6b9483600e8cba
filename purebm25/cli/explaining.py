"""The commands `explain` and `tokens`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from . import building, options
from .selecting import resolve_id
from .terminal import print_json, print_table, safe


def declare_explain(parser: ArgumentParser) -> None:
    options.describe(
        parser,
        "QUERY PATH...",
        "Each term's share is its idf times its tf part, and the shares sum to BM25.\n"
        "For the first hits, the second stage then adds a share for each of its signals.",
        '"연차 신청" notes/',
        '"refund" faq.bm25 --id 17',
    )
    parser.add_argument("--id", help="the document (default: the first hit)")
    parser.add_argument(
        "--plain", action="store_true", help="BM25 alone, as `search --plain` ranks"
    )
    options.declare_index(parser)


def run_explain(args: Namespace) -> int:
    index = building.open_index(args, args.words[1:])
    text = options.typed_text(args.words[0])
    results = None if args.plain else index.find(text)
    hits = index.search(text, 1) if results is None else results[:1]
    if args.id is None and not hits:
        return 1
    doc_id = hits[0].id if args.id is None else resolve_id(index, args.id)
    query = text if results is None else results.terms
    rows, (bm25,) = index.explain(query, doc_id), index.scores(query, [doc_id])
    signals = {} if results is None else results.signals(doc_id)
    final = next(hit.score for hit in results or () if hit.id == doc_id) if signals else bm25
    bonus = sum([value * weight for value, weight in signals.values()])
    adds = {name: (v, w, v * w * (final - bm25) / (bonus or 1)) for name, (v, w) in signals.items()}
    if args.json:
        second = {name: dict(zip(("value", "weight", "share"), row)) for name, row in adds.items()}
        terms = [row._asdict() for row in rows]
        print_json({"id": doc_id, "score": bm25, "terms": terms, "signals": second, "final": final})
    elif rows:
        print(f"{safe(doc_id)}: BM25 {bm25:.4f}, length factor {rows[0].length_factor:.3f}")
        body = [(r.term, r.repeats, r.tf, r.df, f"{r.idf:.3f}", f"{r.share:.4f}") for r in rows]
        print_table([("term", "in query", "tf", "df", "idf", "share"), *body])
        if adds:
            print(f"\nWith the second stage: {final:.4f}")
            table = [(name, f"{v:.3f}", w, f"{share:.4f}") for name, (v, w, share) in adds.items()]
            print_table([("signal", "value", "weight", "share"), *table])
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
    parser.add_argument("--encoding", action="append", help="of the word lists (default: UTF-8)")
    options.declare_tokenizing(parser)


def run_tokens(args: Namespace) -> int:
    if not args.words:
        args.usage_error("give a text")
    tokenizer, text = building.make_tokenizer(args), options.typed_text(" ".join(args.words))
    terms = tokenizer.query(text) if args.query else tokenizer(text)
    if args.json:
        print_json(terms)
    else:
        print(" ".join(safe(term if term.split() == [term] else repr(term)) for term in terms))
    return 0 if terms else 1
