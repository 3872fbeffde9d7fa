"""The confusion matrix: a row for each true label, and a column for each answer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.ui.step.lettering import RIGHT, Lettering
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

Place = tuple[int, int]  # the true label, and the answer

_LONGEST_NAME = 84
_NAME_GAP = 12  # between two columns' names, where the columns are wide enough
_MOST_LETTERS = 24
_LARGEST_CELL = 100
_MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


def commonest_mistake(counts: Array) -> Place:
    mistakes = counts - np.diag(counts.diagonal())
    truth, answer = divmod(int((mistakes if mistakes.any() else counts).argmax()), len(counts))
    return truth, answer


def place_in_words(labels: Sequence[str], place: Place) -> str:
    truth, answer = place
    if truth == answer:
        return tr("“{truth}”, answered rightly", truth=labels[truth])
    return tr("“{truth}”, taken for “{answer}”", truth=labels[truth], answer=labels[answer])


class ConfusionMatrix(QWidget):
    """A cell's colour is its share of its row, so that a rare label shows as clearly as a common one."""

    picked = Signal(int, int)

    def __init__(self, name: str, has_axes: bool = True) -> None:
        super().__init__()
        named(self, name, tr("Confusion matrix"))
        self.labels: Sequence[str] = ()
        self.counts: Array = np.zeros((0, 0), int)
        self.place: Place | None = None
        self._has_axes = has_axes
        self._small = Lettering(font_px(11))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_counts(self, labels: Sequence[str], counts: Array, place: Place | None) -> None:
        self.labels = labels
        self.counts = counts
        self.place = place
        self.update()

    def numbers(self) -> list[list[object]]:
        rows = zip(self.labels, self.counts.tolist(), strict=True)
        return [[tr("true label"), *self.labels], *([label, *counts] for label, counts in rows)]

    def _names_width(self) -> float:
        return min(max(map(self._small.width, self.labels)), px(_LONGEST_NAME))

    @property
    def _shows_names(self) -> bool:
        """If its rows are too low for them, hovering gives the names."""
        room = self.height() - 2 * self._small.height - px(4)
        return self._has_axes and room / len(self.labels) >= self._small.size

    def _margins(self) -> tuple[float, float]:
        """To the left of the cells, and above them."""
        line = self._small.height
        if self._shows_names:
            return line + self._names_width() + px(12), 2 * line + px(2)
        return (line + px(2), line) if self._has_axes else (0, 0)

    def _grid(self) -> QRectF:
        C = len(self.labels)
        left, top = self._margins()
        height = min((self.height() - top - 2) / C, px(_LARGEST_CELL))
        width = min((self.width() - left - 2) / C, max(1.6 * height, self._names_width() + px(_NAME_GAP + 1)))
        spare = self.width() - left - C * width
        return QRectF(left + spare / 2, top + 1, C * width, C * height)

    def cell_area(self, place: Place) -> QRectF:
        grid = self._grid()
        width = grid.width() / len(self.labels)
        height = grid.height() / len(self.labels)
        return QRectF(grid.left() + place[1] * width, grid.top() + place[0] * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.labels:
            return
        with QPainter(self) as painter:
            painter.fillRect(self._grid(), blend(colours().muted, 0.06))
            self._paint_cells(painter)
            if self._has_axes:
                self._paint_axes(painter)
            if self.place:
                painter.setPen(QPen(QColor(colours().text if self.hasFocus() else colours().lit), px(2)))
                painter.drawRect(self.cell_area(self.place))

    def _paint_cells(self, painter: QPainter) -> None:
        theme = colours()
        first = self.cell_area((0, 0))
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        inset = 0.5 if first.height() > 6 else 0
        for truth, answer in np.argwhere(self.counts).tolist():
            area = first.translated(answer * first.width(), truth * first.height())
            strength = 0.12 + 0.88 * shares[truth, answer] ** 0.7
            tint = blend(theme.forward if truth == answer else theme.backward, round(strength, 2))
            painter.fillRect(area.adjusted(inset, inset, -inset, -inset), tint)
            count = str(self.counts[truth, answer])
            if self._small.width(count) + 2 <= area.width() and self._small.size <= area.height():
                self._small.write(painter, area, count, theme.card if strength > 0.62 else theme.text)

    def _paint_axes(self, painter: QPainter) -> None:
        theme = colours()
        small = self._small
        grid = self._grid()
        names = self._names_width()
        for place, label in enumerate(self.labels if self._shows_names else ()):
            cell = self.cell_area((place, place))
            beside = QRectF(grid.left() - names - px(6), cell.top(), names, cell.height())
            small.write(painter, beside, label, theme.text, RIGHT)
            above = QRectF(cell.left(), small.height, cell.width(), small.height)
            gap = min(px(_NAME_GAP), cell.width() / 6)
            small.write(painter, above, self._start_of(label, cell.width() - gap), theme.text)
        small.write(
            painter, QRectF(grid.left(), 0, grid.width(), small.height), tr("its answer"), theme.muted
        )
        painter.save()
        painter.translate(grid.left() - self._margins()[0], grid.bottom())
        painter.rotate(-90)
        small.write(painter, QRectF(0, 0, grid.height(), small.height), tr("true label"), theme.muted)
        painter.restore()

    def _start_of(self, label: str, width: float) -> str:
        """As much as fits. The columns are in the order of the rows, which have the whole names."""
        if label.isdigit() and self._small.width(label) > width:
            return ""  # it would read as another number
        starts = (label[:end] for end in range(min(len(label), _MOST_LETTERS), 0, -1))
        return next((start for start in starts if self._small.width(start) <= width), "")

    def _place_at(self, point: QPointF) -> Place | None:
        if not (self.labels and self._grid().contains(point)):
            return None
        first = self.cell_area((0, 0))
        last = len(self.labels) - 1
        truth = int((point.y() - first.top()) / first.height())
        answer = int((point.x() - first.left()) / first.width())
        return min(truth, last), min(answer, last)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if place and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(*place)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = _MOVES.get(Qt.Key(event.key()))
        if not (move and self.labels):
            super().keyPressEvent(event)
            return
        moved = np.add(self.place or commonest_mistake(self.counts), move)
        self.picked.emit(*moved.clip(0, len(self.labels) - 1).tolist())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in _MOVES)  # or the arrows would move the stepper
            return True
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        place = self._place_at(QPointF(event.pos()))
        text = ""
        if place:
            counted = f"{self.counts[place]:,} / {self.counts[place[0]].sum():,}"
            text = rich.tooltip(f"{place_in_words(self.labels, place)}\n{counted}")
        QToolTip.showText(event.globalPos(), text, self)
        return True
