"""The few marks that every picture is made of. It notes where each went, for hovering."""

import math
import re
import weakref
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.stepping.pictures.forms import POINT, Patch, Ruler
from lstmgui.stepping.trace import Trace
from lstmgui.ui.step.lettering import CENTRE, LEFT, RIGHT, Lettering, Line, TextRun, symbols
from lstmgui.ui.step.linked_text import tint
from lstmgui.ui.step.painting import NO_PEN, colour_of, inks
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.widgets.colour_maps import Scale

MOST_UNITS_WITH_DIGITS = 8
UNDER_DIGITS = 0.55  # the strength of a colour that has text on it
FRAME = 1.4  # pixels
SMOOTH = QPainter.RenderHint.Antialiasing
LEAST_TILE = 7  # pixels; smaller cells are drawn without gaps


class DrawnGrid(NamedTuple):
    area: QRectF
    patch: Patch
    picks: bool  # hovering over it chooses the place that the picture works out

    def cell(self, row: int, column: int) -> QRectF:
        rows, columns = self.patch.values.shape
        width, height = self.area.width() / columns, self.area.height() / rows
        return QRectF(self.area.left() + column * width, self.area.top() + row * height, width, height)

    def column(self, column: int) -> QRectF:
        return self.cell(0, column) | self.cell(len(self.patch.values) - 1, column)

    def row(self, row: int) -> QRectF:
        return self.cell(row, 0) | self.cell(row, self.patch.values.shape[1] - 1)

    def under(self, point: QPointF) -> tuple[int, int]:
        rows, columns = self.patch.values.shape
        row = int((point.y() - self.area.top()) / self.area.height() * rows)
        column = int((point.x() - self.area.left()) / self.area.width() * columns)
        return min(row, rows - 1), min(column, columns - 1)


class DrawnBar(NamedTuple):
    area: QRectF
    label: str
    value: float
    unit: float  # pixels for a value of 1
    lane: QRectF  # where hovering finds it
    colour: str
    is_upright: bool = False


class Span(NamedTuple):
    """Maps values to pixels along one direction."""

    zero: float
    unit: float

    @classmethod
    def fitting(cls, values: Array | list[float], start: float, end: float) -> "Span":
        """The least value, or 0, lies at `start`, and the greatest at `end`."""
        finite = np.asarray(values, float)
        finite = finite[np.isfinite(finite)]
        low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
        if high - low < 1e-300:
            return cls((start + end) / 2, 0)
        unit = (end - start) / (high - low)
        return cls(start - low * unit, unit)

    def at(self, value: float) -> float:
        return self.zero + value * self.unit


@cache
def _lettering(size: int, smallest: int) -> Lettering:
    return Lettering(size, smallest)


@lru_cache(maxsize=64)
def _gaps(left: float, top: float, width: float, height: float, rows: int, columns: int) -> list[QRectF]:
    """Between the cells of a grid."""
    upright = [QRectF(left + k * width / columns - 0.5, top, 1, height) for k in range(1, columns)]
    lying = [QRectF(left, top + k * height / rows - 0.5, width, 1) for k in range(1, rows)]
    return upright + lying


def line_height() -> int:
    return round(font_px(11) * 1.28)


def short(value: float) -> str:
    """For a cell of a matrix."""
    if 0.01 <= abs(value) < 10:
        return f"{value:.2f}".replace("-", "−")
    if 0 < abs(value) < 0.01:
        return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    return number(value, 3)


def windowed(patch: Patch, columns: slice) -> Patch:
    if patch.across is POINT:
        return patch
    lit = patch.across.lit - columns.start
    across = replace(patch.across, places=patch.across.places[columns], lit=lit)
    return replace(patch, values=patch.values[:, columns], across=across)


