"""xs or ts: N rows of T tokens, each over its id."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView

from lstmgui.data.examples import PADDING
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.ui.kinds.tokens.chips import Chip, Chips
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets.table import Entry, TableView

WIDEST_COLUMN = 84


class TokenGrid(TableView):
    def __init__(self, name: str, accessible: str, colour: str) -> None:
        super().__init__(name, accessible, column_width=24)
        self.colour = colour
        self._chips = Chips(Vocabulary(()))
        self.setStyleSheet("QTableView { border: none } QHeaderView::section { padding: 1px }")
        self.setMinimumSize(px(140), px(90))
        self.verticalHeader().setDefaultSectionSize(px(33))
        self.verticalHeader().setMinimumWidth(px(22))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.marked: int | None = None  # a position in the text
        self.row = 0

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_ids(
        self, ids: Array, positions: Array, vocabulary: Vocabulary, scored: Array | None, padding: Array
    ) -> None:
        self._ids = ids
        self._positions = positions
        self._scored = scored
        self._padding = padding
        if vocabulary is not self._chips.vocabulary:
            self._chips = Chips(vocabulary)
        self.show_cells(len(ids), ids.shape[1], self._entry, row_heading=str)

    def _entry(self, row: int, t: int) -> Entry:
        if self._padding[row, t]:
            return Entry(PADDING, tip=tr("Padding: it is not scored."))
        token_id = int(self._ids[row, t])
        tip = self._chips.describe(token_id, int(self._positions[row, t]))
        return Entry(f"{visible(self._chips.vocabulary[token_id])} {token_id}", tip=tip, value=token_id)

    def needed_width(self) -> int:
        """One width for all columns, which holds most tokens; the tooltip has the rest."""
        widths = sorted(map(self._chips.width, self._ids.ravel()[:: 1 + self._ids.size // 200].tolist()))
        return min(widths[len(widths) * 19 // 20], px(WIDEST_COLUMN))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.model().rowCount():
            return
        scored = self._scored
        chips = []
        padding = []
        tinted = QBrush(blend(self.colour, 0.1 if scored is None else 0.3))
        lit = QBrush(blend(colours().lit, 0.25))
        bare = QBrush(QColor(colours().card))
        columns = _on_screen(self.horizontalHeader(), self.viewport().width())
        for row, y, height in _on_screen(self.verticalHeader(), self.viewport().height()):
            for t, x, width in columns:
                unscored = scored is not None and not scored[row, t]
                is_answer = scored is not None and not unscored
                if row == self.row and not is_answer:
                    ground = lit
                elif unscored:
                    ground = bare
                else:
                    ground = tinted
                box = QRectF(x, y + 1, width - 1, height - 2)
                marked = self._positions[row, t] == self.marked
                if self._padding[row, t]:
                    padding.append(box)
                else:
                    chips.append(Chip(box, int(self._ids[row, t]), ground, unscored, marked))
        with QPainter(self.viewport()) as painter:
            self._chips.draw(painter, chips)
            painter.setPen(QColor(colours().muted))
            painter.setFont(font(13))
            for box in padding:
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, PADDING)


def _on_screen(header: QHeaderView, length: int) -> list[tuple[int, int, int]]:
    """The index, start and size of each row or column in view."""
    last = header.logicalIndexAt(length - 1)
    shown = range(max(0, header.logicalIndexAt(0)), header.count() if last < 0 else last + 1)
    return [(index, header.sectionViewportPosition(index), header.sectionSize(index)) for index in shown]
