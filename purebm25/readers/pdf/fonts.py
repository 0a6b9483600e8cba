"""A font, as far as text needs one: what each code of a string says, and how wide it is (9.5)."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, Callable, Iterator, NamedTuple, Sequence
from unicodedata import normalize

from .bidi import in_visual_order
from .cmaps import Ranges, codec_of, parse_cmap
from .glyphs import base_encoding, korea1, text_of_name
from .objects import Objects, Stream

UNKNOWN = "\ufffd"  # the text of a glyph that has no way to Unicode

_NO_TEXT = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff\U000f0000-\U0010ffff]")
_LIGATURE = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # and shapes of other letters
_OWN_CODE = re.compile(rb"dup\s+(\d{1,3})\s*/([^\s/]+)\s+put")
_SYMBOLS = re.compile("(?i)dings|dingbats|^(.*\\+)?symbol")

# ASCII's widths in the standard fonts, which a file need not list: a digit of base 36 for each.
_HELVETICA = (
    "aadkkwo7ccelacaakkkkkkkkkkaalllkzooqqomsqaiokuqs"
    "osqomqoyoomaaahkckkikkakk88i8ukkkkciakiqiiic9cl"
)  # fmt: skip
_TIMES = (
    "9cfiius6ccik9c9aiiiiiiiiiiaakkkgxqooqmkqqceqmwqq"
    "kqokmqqyqqmcachicgigigciiaaiasiiiiceaiiqiigh7hj"
)  # fmt: skip


class Glyph(NamedTuple):
    text: str
    width: float  # as a share of the size
    is_space: bool = False  # whether word spacing applies


class Font(NamedTuple):
    codes: Callable[[bytes], Sequence[Any]]  # cuts a string
    glyph: Callable[[Any], Glyph]  # of a code
    is_vertical: bool = False
    scale: float = 1.0  # of its letters against its size, which a Type 3 font may change


def load_font(objects: Objects, font: Any) -> Font:
    is_composite = objects.get(font, "Subtype") == "Type0"
    loaded = _composite(objects, font) if is_composite else _simple(objects, font)
    return loaded._replace(glyph=lru_cache(None)(loaded.glyph))


def cleaned(text: str | None) -> str:
    """The text of one glyph, ready to be set beside others from left to right."""
    if text is None or _NO_TEXT.search(text):
        return UNKNOWN
    return in_visual_order(_LIGATURE.sub(lambda match: normalize("NFKC", match[0]), text))


def _simple(objects: Objects, font: Any) -> Font:
    """A byte is a code."""
    to_unicode = parse_cmap(objects.content(objects.get(font, "ToUnicode")))
    texts, unit, scale = _encoding(objects, font), 0.001, 1.0
    widths = dict(enumerate(objects.items(font, "Widths"), objects.get(font, "FirstChar") or 0))
    missing = objects.get(font, "FontDescriptor", "MissingWidth") or 0
    if not widths:
        widths, missing = _standard_widths(str(objects.get(font, "BaseFont")))
    if matrix := objects.items(font, "FontMatrix"):
        # Its size says nothing of a Type 3 font, but a letter is about half as wide as it is high.
        unit, used = matrix[0], sorted(filter(None, widths.values())) or [0]
        guess = 2 * abs(unit) * used[len(used) // 2]
        scale = guess if guess and not 0.4 < guess < 2.5 else 1.0

    def glyph(code: int) -> Glyph:
        text = cleaned(to_unicode.text(code))
        text = cleaned(texts.get(code)) if text == UNKNOWN else text
        return Glyph(text, unit * (widths.get(code, missing) or 0), code == 32)

    return Font(bytes, glyph, False, scale)


def _encoding(objects: Objects, font: Any) -> dict[int, str | None]:
    encoding, kind = objects.get(font, "Encoding"), objects.get(font, "Subtype")
    base = encoding if isinstance(encoding, str) else objects.get(encoding, "BaseEncoding")
    if _SYMBOLS.search(str(objects.get(font, "BaseFont"))):
        texts: dict[int, str | None] = dict.fromkeys(range(256), " ")
    elif base:
        texts = {**base_encoding(base)}
    elif kind == "TrueType":
        # A subset that numbers its glyphs as they come has no encoding, whatever they look like.
        is_embedded = objects.get(font, "FontDescriptor", "FontFile2") is not None
        is_renumbered = is_embedded and objects.get(font, "FirstChar") != 32
        texts = {} if is_renumbered else {**base_encoding("WinAnsiEncoding")}
    else:
        texts = _built_in(objects, font) or {**base_encoding("StandardEncoding")}
    code = 0
    for item in objects.items(encoding, "Differences"):
        if isinstance(item, str):
            # TeX's bitmap fonts name each glyph by its code.
            is_numbered = kind == "Type3" and item == f"a{code}"
            texts[code] = _tex_text(code) if is_numbered else text_of_name(item)
            code += 1
        else:
            code = item
    return texts


def _tex_text(code: int) -> str | None:
    ligatures = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 27: "ff", 28: "fi", 29: "fl"}
    return chr(code) if 32 <= code < 127 or 192 <= code < 255 else ligatures.get(code)


def _built_in(objects: Objects, font: Any) -> dict[int, str | None]:
    """A Type 1 program lists its own encoding in clear text."""
    program = objects.content(objects.get(font, "FontDescriptor", "FontFile"))
    listed = _OWN_CODE.findall(program.partition(b"eexec")[0])
    return {int(code): text_of_name(name.decode("latin-1")) for code, name in listed}


def _standard_widths(name: str) -> tuple[dict[int, float], float]:
    """And the width of any other glyph."""
    if "Courier" in name:
        return {}, 600
    unit = 1000 / 36 * (1.06 if "Bold" in name else 1)
    digits = _TIMES if "Times" in name else _HELVETICA
    return {code: unit * int(digit, 36) for code, digit in enumerate(digits, 32)}, 18 * unit


def _composite(objects: Objects, font: Any) -> Font:
    """A code is one or more bytes, and picks a glyph by its number, the CID."""
    encoding = objects.get(font, "Encoding")
    inner = next(iter(objects.items(font, "DescendantFonts")), None)
    name = str(objects.get(encoding, "UseCMap") if isinstance(encoding, Stream) else encoding)
    cids = parse_cmap(objects.content(encoding))
    to_unicode = parse_cmap(objects.content(objects.get(font, "ToUnicode")))
    is_vertical = name.endswith("-V") or objects.get(encoding, "WMode") == 1
    widths = Ranges(() if is_vertical else _width_rows(objects, inner))
    usual = objects.get(inner, "DW")
    usual = 1000 if usual is None or is_vertical else usual
    codec = codec_of(name)
    is_korean = objects.get(inner, "CIDSystemInfo", "Ordering") == b"Korea1"
    is_unicode = objects.get(font, "ToUnicode") in ("Identity-H", "Identity-V")

    def glyph(data: bytes) -> Glyph:
        code = int.from_bytes(data, "big")
        cid, text = cids.cid(code) or code, cleaned(to_unicode.text(code))
        if text == UNKNOWN and (codec or is_unicode):
            text = cleaned(data.decode(codec or "utf-16-be", "replace"))
        elif text == UNKNOWN and is_korean:
            text = cleaned(korea1().get(cid))
        width = widths.find(code - 31 if codec and code < 127 else cid)[0]
        if codec and (code >= 127 or width is None):  # its CID would take the whole table
            width = 500 if code < 127 else usual
        return Glyph(text, (usual if width is None else width) / 1000, data == b" ")

    pattern = _pattern_of(codec) if codec else cids.code_pattern()
    return Font(re.compile(pattern, re.DOTALL).findall, glyph, is_vertical)


def _pattern_of(codec: str) -> bytes:
    """Matches one character."""
    return {
        "utf-16-be": rb"[\xd8-\xdb]...|..",
        "utf-32-be": rb"....",
        "utf-8": rb".[\x80-\xbf]{0,3}",
        "cp932": rb"[\x81-\x9f\xe0-\xfc].|.",
        "gb18030": rb"[\x81-\xfe](?:[0-9]..|.)|.",
    }.get(codec, rb"[\x81-\xfe].|.")


def _width_rows(objects: Objects, font: Any) -> Iterator[tuple[int, int, float]]:
    items = iter(objects.items(font, "W"))
    for low, following in zip(items, items):
        if isinstance(following, list):
            objects.budget.spend(len(following))
            for cid, width in enumerate(objects.items(following), low):
                yield cid, cid, width
        else:
            yield low, following, next(items, 0)