class Canvas:
    def __init__(self, painter: QPainter, trace: Trace, pointed: tuple[int | None, int | None]) -> None:
        """`pointed` is the row and the column of the result that the pointer has chosen."""
        self.painter = painter
        self.trace: Trace = weakref.proxy(trace)  # a canvas outlives its painting, and must not keep a trace
        self.theme = colours()
        self._pointed = pointed
        self.type = _lettering(font_px(11), font_px(1))
        self._digits = _lettering(font_px(10), font_px(1))
        self.line = line_height()
        self.gap = px(4)
        self.wants_digits = trace.sizes["H"] <= MOST_UNITS_WITH_DIGITS
        self.digit_height = self._digits.size + 1
        self.number_width = self.type.width("−8.88e−8", bold=True) + self.gap
        self.grids: list[DrawnGrid] = []
        self.bars: list[DrawnBar] = []
        self.lit: list[QRectF] = []
        self.point: QPointF | None = None  # the chosen one on a curve
        self.notes: list[tuple[QRectF, str]] = []  # other tooltips, as plain text

    def chosen_row(self, ruler: Ruler) -> int:
        return _position(ruler, self._pointed[0])

    def chosen_column(self, ruler: Ruler) -> int:
        return _position(ruler, self._pointed[1])

    def digit_width(self, *patches: Patch) -> float:
        """Of a cell that can show any of their numbers."""
        sizes = np.abs(np.concatenate([patch.values.ravel() for patch in patches]))
        is_plain = np.all((sizes == 0) | np.isinf(sizes) | ((sizes >= 0.01) & (sizes < 100)))
        return self._digits.width("−0.00" if is_plain else "−4e−4") + px(4)

    def formula(self, label: str, sign: str = "") -> Line:
        """Each tensor in its own colour."""
        runs = [TextRun(f"{sign} ", self.theme.muted)] if sign and sign != "," else []
        for part in re.findall(r"[A-Za-z_]+|[^A-Za-z_]+", label):
            runs += symbols(part, tint(self.trace, part))
        return tuple(runs)

    def element(self, vector: Patch, column: int) -> Line:
        """Such as f[3] = 0.94."""
        place = TextRun(f"[{vector.across.name(column)}] = ", self.theme.muted)
        value = TextRun(number(vector.at(0, column), 3), self.theme.text, bold=True)
        return *self.formula(vector.label), place, value

    def dimensions(self, *rulers: Ruler) -> Line:
        runs = []
        for ruler in rulers:
            colour = self.theme.dimensions.get(ruler.dimension[-1:], self.theme.muted)
            runs += [TextRun("×", self.theme.muted), TextRun(ruler.dimension, colour)]
        return tuple(runs[1:])

    def write(self, area: QRectF, line: Line, align: float = CENTRE) -> bool:
        """Only if it fits."""
        fits = self.type.width(line) <= area.width() + 1
        if fits:
            self.type.draw(self.painter, area, line, align)
        return fits

    def say(self, area: QRectF, *texts: str, align: float = CENTRE) -> None:
        """The first of these that fits, quietly."""
        for text in texts:
            if self.write(area, (TextRun(text, self.theme.muted),), align):
                return

    def figure(self, area: QRectF, value: float, align: float = LEFT, bold: bool = False) -> None:
        self.type.write_once(self.painter, area, TextRun(number(value, 3), self.theme.text, bold), align)

    def token(self, area: QRectF, text: str, lit: bool, align: float = RIGHT) -> None:
        self.type.write(self.painter, area, text, self.theme.text if lit else self.theme.muted, align, lit)

    def fill(self, area: QRectF, colour: str | QColor) -> None:
        self.painter.fillRect(area, colour_of(colour) if isinstance(colour, str) else colour)

    def colour_of_share(self, label: str) -> str:
        """A gate's own, and otherwise that of a positive number."""
        gates = (self.trace.cell.gate(name) for name in re.findall(r"[A-Za-z_]+", label))
        return next((self.theme.gates[gate.colour] for gate in gates if gate), self.theme.positive)

    def colour_of_sign(self, value: float) -> str:
        return self.theme.negative if value < 0 else self.theme.positive

    def scale(self, patch: Patch) -> Scale:
        if patch.is_share:
            return Scale.rising(self.colour_of_share(patch.label))
        return Scale.signed(patch.reach)

    def grid(self, area: QRectF, patch: Patch, picks: bool = False) -> DrawnGrid:
        drawn = DrawnGrid(area, patch, picks)
        self.grids.append(drawn)
        rows, columns = patch.values.shape
        width, height = area.width() / columns, area.height() / rows
        digits = self.wants_digits and height >= self.digit_height and width >= self.digit_width(patch) - 0.01
        pixels = self.scale(patch).rgba(np.where(np.isfinite(patch.values), patch.values, np.nan)).tobytes()
        painter = self.painter
        painter.setRenderHint(SMOOTH, False)
        painter.setOpacity(UNDER_DIGITS if digits else 1)
        painter.drawImage(area, QImage(pixels, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888))
        painter.setOpacity(1)
        self._part_cells(area, rows, columns)
        painter.setRenderHint(SMOOTH)
        if digits:
            for (row, column), value in np.ndenumerate(patch.values):
                self._digit(drawn.cell(row, column), value)
        return drawn

    def _part_cells(self, area: QRectF, rows: int, columns: int) -> None:
        if area.width() / columns >= LEAST_TILE and area.height() / rows >= LEAST_TILE:
            self.painter.setPen(NO_PEN)
            self.painter.setBrush(inks(self.theme.card)[1])
            self.painter.drawRects(_gaps(area.x(), area.y(), area.width(), area.height(), rows, columns))

    def _digit(self, cell: QRectF, value: float) -> None:
        line = (TextRun(short(value), self.theme.text),)
        if math.isfinite(value) and self._digits.width(line) <= cell.width() - 2:
            self._digits.draw(self.painter, cell, line)

    def light(self, area: QRectF) -> None:
        """A frame that lies outside the area, so that even a thin column keeps its colours."""
        self.lit.append(area)
        left, top, width, height = area.x(), area.y(), area.width(), area.height()
        sides = [QRectF(x, top, FRAME, height) for x in (left - FRAME, left + width)]
        sides += [QRectF(left - FRAME, y, width + 2 * FRAME, FRAME) for y in (top - FRAME, top + height)]
        self.painter.setPen(NO_PEN)
        self.painter.setBrush(inks(self.theme.text)[1])
        self.painter.drawRects(sides)

    def gate_bands(self, area: QRectF, ruler: Ruler) -> None:
        """Over an axis of gates: each one's name, and a stripe in its colour."""
        owners = ruler.places * len(ruler.gates) // ruler.size
        width = area.width() / len(owners)
        for k, name in enumerate(ruler.gates):
            first, end = np.searchsorted(owners, (k, k + 1)).tolist()
            if first < end:
                band = QRectF(area.left() + first * width, area.top(), (end - first) * width, area.height())
                self.fill(QRectF(band.left() + 1, band.bottom() - 3, band.width() - 2, 2), self._gate(name))
                self.write(band.translated(0, -4), self.formula(name))

    def gate_stripes(self, area: QRectF, ruler: Ruler) -> None:
        """The same beside an upright axis."""
        for k, name in enumerate(ruler.gates):
            height = area.height() / len(ruler.gates)
            self.fill(QRectF(area.left(), area.top() + k * height + 0.5, 2, height - 1), self._gate(name))

    def _gate(self, name: str) -> str:
        return self.theme.signal(self.trace.cell, name)

    def bar(
        self, lane: QRectF, span: Span, label: str, value: float, start: float = 0, colour: str = ""
    ) -> None:
        """Lying in its lane, from `start` on."""
        if math.isfinite(start + value):
            inset = lane.height() * 0.14 if lane.height() > 4 else 0
            area = QRectF(span.at(start), lane.top() + inset, value * span.unit, lane.height() - 2 * inset)
            colour = colour or self.colour_of_sign(value)
            self._bar(DrawnBar(area.normalized(), label, value, span.unit, lane, colour))

    def upright_bar(self, lane: QRectF, span: Span, label: str, value: float, start: float = 0) -> None:
        if math.isfinite(start + value):
            inset = lane.width() * 0.14 if lane.width() > 4 else 0
            area = QRectF(lane.left() + inset, span.at(start), lane.width() - 2 * inset, value * span.unit)
            colour = self.colour_of_sign(value)
            self._bar(DrawnBar(area.normalized(), label, value, -span.unit, lane, colour, is_upright=True))

    def _bar(self, bar: DrawnBar) -> None:
        self.bars.append(bar)
        self.fill(bar.area, bar.colour)

    def gauge(self, lane: QRectF, label: str, value: float, colour: str) -> None:
        """A share, in a track from 0 to 1."""
        inset = lane.height() * 0.14
        self.fill(lane.adjusted(0, inset, 0, -inset), self.theme.window)
        self.bar(lane, Span(lane.left(), lane.width()), label, value, colour=colour)

    def rule(self, x: float, top: float, bottom: float, colour: str = "") -> None:
        if math.isfinite(x):
            self.fill(QRectF(x - 0.5, top, 1, bottom - top), colour or self.theme.faint)

    def dashes(self, start: QPointF, end: QPointF, colour: str) -> None:
        self.painter.setPen(QPen(colour_of(colour), 1, Qt.PenStyle.DashLine))
        self.painter.drawLine(start, end)

    def legend(self, footer: QRectF) -> QRectF:
        """At the right of the footer. Returns what is left of that."""
        end = self.type.width("+") + 3
        area = QRectF(footer.right() - px(38) - 2 * end, footer.top(), px(38) + 2 * end, footer.height())
        ramp = QRectF(area.left() + end, area.center().y() - px(3), px(38), px(7))
        self.painter.fillRect(ramp, Scale.signed().gradient(ramp))
        self.say(area, "−", align=LEFT)
        self.say(area, "+", align=RIGHT)
        self.notes.append((area, tr("Colour shows a number's sign and size. Hover over one to read it.")))
        return footer.adjusted(0, 0, -area.width() - self.gap, 0)

    def tip(self, point: QPointF) -> str:
        """As rich text."""
        for drawn in self.grids:
            if drawn.area.contains(point):
                return _about_cell(drawn.patch, *drawn.under(point))
        for bar in self.bars:
            if bar.lane.contains(point):
                return f"<nobr>{escape(bar.label)} = {number(bar.value)}</nobr>"
        return next((f"<p>{escape(note)}</p>" for area, note in self.notes if area.contains(point)), "")


def _position(ruler: Ruler, place: int | None) -> int:
    found = np.flatnonzero(ruler.places == place)
    return int(found[0]) if len(found) else ruler.lit


def _about_cell(patch: Patch, row: int, column: int) -> str:
    axes = [(ruler, at) for ruler, at in ((patch.down, row), (patch.across, column)) if ruler is not POINT]
    place = ", ".join(ruler.name(at) for ruler, at in axes)
    name = f"{patch.label} [{place}]" if place else patch.label
    lines = [f"{name} = {number(patch.values[row, column])}"]
    if not patch.is_share:
        lines.append(tr("Full colour from ±{size} on.", size=number(patch.reach, 2)))
    return "<br>".join(f"<nobr>{escape(line)}</nobr>" for line in lines)
