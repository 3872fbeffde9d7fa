"""A button that opens and shuts a part of the sidebar, and remembers which."""

from PySide6.QtWidgets import QPushButton

from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import named


class Fold(QPushButton):
    def __init__(self, name: str, title: str, preferences: Preferences, tip: str = "") -> None:
        super().__init__()
        named(self, name, title, tip).setProperty("quiet", True)
        self.setCheckable(True)
        self.setFont(font(12))
        self.setStyleSheet(
            "QPushButton { text-align: left; padding: 3px 1px }"
            "QPushButton:checked:!focus:!hover { border-color: transparent; background: transparent }"
        )
        self._preferences = preferences
        self.setChecked(preferences.get(name) == "open")
        self.set_title(title)
        self.toggled.connect(lambda: self.set_title(self._title))
        self.clicked.connect(self._remember)

    def set_title(self, title: str) -> None:
        self._title = title
        self.setText(("▾ " if self.isChecked() else "▸ ") + title)

    def _remember(self) -> None:
        self._preferences.set(self.objectName(), "open" if self.isChecked() else "")
