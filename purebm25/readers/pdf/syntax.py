"""PDF's objects (ISO 32000, 7.3). A name is a `str`, and a string is `bytes`."""

from __future__ import annotations

import re
from binascii import unhexlify
from typing import Any, Callable, NamedTuple

MAX_NESTING = 100  # of arrays and dictionaries


def _string_pattern(depth: int) -> bytes:
    """Brackets nest in a string. One left open takes the rest, so nothing is tried twice."""
    inner = b"|" + _string_pattern(depth - 1) if depth else b""
    return rb"\([^()\\]*(?:(?:\\.%s)[^()\\]*)*\)?" % inner


STRING = _string_pattern(8) + rb"|<(?!<)[\0\s0-9A-Fa-f]*>?"
NAME = rb"/[^\0\s()<>\[\]{}/%]*"
NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)"

_TOKEN = re.compile(
    rb"(?s)(?P<name>%s)|(?P<reference>\d{1,10})\s+\d{1,5}\s+R\b|(?P<number>%s)|(?P<open><<|\[)"
    rb"|(?P<close>>>|\])|(?P<string>%s)|(?P<word>[A-Za-z]+)|%%[^\r\n]*" % (NAME, NUMBER, STRING)
)
_ESCAPE = re.compile(rb"(?s)\\([0-7]{1,3}|\r\n|.)")
_ESCAPED = {
    b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f",
    b"\n": b"", b"\r": b"", b"\r\n": b"",
}  # fmt: skip
# Where PDFDocEncoding is not Latin-1.
_DOCUMENT_ENCODING = dict(enumerate("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €", 128))


class Reference(NamedTuple):
    number: int


def parse(data: bytes, start: int, decrypt: Callable[[bytes], bytes] = bytes) -> tuple[Any, int]:
    """The object that begins at `start`, and where it ends."""
    unclosed: list[list[Any]] = []
    value: Any
    for match in _TOKEN.finditer(data, start):
        kind, token = match.lastgroup, match[0]
        if kind == "name":
            value = name_of(token)
        elif kind == "reference":
            value = Reference(int(match[kind]))
        elif kind == "number":
            value = float(token) if b"." in token or len(token) > 20 else int(token)
        elif kind == "string":
            value = decrypt(string_of(token))
        elif kind == "open":
            if len(unclosed) == MAX_NESTING:
                raise ValueError(f"an object is nested over {MAX_NESTING} deep")
            unclosed.append([])
            continue
        elif kind == "close" and unclosed:
            value = items = unclosed.pop()
            if token == b">>":
                value = {k: v for k, v in zip(items[::2], items[1::2]) if type(k) is str}
        elif kind == "word" and token != b"endobj":
            value = {b"true": True, b"false": False}.get(token)
        elif kind:
            return None, match.start()
        else:
            continue  # a comment
        if not unclosed:
            return value, match.end()
        unclosed[-1].append(value)
    return None, len(data)


def name_of(token: bytes) -> str:
    if b"#" in token:
        token = re.sub(rb"#([0-9A-Fa-f]{2})", lambda match: unhexlify(match[1]), token)
    return token[1:].decode("latin-1")


def string_of(token: bytes) -> bytes:
    """From a string as it is written, in round or in angle brackets."""
    if token[:1] == b"<":
        return from_hex(token)
    return _ESCAPE.sub(_unescaped, token[1:-1]) if b"\\" in token else token[1:-1]


def from_hex(data: bytes) -> bytes:
    digits = data.translate(None, b"<> \t\r\n\f\v\0")
    return unhexlify(digits + b"0" if len(digits) % 2 else digits)


def text_of(string: Any) -> str:
    """Of a string that is meant for people, such as a title or a comment."""
    if not isinstance(string, bytes):
        return ""
    if string.startswith((b"\xfe\xff", b"\xff\xfe")):
        return string.decode("utf-16", "ignore")
    if string.startswith(b"\xef\xbb\xbf"):
        return string.decode("utf-8-sig", "ignore")
    return string.decode("latin-1").translate(_DOCUMENT_ENCODING)


def _unescaped(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8) & 255]) if code[0] in b"01234567" else _ESCAPED.get(code, code)
