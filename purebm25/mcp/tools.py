"""The two tools. Each answers from the index alone, within a stated size."""

from __future__ import annotations

import json
from typing import Any

from ..find.refining import Refinements
from ..find.results import Results
from ..index import Index
from ..search.places import lines_before, place_of

MAX_ANSWER = 20_000  # characters of JSON
SNIPPET = 400
MAX_LABEL = 300  # characters of a title or a place
MAX_LISTED = 25  # values of a facet, or copies of a hit

_LABELS = ("title", "modified", "unread")
_TYPES: dict[str, list[type]] = {
    "string": [str],
    "integer": [int],
    "number": [int, float],
    "object": [dict],
    "boolean": [bool],
}


def _tool(name: str, about: str, required: list[str], **properties: Any) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "required": required}
    return {
        "name": name,
        "description": f"{about} An answer has at most {MAX_ANSWER:,} characters.",
        "inputSchema": {**schema, "additionalProperties": False},
        "annotations": {"readOnlyHint": True, "idempotentHint": True, "openWorldHint": False},
    }


def _of(kind: str, about: str) -> dict[str, Any]:
    return {"type": kind, "description": about}


def _count(about: str, default: int, most: int, least: int = 0) -> dict[str, Any]:
    bounds = {"default": default, "minimum": least, "maximum": most}
    return {"type": "integer", "description": about, **bounds}


TOOLS = [
    _tool(
        "search",
        "Search the documents by keywords or a question, in their own language. Gives the total, "
        "and each hit's id, place, title and snippet.",
        [],
        query=_of("string", 'Words; also "a phrase", +required, -excluded, title:word and a OR b'),
        similar={"type": ["string", "integer"], "description": "In place of query: a hit's id"},
        k=_count("How many hits", 10, 50, least=1),
        offset=_count("How many to skip, for the next page", 0, 10_000),
        match={
            "type": ["string", "number"],
            "description": '"any", "all", or the share of the words that a hit must hold',
        },
        where=_of(
            "object",
            'Metadata to match: {"team": "hr"}, {"modified": {"gte": "2024-01"}}, '
            '{"path": {"glob": "src/*.py"}}, {"seller.name": "a"}; combine by $or, $and and $not',
        ),
        narrow=_of("object", "As where, but applied after the query is read and corrected"),
        boost=_of("string", "A key whose high values are favoured, such as modified"),
        boost_weight=_of("number", "How much: 1, the default, at most doubles a score"),
        distinct=_of("boolean", "One hit for each text, with the ids of its copies"),
        one_per=_of("string", "One hit for each value of this key, such as path"),
        sort=_of("string", "A key to order by"),
        reverse=_of("boolean", "Sort from the highest down"),
        facet=_of("string", "A key by which all the matches are counted"),
    ),
    _tool(
        "read",
        "Read a passage whole, with its neighbours in the same file. If its text is cut, call "
        "again with `start` set to the answer's `next_start`.",
        ["id"],
        id={"type": ["string", "integer"], "description": "An id that search gave"},
        before=_count("Passages before it", 1, 10),
        after=_count("Passages after it", 1, 10),
        start=_count("The character of the passage to start at", 0, 2**31),
    ),
]


