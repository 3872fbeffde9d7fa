"""An editor of equations, with each line's number to its left and its shape and verdict to its right."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QToolTip, QWidget

from lstmgui.equations.syntax import FUNCTIONS
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

MARK_WIDTH = 22


@dataclass(frozen=True)
class Note:
    shape: str = ""
    verdict: str = ""  # "right", "wrong" or "mistake"
    words: str = ""
    span: tuple[int, int] | None = None  # of a mistake

    @property
    def is_faulty(self) -> bool:
        return self.verdict in ("wrong", "mistake")


class _Margin(QWidget):
    def __init__(self, parent: QWidget, paint: Callable[[QPainter, int], None]) -> None:
        super().__init__(parent)
        self._paint = paint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter, self.width())


class _Highlighter(QSyntaxHighlighter):
    tints: Mapping[str, str] = {}

    def highlightBlock(self, text: str) -> None:
        theme = colours()
        for found in re.finditer(r"#.*|\w+", text[:1000]):
            word = found[0]
            if word[0] == "#":
                colour: str | None = theme.muted
            elif word in FUNCTIONS:
                colour = theme.forward
            else:
                colour = self.tints.get(word)
            if colour:
                self.setFormat(_units(text, found.start()), _units(word, len(word)), QColor(colour))


class LinesEdit(QPlainTextEdit):
    def __init__(self, name: str, accessible: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        named(self, name, accessible).setFont(font(14, mono=True))
        self.setInputMethodHints(Qt.InputMethodHint.ImhPreferLatin)
        self.notes: Mapping[int, Note] = {}  # by line number
        self._highlighter = _Highlighter(self.document())
        self._left = _Margin(self, self._paint_numbers)
        self._right = _Margin(self, self._paint_notes)
        for margin in (self._left, self._right):
            margin.setFont(font(12, mono=True))
            self.updateRequest.connect(margin.update)
        self._fit_margins()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(150), 2 * self.fontMetrics().lineSpacing() + px(12))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    @property
    def text(self) -> str:
        return self.toPlainText()

    @property
    def line_number(self) -> int:
        return self.textCursor().blockNumber() + 1

    def replace_all(self, text: str) -> None:
        """As one edit, which can be undone."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.beginEditBlock()  # or it would be undone together with the typing before it
        cursor.insertText(text)
        cursor.endEditBlock()
        self.go_to(1)

    def write_line(self, text: str, number: int = 0) -> None:
        """In place of a line or, by default, after the last."""
        cursor = QTextCursor(
            self.document().findBlockByNumber(number - 1) if number else self.document().lastBlock()
        )
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        if not number and cursor.hasSelection():
            cursor.clearSelection()
            text = "\n" + text
        cursor.insertText(text)
        self.setTextCursor(cursor)
        self.setFocus()

    def go_to(self, number: int) -> None:
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(number - 1)))

    def show_tints(self, tints: Mapping[str, str]) -> None:
        """The colours of names."""
        if tints != self._highlighter.tints:
            self._highlighter.tints = tints
            self._highlighter.rehighlight()

    def show_notes(self, notes: Mapping[int, Note]) -> None:
        self.notes = notes
        self._fit_margins()
        for part in (self._left, self.viewport(), self._right):
            part.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for number, note in self.notes.items():
                block = self.document().findBlockByNumber(number - 1)
                if note.is_faulty and block.isValid():
                    area = self.blockBoundingGeometry(block).translated(self.contentOffset())
                    painter.fillRect(area, blend(colours().bad, 0.1))
                    for part in _areas(block, note.span or (0, 0)):
                        part.translate(area.topLeft())
                        painter.fillRect(part, blend(colours().bad, 0.26))
        super().paintEvent(event)

    def _fit_margins(self) -> None:
        width = self._right.fontMetrics().horizontalAdvance
        left = width("0" * max(2, len(str(self.blockCount())))) + px(8)
        right = max((width(note.shape) for note in self.notes.values()), default=0) + px(MARK_WIDTH + 6)
        if (self.viewportMargins().left(), self.viewportMargins().right()) != (left, right):
            self.setViewportMargins(left, 0, right, 0)
        area = self.viewport().geometry()
        self._left.setGeometry(area.left() - left, area.top(), left, area.height())
        self._right.setGeometry(area.right() + 1, area.top(), right, area.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_margins()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        words = self.notes.get(self.cursorForPosition(event.pos()).blockNumber() + 1, Note()).words
        QToolTip.showText(event.globalPos(), rich.tooltip(words) if words else "", self)
        return True

    def _rows(self, width: int) -> Iterator[tuple[int, QRect]]:
        """Each line in view, with the room beside its first row."""
        block = self.firstVisibleBlock()
        height = self.fontMetrics().height()
        while block.isValid():
            top = round(self.blockBoundingGeometry(block).translated(self.contentOffset()).top())
            if top + height > self.viewport().height():
                return
            yield block.blockNumber() + 1, QRect(0, top, width, height)
            block = block.next()

    def _paint_numbers(self, painter: QPainter, width: int) -> None:
        painter.setPen(QColor(colours().muted))
        for number, area in self._rows(width - px(4)):
            painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(number))

    def _paint_notes(self, painter: QPainter, width: int) -> None:
        theme = colours()
        metrics = painter.fontMetrics()
        for number, area in self._rows(width):
            note = self.notes.get(number, Note())
            x = px(4)
            baseline = area.center().y() + (metrics.ascent() - metrics.descent()) // 2 + 1
            for part in re.findall(r"\d*[NEH]|[^NEH\d]+|\d+", note.shape):
                painter.setPen(QColor(theme.dimensions.get(part[-1], theme.muted)))
                painter.drawText(x, baseline, part)
                x += metrics.horizontalAdvance(part)
            if note.verdict:
                _paint_verdict(
                    painter, QPointF(width - px(MARK_WIDTH) / 2, area.center().y() + 1), note.verdict
                )


def _paint_verdict(painter: QPainter, centre: QPointF, verdict: str) -> None:
    """A tick or a cross, so that colour is not all that tells them apart."""
    is_right = verdict == "right"
    strokes = [((-4, 0), (-1, 3), (5, -4))] if is_right else [((-4, -4), (4, 4)), ((-4, 4), (4, -4))]
    colour = QColor(colours().good if is_right else colours().bad)
    painter.setPen(QPen(colour, px(2), Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    for stroke in strokes:
        painter.drawPolyline([centre + QPointF(px(x), px(y)) for x, y in stroke])


def _areas(block: QTextBlock, span: tuple[int, int]) -> Iterator[QRectF]:
    """Of some columns of a line, which may wrap."""
    layout = block.layout()
    start, stop = (_units(block.text(), column) for column in span)
    for line in map(layout.lineAt, range(layout.lineCount())):
        first = max(start, line.textStart())
        last = min(stop, line.textStart() + line.textLength())
        if first < last:
            left, right = (line.cursorToX(column)[0] for column in (first, last))  # type: ignore[index]
            yield QRectF(left, line.y(), right - left, line.height())


def _units(text: str, count: int) -> int:
    """Qt counts in UTF-16."""
    return len(text[:count].encode("utf-16-le", "replace")) // 2
