"""One durable update, beside SQLite's FTS5; and what it costs another reader to take it up."""

from __future__ import annotations

import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median

from purebm25 import Index

from . import corpora
from .processes import python


def measure(work: Path, texts: list[str], queries: list[str], count: int) -> dict[str, list[float]]:
    path, random = work / "ours.bm25", Random(0)
    Index(texts).save(path)
    Index(texts[:100]).save(work / "small.bm25")
    writer, reader = Index.open(path), Index.open(path)
    db = sqlite3.connect(work / "theirs.db")
    db.execute("create virtual table docs using fts5(text)")
    db.executemany("insert into docs(rowid, text) values (?, ?)", enumerate(texts))
    db.commit()

    def ours(doc: int, text: str) -> None:
        with writer.transaction() as draft:
            draft.update({doc: text})

    def theirs(doc: int, text: str) -> None:
        db.execute("update docs set text = ? where rowid = ?", (text, doc))
        db.commit()

    def follow(query: str) -> None:
        reader.refresh()
        reader.search(query)

    times: dict[str, list[float]] = {}
    with writer, reader, closing(db):
        for query in [queries[n % len(queries)] for n in range(count)]:
            edit = random.randrange(len(texts)), random.choice(texts)
            for name, job in (
                ("our transaction", partial(ours, *edit)),
                ("FTS5's update and commit", partial(theirs, *edit)),
                ("refresh and search", partial(follow, query)),
                ("a page of find, cold", lambda query=query: reader.find(query)[:10]),
                ("a page of find, warm", lambda query=query: reader.find(query)[:10]),
            ):
                times.setdefault(name, []).append(corpora.timed(job, collect=False)[0] * 1000)

    def search(name: str, asked: cycle[str]) -> list[float]:
        return python("-m", "purebm25", "search", next(asked), work / name)

    jobs = {
        "a search process afterwards": partial(search, "ours.bm25", cycle(queries[::50])),
        "one of 100 paragraphs": partial(search, "small.bm25", cycle(queries[::50])),
    }
    summary = {name: [median(ms), sorted(ms)[-count // 100], max(ms)] for name, ms in times.items()}
    return {**summary, **corpora.medians(min(15, count), jobs)}


def main() -> None:
    parser = corpora.parser(__doc__, size="50000")
    parser.add_argument("--count", type=int, default=2000, help="of transactions")
    args = parser.parse_args()
    texts, queries = corpora.load(args)
    corpora.freeze()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            results = measure(Path(folder), texts[:size], queries, args.count)
        heading = ["ms", "Median", "99th percentile", "Most"]
        corpora.table(f"{size:,} records", heading, [[n, *v] for n, v in results.items()])


if __name__ == "__main__":
    main()
