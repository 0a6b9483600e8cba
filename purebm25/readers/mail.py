"""A message in an .eml file: its subject, people, date, body and attachments."""

from __future__ import annotations

import base64
import email
import email.errors
import email.header
import email.utils
import mimetypes
import re
from codecs import BOM_UTF8
from contextlib import suppress
from datetime import datetime, timezone
from email.message import Message
from functools import partial
from typing import Any, Iterable, Iterator, NamedTuple

from .blocks import Block, paragraphs
from .charsets import codec_for
from .failures import Unreadable, parsing
from .members import read_member
from .options import Record
from .passages import to_passages
from .source import Source
from .webpage import blocks_of

MAX_HEADER = 20_000  # characters

_ENCODED_WORD = r"=\?[^?\s]+\?[BbQq]\?[^?]*\?="


class Mail(NamedTuple):
    """What .eml and .msg files have in common."""

    subject: str
    people: dict[str, str]  # by "from", "to", "cc" and "bcc"
    date: datetime | None
    body: Iterable[Block]


def read(source: Source) -> Iterator[Record]:
    with parsing(source.name, email.errors.MessageError):
        message = email.message_from_bytes(source.read().lstrip(BOM_UTF8))
        bodies, attachments = _parts(message)
        date = None
        with suppress(TypeError, ValueError, IndexError):
            date = email.utils.parsedate_to_datetime(str(message["date"]))
        people = {key: _header(source, message, key) for key in ("from", "to", "cc", "bcc")}
        subject = _header(source, message, "subject")
        files = [(part, _file_name(source, part), _content(part)) for part in attachments]
    body = [block for part in bodies for block in _blocks(source, part)]
    yield from records_of(source, Mail(subject, people, date, body))
    for part, name, data in files:
        yield from read_member(_with_charset(source, part), name, len(data), partial(bytes, data))


def records_of(source: Source, mail: Mail) -> Iterator[Record]:
    """The first passage has the people and the date, and every one has them as metadata."""
    facts = {key: names for key, names in mail.people.items() if names}
    lines = [f"{key.capitalize()}: {names}" for key, names in facts.items()]
    if mail.date:
        lines.append(f"Date: {mail.date:%Y-%m-%d %H:%M}")
        facts["date"] = mail.date.replace(tzinfo=mail.date.tzinfo or timezone.utc).isoformat()
    # A heading in the body stands under the subject.
    body = [block._replace(level=block.level and block.level + 1) for block in mail.body]
    blocks = [Block(1, 0, mail.subject), Block(0, 0, "\n".join(lines)), *body]
    numbered = [b._replace(number=n) for n, b in enumerate([b for b in blocks if b.text], 1)]
    for record in to_passages(source.name, numbered, "paragraph", gather=True):
        yield {**record, **{key: value[:300] for key, value in facts.items()}}


def _parts(part: Any) -> tuple[list[Message], list[Message]]:
    """Those that make up its body, and those that are attached."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_text = part.get_content_type() in ("text/plain", "text/html")
        is_body = (
            is_text and part.get_content_disposition() != "attachment" and not part.get_filename()
        )
        return ([part], []) if is_body else ([], [part])
    found = list(map(_parts, part.get_payload()))
    bodies = [own for own, _ in found if own]
    if part.get_content_subtype() == "alternative":
        # The last is the one that a viewer shows, but it may be only a picture of the text.
        bodies = [own for own in bodies if any(map(_has_text, own))][-1:]
    return [body for own in bodies for body in own], [file for _, own in found for file in own]


def _has_text(part: Message) -> bool:
    return bool(re.sub(rb"<[^<>]*>|&nbsp;", b"", _content(part)).strip())


def _with_charset(source: Source, part: Message) -> Source:
    """An attachment's declared encoding comes before the caller's."""
    label = part.get_content_charset()
    if label and label != "us-ascii" and part.get_content_maintype() == "text":
        with suppress(Unreadable):
            reading = source.reading._replace(encoding=codec_for(label, source.name))
            return source._replace(reading=reading)
    return source


def _blocks(source: Source, part: Message) -> Iterable[Block]:
    label = part.get_content_charset()
    if label and label != "us-ascii":
        text = _content(part).decode(codec_for(label, source.name), "replace")
    else:
        text = "".join(source._replace(data=_content(part)).lines())
    if part.get_content_subtype() == "html":
        return blocks_of(text, source)
    if str(part.get_param("delsp")).lower() == "yes":  # a space at a line's end only joins it on
        text = re.sub(r" \r?\n", "", text)
    return paragraphs(text.splitlines())


def _content(part: Any) -> bytes:
    if part.is_multipart():  # a message within this one
        data = b"".join([inner.as_bytes() for inner in part.get_payload()])
        # The standard forbids that, so `email` leaves it, but some programs send it.
        is_base64 = str(part["content-transfer-encoding"]).strip().lower() == "base64"
        return base64.b64decode(data) if is_base64 and b":" not in data else data
    return part.get_payload(decode=True) or b""


def _file_name(source: Source, part: Message) -> str:
    named = Message()
    for key, value in part.raw_items():
        named[key] = _from_bytes(source, value)
    name = _decoded(source, named.get_filename() or "")
    if part.get_content_type() == "message/rfc822" and not name.lower().endswith(".eml"):
        return f"{name or 'message'}.eml"
    return name or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"


def _header(source: Source, message: Any, key: str) -> str:
    values = [value for name, value in message.raw_items() if name.lower() == key]
    return _decoded(source, _from_bytes(source, ", ".join(values)[:MAX_HEADER]))


def _from_bytes(source: Source, value: str) -> str:
    """Bytes beyond ASCII in a header declare no encoding."""
    return value.encode("ascii", "surrogateescape").decode(source.encoding or "utf-8", "replace")


def _decoded(source: Source, value: str) -> str:
    """With its encoded words (RFC 2047) as text, on one line."""

    def decoded(words: re.Match[str]) -> str:
        try:
            pieces: Any = email.header.decode_header(words[0])
            codecs = [codec_for((label or "ascii").partition("*")[0], "") for _, label in pieces]
            return "".join([data.decode(c, "replace") for (data, _), c in zip(pieces, codecs)])
        except (Unreadable, email.errors.HeaderParseError, AttributeError):
            return words[0]  # as a viewer shows it; the rest of the message is sound

    return " ".join(re.sub(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*", decoded, value).split())
