"""Several lanes, one above another, along one sequence."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from lstmgui.stepping.notation import number
from lstmgui.ui.kinds.labels.lanes import Lane, Ruling
from lstmgui.ui.step.lettering import LEFT, Lettering
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

_GAP = 8  # between lanes
_MOST_SPARE = 80  # the most width that a timestep takes beyond what it needs


class SequenceChart(QWidget):
    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title)
        self.lanes: Sequence[Lane] = ()
        self._length = 0
        self._widths = np.zeros(0)  # the least width that each timestep needs
        self._small = Lettering(font_px(11))
        self._large = Lettering(font_px(14))
        self._gutter = self._small.width("250 Hz") + px(14)

    def show_lanes(self, lanes: Sequence[Lane], length: int) -> None:
        self.lanes = lanes
        self._length = length
        self._widths = np.array(
            [max(lane.least_width(self._large, t) for lane in lanes) for t in range(length)]
        )
        self.setMinimumWidth(round(self._gutter + self._widths.sum() + self._overhang()))
        self.setMinimumHeight(round(sum(map(self._least_height, lanes))))
        self.update()

    def _overhang(self) -> float:
        return max(lane.overhang(self._small) for lane in self.lanes) + px(6)

    def _heading_height(self, lane: Lane) -> float:
        return self._small.height + px(2) if lane.title else 0

    def _least_height(self, lane: Lane) -> float:
        return self._heading_height(lane) + px(lane.height + _GAP)

    def _edges(self) -> np.ndarray:
        spare = self.width() - self._gutter - self._overhang() - self._widths.sum()
        widths = self._widths + min(spare / self._length, px(_MOST_SPARE))
        return self._gutter + np.concatenate(([0], widths.cumsum()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.lanes:
            return
        ruling = Ruling(self._edges(), self._small, self._large)
        left, right = ruling.edges[[0, -1]].tolist()
        spare = max(self.height() - self.minimumHeight(), 0) / (sum(lane.stretch for lane in self.lanes) or 1)
        top = px(_GAP) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for lane in self.lanes:
                heading = QRectF(left, top, self.width() - left, self._heading_height(lane))
                if lane.title:
                    self._small.write(painter, heading, lane.title, colours().muted, LEFT, bold=True)
                height = px(lane.height) + spare * lane.stretch
                lane.paint(painter, QRectF(left, heading.bottom(), right - left, height), ruling)
                top = heading.bottom() + height + px(_GAP)

    def _facts(self, t: int) -> list[tuple[str, object]]:
        return [("t", t), *(fact for lane in self.lanes for fact in lane.facts(t).items())]

    def numbers(self) -> list[list[object]]:
        if not self.lanes:
            return []
        rows = ([value for _, value in self._facts(t)] for t in range(self._length))
        return [[heading for heading, _ in self._facts(0)], *rows]

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and self.lanes):
            return super().event(event)
        t = int(np.searchsorted(self._edges(), event.pos().x())) - 1
        lines = []
        if 0 <= t < self._length:
            for heading, value in self._facts(t):
                lines.append(f"{heading}: {number(value) if isinstance(value, float) else value}")
        QToolTip.showText(event.globalPos(), rich.tooltip("\n".join(lines)) if lines else "", self)
        return True
