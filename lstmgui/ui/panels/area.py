"""The part of the window that a panel can fill: the settings and the workspace."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from lstmgui.i18n import tr
from lstmgui.ui.panels.cards import ancestry, find_panel, name_of, panel_around, panels_in
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.panels.handle import Handle
from lstmgui.ui.panels.magnifier import Magnifier
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import row

INSPECTOR = "step.inspector"


class PanelArea(QWidget):
    changed = Signal()  # a panel has been enlarged or given back

    def __init__(self, context: Context, sidebar: QWidget, workspaces: QWidget) -> None:
        super().__init__()
        self._context = context
        self._workspaces = workspaces
        self._enlargement = context.shared(Enlargement)
        self.setLayout(row(sidebar, (workspaces, 1)))
        self._magnifier: Magnifier | None = None
        self._handle: Handle | None = None
        self._pointed: QWidget | None = None
        self._shown_name = ""
        self._inspected = context.stepper.inspected
        # Workspaces show and hide their panels without telling anyone.
        self._watch = QTimer(self, interval=50)
        self._watch.timeout.connect(self.follow)
        self._enlargement.changed.connect(self.follow)
        context.workspace_changed.connect(self.follow)
        context.stepper.changed.connect(self._follow_stepper, Qt.ConnectionType.QueuedConnection)

    @property
    def enlarged(self) -> QWidget | None:
        return self._magnifier.panel if self._magnifier else None

    def covers(self, widget: QWidget | None) -> bool:
        """Is this behind the enlarged panel?"""
        if not (widget and self._magnifier and self.enlarged):
            return False
        return self.isAncestorOf(widget) and not self._magnifier.shows(widget)

    def panels(self) -> list[QWidget]:
        """Of the workspace on show, in reading order."""
        found = [each for each in panels_in(self._workspaces) if name_of(each)]
        return sorted(found, key=lambda each: self._place_of(each).toTuple()[::-1])

    def _place_of(self, widget: QWidget) -> QPoint:
        return widget.mapTo(self, QPoint())

    def panel_at(self, on_screen: QPoint) -> QWidget | None:
        point = self.mapFromGlobal(on_screen)
        if self.enlarged and self.rect().contains(point):
            return self.enlarged
        child = self.childAt(point)
        if self._handle and self._handle in ancestry(child):
            return self._pointed
        panel = panel_around(child)
        return panel if panel and self._workspaces.isAncestorOf(panel) and name_of(panel) else None

    def enlarge(self, panel: QWidget) -> None:
        self._enlargement.choose(name_of(panel))

    def restore(self) -> None:
        self._enlargement.clear()

    def toggle(self) -> None:
        """Enlarge the panel under the pointer, or else the one with the focus, the last, or the largest."""
        if self.enlarged:
            self.restore()
        elif panels := self.panels():
            last = find_panel(self._workspaces, self._shown_name)
            meant = (self._pointed, panel_around(self.window().focusWidget()), last)
            largest = max(panels, key=lambda each: each.width() * each.height())
            self.enlarge(next((each for each in meant if each in panels), None) or largest)

    def enlarge_next(self) -> None:
        current = self.enlarged
        self.put_back()
        if layout := self._workspaces.layout():
            layout.activate()
        if panels := self.panels():
            self.enlarge(panels[(panels.index(current) + 1) % len(panels) if current in panels else 0])

    def put_back(self) -> None:
        """Without forgetting which panel is to be enlarged."""
        if self._magnifier and self._magnifier.panel:
            self._workspaces.setFocus()
            self._magnifier.give_back()
            self.point_at(None)
            self.changed.emit()

    def close_down(self) -> None:
        """Before the widgets are built anew."""
        self._enlargement.changed.disconnect(self.follow)
        self._context.workspace_changed.disconnect(self.follow)
        self._watch.stop()
        self.put_back()

    def follow(self) -> None:
        """Enlarge the chosen panel whenever its workspace shows it."""
        name = self._enlargement.name
        magnifier = self._magnifier
        if name:
            self._watch.start()
        else:
            self._watch.stop()
        if magnifier and magnifier.panel and name == self._shown_name:
            if magnifier.wanted:
                return
            if successor := magnifier.successor():
                self.enlarge(successor)
                return
        self.put_back()
        if panel := find_panel(self._workspaces, name):
            magnifier = self._magnifier = magnifier or Magnifier(self)
            self._shown_name = name
            self._workspaces.setFocus()
            magnifier.setGeometry(self.rect())
            magnifier.take(panel)
            self.point_at(panel)
            self.changed.emit()

    def _follow_stepper(self) -> None:
        before = self._inspected
        self._inspected = self._context.stepper.inspected
        if self._inspected not in (before, None) and self.enlarged and INSPECTOR not in self._shown_name:
            self.restore()  # a click has asked for the inspector, which lies behind
        elif self._enlargement.name:
            self.follow()

    def point_at(self, panel: QWidget | None) -> None:
        """Offer the buttons of the panel under the pointer."""
        self._pointed = panel = self.enlarged or panel
        if panel:
            self._handle = self._handle or Handle(self, self._toggle_pointed, self._offer_menu)
            area = self.rect() if self.enlarged else QRect(self._place_of(panel), panel.size())
            self._handle.show_on(area, bool(self.enlarged))
        elif self._handle:
            self._handle.hide()

    def _toggle_pointed(self) -> None:
        if self.enlarged:
            self.restore()
        elif self._pointed:
            self.enlarge(self._pointed)

    def fill_menu(self, menu: QMenu, panel: QWidget) -> None:
        from lstmgui.ui.panels.menu import add_exports

        if panel is self.enlarged:
            menu.addAction(tr("Back to the workspace"), self.restore)
        else:
            menu.addAction(tr("Fill the window"), lambda: self.enlarge(panel))
        menu.addSeparator()
        add_exports(menu, panel, self._context)

    def _offer_menu(self, on_screen: QPoint) -> None:
        if panel := self.panel_at(on_screen):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu, panel)
            menu.popup(on_screen)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._offer_menu(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def showEvent(self, event: QEvent) -> None:
        QTimer.singleShot(0, self, self.follow)  # once the panels have their sizes

    def resizeEvent(self, event: QEvent) -> None:
        if self._magnifier:
            self._magnifier.setGeometry(self.rect())
        self.point_at(None)
