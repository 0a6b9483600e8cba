"""The page's JSON. Each answer takes one state of the index and the parameters of the address."""

from __future__ import annotations

import json
import posixpath
import time
from collections import Counter
from typing import Any, Callable, Dict, Iterable

from ..find.refining import Refinements
from ..find.results import Results
from ..search.bm25 import Hit
from ..search.places import lines_before, place_of
from ..sync.watching import Served
from .catalog import Catalog, catalog_of, kind_of, name_of

MAX_QUERY = 1000  # characters
MAX_HITS = 200  # in one answer
MAX_TEXT = 200_000  # characters of one passage
MAX_LISTED = 200  # unread files, folders, or copies of one hit
SNIPPET = 220

Given = Dict[str, str]


def search(served: Served, given: Given) -> dict[str, Any]:
    """With `total=0` the matches are not counted, so that the hits need not wait for that."""
    results, offset = _refined(served, given, _found(served, given)), _number(given, "offset", 0)
    k, catalog = _number(given, "k", 10, MAX_HITS), catalog_of(served)
    hits = results[offset : offset + k + 1]
    return {
        "total": None if given.get("total") == "0" else len(results),
        "corrected": results.corrected,
        "hits": [_shown(hit, results, catalog) for hit in hits[:k]],
        "more": len(hits) > k,
    }


def counts(served: Served, given: Given) -> dict[str, Any]:
    """The total, and how many files each choice of a folder or a type would leave."""
    found, catalog = _found(served, given), catalog_of(served)
    names = catalog.names_among(found.where(_since(given)))
    folder, kind = given.get("folder", ""), given.get("type", "")
    of_kind = names.intersection(catalog.names_in("", kind)) if kind else names
    in_folder = names.intersection(catalog.names_in(folder, "")) if folder else names
    return {
        "total": len(_refined(served, given, found)),
        "folders": _folders(of_kind),
        "types": Counter(filter(None, map(kind_of, sorted(in_folder)))).most_common(MAX_LISTED),
    }


def suggestions(served: Served, given: Given) -> dict[str, Any]:
    where = _narrowing(served, given)
    return {"suggestions": served.index.suggest(_query(given), 5, where or None)}


def passage(served: Served, given: Given) -> dict[str, Any]:
    """A hit in whole, among its neighbours. `id` is in JSON, as it may be a number."""
    doc_id, results = json.loads(given.get("id", "")[:2000]), _found(served, given)
    before, after = _number(given, "before", 1, MAX_HITS), _number(given, "after", 1, MAX_HITS)
    records = served.index.context(doc_id, before + 1, after + 1)
    at = [record["id"] for record in records].index(doc_id)
    passages = [
        {
            "id": record["id"],
            "title": str(record.get("title") or ""),
            "text": (record["text"] or "")[:MAX_TEXT],
            "marks": results.highlight(record["id"]) if record["text"] else [],
            "own": record["id"] == doc_id,
        }
        for record in records[max(0, at - before) : at + after + 1]
    ]
    return {"passages": passages, "earlier": at > before, "later": len(records) > at + after + 1}


def status(served: Served, given: Given) -> dict[str, Any]:
    catalog = catalog_of(served)
    return {
        "files": len(catalog.names),
        "passages": len(served.index),
        "updated": served.updated,
        "progress": served.progress,
        "problem": served.problem,
        "unread_count": len(catalog.unread()),
        "unread": list(catalog.unread().items())[:MAX_LISTED],
    }


ROUTES: dict[str, Callable[[Served, Given], dict[str, Any]]] = {
    "/api/search": search,
    "/api/counts": counts,
    "/api/suggest": suggestions,
    "/api/passage": passage,
    "/api/status": status,
}


def _query(given: Given) -> str:
    if len(given.get("q", "")) > MAX_QUERY:
        raise ValueError(f"a query has at most {MAX_QUERY:,} characters")
    return given.get("q", "")


def _number(given: Given, name: str, default: int, most: int = 100_000) -> int:
    text = given.get(name, str(default))
    if not (text.isdecimal() and len(text) < 9 and int(text) <= most):
        raise ValueError(f"{name} must be a whole number from 0 to {most:,}")
    return int(text)


def _found(served: Served, given: Given) -> Results:
    prefix, fuzzy = given.get("prefix") == "1", given.get("exact") != "1"
    return served.index.find(_query(given), prefix=prefix, fuzzy=fuzzy, syntax=True)


def _refined(served: Served, given: Given, results: Results) -> Results:
    sort = "modified" if given.get("sort") == "date" else None
    narrow = _narrowing(served, given) or None
    return Refinements(narrow, distinct=True, sort=sort, reverse=True).applied_to(results)


def _narrowing(served: Served, given: Given) -> dict[str, Any]:
    folder, kind = given.get("folder", ""), given.get("type", "")
    if not folder and not kind:
        return _since(given)
    names = catalog_of(served).names_in(folder, kind)
    return {**_since(given), "$or": [{"path": names}, {"path_": names}]}


def _since(given: Given) -> dict[str, Any]:
    days = _number(given, "days", 0, 10_000)
    first = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86400 * days))
    return {"modified": {"gte": first}} if days else {}


def _folders(names: Iterable[str]) -> list[tuple[str, int]]:
    """With the files within each, at any depth. Where there are too many, the deepest go."""
    counts: Counter[str] = Counter()
    for folder, count in Counter(map(posixpath.dirname, names)).items():
        while folder.strip("/"):
            counts[folder] += count
            folder = posixpath.dirname(folder)
    listed = sorted(counts, key=lambda folder: (folder.count("/"), -counts[folder], folder))
    return [(f, counts[f]) for f in sorted(listed[:MAX_LISTED], key=lambda f: f.split("/"))]


def _shown(hit: Hit, results: Results, catalog: Catalog) -> dict[str, Any]:
    text, metadata = hit.text or "", hit.metadata
    snippet = results.snippet(hit, SNIPPET) if text else None
    title, copies = str(metadata.get("title") or "")[:600], results.copies(hit)
    is_marked = title and hit.text is not None and "title" in catalog.fields
    return {
        **_origin(hit.id, metadata, catalog, lines_before(hit, snippet)),
        "title": title,
        "title_marks": results.highlight(hit, "title") if is_marked else [],
        "snippet": snippet.text if snippet else "",
        "marks": snippet.spans if snippet else [],
        "cut": [bool(snippet and snippet.start), bool(snippet and snippet.end < len(text))],
        "unread": "" if text else str(metadata.get("unread") or ""),
        "copy_count": len(copies),
        "copies": [_origin(copy["id"], copy, catalog) for copy in copies[:MAX_LISTED]],
    }


def _origin(doc_id: Any, metadata: Any, catalog: Catalog, lines_in: int = 0) -> dict[str, Any]:
    name = name_of(metadata)
    return {
        "id": doc_id,
        "file": name,
        "place": place_of(metadata, lines_in),
        "modified": str(metadata.get("modified") or ""),
        "download": catalog.offers(name, doc_id),
    }
