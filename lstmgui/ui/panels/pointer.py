"""Hovering and double-clicking on panels. It watches the whole window: tables and texts keep these events
to themselves."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextEdit, QWidget

from lstmgui.storage.bookmark import Bookmark
from lstmgui.ui.panels.area import PanelArea
from lstmgui.ui.panels.cards import CONTROLS, ancestry, name_of
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.state.context import Context


class _Press(NamedTuple):
    """How things stood before a click did whatever it does."""

    panel: str
    enlarged: bool
    place: Bookmark
    folded: bool


def _is_control(widget: QWidget) -> bool:
    editable = isinstance(widget, QTextEdit | QPlainTextEdit) and not widget.isReadOnly()
    return editable or isinstance(widget, CONTROLS)


class Pointer(QObject):
    def __init__(self, context: Context, area: Callable[[], PanelArea]) -> None:
        super().__init__(context)
        self._context = context
        self._area = area
        self._presses: deque[_Press] = deque(maxlen=2)  # the window is sent both before a double-click

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or QApplication.activePopupWidget():
            return False
        area = self._area()
        point = event.globalPosition().toPoint()
        if event.type() == QEvent.Type.MouseMove:
            area.point_at(area.panel_at(point))
        elif event.button() != Qt.MouseButton.LeftButton:
            self._presses.clear()
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._presses.append(self._before_press(area, point))
        elif event.type() == QEvent.Type.MouseButtonDblClick and self._presses and self._presses[0].panel:
            self._toggle(self._presses[0])
            return True
        return False

    def _before_press(self, area: PanelArea, point: QPoint) -> _Press:
        panel = area.panel_at(point)
        stepper = self._context.stepper
        under = [each.childAt(each.mapFromGlobal(point)) for each in (area, panel) if each]
        free = not any(_is_control(each) for widget in under for each in ancestry(widget))
        name = name_of(panel) if panel and free else ""
        return _Press(name, bool(area.enlarged), stepper.bookmark(self._context.workspace), stepper.folded)

    def _toggle(self, first: _Press) -> None:
        """Its first click may have moved the cursor or opened the inspector, which was not meant."""
        stepper = self._context.stepper
        enlargement = self._context.shared(Enlargement)
        if stepper.bookmark(self._context.workspace) != first.place:
            stepper.restore(first.place)
            stepper.fold(first.folded)
        QApplication.sendPostedEvents()  # so that the panels are back in their places
        if first.enlarged:
            enlargement.clear()
        else:
            enlargement.choose(first.panel)
