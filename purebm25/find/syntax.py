"""The syntax that `find` reads if asked to. Whatever does not fit it is only text."""

from __future__ import annotations

import re
from typing import Collection, NamedTuple, Sequence

from ..text.phrases import squeezed

_ITEM = r'(?:(?<!\S)(?P<sign>[+-]))?{field}(?:["“](?P<phrase>[^"“”]*)["”]|(?P<word>[^\s"“”]+))'


class Item(NamedTuple):
    text: str
    is_phrase: bool = False
    field: str = ""  # the one searched field that must have it


class Clauses(NamedTuple):
    text: str  # the plain words
    required: Sequence[Item] = ()
    barred: Sequence[Item] = ()
    choices: Sequence[Sequence[Item]] = ()  # each counts as one word, which any of its items holds
    required_choices: Sequence[Sequence[Item]] = ()


class _Signed(NamedTuple):
    sign: str
    item: Item

    def is_required(self) -> bool:
        return self.sign == "+" or (
            not self.sign and (self.item.is_phrase or bool(self.item.field))
        )


def split_clauses(text: str, fields: Collection[str]) -> Clauses:
    names = "|".join(map(re.escape, fields))  # before a colon, any other name is only text
    items_in = re.compile(_ITEM.format(field=f"(?:(?P<field>(?i:{names})):)?")).finditer
    found = [_signed(match, fields) for match in items_in(text)]
    plain, required, barred = [], [], []
    choices: list[list[Item]] = []
    required_choices: list[list[Item]] = []
    groups = _joined_by_or([signed for signed in found if squeezed(signed.item.text)])
    for group in groups:
        items = [signed.item for signed in group]
        if len(group) > 1:
            is_required = group[0].sign == "+" or all(signed.is_required() for signed in group)
            (required_choices if is_required else choices).append(items)
        elif group[0].sign == "-":
            barred += items
        elif group[0].is_required():
            required += items
        else:
            plain.append(items[0].text)
    # A space marks the last plain word as finished.
    is_open = plain and groups[-1] == [_Signed("", Item(plain[-1]))] and text.endswith(plain[-1])
    return Clauses(
        " ".join(plain if is_open else [*plain, ""]), required, barred, choices, required_choices
    )


def _signed(match: re.Match[str], fields: Collection[str]) -> _Signed:
    sign, is_phrase = match["sign"] or "", match["word"] is None
    text = match["phrase"] if is_phrase else match["word"]
    field = match["field"] or ""
    if field and field not in fields:  # typed in another letter case
        field = next(name for name in fields if re.fullmatch(re.escape(name), field, re.IGNORECASE))
    if not is_phrase and not re.search(r"\w", text):
        return _Signed("", Item(match[0]))
    return _Signed(sign, Item(text, is_phrase, field))


def _joined_by_or(found: list[_Signed]) -> list[list[_Signed]]:
    """OR in capitals joins its neighbours, unless one of them is barred."""
    groups: list[list[_Signed]] = []
    at = 0
    while at < len(found):
        is_or = found[at] == _Signed("", Item("OR")) and groups and at + 1 < len(found)
        if is_or and "-" not in (groups[-1][0].sign, found[at + 1].sign):
            at += 1
            groups[-1].append(found[at])
        else:
            groups.append([found[at]])
        at += 1
    return groups
