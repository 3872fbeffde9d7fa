"""Lines of code, with the one that is running marked."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush, QResizeEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from lstmgui.stepping.program import Operation
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named


class SourceView(QPlainTextEdit):
    def __init__(self, name: str, accessible: str) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        named(self, name, accessible)
        self.setStyleSheet(f"QPlainTextEdit {{ border: none; background: {colours().sunken} }}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabChangesFocus(True)
        self._lines: Sequence[str] = ()
        self._marked: int | None = None
        self.setUndoRedoEnabled(False)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(120), px(34))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def marked_line(self) -> str:
        return "" if self._marked is None else self._lines[self._marked]

    def show_operation(self, operation: Operation) -> None:
        listing = operation.listing
        self.setToolTip(rich.tooltip(listing.file))
        numbered = enumerate(listing.lines, listing.first_line)
        self.show_lines([f"{number:3} {line}" for number, line in numbered], operation.line)

    def show_lines(self, lines: Sequence[str], marked: int | None) -> None:
        if lines != self._lines:
            self.setFont(font(11, mono=True))  # not sooner, since finding that face would slow the launch
            self._lines, self._marked = lines, None
            self.setPlainText("\n".join(lines))
        for line, ground in ((self._marked, QBrush()), (marked, QBrush(blend(colours().lit, 0.36)))):
            if line is not None:
                cursor, shaded = QTextCursor(self.document().findBlockByNumber(line)), QTextBlockFormat()
                shaded.setBackground(ground)
                cursor.setBlockFormat(shaded)
                self.setTextCursor(cursor)
        self._marked = marked
        self.centerCursor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.centerCursor()
