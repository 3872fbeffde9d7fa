"""The two kinds of colour map: one diverging map for signed values, and 0 to a colour for the rest."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.ui.theme import colours, font, px


@cache
def _table(stops: tuple[str, ...]) -> Array:
    """256 colours, then a clear one."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    places = np.linspace(0, 255, len(stops))
    table = np.stack([np.interp(np.arange(256), places, channel) for channel in channels], axis=1)
    return np.vstack((table, np.zeros(4))).astype(np.uint8)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    stops: tuple[str, ...]

    @classmethod
    def signed(cls, size: float = 1.0) -> "Scale":
        return cls(-size, size, (colours().negative, colours().sunken, colours().positive))

    @classmethod
    def rising(cls, colour: str, low: float = 0.0, high: float = 1.0) -> "Scale":
        return cls(low, high, (colours().sunken, colour))

    def rgba(self, values: Array) -> Array:
        """Bytes, with one more axis than the values. NaN is clear."""
        with np.errstate(all="ignore"):
            places = np.asarray((values - self.low) / (self.high - self.low) * 255 + 0.5)
        # Unlike minimum, fmin also turns a NaN into its other argument: the place of the clear colour.
        places = np.fmin(places.clip(0, 255), 256)
        return _table(self.stops).take(places.astype(np.intp), axis=0)

    def colour(self, value: float, strength: float = 1.0) -> QColor:
        """Under text, use a `strength` of about 0.55, which keeps the text legible."""
        red, green, blue, alpha = self.rgba(np.array(value)).tolist()
        return QColor(red, green, blue, round(alpha * strength))

    def gradient(self, area: QRectF) -> QLinearGradient:
        gradient = QLinearGradient(area.topLeft(), area.topRight())
        for place, stop in enumerate(self.stops):
            gradient.setColorAt(place / (len(self.stops) - 1), QColor(stop))
        return gradient


class ColourBar(QWidget):
    """A legend for a Scale: its low end, the colours, its high end."""

    def __init__(self, scale: Scale | None = None, strength: float = 1.0) -> None:
        super().__init__()
        self._strength = strength
        self.set_scale(scale or Scale.signed())

    def set_scale(self, scale: Scale, ends: tuple[str, str] | None = None) -> None:
        self._scale = scale
        self._ends = ends or (number(scale.low, 2), number(scale.high, 2))
        self._widths = [QFontMetrics(font(10)).horizontalAdvance(end) + px(4) for end in self._ends]
        self.setFixedSize(QSize(sum(self._widths) + px(52), px(14)))
        self.update()

    def set_decades(self, scale: Scale) -> None:
        """For a scale of logarithms, from one whole power of ten to another."""
        low, high = (f"1e{end}".replace("-", "−") for end in (scale.low, scale.high))
        self.set_scale(scale, (low, high))

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRectF(self.rect()).adjusted(self._widths[0], px(3), -self._widths[1], -px(3))
        with QPainter(self) as painter:
            painter.setFont(font(10))
            painter.setPen(QColor(colours().muted))
            for end, side in zip(
                self._ends, (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), strict=True
            ):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignVCenter, end)
            painter.setOpacity(self._strength)
            painter.fillRect(bar, self._scale.gradient(bar))
