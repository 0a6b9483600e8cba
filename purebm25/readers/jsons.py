"""JSON Lines and JSON documents."""

from __future__ import annotations

import json
from itertools import chain
from typing import Any, Iterable, Iterator

from .columns import ID_NAMES, TEXT_NAMES, TITLE_NAMES, find

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # NaN marks a missing value


def parse(path: str, text: str, line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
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
        if following is None and not (by_line and isinstance(value, dict)):
            yield from enumerate(_items(value), number)
            return
        yield number, value
        for n, line in chain([following] if following else [], numbered):
            yield n, parse(path, line, n)
    else:
        pieces, last = [first], number
        for n, line in numbered:
            pieces.append("\n" * (n - last - 1) + line)  # errors then name the right line
            last = n
        yield from enumerate(_items(parse(path, "".join(pieces), number)), 1)


def _items(value: Any) -> list[Any]:
    """The records of an array, of an object that wraps one or maps ids to them, or a lone one."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if not isinstance(value.get(find(value, TEXT_NAMES) or ""), str):
        arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        is_titled = find(value, [*ID_NAMES, *TITLE_NAMES]) is not None
        if len(arrays) == 1 and (not is_titled or find(arrays[0][0], [*TEXT_NAMES, "paragraphs"])):
            return arrays[0]
        kinds = set(map(type, value.values()))
        if kinds == {dict}:
            return [{"id": key, **item} for key, item in value.items()]
        if kinds == {str} and not is_titled:
            return [{"id": key, "text": text} for key, text in value.items()]
    return [value]