def call(index: Index, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """A mistake in the arguments is a result with `isError`, which the model sees and can mend."""
    try:
        schema = next(tool["inputSchema"] for tool in TOOLS if tool["name"] == name)
        answer = (_search if name == "search" else _read)(index, **_checked(schema, arguments))
        if _size(answer) > MAX_ANSWER:
            raise ValueError("the answer is too large")
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        return {"content": [{"type": "text", "text": f"{error.args[0]!s:.500}"}], "isError": True}
    text = _json(answer)
    return {"content": [{"type": "text", "text": text}], "structuredContent": json.loads(text)}


def _checked(schema: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    known = schema["properties"]
    given = {name: value for name, value in arguments.items() if value is not None}
    if given.keys() - known.keys() or not given.keys() >= set(schema["required"]):
        raise ValueError(f"give {next(iter(known))}, and only these: {', '.join(known)}")
    for name, value in given.items():
        rule = known[name]
        names = [rule["type"]] if isinstance(rule["type"], str) else rule["type"]
        if type(value) is float and value.is_integer():  # to JSON Schema, 5.0 is an integer
            given[name] = value = int(value)
        if not any(type(value) in _TYPES[kind] for kind in names):
            raise TypeError(f"{name} must be of type {' or '.join(names)}")
        if "maximum" in rule and not rule["minimum"] <= value <= rule["maximum"]:
            raise ValueError(f"{name} must be from {rule['minimum']} to {rule['maximum']}")
    return {**{name: rule["default"] for name, rule in known.items() if "default" in rule}, **given}


def _results(
    index: Index, query: Any = None, similar: Any = None, match: Any = "any", where: Any = None,
    **refinements: Any,
) -> Results:  # fmt: skip
    if (query is None) == (similar is None):
        raise ValueError("give either query or similar")
    if query is None:
        results = index.similar(_known_id(index, similar), where=where)
    else:
        results = index.find(query, syntax=True, match=match, where=where)
    return Refinements(**refinements).applied_to(results)


def _search(index: Index, k: int, offset: int, facet: str = "", **options: Any) -> dict[str, Any]:
    results = _results(index, **options)
    answer: dict[str, Any] = {"total": len(results), "corrected": results.corrected, "hits": []}
    if facet:
        counts = list(results.facets(facet).items())[:MAX_LISTED]
        answer["facets"] = {str(value)[:MAX_LABEL]: count for value, count in counts}
    if not results and _has_wildcard([options.get("where"), options.get("narrow")]):
        answer["hint"] = 'A plain value is matched literally. For * and ?, use {"glob": "*.py"}.'
    for hit in results[offset : offset + k]:
        snippet = results.snippet(hit, SNIPPET) if hit.text else None
        labels = _labels(hit.id, hit.metadata, lines_before(hit, snippet))
        found = {**labels, "score": round(hit.score, 3), "snippet": snippet.text if snippet else ""}
        if options.get("distinct"):
            copies = [copy["id"] for copy in results.copies(hit)[:MAX_LISTED]]
            found["copies"] = [copy for copy in copies if _size(copy) <= MAX_LABEL]
        if _size(answer) + _size(found) > MAX_ANSWER - 50:
            answer["next_offset"] = offset + len(answer["hits"])
            break
        answer["hits"].append(found)
    return answer


def _has_wildcard(value: Any) -> bool:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "glob"]
    if isinstance(value, list):
        return any(map(_has_wildcard, value))
    return isinstance(value, str) and ("*" in value or "?" in value)


def _known_id(index: Index, id: str | int) -> str | int:
    """A client may well turn 7 into "7", or the reverse."""
    if id in index:
        return id
    return int(id) if isinstance(id, str) and id.isdecimal() and len(id) < 19 else str(id)


def _read(index: Index, id: str | int, before: int, after: int, start: int) -> dict[str, Any]:
    id = _known_id(index, id)
    passages = [
        {**_labels(record["id"], record), "text": record["text"] or ""}
        for record in index.context(id, before, after)
    ]
    at = next(at for at, passage in enumerate(passages) if passage["id"] == id)
    own = passages[at]
    answer: dict[str, Any] = {"passages": passages}
    own["text"] = own["text"][start:]
    while _size(answer) > MAX_ANSWER and len(passages) > 1:  # the farthest neighbours go first
        passages.pop(0 if at >= len(passages) - 1 - at else -1)
        at = passages.index(own)
    while _size(answer) > MAX_ANSWER and own["text"]:
        own["text"] = own["text"][: min(MAX_ANSWER, len(own["text"])) * 9 // 10]
        answer["next_start"] = start + len(own["text"])
    return answer


def _labels(doc_id: Any, metadata: dict[str, Any], lines_in: int = 0) -> dict[str, Any]:
    labels = {
        "place": place_of(metadata, lines_in),
        **{k: str(metadata.get(k) or "") for k in _LABELS},
    }
    return {"id": doc_id, **{name: text[:MAX_LABEL] for name, text in labels.items() if text}}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace").decode()


def _size(value: Any) -> int:
    return len(_json(value))
