"""The lesson panel's buttons and boxes. None takes the stepping keys when it is clicked."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy

from lstmgui.i18n import key_names
from lstmgui.ui.theme import blend, px
from lstmgui.ui.widgets.controls import button, label, named, row


def plain_button(
    name: str, text: str, clicked: Callable[[], object], tip: str = "", look: str = ""
) -> QPushButton:
    made = button(name, text, clicked, key_names(tip), look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def prose(name: str, tint: str = "", size: float = 14) -> QLabel:
    made = named(label(size=size, wrap=True, rich=True), name, "")
    made.setMinimumWidth(1)
    if tint:
        made.setStyleSheet(f"background: {blend(tint, 0.16).name()}; border-radius: 5px")
        made.setMargin(px(6))
    return made


def spoken(html: str) -> str:
    return QTextDocumentFragment.fromHtml(html).toPlainText().replace("\xa0", " ")


class WordyButton(QPushButton):
    """A button whose text wraps."""

    def __init__(self, name: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: clicked())
        self._mark, self._words = label(bold=True, rich=True), prose("", size=13)
        self._mark.setFixedWidth(px(19))
        for each in (self._mark, self._words):
            each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._row = row(self._mark, (self._words, 1), spacing=3)
        self._row.setContentsMargins(px(8), px(4), px(6), px(4))
        self.setLayout(self._row)

    def say(self, mark: str, html: str) -> None:
        if (mark, html) != (self._mark.text(), self._words.text()):
            self._mark.setText(mark)
            self._words.setText(html)
            self.setAccessibleName(spoken(f"{mark} {html}"))

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()
