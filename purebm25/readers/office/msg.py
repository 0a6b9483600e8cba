"""Outlook's .msg (MS-OXMSG): a compound file with a stream for each property of a message."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone
from functools import partial
from struct import iter_unpack
from typing import Iterable, Iterator

from ..blocks import Block, paragraphs
from ..charsets import codec_for
from ..failures import parsing
from ..mail import Mail, records_of
from ..members import read_member, within
from ..options import Record
from ..source import Source
from ..webpage import blocks_of
from .compound import CompoundFile

# Properties, by their ids in MS-OXPROPS.
_SUBJECT, _BODY, _RTF, _HTML = 0x0037, 0x1000, 0x1009, 0x1013
_SENDER, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_SHOWN_PEOPLE = {"to": 0x0E04, "cc": 0x0E03, "bcc": 0x0E02}
_RECIPIENT_KIND, _RECIPIENT_ADDRESSES = 0x0C15, (0x39FE, 0x3003)
_SENT, _DELIVERED = 0x0039, 0x0E06
_CODE_PAGE, _BODY_CODE_PAGE = 0x3FFD, 0x3FDE
_ATTACHED, _FILE_NAMES = 0x3701, (0x3707, 0x3704, 0x3001)
# Bytes before the properties of fixed size.
_TOP_HEAD, _INNER_HEAD, _OTHER_HEAD = 32, 24, 8


def read(source: Source) -> Iterator[Record]:
    with parsing(source.name):
        data = source.read()
        source.budget.room(len(data))
        message = _Storage(source, CompoundFile(data), "", _TOP_HEAD, source.encoding or "utf-8")
        yield from _message(source, message)


class _Storage:
    """The properties of a message, a recipient or an attachment."""

    def __init__(
        self, source: Source, file: CompoundFile, folder: str, head: int, codec: str
    ) -> None:
        self.source, self.file, self.folder = source, file, folder
        table = self._stream("__properties_version1.0")[head:]
        rows = iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self.numbers = dict(rows)
        self.codec = self.codec_of(_CODE_PAGE) or self.codec_of(_BODY_CODE_PAGE) or codec

    def codec_of(self, key: int) -> str:
        page = self.numbers.get(key, 0) & 0xFFFF
        labels = {
            65001: "utf-8",
            51949: "cp949",
            20127: "ascii",
            28591: "latin-1",
            50220: "iso2022_jp",
            50225: "iso2022_kr",
        }
        return (
            codec_for(labels.get(page, f"cp{page}"), self.source.name)
            if page not in (0, 1200)
            else ""
        )

    def binary(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04x}0102")

    def text(self, *keys: int) -> str:
        """The first of these that it has."""
        for key in keys:
            wide, narrow = (
                self._stream(f"__substg1.0_{key:04x}{kind}") for kind in ("001f", "001e")
            )
            if text := wide.decode("utf-16-le", "replace") or narrow.decode(self.codec, "replace"):
                return text.rstrip("\0")
        return ""

    def children(self, kind: str) -> list[_Storage]:
        pattern = re.compile(re.escape(self.folder) + f"__{kind}_version1.0_#\\w+/")
        folders = sorted({found[0] for found in map(pattern.match, self.file.streams) if found})
        return [self.child(folder, _OTHER_HEAD) for folder in folders]

    def child(self, folder: str, head: int) -> _Storage:
        return _Storage(self.source, self.file, folder, head, self.codec)

    def _stream(self, name: str) -> bytes:
        data = (
            self.file.stream(self.folder + name) if self.folder + name in self.file.streams else b""
        )
        self.source.budget.spend(len(data))  # streams may share their sectors
        return data


def _message(source: Source, message: _Storage) -> Iterator[Record]:
    people = {"from": f"{message.text(_SENDER)} {_address(message, _SENDER_ADDRESSES)}".strip()}
    people.update({key: message.text(shown) for key, shown in _SHOWN_PEOPLE.items()})
    for recipient in message.children("recip"):
        key = {2: "cc", 3: "bcc"}.get(recipient.numbers.get(_RECIPIENT_KIND, 1) & 3, "to")
        people[key] = f"{people[key]} {_address(recipient, _RECIPIENT_ADDRESSES)}".strip()
    ticks = message.numbers.get(_SENT) or message.numbers.get(_DELIVERED)  # of 100 nanoseconds
    date = (
        datetime(1601, 1, 1, tzinfo=timezone.utc) + timedelta(seconds=ticks // 10**7)
        if ticks
        else None
    )
    yield from records_of(
        source, Mail(message.text(_SUBJECT), people, date, _body(source, message))
    )

    for attachment in message.children("attach"):
        name, inner = (
            attachment.text(*_FILE_NAMES),
            f"{attachment.folder}__substg1.0_{_ATTACHED:04x}000d/",
        )
        if f"{inner}__properties_version1.0" in message.file.streams:
            name = f"{name or 'message'}.msg"
            own = source._replace(name=f"{source.name}/{name}")
            records = _message(own, message.child(inner, _INNER_HEAD))
            yield from (within(source.name, name, record) for record in records)
        elif data := attachment.binary(_ATTACHED):
            yield from read_member(source, name, len(data), partial(bytes, data))


def _address(storage: _Storage, keys: Iterable[int]) -> str:
    """An Exchange server's own kind of address is of no use to a reader."""
    return next((f"<{text}>" for text in map(storage.text, keys) if "@" in text), "")


def _body(source: Source, message: _Storage) -> Iterable[Block]:
    codec = message.codec_of(_BODY_CODE_PAGE) or message.codec
    if page := message.binary(_HTML).decode(codec, "replace") or message.text(_HTML):
        return blocks_of(page, source)
    text = message.text(_BODY)
    if not text and message.binary(_RTF):
        source.notice(f"{source.name} has its body only as RTF, which is not read; save it as .eml")
    return paragraphs(text.splitlines())
