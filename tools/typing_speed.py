"""The time of `find` on a first pass: questions, facets, sorts, keystrokes and typos."""

from __future__ import annotations

import re
import statistics
import time
from random import Random
from typing import Any, Callable, Iterator, Sequence

from purebm25 import Index
from purebm25.text import hangul

from . import corpora, engines
from .slips import slipped

Answer = Callable[[str], Any]


def row(name: str, work: Answer, items: Sequence[str]) -> list[Any]:
    times = []
    for item in items:
        start = time.perf_counter()
        work(item)
        times.append((time.perf_counter() - start) * 1000)
    return [name, times[0], statistics.mean(times), sorted(times)[len(times) * 95 // 100]]


def page(results: Any) -> Any:
    return results[:10], len(results)


def tantivy_answers(texts: list[str]) -> tuple[Answer, Answer]:
    import tantivy

    index = engines.tantivy_index(texts, "default")
    searcher = index.searcher()

    def answer(word: str, distance: int, prefix: bool) -> Any:
        query = tantivy.Query.fuzzy_term_query(index.schema, "text", word, distance, prefix=prefix)
        return searcher.search(query, 10)

    return lambda word: answer(word, 0, True), lambda word: answer(word, 1, False)


def whoosh_answers(texts: list[str]) -> tuple[Answer, Answer]:
    from whoosh import fields, query
    from whoosh.filedb.filestore import RamStorage

    index = RamStorage().create_index(fields.Schema(text=fields.TEXT(phrase=False)))
    with index.writer(limitmb=1024) as writer:
        for text in texts:
            writer.add_document(text=text)
    search = index.searcher().search
    return (
        lambda word: len(search(query.Prefix("text", word))),
        lambda word: len(search(query.FuzzyTerm("text", word, prefixlength=0))),
    )


def rows(texts: list[str], queries: list[str], peers: Sequence[str]) -> Iterator[list[Any]]:
    random = Random(0)
    index = Index(
        {"text": t, "brand": n % 50, "price": random.randrange(10**5)} for n, t in enumerate(texts)
    )
    words = re.findall(r"\b(?:[가-힣]{3,6}|[a-z]{6,12})\b", " ".join(random.choices(texts, k=300)))
    words = random.choices(words, k=200)
    keys = list(map(hangul.keys_of, words[:60]))
    strokes = [hangul.typed(word[:size]) for word in keys for size in range(1, len(word) + 1)]
    typos = [slipped(word, random) for word in words]
    corpora.freeze()
    yield row("A page and the total", lambda text: page(index.find(text)), queries)
    yield row("The same, warm", lambda text: page(index.find(text)), queries)
    yield row("A facet", lambda text: index.find(text).facets("brand"), queries)
    yield row("A sorted page", lambda text: index.find(text).sorted_by("price")[:10], queries)
    yield row("One per value", lambda text: page(index.find(text).one_per("brand")), queries)
    yield row("A share of the words", lambda text: page(index.find(text, match=0.4)), queries)
    yield row("A keystroke", lambda text: page(index.find(text, prefix=True)), strokes)
    yield row("Suggestions", index.suggest, strokes)
    yield row("A typo", lambda text: page(index.find(text)), typos)
    yield row(
        "A thousand typos",
        lambda text: page(index.find(text)),
        [" ".join(slipped(w, random) for w in words * 5)],
    )
    for name in filter(corpora.installed, peers):
        prefix, fuzzy = {"tantivy": tantivy_answers, "whoosh": whoosh_answers}[name](texts)
        yield row(f"A keystroke, {name}", prefix, strokes)
        yield row(f"A typo, {name}", fuzzy, typos)


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--peers", default="", help="for English: tantivy,whoosh")
    args = parser.parse_args()
    texts, queries = corpora.load(args)
    for size in args.sizes:
        found = rows(texts[:size], queries, list(filter(None, args.peers.split(","))))
        corpora.table(f"{size:,} paragraphs, ms", ["", "First", "Mean", "95th percentile"], found)


if __name__ == "__main__":
    main()
