"""The two small buttons on the top edge of the panel under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.ui.panels.cards import CONTROLS
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets.controls import button, named, row
from lstmgui.ui.widgets.icons import icon


class Handle(QWidget):
    def __init__(self, parent: QWidget, toggle: Callable[[], None], menu: Callable[[QPoint], None]) -> None:
        super().__init__(parent)
        self._toggle = button("panel.enlarge", "", toggle)
        self._more = button("panel.menu", "", lambda: menu(self.mapToGlobal(self.rect().center())))
        named(self._more, "panel.menu", tr("Copy, save or record"), tr("Copy, save or record"))
        self._more.setIcon(icon("more", colours().muted))
        self._toggle.setFont(font(11))
        for each in (self._more, self._toggle):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menus have the same commands
            each.setIconSize(QSize(px(13), px(13)))
            each.setFixedHeight(px(18))
            each.setStyleSheet("QPushButton { padding: 0 5px }")
        self.setLayout(row(self._more, self._toggle, spacing=2))
        self._shown: tuple[QRect, bool] | None = None

    def show_on(self, area: QRect, enlarged: bool) -> None:
        if self.isVisible() and self._shown == (area, enlarged):
            return
        self._shown = area, enlarged
        tip = tr("Back to the workspace") if enlarged else tr("Fill the window (double-click, or F)")
        named(self._toggle, "panel.enlarge", tip, tip).setText("Esc" if enlarged else "")
        self._toggle.setIcon(icon("shrink" if enlarged else "enlarge", colours().muted))
        self.adjustSize()
        # It sits on the panel's border, where it covers nothing.
        self.move(area.right() - self.width() - px(8), max(0, area.top() - px(12)))
        if not enlarged:
            self._keep_clear_of_controls(area)
        self.show()
        self.raise_()

    def _keep_clear_of_controls(self, area: QRect) -> None:
        """Slide left along the border, past any control of this panel or of the row above it."""
        parent = self.parentWidget()
        assert parent
        taken = [
            QRect(each.mapTo(parent, QPoint()), each.size())
            for each in parent.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and not self.isAncestorOf(each)
        ]
        place = self.geometry()
        for control in sorted(taken, key=QRect.right, reverse=True):
            if control.intersects(place):
                place.moveRight(control.left() - px(4))
        if place.left() < area.left():  # the whole border is taken, so they go on the lower one
            place = self.geometry()
            place.moveBottom(min(area.bottom() + px(3), parent.height()))
        self.setGeometry(place)
