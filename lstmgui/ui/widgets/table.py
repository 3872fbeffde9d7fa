"""A read-only table of plain text that asks only for the cells on screen, so any size is instant."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_COPIED_CELLS
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named

AnyIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_NUMBER = r"[−+]?(0|[1-9][0-9]*(,[0-9]{3})*)(\.[0-9]+)?(e[−+]?[0-9]+)?"


class Entry(Struct, frozen=True):
    text: str
    colour: str | None = None
    background: QColor | None = None
    tip: str = ""
    left: bool = False  # numbers go to the right
    value: object = None  # for copying, where the text is rounded


def check_copyable(cells: int) -> None:
    if cells > MAX_COPIED_CELLS:
        most = f"{MAX_COPIED_CELLS:,}"
        raise UserError(tr("This table is too large to copy: the limit is {most} cells.", most=most))


def _copied(entry: Entry | str) -> object:
    """A number as a spreadsheet reads it, or else the text."""
    entry = Entry(entry) if isinstance(entry, str) else entry
    if entry.value is not None:
        return entry.value
    if entry.left or not re.fullmatch(_NUMBER, entry.text):
        return entry.text
    return Decimal(entry.text.replace("−", "-").replace(",", ""))


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.size = (0, 0)
        self.cell: Callable[[int, int], Entry | str] = lambda row, column: ""
        self.headings: dict[Qt.Orientation, Callable[[int], str]] = {}

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return self.size[0]

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return self.size[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self.headings[orientation](section) if role == Role.DisplayRole else None

    def data(self, index: AnyIndex, role: int = Role.DisplayRole) -> Any:
        if role not in _READERS:
            return None
        entry = self.cell(index.row(), index.column())
        return _READERS[role](Entry(entry) if isinstance(entry, str) else entry)


_TO_THE_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_TO_THE_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_READERS: dict[int, Callable[[Entry], Any]] = {
    Role.DisplayRole: lambda entry: entry.text,
    Role.ForegroundRole: lambda entry: QColor(entry.colour) if entry.colour else None,
    Role.BackgroundRole: lambda entry: entry.background,
    Role.ToolTipRole: lambda entry: rich.tooltip(entry.tip or entry.text),
    Role.TextAlignmentRole: lambda entry: _TO_THE_LEFT if entry.left else _TO_THE_RIGHT,
}


class TableView(QTableView):
    def __init__(self, name: str, accessible: str, column_width: int | None = None) -> None:
        """Without a `column_width` the columns share the table's width."""
        super().__init__()
        named(self, name, accessible)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setFont(font(12))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        for header, size in ((self.verticalHeader(), 19), (self.horizontalHeader(), column_width or 60)):
            header.setFont(font(11))
            header.setMinimumSectionSize(px(14))
            header.setDefaultSectionSize(px(size))
            header.setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )
        if column_width is None:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_cells(
        self,
        rows: int,
        columns: int | Sequence[str],
        cell: Callable[[int, int], Entry | str],
        row_heading: Callable[[int], str] | None = None,
        column_heading: Callable[[int], str] = str,
    ) -> None:
        cells = self._cells
        size = (rows, columns if isinstance(columns, int) else len(columns))
        across = column_heading if isinstance(columns, int) else columns.__getitem__
        resized = size != cells.size
        if resized:
            cells.beginResetModel()
        cells.size = size
        cells.cell = cell
        cells.headings = {Qt.Orientation.Horizontal: across, Qt.Orientation.Vertical: row_heading or str}
        if resized:
            cells.endResetModel()
        elif rows and size[1]:  # keeps the scroll position and the selection
            cells.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)
            cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, size[1] - 1)
            self.executeDelayedItemsLayout()  # now, or it would follow the paint and ask for another
            self.viewport().update()
        self.verticalHeader().setVisible(row_heading is not None)

    def show_rows(self, columns: Sequence[str], rows: Sequence[Sequence[Entry | str]]) -> None:
        self.show_cells(len(rows), columns, lambda row, column: rows[row][column])

    def fit_first_column(self) -> None:
        """For names: the other columns share what is left."""
        names = (self.text(row, 0) for row in range(self._cells.size[0]))
        if widths := [*map(self.fontMetrics().horizontalAdvance, names)]:
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            self.horizontalHeader().resizeSection(0, max(widths) + px(16))

    def numbers(self) -> list[list[object]]:
        rows, columns = self._cells.size
        cells = self._cells
        check_copyable(rows * columns)
        if not rows:
            return []
        across, down = (cells.headings[side] for side in (Qt.Orientation.Horizontal, Qt.Orientation.Vertical))
        table: list[list[object]] = [["", *map(across, range(columns))]]
        table += ([down(r), *(_copied(cells.cell(r, c)) for c in range(columns))] for r in range(rows))
        return [row[1:] for row in table] if self.verticalHeader().isHidden() else table

    def text(self, row: int, column: int) -> str:
        return str(self._cells.data(self._cells.index(row, column)))
