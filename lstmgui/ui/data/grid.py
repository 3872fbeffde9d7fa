"""xs or ts: N rows of T tokens, each over its id."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from lstmgui.nn.functions import Array
from lstmgui.text.vocabulary import Vocabulary, visible
from lstmgui.ui.data.token_text import describe_token, draw_token, outline, token_width
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets.table import AnyIndex, Entry, Table

WIDEST_COLUMN = 84


class Grid(Table):
    def __init__(self, name: str, accessible: str, colour: str) -> None:
        super().__init__(name, accessible, column_width=24)
        self.colour = colour
        self.setItemDelegate(_Painter(self))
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

    def show_ids(self, ids: Array, positions: Array, vocabulary: Vocabulary, scored: Array | None) -> None:
        self.ids, self.positions, self.vocabulary, self.scored = ids, positions, vocabulary, scored
        self.show_cells(len(ids), ids.shape[1], self._entry, row_heading=str)

    def _entry(self, row: int, t: int) -> Entry:
        token_id = int(self.ids[row, t])
        token = self.vocabulary[token_id]
        return Entry(
            f"{visible(token)} {token_id}", tip=describe_token(token, token_id, int(self.positions[row, t]))
        )


def column_width(ids: Array, vocabulary: Vocabulary) -> int:
    """One width for all columns, which holds most tokens; the tooltip has the rest."""
    sample = ids.ravel()[:: 1 + ids.size // 200].tolist()
    widths = sorted(token_width(vocabulary[token_id], token_id) for token_id in sample)
    return min(widths[len(widths) * 19 // 20], px(WIDEST_COLUMN))


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        grid, place = self._grid, (index.row(), index.column())
        box = QRectF(option.rect).adjusted(0, 1, -1, -1)
        counts = grid.scored is None or bool(grid.scored[place])
        ground = blend(grid.colour, 0.1 if grid.scored is None else 0.3) if counts else QColor(colours().card)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        lit = place[0] == grid.row and not (counts and grid.scored is not None)
        painter.setBrush(blend(colours().lit, 0.25) if lit else ground)
        painter.drawRoundedRect(box, px(3), px(3))
        token_id = int(grid.ids[place])
        draw_token(painter, box, grid.vocabulary[token_id], token_id, dim=not counts)
        if grid.positions[place] == grid.marked:
            outline(painter, box)
        painter.restore()
