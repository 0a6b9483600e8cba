"""A file's numbered objects, each parsed when it is first asked for (7.5)."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Callable, Dict, Iterator, NamedTuple, Union

from ..limits import Budget
from . import filters
from .syntax import Reference, parse

OBJECT = re.compile(rb"[\0\s]*(\d{1,10})\s+(\d{1,5})\s*obj")
MAX_INDIRECTION = 30  # objects that each need the next in order to be read

_STREAM = re.compile(rb"\s*stream[ \t]*(?:\r\n|\n|\r)?")
_STREAM_END = re.compile(rb"[\0\s]{0,9}endstream")


class Packed(NamedTuple):
    """The place of an object that is in an object stream."""

    stream: int


Places = Dict[int, Union[int, Packed, None]]  # an offset in the file; or None if it was deleted


class Stream(Dict[str, Any]):
    """Its dictionary, and a way to get its bytes as they are packed."""

    packed: Callable[[], bytes]


class Objects:
    def __init__(self, data: bytes, budget: Budget) -> None:
        self.data, self.budget = data, budget
        self.places: Places = {}
        self.cipher: Any = None
        self.has_replaced_content = False  # which is still in the file, though no viewer shows it
        self._parsed: dict[int, Any] = {}
        self._unpacked: dict[int, tuple[bytes, dict[int, int]]] = {}
        self._depth = 0

    def forget(self) -> None:
        """What was parsed, once the places or the cipher have changed."""
        self._parsed, self._unpacked = {}, {}

    def resolved(self, value: Any) -> Any:
        """The object that a reference stands for. Any other value is itself."""
        if type(value) is not Reference:
            return value
        if value.number not in self._parsed:
            if self._depth == MAX_INDIRECTION:
                raise ValueError("its objects refer to each other too deeply")
            self._parsed[value.number] = None  # which is what a cycle comes to
            self._depth += 1
            try:
                self._parsed[value.number] = self.resolved(self._read(value.number))
            finally:
                self._depth -= 1
        return self._parsed[value.number]

    def get(self, holder: Any, *keys: str) -> Any:
        """Down through dictionaries by these keys. None if one is missing."""
        value = self.resolved(holder)
        for key in keys:
            value = self.resolved(value.get(key)) if isinstance(value, dict) else None
        return value

    def items(self, holder: Any, *keys: str) -> list[Any]:
        """Of an array. A lone value counts as an array of one."""
        value = self.get(holder, *keys)
        if isinstance(value, list):
            return list(map(self.resolved, value))
        return [] if value is None else [value]

    def entries(self, holder: Any, *keys: str) -> dict[str, Any]:
        """Of a dictionary, but for those that are null."""
        value = self.get(holder, *keys)
        found = {key: self.get(value, key) for key in value} if isinstance(value, dict) else {}
        return {key: item for key, item in found.items() if item is not None}

    def content(self, stream: Any) -> bytes:
        """Empty for what is not a stream."""
        if not isinstance(stream, Stream):
            return b""
        data, options = stream.packed(), iter(self.items(stream, "DecodeParms"))
        self.budget.spend(len(data))
        for name in self.items(stream, "Filter"):
            data = filters.decode(data, name, self.entries(next(options, None)), self.budget.room())
            self.budget.spend(len(data))
        return data

    def at(self, offset: int) -> Any:
        """The object whose `7 0 obj` is at this offset."""
        match = OBJECT.match(self.data, offset)
        if not match:
            raise ValueError("an object is not where its table says")
        strings: Callable[[bytes], bytes] = bytes
        streams: Callable[[bytes], bytes] = bytes
        if cipher := self.cipher:
            strings = partial(cipher.decrypt, cipher.for_strings, int(match[1]), int(match[2]))
            streams = partial(cipher.decrypt, cipher.for_streams, int(match[1]), int(match[2]))
        value, end = parse(self.data, match.end(), strings)
        self.budget.spend(end - offset)  # objects that overlap could be parsed without end
        start = _STREAM.match(self.data, end) if isinstance(value, dict) else None
        if not start:
            return value
        stream = Stream(value)
        stream.packed = lambda: streams(self._between(start.end(), self.get(value, "Length")))
        return stream

    def numbers_in(self, stream: int) -> Iterator[int]:
        return iter(self._object_stream(stream)[1])

    def _read(self, number: int) -> Any:
        place = self.places.get(number)
        if not isinstance(place, Packed):
            return place and self.at(place)
        data, offsets = self._object_stream(place.stream)
        value, end = parse(data, offsets[number])
        self.budget.spend(end - offsets[number])
        return value

    def _object_stream(self, number: int) -> tuple[bytes, dict[int, int]]:
        if number not in self._unpacked:
            stream = self.resolved(Reference(number))
            data, first = self.content(stream), self.get(stream, "First")
            listed = list(map(int, data[:first].split()[: 2 * self.get(stream, "N")]))
            self._unpacked[number] = (
                data,
                {n: first + at for n, at in zip(listed[::2], listed[1::2])},
            )
        return self._unpacked[number]

    def _between(self, start: int, length: Any) -> bytes:
        if type(length) is int and length >= 0 and _STREAM_END.match(self.data, start + length):
            return self.data[start : start + length]
        end = self.data.find(b"endstream", start)
        return self.data[start : end if end >= 0 else None]
