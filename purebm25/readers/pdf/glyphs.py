"""The text of a glyph that is known only by its name, or by its number in Adobe-Korea1."""

from __future__ import annotations

import re
from functools import lru_cache
from html.entities import name2codepoint
from unicodedata import normalize

_PUNCTUATION = dict(
    zip(
        """space exclam quotedbl numbersign dollar percent ampersand quotesingle parenleft
        parenright asterisk plus comma hyphen period slash zero one two three four five six seven
        eight nine colon semicolon less equal greater question at bracketleft backslash
        bracketright asciicircum underscore grave braceleft bar braceright asciitilde""".split(),
        " !\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~",
    )
)
_OTHERS = """quoteleft ‘ quoteright ’ quotedblleft “ quotedblright ” quotesinglbase ‚ quotedblbase „
    guillemotleft « guillemotright » guilsinglleft ‹ guilsinglright › endash – emdash — bullet •
    ellipsis … periodcentered · daggerdbl ‡ section § paragraph ¶ copyright © registered ®
    trademark ™ degree ° plusminus ± multiply × sterling £ Euro € exclamdown ¡ questiondown ¿
    ordfeminine ª ordmasculine º onehalf ½ onequarter ¼ threequarters ¾ fraction ⁄ perthousand ‰
    lessequal ≤ greaterequal ≥ notequal ≠ approxequal ≈ infinity ∞ arrowright → arrowleft ←
    germandbls ß ae æ AE Æ oe œ OE Œ Eth Ð Thorn Þ lslash ł Lslash Ł dcroat đ Dcroat Đ dotlessi ı
    dieresis ¨ circumflex ˆ caron ˇ breve ˘ dotaccent ˙ ring ˚ cedilla ¸ macron ¯ ogonek ˛
    hungarumlaut ˝ sfthyphen \xad ff ff fi fi fl fl ffi ffi ffl ffl""".split()
_NAMED = {
    **{name: chr(code) for name, code in name2codepoint.items()},  # HTML's are Adobe's, mostly
    **_PUNCTUATION,
    **dict(zip(_OTHERS[::2], _OTHERS[1::2])),
    **dict.fromkeys(["nbspace", "nonbreakingspace"], " "),
    **{f"afii{n}": c for n, c in enumerate("АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ", 10017)},
    **{f"afii{n}": c for n, c in enumerate("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", 10065)},
    **{f"afii{57409 + n}": chr(0x621 + n) for n in range(50)},  # Arabic
    **{f"afii{57664 + n}": chr(0x5D0 + n) for n in range(27)},  # Hebrew
}
_ACCENTS = {
    "grave": "\u0300", "acute": "\u0301", "circumflex": "\u0302", "tilde": "\u0303",
    "macron": "\u0304", "breve": "\u0306", "dotaccent": "\u0307", "dieresis": "\u0308",
    "ring": "\u030a", "hungarumlaut": "\u030b", "caron": "\u030c", "commaaccent": "\u0326",
    "cedilla": "\u0327", "ogonek": "\u0328",
}  # fmt: skip
_BY_NUMBER = re.compile(r"uni((?:[0-9A-Fa-f]{4})+)|u(10[0-9A-F]{4}|[0-9A-F]{4,5})")

# Codes from 161 up in StandardEncoding, with a space for those that it leaves out.
_STANDARD = (
    "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß"
)


def base_encoding(name: str) -> dict[int, str]:
    """The text of each code."""
    codec = {"WinAnsiEncoding": "cp1252", "MacRomanEncoding": "mac_roman"}.get(name)
    if codec:
        return dict(enumerate(bytes(range(32, 256)).decode(codec, "replace"), 32))
    ascii = {code: chr(code) for code in range(32, 127)}
    return {**ascii, ord("'"): "’", ord("`"): "‘", **dict(enumerate(_STANDARD, 161))}


def text_of_name(name: str) -> str | None:
    """By the rules of the Adobe Glyph List. None if the name does not tell."""
    parts = list(map(_text_of_part, name.partition(".")[0].split("_")))
    return "".join(parts) if all(parts) else None


def _text_of_part(name: str) -> str:
    if len(name) == 1 and name.isalpha():
        return name
    if name[:1].isalpha() and name[1:] in _ACCENTS:
        return normalize("NFC", name[0] + _ACCENTS[name[1:]])
    if match := _BY_NUMBER.fullmatch(name):
        numbers = re.findall("....", match[1]) if match[1] else [match[2]]
        return "".join([chr(int(number, 16)) for number in numbers])
    if name.endswith(("small", "oldstyle")):
        return _NAMED.get(name := re.sub("small$|oldstyle$", "", name), name[:1]).lower()
    return _NAMED.get(name, "")


@lru_cache(None)
def korea1() -> dict[int, str]:
    """Adobe's Technical Note 5093 numbers KS X 1001's characters in their order, each once."""

    def rows(first: int, last: int) -> str:
        pairs = [bytes([row, cell]) for row in range(first, last + 1) for cell in range(0xA1, 0xFF)]
        texts = [pair.decode("cp949", "replace") for pair in pairs]
        return "".join([text for text in texts if "\ufffd" not in text])

    ascii, syllables = "".join(map(chr, range(32, 127))), rows(0xB0, 0xC8)
    symbols = re.sub("[€®㉾\u3164]", "", rows(0xA1, 0xAC))  # later additions, and a filler
    hanja = re.sub("[\uf900-\ufaff]", "", rows(0xCA, 0xFD))  # second readings
    others = "".join(sorted({*map(chr, range(0xAC00, 0xD7A4))} - {*syllables}))
    starts = {1: ascii, 101: symbols, 1086: syllables, 3436: hanja, 8094: ascii, 9333: others}
    return {cid: char for start, chars in starts.items() for cid, char in enumerate(chars, start)}
