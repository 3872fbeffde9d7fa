"""The textbook function that is running, with its line marked."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QResizeEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from lstmgui.i18n import tr
from lstmgui.nn.description import Listing
from lstmgui.stepping.program import Operation
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets.controls import named


class SourceView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        named(self, "step.source", tr("Source code")).setFont(font(11, mono=True))
        self.setStyleSheet(f"QPlainTextEdit {{ border: none; background: {colours().sunken} }}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabChangesFocus(True)
        self._listing: Listing | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(px(120), px(34))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def marked_line(self) -> str:
        (mark,) = self.extraSelections()
        return mark.cursor.block().text()

    def show_line(self, operation: Operation) -> None:
        listing = operation.listing
        if listing != self._listing:
            self._listing = listing
            numbered = enumerate(listing.lines, listing.first_line)
            self.setPlainText("\n".join(f"{number:3} {line}" for number, line in numbered))
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self.document().findBlockByNumber(operation.line))
        mark.format.setBackground(blend(colours().lit, 0.36))
        mark.format.setForeground(QColor(colours().text))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([mark])
        self.setTextCursor(mark.cursor)
        self.centerCursor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.centerCursor()
