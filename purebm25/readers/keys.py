"""A file whose text holds a private key is left out, whatever its name."""

from __future__ import annotations

import re
from typing import Iterable, Iterator

from .failures import LeftOut
from .folders import KEYS
from .options import Record

_PRIVATE_KEY = re.compile(
    # In code and settings, its line breaks are escaped or its lines are quoted.
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s\"'+,]|\\[rn]?){0,200}"
    r"(?:[\w+/]{40}|Proc-Type|Version:|Comment:)"
    # After this line comes an empty one, which ends the passage.
    r"|-----BEGIN PGP PRIVATE KEY BLOCK-----\s*$"
)


def without_keys(name: str, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        for value in record.values():
            if isinstance(value, str) and "PRIVATE KEY" in value and _PRIVATE_KEY.search(value):
                raise LeftOut(f"{name} holds a private key", KEYS)
        yield record
