"""Carrying out a page's operators (8.2, 9.4), to learn which text is drawn where."""

from __future__ import annotations

import re
from functools import lru_cache
from math import atan2, degrees, hypot
from typing import Any, Callable, NamedTuple

from ..failures import Unreadable
from .bidi import in_visual_order
from .fonts import Font, load_font
from .objects import Objects
from .operands import (
    IDENTITY,
    OPERATION,
    Matrix,
    last_name,
    matrix_of,
    numbers_in,
    strings_in,
    times,
)
from .pages import Page, is_switched_off
from .syntax import parse, text_of

MAX_FORM_DEPTH = 30
MAX_SAVED = 1000  # states; the standard allows for 28
MAX_RUNS = 500_000  # on one page
WIDE_SPACING = 0.1  # of the size, from which the spacing of characters may stand for a space

_HIDDEN_FLAGS = 2 | 32  # of an annotation: Hidden and NoView


class Run(NamedTuple):
    """Glyphs that were drawn in one go. Its place is as if the page were turned to read it."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    angle: int  # in degrees


class Drawing:
    """What one page has."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.invisible: list[Run] = []  # as text over a scan is
        self.hidden: list[Run] = []  # in a layer that is off, or beyond the page's edge
        self.comments: list[str] = []
        self.pictured = 0.0  # the share of the page that pictures cover


class _State:
    """What `q` saves and `Q` brings back."""

    matrix = IDENTITY
    font: Font
    size = 1.0
    character_spacing = word_spacing = leading = rise = 0.0
    stretch = 1.0
    is_invisible = False

    def copy(self) -> _State:
        state = _State()
        state.__dict__.update(self.__dict__)
        return state


class _Mark(NamedTuple):
    """Marked content that is still open."""

    was_hidden: bool
    actual_text: str | None  # which stands for all its glyphs
    first_run: int


