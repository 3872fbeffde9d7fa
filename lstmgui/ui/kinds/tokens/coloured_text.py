"""Running text in which each token has a colour, and can be pointed at, picked or selected."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit, QToolTip

from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich

Key = Qt.Key
MOVES = {Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End}


def _shown(token: str) -> str:
    return "".join(each if unicodedata.category(each) == "Zs" else visible(each) for each in token)


def _units(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


class ColouredText(QTextEdit):
    """The colours are painted under the text, so that changing them never lays it out again."""

    picked = Signal(int)
    selected = Signal(int, int)  # the first token, and the one after the last

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # for the panel's menu
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFont(font(15))
        self.setCursorWidth(0)
        self.setStyleSheet("QTextEdit:!focus { border-color: transparent }")
        self.describe: Callable[[int], str] = str
        self.pieces: Sequence[str] = ()
        self.fills: Sequence[Sequence[int]] = ()  # red, green, blue and alpha for each token
        self.underlined: Sequence[bool] = ()
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._pick = 0
        self._laid_out: dict[int, list[QRect]] = {}  # boxes in the document, at its present width

    def set_pieces(self, pieces: Sequence[str]) -> None:
        if pieces is self.pieces:
            return
        self.pieces = pieces
        self.fills = ()
        self._starts = []
        self._ends = []
        self._laid_out.clear()
        parts = []
        position = 0
        for piece in pieces:
            gap = " " if piece.startswith(" ") and piece.strip() else ""
            parts.append(gap + _shown(piece[len(gap) :]) + ("\n" if piece == "\n" else ""))
            self._starts.append(position + len(gap))
            position += _units(parts[-1])
            self._ends.append(position - 1 if piece == "\n" else position)
        self.setPlainText("".join(parts))
        spacing = QTextBlockFormat()
        cursor = QTextCursor(self.document())
        spacing.setLineHeight(px(4), QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spacing)

    def paint_tokens(self, fills: Sequence[Sequence[int]], underlined: Sequence[bool], pick: int) -> None:
        self.fills = fills
        self.underlined = underlined
        self._pick = pick
        if not self.textCursor().hasSelection() and self._token_from(self.textCursor().position()) != pick:
            self._move_to(pick)
        self.viewport().update()

    def boxes(self, place: int) -> list[QRect]:
        """Where a token is in the viewport: one box, unless it runs over the end of a line."""
        if place not in self._laid_out:
            self._laid_out[place] = self._find_boxes(place)
        return [box.translated(0, -self.verticalScrollBar().value()) for box in self._laid_out[place]]

    def _find_boxes(self, place: int) -> list[QRect]:
        start, end = self._starts[place], self._ends[place]
        block = self.document().findBlock(start)
        corner = self.document().documentLayout().blockBoundingRect(block).topLeft()
        start = start - block.position()
        end = end - block.position()
        found = []
        while start < end:
            line = block.layout().lineForTextPosition(start)
            if not line.isValid():
                break
            stop = max(start + 1, min(end, line.textStart() + line.textLength()))
            left, right = sorted(round(corner.x() + line.cursorToX(at)[0]) for at in (start, stop))  # type: ignore[index]
            found.append(QRect(left, round(corner.y() + line.y()), right - left, round(line.height())))
            start = stop
        return found

    def token_at(self, point: QPoint) -> int | None:
        near = self._token_from(self.cursorForPosition(point).position())
        places = range(max(0, near - 1), min(near + 2, len(self.pieces)))
        return next((p for p in places if any(box.contains(point) for box in self.boxes(p))), None)

    def _token_from(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def _move_to(self, place: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(self._starts[place])
        self.setTextCursor(cursor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._laid_out.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.viewport().rect()
        first, last = (
            self._token_from(self.cursorForPosition(point).position())
            for point in (QPoint(0, -px(30)), area.bottomRight() + QPoint(0, px(30)))
        )
        with QPainter(self.viewport()) as painter:
            for place in range(first, min(last + 1, len(self.fills))):
                for box in self.boxes(place):
                    painter.fillRect(box, QColor(*self.fills[place]))
                    if self.underlined[place]:
                        painter.fillRect(box.x(), box.bottom(), box.width(), px(2), QColor(colours().text))
        super().paintEvent(event)
        if self.fills:
            with QPainter(self.viewport()) as painter:
                for colour, width in ((colours().lit, 3), (colours().text, 1)):
                    painter.setPen(QPen(QColor(colour), px(width)))
                    painter.drawRects([box.adjusted(-1, -1, 0, 0) for box in self.boxes(self._pick)])

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in MOVES
        ):
            event.accept()  # here these keys move among the tokens instead of stepping
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = self.token_at(event.pos())
            QToolTip.showText(
                event.globalPos(), "" if place is None else rich.tooltip(self.describe(place)), self
            )
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sideways: dict[int, int] = {Key.Key_Left: -1, Key.Key_Right: 1}
        if event.key() in (Key.Key_Return, Key.Key_Enter):
            self._offer_selection()
        elif event.key() in sideways and not event.modifiers() and self.pieces:
            place = max(0, min(self._pick + sideways[event.key()], len(self.pieces) - 1))
            self._move_to(place)
            self.picked.emit(place)
        else:
            super().keyPressEvent(event)
            if event.key() in MOVES and not self.textCursor().hasSelection():
                self.picked.emit(self._token_from(self.textCursor().position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.textCursor().hasSelection():
            self._offer_selection()
        elif (place := self.token_at(event.position().toPoint())) is not None:
            self.picked.emit(place)

    def _offer_selection(self) -> None:
        cursor = self.textCursor()
        if cursor.hasSelection():
            first = bisect_right(self._ends, cursor.selectionStart())
            self.selected.emit(first, bisect_left(self._starts, cursor.selectionEnd()))

    def drop_selection(self) -> None:
        cursor = self.textCursor()
        cursor.clearSelection()
        self.setTextCursor(cursor)
