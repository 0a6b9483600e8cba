"""JSON Lines and JSON documents."""

from __future__ import annotations

import json
from itertools import chain, islice
from typing import Any, Iterable, Iterator, Tuple

from ..corpus.metadata import is_flat
from .columns import ID_NAMES, TEXT_NAMES, TITLE_NAMES, find, simplify

Keys = Tuple[str, ...]  # that lead to a value

MAX_DEPTH = 90  # of a record's values
_HOLDERS = "data items records results result documents docs rows entries list hits value".split()
_ASIDES = ("abstract", "description", "설명")  # which may describe a file, and not be its text
_STRONG = [name for name in (*TEXT_NAMES, "paragraphs") if name not in _ASIDES]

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


def read_json(
    path: str, lines: Iterable[str], by_line: bool
) -> tuple[str, Iterator[tuple[int, Any]]]:
    """ "line" and each line's number and value; or "item" and one document's items, from 1.

    File names are often wrong about which of the two they hold, so the content has the last word.
    """
    numbered = ((n, line) for n, line in enumerate(lines, 1) if not line.isspace() and line)
    number, first = next(numbered, (0, ""))
    if not first:
        return "line", iter(())
    if is_value(first) or (by_line and first.strip() not in ("[", "{")):
        value, following = parse(path, first, number), list(islice(numbered, 1))
        if following or (by_line and isinstance(value, dict)):
            rest = ((n, parse(path, line, n)) for n, line in chain(following, numbered))
            return "line", _checked(path, chain([(number, value)], rest))
    else:
        pieces, last = [first], number
        for n, line in numbered:
            pieces.append("\n" * (n - last - 1) + line)  # errors then name the right line
            last = n
        value = parse(path, "".join(pieces), number)
    return "item", _checked(path, enumerate(_items(path, value), 1))


def _checked(path: str, rows: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    for number, value in rows:
        if not isinstance(value, (dict, str)):
            raise ValueError(f"{path}:{number}: expected an object or a string, not {value!r:.60}")
        is_nested = isinstance(value, dict) and not is_flat(map(type, value.values()))
        if is_nested and _is_too_deep(value):
            raise ValueError(f"{path}:{number}: the record is nested over {MAX_DEPTH} deep")
        yield number, value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not nested:
            return False
        level = list(chain.from_iterable(nested))
    return True


def _items(path: str, value: Any) -> list[Any]:
    """The records of an array, of an object that wraps one or maps ids to them, or a lone one."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    kinds = set(map(type, value.values()))
    is_keyed = kinds == {dict} and not find(value, _HOLDERS)
    if not (is_keyed and all(map(_text_key, value.values()))):
        arrays = dict(_arrays(value, ()))
        meant = _arrays_of_records(value, arrays, is_keyed)
        if len(meant) > 1:
            names = " or ".join(repr(".".join(keys)) for keys in meant[:5])
            raise ValueError(f"{path}: the records could be {names}; keep one array in the file")
        if meant:
            return list(arrays[meant[0]])
    if kinds == {dict}:
        return [{"id": key, **item} for key, item in value.items()]
    if kinds == {str} and not _is_a_record(value):
        return [{"id": key, "text": text} for key, text in value.items()]
    return [value]


def _arrays_of_records(
    value: dict[str, Any], arrays: dict[Keys, Any], is_keyed: bool
) -> list[Keys]:
    """Those that the strongest evidence there is points to."""
    of_objects = [keys for keys in arrays if isinstance(arrays[keys][0], dict)]
    with_text = [keys for keys in of_objects if find(arrays[keys][0], [*TEXT_NAMES, "paragraphs"])]
    well_named = [keys for keys in arrays if simplify(keys[-1]) in _HOLDERS]
    own_text = _text_key(value)
    if own_text and simplify(own_text) not in _ASIDES:  # it may be a record itself
        return [keys for keys in with_text if keys in well_named]
    # Links and the like have descriptions too, so those count for less than a name.
    likely = [keys for keys in of_objects if keys in well_named or find(arrays[keys][0], _STRONG)]
    for candidates in (likely, with_text, well_named):
        if candidates:
            return candidates
    return [] if is_keyed or _is_a_record(value) else of_objects


def _is_a_record(value: dict[str, Any]) -> bool:
    return bool(_text_key(value)) or find(value, [*ID_NAMES, *TITLE_NAMES]) is not None


def _text_key(value: dict[str, Any]) -> str | None:
    return find([key for key in value if isinstance(value[key], str)], TEXT_NAMES)


def _arrays(value: dict[str, Any], keys: Keys) -> Iterator[tuple[Keys, Any]]:
    """Each array of objects or strings, with the keys that lead to it."""
    for key, item in value.items():
        if isinstance(item, list) and item and isinstance(item[0], (dict, str)):
            yield (*keys, key), item
        elif isinstance(item, dict) and len(keys) < 4:
            yield from _arrays(item, (*keys, key))