class Painter:
    """Draws the pages of one document, one after another."""

    def __init__(self, objects: Objects, catalog: Any) -> None:
        self._objects, self._catalog = objects, catalog
        self._fonts: dict[int, Font] = {}
        self._strings_in = lru_cache(2000)(strings_in)  # many files draw each glyph by itself
        self._forms: dict[int, bytes] = {}
        self._operators: dict[bytes, Callable[[bytes], None]] = {
            b"q": self._save,
            b"Q": self._restore,
            b"cm": self._transform,
            b"BT": lambda _: self._start_line(IDENTITY),
            b"Tm": lambda operands: self._start_line(matrix_of(numbers_in(operands, 6))),
            b"Td": lambda operands: self._move(*numbers_in(operands, 2)),
            b"TD": self._move_and_lead,
            b"T*": self._next_line,
            b"Tf": self._set_font,
            b"Tc": self._setter("character_spacing", float),
            b"Tw": self._setter("word_spacing", float),
            b"TL": self._setter("leading", float),
            b"Ts": self._setter("rise", float),
            b"Tz": self._setter("stretch", lambda percent: percent / 100),
            b"Tr": self._setter("is_invisible", lambda mode: mode == 3),
            b"Tj": self._show,
            b"TJ": self._show,
            b"'": self._show_on_next_line,
            b'"': self._space_and_show,
            b"Do": lambda operands: self._draw_object(self._resource("XObject", operands)),
            b"BMC": self._open_mark,
            b"BDC": self._open_mark,
            b"EMC": self._close_mark,
        }

    def draw(self, page: Page) -> Drawing:
        self._page, self._drawing, self._state = page, Drawing(), _State()
        self._resources, self._is_hidden = page.resources, False
        self._state.font = self._font_of(None)
        self._saved: list[_State] = []
        self._marks: list[_Mark] = []
        self._open_forms: list[int] = []
        self._start_line(IDENTITY)
        first = self._state.copy()
        self._run(b"\n".join(map(self._objects.content, self._objects.items(page.own, "Contents"))))
        for annotation in self._objects.items(page.own, "Annots"):
            self._state = first.copy()
            self._annotate(annotation)
        return self._drawing

    def _run(self, data: bytes) -> None:
        operator_of = self._operators.get
        for operation in OPERATION.finditer(data):
            operator = operation[2]
            if carry_out := operator_of(operator):
                carry_out(operation[1])
            elif operator[:2] == b"BI":
                self._draw_picture()

    # The state

    def _save(self, _: bytes) -> None:
        self._saved.append(self._state.copy())
        if len(self._saved) > 2 * MAX_SAVED:  # some files never restore
            del self._saved[:MAX_SAVED]

    def _restore(self, _: bytes) -> None:
        if self._saved:
            self._state = self._saved.pop()

    def _transform(self, operands: bytes) -> None:
        self._state.matrix = times(matrix_of(numbers_in(operands, 6)), self._state.matrix)

    def _setter(self, name: str, convert: Callable[[float], Any]) -> Callable[[bytes], None]:
        return lambda operands: setattr(self._state, name, convert(*numbers_in(operands, 1)))

    def _set_font(self, operands: bytes) -> None:
        self._state.font = self._font_of(self._resource("Font", operands))
        self._state.size = numbers_in(operands, 1)[0]

    def _font_of(self, font: Any) -> Font:
        if id(font) not in self._fonts:
            self._objects.budget.spend(2000)
            self._fonts[id(font)] = load_font(self._objects, font)
        return self._fonts[id(font)]

    def _resource(self, kind: str, operands: bytes) -> Any:
        return self._objects.get(self._resources, kind, last_name(operands))

    # Text

    def _start_line(self, matrix: Matrix) -> None:
        self._line, self._advance = matrix, 0.0

    def _move(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self._line
        self._start_line((a, b, c, d, x * a + y * c + e, x * b + y * d + f))

    def _move_and_lead(self, operands: bytes) -> None:
        x, y = numbers_in(operands, 2)
        self._state.leading = -y
        self._move(x, y)

    def _next_line(self, _: bytes) -> None:
        self._move(0, -self._state.leading)

    def _show_on_next_line(self, operands: bytes) -> None:
        self._next_line(operands)
        self._show(operands)

    def _space_and_show(self, operands: bytes) -> None:
        spacings = re.split(rb"[(<]", operands)[0]
        self._state.word_spacing, self._state.character_spacing = numbers_in(spacings, 2)
        self._show_on_next_line(operands[len(spacings) :])

    def _show(self, operands: bytes) -> None:
        state, font = self._state, self._state.font
        a, b, c, d, x, y = times(self._line, state.matrix)
        x, y = x + state.rise * c, y + state.rise * d
        size = abs(state.size * font.scale) * hypot(c, d)
        # One unit of advance moves this far across the page and up it.
        across, up = (-c, -d) if font.is_vertical else (a * state.stretch, b * state.stretch)
        unit = hypot(across, up) if state.size >= 0 else -hypot(across, up)
        if not unit or not 0 < size < 1e6:
            return
        origin, baseline = (x * across + y * up) / unit, (y * across - x * up) / unit
        angle = round(degrees(atan2(up / unit, across / unit))) % 360 if up or across < 0 else 0
        pieces = self._pieces(operands)
        if pieces:
            start, end = pieces[0][1], pieces[-1][2]
            runs = self._runs_for(x + start * across, y + start * up, abs((end - start) * unit))
            for text, start, end in pieces:
                runs.append(
                    Run(text, origin + start * unit, origin + end * unit, baseline, size, angle)
                )
            if len(runs) > MAX_RUNS:
                name = self._objects.budget.name
                raise Unreadable(f"{name} is past the limit of {MAX_RUNS:,} texts on a page")

    def _pieces(self, operands: bytes) -> list[tuple[str, float, float]]:
        """Each stretch of text with no gap in it, and the advance at its start and its end."""
        state, at = self._state, self._advance
        size, spacing, word_spacing = state.size, state.character_spacing, state.word_spacing
        codes_of, glyph_of, gap = state.font.codes, state.font.glyph, abs(size) * WIDE_SPACING
        shift = size / (1000 if state.font.is_vertical else -1000)
        gap *= state.font.scale
        pieces, text, start, end = [], "", at, at
        for string, adjustment in self._strings_in(operands):
            at += adjustment * shift
            for letters, width, is_space in map(glyph_of, codes_of(string)):
                if not text:
                    start = at
                elif abs(at - end) > gap:
                    pieces.append((text, start, end))
                    text, start = "", at
                text += letters
                end = at + width * size + word_spacing if is_space else at + width * size
                at = end + spacing
        self._advance = at
        return [*pieces, (text, start, end)] if text else pieces

    def _runs_for(self, x: float, y: float, reach: float) -> list[Run]:
        """The list for text that starts at this point, and is this long."""
        left, bottom, right, top = self._page.box
        is_on_page = left - reach < x < right + reach and bottom - reach < y < top + reach
        if self._is_hidden or not is_on_page:
            return self._drawing.hidden
        return self._drawing.invisible if self._state.is_invisible else self._drawing.runs

    # Marked content, forms and annotations

    def _open_mark(self, operands: bytes) -> None:
        properties = None
        if b"/ActualText" in operands:
            properties = parse(operands, max(0, operands.find(b"<<")))[0]
        elif b"<<" not in operands:
            properties = self._resource("Properties", operands)
        actual = properties and self._objects.get(properties, "ActualText")
        text = text_of(actual) if isinstance(actual, bytes) else None
        self._marks.append(_Mark(self._is_hidden, text, len(self._drawing.runs)))
        if b"/OC" in operands and is_switched_off(self._objects, self._catalog, properties):
            self._is_hidden = True

    def _close_mark(self, _: bytes) -> None:
        if not self._marks:
            return
        self._is_hidden, text, first = self._marks.pop()
        if text is not None and (runs := self._drawing.runs[first:]):
            end = max(run.end for run in runs if run.baseline == runs[0].baseline)
            self._drawing.runs[first:] = [runs[0]._replace(text=in_visual_order(text), end=end)]

    def _draw_picture(self) -> None:
        (a, b, c, d, _, _), (left, bottom, right, top) = self._state.matrix, self._page.box
        self._drawing.pictured += abs(a * d - b * c) / ((right - left) * (top - bottom))

    def _draw_object(self, form: Any) -> None:
        objects = self._objects
        if objects.get(form, "Subtype") == "Image":
            return self._draw_picture()
        if not form or id(form) in self._open_forms or len(self._open_forms) == MAX_FORM_DEPTH:
            return
        if id(form) not in self._forms:
            data = objects.content(form)
            self._forms[id(form)] = data if re.search(b"BT|BI|Do", data) else b""
        objects.budget.spend(100 + len(self._forms[id(form)]))  # forms may draw each other often
        outer = self._state, self._saved, self._marks, self._resources, self._is_hidden
        self._state, self._saved, self._marks = self._state.copy(), [], []
        self._state.matrix = times(matrix_of(objects.items(form, "Matrix")), self._state.matrix)
        self._resources = objects.get(form, "Resources") or self._resources
        self._is_hidden |= is_switched_off(objects, self._catalog, objects.get(form, "OC"))
        self._open_forms.append(id(form))
        self._run(self._forms[id(form)])
        self._open_forms.pop()
        self._state, self._saved, self._marks, self._resources, self._is_hidden = outer

    def _annotate(self, annotation: Any) -> None:
        """A comment is read by its text, and a field of a form by how it looks."""
        get = self._objects.get
        self._objects.budget.spend(100)
        kind, look = get(annotation, "Subtype"), get(annotation, "AP", "N")
        is_off = is_switched_off(self._objects, self._catalog, get(annotation, "OC"))
        self._is_hidden = is_off or bool((get(annotation, "F") or 0) & _HIDDEN_FLAGS)
        text = text_of(get(annotation, "V" if kind == "Widget" else "Contents"))
        corners = self._objects.items(annotation, "Rect")
        if kind in ("Widget", "FreeText") and get(look, "BBox") and len(corners) == 4:
            left, bottom = self._objects.items(look, "BBox")[:2]
            self._state.matrix = (1, 0, 0, 1, min(corners[::2]) - left, min(corners[1::2]) - bottom)
            drawn = len(self._drawing.runs) + len(self._drawing.hidden)
            self._draw_object(look)
            if drawn < len(self._drawing.runs) + len(self._drawing.hidden):
                return
        if text and self._is_hidden:
            self._drawing.hidden.append(Run(text, 0, 0, 0, 1, 0))
        elif text and kind not in ("Link", "Popup"):
            self._objects.budget.spend(len(text))
            self._drawing.comments.append(text)
