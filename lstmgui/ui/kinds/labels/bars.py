"""A few named amounts as bars, one under another."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering
from lstmgui.ui.step.painting import plate
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets.controls import named

_LONGEST_NAME = 0.42  # of the width
_TALLEST_ROW = 26


@dataclass(frozen=True)
class NamedBar:
    name: str
    parts: tuple[tuple[float, str], ...]  # amounts that lie end to end, each with its colour
    written: str
    bold: bool = False


class NamedBars(QWidget):
    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title)
        self.bars: Sequence[NamedBar] = ()
        self._full = 1.0
        self._lettering = Lettering(font_px(12))

    def show_bars(self, bars: Sequence[NamedBar], full: float = 1.0) -> None:
        self.bars = bars
        self._full = full
        self.setMinimumHeight(len(bars) * (self._lettering.height + px(3)))
        self.update()

    def numbers(self) -> list[list[object]]:
        return [[bar.name, *(amount for amount, _ in bar.parts)] for bar in self.bars]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        theme = colours()
        lettering = self._lettering
        gap = px(8)
        names = max(lettering.width(bar.name, bar.bold) for bar in self.bars)
        names = min(names, _LONGEST_NAME * self.width()) + px(4)
        amounts = max(lettering.width(bar.written, bar.bold) for bar in self.bars) + px(4)
        height = min(self.height() / len(self.bars), px(_TALLEST_ROW))
        thickness = min(height - px(6), px(12))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars):
                line = QRectF(0, place * height, self.width(), height)
                ink = theme.text if bar.bold else theme.muted
                lettering.write(painter, QRectF(0, line.top(), names, height), bar.name, ink, RIGHT, bar.bold)
                track = QRectF(names + gap, 0, self.width() - names - amounts - 2 * gap, thickness)
                track.moveTop(line.center().y() - thickness / 2)
                self._paint_bar(painter, track, bar)
                written = line.adjusted(track.right() + gap, 0, 0, 0)
                lettering.write(painter, written, bar.written, ink, LEFT, bar.bold)

    def _paint_bar(self, painter: QPainter, track: QRectF, bar: NamedBar) -> None:
        plate(painter, track, px(2), blend(colours().muted, 0.08))
        left = track.left()
        for amount, colour in bar.parts:
            width = track.width() * amount / self._full
            if width > 0:
                plate(painter, QRectF(left, track.top(), width, track.height()), px(2), colour)
                left += width
