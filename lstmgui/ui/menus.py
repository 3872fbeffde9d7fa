"""Turns the table of actions into QActions and menus."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lstmgui.i18n import tr
from lstmgui.ui.actions import ACTIONS, CLICKER, STEPPING, Entry, Window
from lstmgui.ui.panels.cards import title_of
from lstmgui.ui.widgets.dialogs import attempt

# Left to guess from the titles, macOS would take "Settings" for the app's own, and miss Quit in Japanese.
ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Menus(QObject):
    def __init__(self, target: Window) -> None:
        window = target.context.window
        super().__init__(window)
        self._window = window
        self._target = target
        self.actions: dict[str, QAction] = {}
        for name, declared in ACTIONS.items():
            action = self.actions[name] = QAction(self, checkable=declared.checked is not None)
            action.setObjectName(f"action.{name}")
            action.setShortcuts([QKeySequence(key) for key in declared.keys])
            action.setMenuRole(ROLES.get(name, QAction.MenuRole.NoRole))
            action.setAutoRepeat(name in ("back", "step"))
            action.triggered.connect(partial(self._run, name))
        window.addActions(list(self.actions.values()))  # so that keys work while the menu bar is hidden

    def retranslate(self) -> None:
        for name, action in self.actions.items():
            action.setText(tr(ACTIONS[name].text))
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({keys})" if keys else action.iconText())

    def yield_stepping_keys(self, yielding: bool) -> None:
        """In presentation mode a clicker works wherever the focus is."""
        contexts = Qt.ShortcutContext
        for name in (*STEPPING, *CLICKER):
            yields = yielding and not (name in CLICKER and self._target.appearance.presenting)
            self.actions[name].setShortcutContext(
                contexts.WidgetShortcut if yields else contexts.WindowShortcut
            )

    def fill(self, menu: QMenu | QMenuBar, entries: list[Entry]) -> None:
        for entry in entries:
            if isinstance(entry, tuple):
                submenu = QMenu(tr(entry[0]), menu)
                submenu.aboutToShow.connect(self._tick)
                menu.addMenu(submenu).setMenuRole(QAction.MenuRole.NoRole)
                self.fill(submenu, entry[1])
            elif entry == "-":
                menu.addSeparator()
            elif entry.startswith("@"):
                assert isinstance(menu, QMenu)
                menu.aboutToShow.connect(partial(self._refill, menu, entry))
            else:
                menu.addAction(self.actions[entry])

    def _run(self, name: str, *_: object) -> None:
        attempt(self._window, lambda: ACTIONS[name].run(self._target))

    def _tick(self) -> None:
        for name, declared in ACTIONS.items():
            if declared.checked:
                self.actions[name].setChecked(declared.checked(self._target))

    def _refill(self, menu: QMenu, kind: str) -> None:
        window = self._window
        menu.clear()
        if kind == "@recent":
            for path in self._target.context.preferences.recent_files():
                opening = partial(attempt, window, partial(self._target.opener.open_path, path))
                menu.addAction(path.name.replace("&", "&&"), opening)
        else:
            area = self._target.panels
            for panel in [area.enlarged] if area.enlarged else area.panels():
                area.fill_menu(menu.addMenu(title_of(panel)), panel)
        if menu.isEmpty():
            menu.addAction(tr("(none)")).setEnabled(False)
