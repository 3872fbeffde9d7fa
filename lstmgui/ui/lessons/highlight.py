"""The highlight round whatever a lesson points at."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QScrollArea, QWidget

from lstmgui.ui.panels.cards import ancestry
from lstmgui.ui.theme import colours, px


class Highlight(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("lesson.highlight")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._target: QWidget | None = None

    def surround(self, target: QWidget | None) -> None:
        if target and target is not self._target:
            if unfold := getattr(target, "unfold", None):
                unfold()
            _scroll_to(target)
        self._target = target
        if target:
            room = px(4)
            area = self._area_of(target).adjusted(-room, -room, room, room)
            if area != self.geometry() or self.isHidden():
                self.setGeometry(area)
                # Only the rim, so that a plot inside redraws without redrawing this.
                inside = self.rect().adjusted(px(9), px(9), -px(9), -px(9))
                self.setMask(QRegion(self.rect()) - QRegion(inside))
                self.raise_()
        self.setVisible(target is not None)

    def _area_of(self, target: QWidget) -> QRect:
        """The part that no scroll area hides."""
        window = self.window()
        area = window.rect()
        for widget in ancestry(target):
            # By way of the screen, which allows for a magnified panel.
            corners = map(widget.mapToGlobal, (widget.rect().topLeft(), widget.rect().bottomRight()))
            area &= QRect(*map(window.mapFromGlobal, corners))
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        edge = px(5) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((colours().gates[0], px(5)), (colours().lit, px(3))):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(edge, edge, -edge, -edge), px(8), px(8))


def _scroll_to(target: QWidget) -> None:
    parent = target.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(target, 0, 0)
        parent = parent.parentWidget()
