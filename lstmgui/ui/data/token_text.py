"""A text as tokens over their ids. Only the tokens on screen are laid out, so any length is instant."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from lstmgui.i18n import tr
from lstmgui.text.corpus import Corpus
from lstmgui.text.vocabulary import visible
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

WIDEST = 150
LINE = 43


def token_width(token: str, token_id: int) -> int:
    wide = QFontMetrics(font(13)).horizontalAdvance(visible(token))
    return min(max(wide, QFontMetrics(font(9)).horizontalAdvance(str(token_id)), px(11)) + px(8), px(WIDEST))


def draw_token(painter: QPainter, box: QRectF, token: str, token_id: int, dim: bool = False) -> None:
    upper = box.adjusted(0, 0, 0, -px(11))
    painter.setFont(font(13))
    painter.setPen(QColor(colours().muted if dim or token.isspace() else colours().text))
    text = painter.fontMetrics().elidedText(visible(token), Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(upper, Qt.AlignmentFlag.AlignCenter, text)
    painter.setFont(font(9))
    painter.setPen(QColor(colours().muted))
    lower = QRectF(box.left(), box.bottom() - px(14), box.width(), px(13))
    painter.drawText(lower, Qt.AlignmentFlag.AlignCenter, str(token_id))


def outline(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QColor(colours().text))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), px(3), px(3))


class TokenText(QAbstractScrollArea):
    """Inputs get a line above them and targets a line below, so that the shift by one shows."""

    clicked = Signal(int)  # a position in the text

    def __init__(self, name: str, accessible: str) -> None:
        super().__init__()
        named(self, name, accessible).setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.corpus: Corpus | None = None
        self.inputs: frozenset[int] = frozenset()
        self.held_out_from: int | None = None
        self.marked: int | None = None
        self._widths: dict[int, int] = {}

    def sizeHint(self) -> QSize:
        return QSize(px(300), px(LINE))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(WIDEST + 20), px(LINE))

    def show_corpus(self, corpus: Corpus | None) -> None:
        if corpus is not self.corpus:
            self.corpus, self._widths = corpus, {}
            self.verticalScrollBar().setValue(0)
            self._fit_scroll_bar()
        self.viewport().update()

    def reveal(self, first: int, last: int) -> None:
        """Scroll only if these are not on screen already; then leave a few tokens before them."""
        shown = {position for position, _ in self.boxes()}
        if not {first, last} <= shown:
            self.verticalScrollBar().setValue(first - 3)

    def _width(self, position: int) -> int:
        assert self.corpus
        token_id = int(self.corpus.ids[position])
        if token_id not in self._widths:
            self._widths[token_id] = token_width(self.corpus.vocabulary[token_id], token_id)
        return self._widths[token_id]

    def _flow(self, positions: range) -> Iterator[tuple[int, QRectF]]:
        x = y = 0
        lowest = max(0, self.viewport().height() - px(LINE - 3))
        for position in positions:
            width = self._width(position)
            if x and x + width > self.viewport().width():
                x, y = 0, y + px(LINE)
            if y > lowest:
                return
            yield position, QRectF(x, y + px(4), width - 1, px(LINE - 11))
            x += width + px(1)

    def boxes(self) -> list[tuple[int, QRectF]]:
        """The position and place of each token on screen."""
        count = len(self.corpus.ids) if self.corpus else 0
        return list(self._flow(range(self.verticalScrollBar().value(), count)))

    def _fit_scroll_bar(self) -> None:
        count, bar = len(self.corpus.ids) if self.corpus else 0, self.verticalScrollBar()
        last_page = list(self._flow(range(count - 1, -1, -1)))
        bar.setRange(0, count - len(last_page))
        bar.setPageStep(max(1, len(last_page)))
        # A notch of the wheel is three steps, and moves about one line.
        bar.setSingleStep(max(1, sum(box.top() < px(LINE) for _, box in last_page) // 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.corpus:
            return
        theme = colours()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, box in self.boxes():
                held_out = self.held_out_from is not None and position >= self.held_out_from
                is_input, is_target = position in self.inputs, position - 1 in self.inputs
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    blend(theme.lit, 0.25) if is_input or is_target else blend(theme.muted, 0.09)
                )
                if held_out:
                    painter.setBrush(QBrush(QColor(theme.line), Qt.BrushStyle.BDiagPattern))
                painter.drawRoundedRect(box, px(3), px(3))
                line = QRectF(box.left(), box.top() - px(4), box.width() + 1 + px(1), px(3))
                if is_input:
                    painter.fillRect(line, QColor(theme.forward))
                if is_target:
                    painter.fillRect(line.translated(0, box.height() + px(5)), QColor(theme.good))
                token_id = int(self.corpus.ids[position])
                draw_token(painter, box, self.corpus.vocabulary[token_id], token_id, dim=held_out)
                if position == self.marked:
                    outline(painter, box)

    def position_at(self, point: QPoint) -> int | None:
        return next((position for position, box in self.boxes() if box.contains(point)), None)

    def describe(self, position: int) -> str:
        assert self.corpus
        token_id = int(self.corpus.ids[position])
        return describe_token(self.corpus.vocabulary[token_id], token_id, position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (position := self.position_at(event.position().toPoint())) is not None:
            self.clicked.emit(position)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        position = self.position_at(event.pos())
        QToolTip.showText(
            event.globalPos(), "" if position is None else rich.tooltip(self.describe(position)), self
        )
        return True


def describe_token(token: str, token_id: int, position: int) -> str:
    place = tr("id {id}, at position {position} of the text", id=token_id, position=f"{position:,}")
    return f"{visible(token)}\n{place}"
