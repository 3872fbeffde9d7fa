"""An axis that is quiet, and can be logarithmic, whole-numbered or labelled with tokens."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.ui.theme import colours, font, font_px, px, quick_font

Ticks = list[tuple[float, list[float]]]
LONGEST_NAME = 10
OVERHANG = 15  # pixels


def short(text: str) -> str:
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def _room(size: float) -> int:
    """For text of the axis, which in presentation mode grows by more than the zoom."""
    return round(size * font_px(10) / 10)


@lru_cache(maxsize=4096)
def _width_of_name(name: str, size: int, gap: int) -> int:
    """Single letters may stand as close as in a word."""
    width = QFontMetrics(quick_font(size, zoomed=False)).horizontalAdvance(name)
    return width + (gap if len(name) > 1 else -1)


class AxisDrawing(NamedTuple):
    lines: list[QLineF]
    labels: list[tuple[QPointF, str]]  # with their origins
    beside_lines: QRectF  # where the labels lie


class DateTicks(Protocol):
    def ticks(self, low: float, high: float, letters: float) -> dict[int, str]:
        """The places to label, where there is room for so many letters."""

    def names(self, places: list[int]) -> list[str]: ...


class Axis(pg.AxisItem):
    picture: AxisDrawing | None

    def __init__(self, side: str, title: str) -> None:
        super().__init__(side)
        self.whole = False
        self._in_percent = False
        self._names: list[str] = []
        self._full_names: Sequence[str] = ()
        self._widths: list[int] = []
        self._starts = [0]
        self.dates: DateTicks | None = None
        self._dated: dict[int, str] = {}
        self._is_time = self._by_date = self._numbered = False
        self._title: tuple[str, str] | None = None
        self._title_hidden = False
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)  # `paint` learns what is exposed
        self.enableAutoSIPrefix(False)
        self.setPen(QPen(QColor(colours().faint), 1))  # not cosmetic, so that it grows with a picture
        self.setTextPen(colours().muted)
        self.setStyle(tickFont=quick_font(10), hideOverlappingLabels=False)
        self.label.setFont(font(10))
        self.set_title(title)

    def set_type_size(self, size: float) -> None:
        self.setStyle(tickFont=quick_font(size))
        self.setTextPen(colours().text)

    def set_title(self, title: str, colour: str = "") -> None:
        if (title, colour) == self._title:
            return
        self._title = (title, colour)
        self.setLabel(title or None, color=colour or colours().muted)
        self._make_room()

    def hide_title(self, hidden: bool) -> None:
        """It still names the axis in a tooltip or a table."""
        if hidden != self._title_hidden:
            self._title_hidden = hidden
            self._make_room()

    def _make_room(self) -> None:
        titled = bool(self.labelText) and not self._title_hidden
        self.showLabel(titled)
        if self.orientation == "bottom":
            self.setHeight(_room(33 if titled else 19))
        else:
            self.setWidth(_room(48 if titled else 34))

    def boundingRect(self) -> QRectF:
        """Labels may reach past the ends. Qt asks many times in each frame, and pyqtgraph's is slow."""
        across, down = (OVERHANG, 0) if self.orientation == "bottom" else (0, OVERHANG)
        area: QRectF = self.rect()
        return area.adjusted(-across, -down, across, down + 1)

    def update(self, *_: object) -> None:
        """What changes an axis moves the data too, so the whole plot is painted again."""
        if scene := self.scene():
            for view in scene.views():
                view.viewport().update()

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        self.update()
        if self.label:  # pyqtgraph pushes it a little over the edge
            self.label.moveBy(*((0, -2) if self.orientation == "bottom" else (1, 0)))

    def set_percent(self, in_percent: bool) -> None:
        """For a share, which the rest of the window writes as a percentage."""
        if in_percent != self._in_percent:
            self._in_percent = in_percent
            self.picture = None
            self.update()

    def set_dates(self, dates: DateTicks | None) -> None:
        self.dates = dates
        self.picture = None
        self.update()

    def set_timesteps(self, tokens: Sequence[str], starts: Sequence[int] = (0,), dates: bool = False) -> None:
        """By their tokens if all fit, or else by number: every third letter would read as nonsense.

        Every third date does not.
        """
        self._is_time = True
        self._by_date = dates
        self._label_with(tokens, starts)

    def set_names(self, names: Sequence[str], starts: Sequence[int] = (0,)) -> None:
        """Label whole positions, anew from each start. Where names would collide, some are left out."""
        self._is_time = False
        self._by_date = False
        self._label_with(names, starts)

    def _label_with(self, names: Sequence[str], starts: Sequence[int]) -> None:
        self._full_names = names
        wanted = ([text if self._by_date else short(text) for text in names], list(starts))
        if wanted != (self._names, self._starts):
            self._names, self._starts = wanted
            self._widths = [_width_of_name(text, font_px(10), px(6)) for text in self._names]
            self.picture = None
            self.update()

    def columns(self, places: Array) -> list[list[object]]:
        """For a table: a heading and the places, by number, by name, or as timesteps by both."""
        numbers: list[object] = [int(place) if place % 1 == 0 else place for place in places.tolist()]
        if self.dates:
            return [[tr("date"), *self.dates.names(np.rint(places).astype(int).tolist())]]
        if not self._names:
            return [[self.labelText, *numbers]]
        names = dict[object, str](enumerate(self._full_names))
        named: list[object] = [self.labelText, *(names.get(place, "") for place in numbers)]
        return [["t", *numbers], named] if self._is_time else [named]

    def _spaced(self, pitch: float) -> range:
        """The places of every name, or every second or third: the closest that leaves them clear."""
        widths = self._widths if self.orientation == "bottom" else [_room(12)] * len(self._widths)
        for every in range(1, len(widths)):
            if all(a + b <= 2 * every * pitch for a, b in pairwise(widths[::every])):
                # A name near the end would run into the first of the next start.
                return range(0, len(widths) - (every // 2 if len(self._starts) > 1 else 0), every)
        return range(1)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, *_: object) -> None:
        """pyqtgraph's own takes milliseconds for each new set of ticks, and most steps bring one."""
        if self.picture is None:  # which is how it says that they have changed
            self.picture = self._lay_out()
        lines, labels, beside_lines = self.picture
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(self.pen())
        painter.drawLines(lines)
        if not option.exposedRect.intersects(beside_lines):  # new data touches only the lines
            return
        painter.setFont(self.style["tickFont"])
        painter.setPen(self.textPen())
        for origin, text in labels:
            painter.drawText(origin, text)

    def _lay_out(self) -> AxisDrawing:
        area = self.mapRectFromParent(self.geometry())
        level = self.orientation == "bottom"
        left, top, right, bottom = area.getCoords()
        first, last = self.range
        size = area.width() if level else area.height()
        lines = [
            QLineF(left - 1, top + 1, right, top + 1)
            if level
            else QLineF(right - 1, top, right - 1, bottom + 1)
        ]
        values = [value for _, each in self.tickValues(first, last, size) for value in each]
        metrics = QFontMetricsF(self.style["tickFont"])
        tick = px(3)
        labels = []
        rise = metrics.capHeight()
        room = self.mapRectFromParent(self.parentItem().boundingRect())
        for value, text in zip(values, self.tickStrings(values, 1, 1), strict=True):
            if not 0 <= (share := (value - first) / (last - first)) <= 1:
                continue
            width = metrics.horizontalAdvance(text)
            if level:
                x = left + share * size
                lines.append(QLineF(x, top + 1, x, top + tick))
                origin = QPointF(x - width / 2, top + tick + px(5) + rise)
            else:
                y = bottom - share * size
                lines.append(QLineF(right - tick, y, right - 1, y))
                origin = QPointF(right - tick - px(2) - width, y + rise / 2)
            if room.left() <= origin.x() <= room.right() - width:
                labels.append((origin, text))
        beside_lines = self.boundingRect()
        if level:
            beside_lines.setTop(top + tick + px(2))
        else:
            beside_lines.setRight(right - tick - px(1))
        return AxisDrawing(lines, labels, beside_lines)

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        low, high = sorted((low, high))
        if not (math.isfinite(high - low) and high > low and size > 0):
            return []
        if self.dates:
            self._dated = self.dates.ticks(
                low, high, size / QFontMetricsF(self.style["tickFont"]).horizontalAdvance("0")
            )
            return [(1, list(self._dated))]
        if self._names:
            pitch = size / (high - low)
            if self._by_date:
                apart = math.ceil((max(self._widths) + px(8)) / pitch)
                places = range(apart // 2, len(self._names) - (apart - 1) // 2, apart) or [
                    len(self._names) // 2
                ]
                self._numbered = False
                return [(1, [start + place for start in self._starts for place in places])]
            spaced = self._spaced(pitch)
            self._numbered = self._is_time and len(spaced) < len(self._names)
            if self._numbered:
                every = _round_step(max(1, _room(36) / pitch))
                last = len(self._names) - (every / 2 if len(self._starts) > 1 else 0)
                spaced = range(0, max(1, math.ceil(last)), round(every))
            return [(1, [start + place for start in self._starts for place in spaced])]
        rough = (high - low) / max(2, size / _room(64 if self.orientation == "bottom" else 26))
        if self.logMode and rough < 0.45 and high - low > 0.6:
            logs = (
                power + math.log10(m) for power in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5)
            )
            return [(1, [value for value in logs if low <= value <= high])]
        if self.logMode and high - low <= 0.6:
            return [
                (
                    1,
                    [
                        math.log10(value)
                        for value in _round_values(10**low, 10**high, (10**high - 10**low) / 4)
                    ],
                )
            ]
        return [(1, _round_values(low, high, max(rough, 1) if self.whole or self.logMode else rough))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._in_percent:
            return [f"{100 * value:g}%" for value in values]
        if self.dates:
            return [self._dated[round(value)] for value in values]
        if self._names:
            places = (round(v) - max(s for s in self._starts if s <= v) for v in values)
            return [f"t={place}" if self._numbered else self._names[place] for place in places]
        return [_tick(10 ** min(value, 308) if self.logMode else value, self.whole) for value in values]


def _round_step(rough: float) -> float:
    power = 10 ** math.floor(math.log10(rough))
    return next(power * m for m in (1, 2, 5, 10) if power * m >= rough)


def _round_values(low: float, high: float, rough: float) -> list[float]:
    step = _round_step(rough)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _tick(value: float, whole: bool) -> str:
    if whole:
        return f"{round(value):,}".replace("-", "−")
    if value == 0 or 0.00999 <= abs(value) < 99999:
        return f"{value:.5g}".replace("-", "−")
    digits, power = f"{value:.1e}".split("e")
    return f"{digits.removesuffix('.0')}e{int(power)}".replace("-", "−")
