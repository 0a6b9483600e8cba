"""JSON Lines and JSON documents."""

from __future__ import annotations

import json
from typing import Any, Iterable, Iterator


def parse(path: str, text: str, line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"{path}:{line + text.rstrip().count(chr(10), 0, error.pos)}"
        raise ValueError(f"{where}: not valid JSON ({error.msg}, column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}:{line}: cannot read this JSON ({error})") from None


def is_value(text: str) -> bool:
    try:
        parse("", text)
    except ValueError:
        return False
    return True


def read_json(path: str, lines: Iterable[str], by_line: bool) -> Iterator[tuple[int, Any]]:
    """Each value with its line, or each item of one JSON document with its place from 1.

    File names are often wrong about which of the two they hold, so the content has the last word.
    """
    numbered = ((n, line) for n, line in enumerate(lines, 1) if not line.isspace() and line)
    number, first = next(numbered, (0, ""))
    if not first:
        return
    if is_value(first) or (by_line and first.strip() not in ("[", "{")):
        value = parse(path, first, number)
        following = next(numbered, None)
        if following is None:
            yield from enumerate(_items(value), number)
            return
        yield number, value
        yield following[0], parse(path, following[1], following[0])
        yield from ((n, parse(path, line, n)) for n, line in numbered)
    else:
        pieces, last = [first], number
        for n, line in numbered:
            pieces.append("\n" * (n - last - 1) + line)  # errors then name the right line
            last = n
        yield from enumerate(_items(parse(path, "".join(pieces), number)), 1)


def _items(value: Any) -> list[Any]:
    """The records in an array, in an object that wraps one array of them, or a lone record."""
    if isinstance(value, dict) and not any(key.lower() == "text" for key in value):
        arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(arrays) == 1:
            return arrays[0]
        if value and all(isinstance(item, dict) for item in value.values()):
            return [{"id": key, **item} for key, item in value.items()]
    return value if isinstance(value, list) else [value]
