"""The switcher: which model is on show, which others are open, and which of them hold unsaved work."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QMenu

from lstmgui.i18n import tr
from lstmgui.ui.run_labels import setting_text
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import button, named, row
from lstmgui.ui.widgets.panel import Panel

UNSAVED = "●"
NARROWEST = 80
WIDEST_NAME = 170
PADDING = 34  # the button's, with its arrow


class Switcher(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.documents.changed)
        self._context = context
        self._documents = context.documents
        self._back = button("documents.back", tr("Back to my run"), self._documents.show_own)
        self._current = button("documents.current", "", None)
        self._current.setStyleSheet("QPushButton { padding: 2px 20px 2px 8px }")
        self._back.setStyleSheet("padding: 2px 8px")
        for each in (self._back, self._current):
            each.setFont(font(12))
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._menu = QMenu(self._current)
        self._menu.aboutToShow.connect(self._fill)
        self._current.setMenu(self._menu)
        self.setLayout(row(None, self._back, self._current))
        self.setMinimumWidth(px(NARROWEST))
        self._wanted = 0

    def sizeHint(self) -> QSize:
        """As if nothing had been left out for want of room, or it would never come back."""
        return QSize(self._wanted, super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        documents = self._documents
        current = self._documents.current
        metrics = self._current.fontMetrics()
        name = documents.name_of(current)
        others = sum(each.unsaved for each in documents.all if each is not current)
        marks = _marked("", current) + (f"   +{others} {UNSAVED}" if others else "")
        around = metrics.horizontalAdvance(marks) + PADDING
        widest = min(metrics.horizontalAdvance(name) + 1, px(WIDEST_NAME))
        away = current.owner != "user" and documents.own is not None
        wanted = around + widest + (self._back.sizeHint().width() + px(6) if away else 0)
        if wanted != self._wanted:
            self._wanted = wanted
            self.updateGeometry()
        # Where room is short the way back is left to the menu, and then the name is shortened.
        self._back.setVisible(away and self.width() >= wanted)
        name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, min(widest, self.width() - around))
        text = _escaped(name) + marks
        if text != self._current.text():
            self._current.setText(text)
            tip = tr("The model on show. Click for the others that are open; ● marks unsaved work.")
            named(self._current, "documents.current", f"{tr('Open models')}: {name}", tip)

    def _fill(self) -> None:
        menu = self._menu
        documents = self._documents
        menu.clear()
        group = QActionGroup(menu)
        menu.aboutToHide.connect(group.deleteLater)
        for owners, heading in (
            (("user", "example"), tr("Open models")),
            (("compare",), tr("Compare")),
            (("lesson",), tr("Lessons")),
        ):
            if listed := [each for each in documents.all if each.owner in owners]:
                menu.addAction(heading).setEnabled(False)
            for document in listed:
                facts = setting_text("cell", document.run.settings)
                facts += " · " + tr("iteration {k}", k=f"{document.latest.iteration:,}")
                text = f"{_marked(documents.name_of(document), document)}\t{facts}"
                action = group.addAction(menu.addAction(text, partial(documents.show, document)))
                action.setCheckable(True)
                action.setChecked(document is documents.current)
        menu.addSeparator()
        menu.addAction(tr("Close this model"), partial(self._context.requested.emit, "close"))


def _marked(name: str, document: Document) -> str:
    return _escaped(name) + (f" {UNSAVED}" if document.unsaved else "")


def _escaped(name: str) -> str:
    return name.replace("&", "&&").replace("\t", " ")
