"""The encodings that web pages and mail declare, by the labels of WHATWG's Encoding Standard."""

from __future__ import annotations

import codecs

from .failures import Unreadable

# Programs write the name of an old encoding, and mean the larger one that Windows has.
_MEANT = {
    "euc_kr": "cp949", "iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030",
    "gbk": "gb18030", "shift_jis": "cp932", "big5": "cp950", "tis-620": "cp874",
}  # fmt: skip
_LABELS = {
    "windows-949": "cp949",
    "x-windows-949": "cp949",
    "windows-874": "cp874",
    "x-sjis": "cp932",
    "windows-31j": "cp932",
    "x-gbk": "gb18030",
    "iso-8859-8-i": "iso8859-8",
    "unknown-8bit": "utf-8",
}


def codec_for(label: str, name: str) -> str:
    label = label.strip().lower()
    try:
        codec = codecs.lookup(_LABELS.get(label, label)).name
        "".encode(codec)  # which refuses the likes of zlib
    except (LookupError, ValueError):
        raise Unreadable(f"{name} declares the unknown encoding {label[:40]!r}") from None
    return _MEANT.get(codec, codec)
