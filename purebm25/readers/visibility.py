"""Whether a browser shows an HTML element: by its attributes, its style, and plain style rules."""

from __future__ import annotations

import re
from typing import Mapping, NamedTuple

_DECLARATION = re.compile(r"(?:^|;|\*/)\s*(display|visibility)\s*:\s*([\w-]+)")
_PLAIN_SELECTOR = re.compile(r"\w*[.#][\w-]+|(?!html|body)\w+")  # a page hides until it has loaded
_IN_SVG = ("svg", "g", "text", "tspan")


class Shown(NamedTuple):
    is_displayed: bool
    is_visible: bool | None  # None if it is as the element around it


class Styles:
    """A page's rules for one tag, class or id. Those for some screens or for print do not count."""

    def __init__(self, html: str) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        for sheet in re.split(r"(?i)<style\b", html)[1:]:
            tag, _, rest = sheet.partition(">")
            if "media" not in tag.lower() or re.search(r"(?i)\b(all|screen)\b", tag):
                self._read(re.split(r"(?i)</style", rest)[0])

    def of(self, tag: str, attributes: Mapping[str, str]) -> Shown:
        is_hidden = attributes.get("hidden", "until-found").lower() != "until-found"
        is_closed = tag == "dialog" and "open" not in attributes
        style = dict(attributes) if tag in _IN_SVG else {}  # where these are attributes too
        if is_hidden or is_closed:
            style["display"] = "none"
        if self._rules:
            style.update(self._rules.get(tag, {}))
            names = [
                *[f".{name}" for name in attributes.get("class", "").split()],
                f"#{attributes.get('id')}",
            ]
            for selector in [selector for name in names for selector in (name, tag + name)]:
                style.update(self._rules.get(selector, {}))
        if "style" in attributes:
            style.update(_DECLARATION.findall(attributes["style"].lower()))
        visible = {"visible": True, "hidden": False, "collapse": False}.get(
            style.get("visibility", "")
        )
        return Shown(style.get("display") != "none", visible)

    def _read(self, sheet: str) -> None:
        plain, _, rest = sheet.partition("/*")
        sheet = plain + "".join([piece.partition("*/")[2] for piece in rest.split("/*")])
        depth, selectors, shown = 0, "", set()
        for text, brace in re.findall(r"([^{}]*)([{}]|$)", sheet.replace("<!--", "")):
            if brace == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2]
                continue
            style = dict(_DECLARATION.findall(text.lower()))
            for selector in map(str.strip, selectors.split(",")) if style else ():
                if depth == 1 and _PLAIN_SELECTOR.fullmatch(selector):
                    self._rules.setdefault(selector, {}).update(style)
                elif style.get("display", "none") != "none" or style.get("visibility") == "visible":
                    shown.update(re.findall(r"[.#]?[\w-]+", selector))
            depth, selectors = max(0, depth - 1), ""
        for name in shown:  # as a tab is, or a menu on a wide screen
            self._rules.pop(name, None)
