"""A page and the total of each kind of query, and one search through MCP and through the page."""

from __future__ import annotations

from collections import deque
from functools import partial
from typing import Any, Callable
from urllib.parse import urlencode

from purebm25 import Index
from purebm25.mcp import tools as mcp
from purebm25.web import application

from . import corpora


def records_of(texts: list[str]) -> list[dict[str, Any]]:
    return [
        {
            "text": text,
            "title": " ".join(texts[at - at % 8].split()[:2]),
            "path": f"folder{at // 20 % 7}/{at // 20}.docx",
            "team": at // 20 % 9,
            "views": at * 7919 % 1000,
            "seller": {"name": f"seller{at % 50}"},
        }
        for at, text in enumerate(texts)
    ]


def kinds(index: Index) -> dict[str, Callable[[str], Any]]:
    def first_word_in(field: str, query: str) -> Any:
        return index.find(f"{field}:{query}", syntax=True)

    def one_per_with_facets(key: str, query: str) -> Any:
        results = index.find(query).one_per("path")
        results.facets(key)
        return results

    either = {"$or": [{"views": {"lt": 300}}, {"$not": {"seller.name": "seller1"}}]}
    return {
        "find": index.find,
        "where with $or and $not": partial(index.find, where=either),
        "where with a glob": partial(index.find, where={"path": {"glob": "folder1/*"}}),
        "title:": partial(first_word_in, "title"),
        "text:": partial(first_word_in, "text"),
        "OR": lambda query: index.find(query.replace(" ", " OR ", 1), syntax=True),
        "results.where": lambda query: index.find(query).where(either),
        "boosted_by": lambda query: index.find(query).boosted_by("views"),
        "distinct": lambda query: index.find(query).distinct(),
        "sorted_by": lambda query: index.find(query).sorted_by("views"),
        "one_per": lambda query: index.find(query).one_per("path"),
        "one_per, facets that agree": partial(one_per_with_facets, "team"),
        "one_per, facets that differ": partial(one_per_with_facets, "seller.name"),
        "similar": lambda query: index.similar(len(query) * 131 % len(index)),
    }


def page_and_total(find: Callable[[str], Any], query: str) -> None:
    results = find(query)
    results[:10]
    len(results)


def request(app: Any, path: str, query: str) -> None:
    given = urlencode({"q": query, "token": app.token, "prefix": 1, "total": 0})
    environ = {"REQUEST_METHOD": "GET", "HTTP_HOST": "localhost", "PATH_INFO": path}
    app({**environ, "QUERY_STRING": given}, lambda *_: None)


def main() -> None:
    args = corpora.parser(__doc__, size="100000").parse_args()
    texts, queries = corpora.load(args)
    queries = queries[:: len(queries) // 100 or 1]
    for size in args.sizes:
        index = Index(records_of(texts[:size]))
        corpora.freeze()
        jobs: dict[str, Any] = {n: partial(page_and_total, f) for n, f in kinds(index).items()}
        jobs["walking all the hits"] = lambda query, i=index: deque(i.find(query), 0)
        jobs["MCP: search"] = lambda query, i=index: mcp.call(i, "search", {"query": query})
        jobs["the page: hits"] = partial(request, app := application(index), "/api/search")
        jobs["the page: total and choices"] = partial(request, app, "/api/counts")
        rows = []
        for name, job in jobs.items():
            first = corpora.timed(job, queries[0])[0] * 1000
            rows.append([name, first, *[corpora.each(job, queries[:50]) / 1000 for _ in range(2)]])
        heading = ["ms", "First use", "Cold", "Warm", "Times find"]
        corpora.table(f"{size:,} paragraphs", heading, [[*r, r[3] / rows[0][3]] for r in rows])


if __name__ == "__main__":
    main()
