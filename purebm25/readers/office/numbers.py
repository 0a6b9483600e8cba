"""A cell's number as the sheet shows it (ECMA-376 part 1, 18.8.31)."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

# From 27 on they are those of the Chinese, Japanese and Korean versions.
BUILT_IN = {
    **dict.fromkeys([*range(14, 18), *range(27, 32), *range(34, 37), *range(50, 59)], "ymd"),
    **dict.fromkeys([*range(18, 22), 32, 33, 45, 47], "hs"),
    **dict.fromkeys([3, 5, 6, 37, 38, 41, 42], "#,##0"),
    **dict.fromkeys([4, 7, 8, 39, 40, 43, 44], "#,##0.00"),
    1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 22: "ymd hs", 46: "[h]",
}  # fmt: skip
_NO_CODE = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[-+]')
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|.')
_CONDITION = re.compile(r"\[(<=|>=|<|>|=)(-?[\d.]+)\]")
_COMPARISONS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,)}
_DIGITS = ("0", "#", "?")


class Format:
    def __init__(self, code: str, from_1904: bool = False) -> None:
        self._epoch = datetime(1904, 1, 1) if from_1904 else None
        self._signs = _NO_CODE.sub("", code[:255].lower()).split(";")[0]
        self._sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code[:255]):
            if token == ";":
                self._sections.append([])
            else:
                self._sections[-1].append(token)
        self.is_blank = code.strip() == ";;;"  # by which people hide a cell
        # Fractions and powers of ten stay as the plain number, which is what one would type.
        self._is_plain = not re.search("[0#?]", self._signs) and '"' not in code
        self._is_plain |= bool(re.search(r"[?\d]/[?\d]|[0#][eE][-+]", code))

    def read(self, stored: str) -> tuple[str, str]:
        """Its text; and its value, which for an amount is the number without any sign or unit."""
        if "[" in self._signs:
            return (_duration(stored),) * 2
        if re.search("[ydhsm]", self._signs):
            return (_moment(self._epoch, not re.search("[yd]", self._signs), stored),) * 2
        value = stored if stored.isdigit() else f"{float(stored):.15g}"  # Excel shows 15 digits
        if self._is_plain:
            return value, value
        text = self._written(Decimal(value)) or value
        if "%" in self._signs:
            return text, f"{float(stored) * 100:.13g}%"
        is_code = (
            re.search(r"00|[0#]-", self._signs.partition(".")[0].replace(",", "x"))
            or "-" in text[1:]
        )
        return text, text if is_code else value

    def _written(self, number: Decimal) -> str:
        for tokens in self._sections:
            condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
            if (
                condition
                and int(number.compare(Decimal(condition[2]))) in _COMPARISONS[condition[1]]
            ):
                return _filled(tokens, number)
        sections = [
            tokens for tokens in self._sections if not any(map(_CONDITION.fullmatch, tokens))
        ]
        if number < 0 and len(sections) > 1 and "@" not in sections[1]:
            return _filled(sections[1], -number)
        return _filled(sections[0], number) if sections else ""


GENERAL = Format("")


def _filled(tokens: list[str], number: Decimal) -> str:
    """The digits go into the places that the format has for them, from the point outwards."""
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    pieces = [_literal(token, number) for token in tokens]
    if not places:
        return "".join(pieces).strip()
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, token in enumerate(tokens) if token == ","]
    thousands = len([at for at in commas if at > places[-1]])  # each of which divides by 1,000
    scaled = abs(number).scaleb(2 * tokens.count("%") - 3 * thousands)
    whole, _, fraction = (
        f"{scaled.quantize(Decimal(1).scaleb(-len(after)), ROUND_HALF_UP):f}".partition(".")
    )
    whole = whole.lstrip("0")
    if before and len(commas) > thousands:
        pieces[before[0]] = f"{int(whole or 0):,}"
    elif before:
        whole = whole.zfill(
            max([n for n, at in enumerate(reversed(before), 1) if tokens[at] == "0"], default=0)
        )
        for at in reversed(before[1:]):
            whole, pieces[at] = whole[:-1], whole[-1:]
        pieces[before[0]] = whole
    else:
        pieces[point] = whole + "."
    for at, digit in zip(
        after, fraction.rstrip("0").ljust(len([at for at in after if tokens[at] == "0"]), "0")
    ):
        pieces[at] = digit
    return ("-" if number < 0 else "") + "".join(pieces).strip().rstrip(".")


def _literal(token: str, number: Decimal) -> str:
    if token in (*_DIGITS, ",", "@") or token[0] in "_*":
        return ""
    if token[0] == "[":  # a colour or a condition, or a currency as in [$€-407]
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token.lower() == "general":
        return str(number)
    return token.strip('"') if token[0] == '"' else token[-1]


def _duration(stored: str) -> str:
    minutes, seconds = divmod(round(float(stored) * 86400), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _moment(epoch: datetime | None, may_be_time: bool, stored: str) -> str:
    days = float(stored)
    if not 0 <= days < 2_950_000:
        return stored
    # Excel counts a 29 February 1900 that never was.
    start = epoch or datetime(1899, 12, 30 if days >= 60 else 31)
    text = (start + timedelta(seconds=round(days * 86400))).isoformat(" ")
    if days < 1 and may_be_time:
        return text[11:16] if text.endswith(":00") else text[11:]
    return text[:10] if text.endswith(" 00:00:00") else text
