"""A text as tokens over their ids. Only the tokens on screen are laid out, so any length is instant."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from lstmgui.i18n import tr
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.ui.kinds.tokens.chips import WIDEST, Chip, Chips
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

LINE = 43


class TokenText(QAbstractScrollArea):
    """Inputs get a line above them and targets a line below, so that the shift by one shows."""

    clicked = Signal(int)  # a position in the text

    def __init__(self, name: str, accessible: str) -> None:
        super().__init__()
        named(self, name, accessible).setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.corpus: TokenCorpus | None = None
        self.inputs: frozenset[int] = frozenset()
        self.targets: frozenset[int] = frozenset()
        self.is_held_out: Callable[[int], bool] = lambda position: False
        self.marked: int | None = None
        self._chips = Chips(Vocabulary(()))

    def sizeHint(self) -> QSize:
        return QSize(px(300), px(LINE))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(WIDEST + 20), px(LINE))

    def show_corpus(self, corpus: TokenCorpus | None) -> None:
        if corpus is not self.corpus:
            self.corpus = corpus
            self._chips = Chips(corpus.vocabulary) if corpus else self._chips
            self.verticalScrollBar().setValue(0)
            self._fit_scroll_bar()
        self.viewport().update()

    def reveal(self, first: int, last: int) -> None:
        """Scroll only if these are not on screen already; then leave a few tokens before them.

        Not before a question, where they would take a line of their own.
        """
        shown = {position for position, _ in self.boxes()}
        if not {first, last} <= shown:
            self.verticalScrollBar().setValue(first if self._starts_a_line(first) else first - 3)

    def numbers(self) -> list[list[object]]:
        """Of the tokens on screen."""
        rows: list[list[object]] = [[tr("position in the text"), tr("token"), "id"]]
        if corpus := self.corpus:
            ids = ((position, int(corpus.ids[position])) for position, _ in self.boxes())
            rows += ([position, visible(corpus.vocabulary[each]), each] for position, each in ids)
        return rows

    def _flow(self, positions: range) -> Iterator[tuple[int, QRectF]]:
        x = y = 0
        line = px(LINE)
        room = self.viewport().width()
        top = px(4)
        gap = px(1)
        height = px(LINE - 11)
        lowest = max(0, self.viewport().height() - px(LINE - 3))
        for position in positions:
            assert self.corpus
            width = self._chips.width(int(self.corpus.ids[position]))
            # Going backwards, the row ends where the token after this one starts a line.
            boundary = position + 1 if positions.step < 0 else position
            if x and (x + width > room or self._starts_a_line(boundary)):
                x = 0
                y += line
            if y > lowest:
                return
            yield position, QRectF(x, y + top, width - 1, height)
            x += width + gap

    def _starts_a_line(self, position: int) -> bool:
        """Each question does, and each answer."""
        return self._in_answer(position) != self._in_answer(position - 1)

    def _in_answer(self, position: int) -> bool:
        return self.corpus is not None and self.corpus.in_answer(position)

    def boxes(self) -> list[tuple[int, QRectF]]:
        """The position and place of each token on screen."""
        count = len(self.corpus.ids) if self.corpus else 0
        return list(self._flow(range(self.verticalScrollBar().value(), count)))

    def _fit_scroll_bar(self) -> None:
        count = len(self.corpus.ids) if self.corpus else 0
        bar = self.verticalScrollBar()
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
        chips = []
        plain = QBrush(blend(theme.muted, 0.09))
        lit = QBrush(blend(theme.lit, 0.25))
        answer = QBrush(blend(theme.good, 0.16))
        hatched = QBrush(QColor(theme.line), Qt.BrushStyle.BDiagPattern)
        with QPainter(self.viewport()) as painter:
            for position, box in self.boxes():
                held_out = self.is_held_out(position)
                is_input = position in self.inputs
                is_target = position in self.targets
                usual = answer if self._in_answer(position) else plain
                if is_input or is_target:
                    ground = lit
                elif held_out:
                    ground = hatched
                else:
                    ground = usual
                chips.append(
                    Chip(box, int(self.corpus.ids[position]), ground, held_out, position == self.marked)
                )
                if is_input:
                    painter.fillRect(_rule(box, box.top() - px(4)), QColor(theme.forward))
                if is_target:
                    painter.fillRect(_rule(box, box.bottom() + px(1)), QColor(theme.good))
            self._chips.draw(painter, chips)

    def position_at(self, point: QPoint) -> int | None:
        return next((position for position, box in self.boxes() if box.contains(point)), None)

    def describe(self, position: int) -> str:
        assert self.corpus
        return self._chips.describe(int(self.corpus.ids[position]), position)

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


def _rule(box: QRectF, top: float) -> QRectF:
    return QRectF(box.left(), top, box.width() + 1 + px(1), px(3))
