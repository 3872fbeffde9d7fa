"""A table as its file has it, with its layout painted on it. A click on a cell offers to change that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from lstmgui.i18n import tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.questions import excerpt
from lstmgui.readers.tables.table import Grid
from lstmgui.ui.theme import colours, px, veil
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.table import Entry, TableView

Change = dict[str, object]  # options of a reading
_ROWS_ABOVE = 2  # that stay in view over the headings
_WIDEST = 240


@dataclass(frozen=True)
class ColumnRole:
    title: str
    colour: str


@dataclass(frozen=True, eq=False)
class PaintedGrid:
    grid: Grid
    layout: Layout
    roles: Mapping[str, ColumnRole] = field(default_factory=dict)  # by the names of the columns that are read
    lines: np.ndarray | None = None  # in order: those that a filter keeps
    is_missing: Callable[[str, str], bool] = lambda name, cell: False

    def name(self, column: int) -> str:
        return self.layout.names[column] if column < len(self.layout.names) else ""

    def is_data(self, line: int) -> bool:
        layout = self.layout
        if self.lines is not None:
            return bool(self.lines.take(self.lines.searchsorted(line), mode="clip") == line)
        return layout.first_row <= line <= (layout.last_row or line) and line not in layout.skipped_rows


class LayoutGrid(Figure):
    asked = Signal(dict)  # for a Change

    def __init__(self, changes_at: Callable[[str, str], dict[str, Change]]) -> None:
        """`changes_at` gives the kind's own offers, by their titles, for a column's name and a cell."""
        self._view = TableView("preview.cells", tr("The table"), column_width=80)
        super().__init__("preview.grid", tr("The table"), self._view)
        self._changes_at = changes_at
        self._painted: PaintedGrid | None = None
        self._view.setShowGrid(True)
        self._view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._view.clicked.connect(self._offer)
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)  # also for the Menu key
        self._view.customContextMenuRequested.connect(lambda: self._offer(self._view.currentIndex()))
        self._view.horizontalHeader().sectionClicked.connect(self._offer_for_column)
        self._menu = QMenu(self)
        self._menu.setObjectName("preview.changes")
        self._menu.aboutToHide.connect(self._view.clearSelection)
        self.hide()

    def show_painted(self, painted: PaintedGrid | None) -> None:
        before = self._painted
        self._painted = painted
        self.setVisible(painted is not None)
        if painted is None:
            return
        grid = painted.grid
        used = np.flatnonzero((grid.cells[:1000] != "").any(axis=0) | (grid.cells[-1] != ""))
        columns = max(int(used.max(initial=0)) + 1, min(len(painted.layout.names), grid.cells.shape[1]))
        names = [excerpt(painted.name(column), 30) for column in range(columns)]
        self._view.show_cells(
            len(grid.lines), names, partial(_entry, painted), lambda row: str(grid.lines[row])
        )
        self.set_title(tr("Click a cell to change how it is read"))
        self.set_legend(*_legend(painted))
        self._fit_columns(painted, names)
        if before is None or before.grid is not grid:
            top = int(grid.lines.searchsorted(painted.layout.header_row or painted.layout.first_row))
            self._view.executeDelayedItemsLayout()
            self._view.verticalScrollBar().setValue(max(top - _ROWS_ABOVE, 0))

    def _fit_columns(self, painted: PaintedGrid, names: list[str]) -> None:
        """To the data. A title runs on over the empty cells beside it."""
        grid, view = painted.grid, self._view
        start = int(grid.lines.searchsorted(painted.layout.first_row))
        for column, name in enumerate(names):
            texts = [name, *(cell[:80] for cell in grid.cells[start : start + 30, column])]
            width = max(map(view.fontMetrics().horizontalAdvance, texts)) + px(18)
            view.setColumnWidth(column, min(max(width, px(56)), px(_WIDEST)))
        view.horizontalHeader().setStretchLastSection(True)
        view.clearSpans()
        after = int(grid.lines.searchsorted(painted.layout.last_row or grid.lines[-1], "right"))
        for row in (*range(min(start, 400)), *range(after, len(grid.lines))[:400]):
            last = int(np.flatnonzero(grid.cells[row] != "").max(initial=0))
            if last < len(names) - 1 and grid.lines[row] != painted.layout.header_row:
                view.setSpan(row, last, 1, len(names) - last)

    def _offer_for_column(self, column: int) -> None:
        if self._painted and (name := self._painted.name(column)):
            self._pop_up([self._changes_at(name, "")], self._view.columnViewportPosition(column), 0)

    def _offer(self, index: QModelIndex) -> None:
        painted = self._painted
        if painted is None or not index.isValid():
            return
        line = int(painted.grid.lines[index.row()])
        name = painted.name(index.column())
        cell = painted.grid.cells[index.row(), index.column()] if painted.is_data(line) else ""
        groups = [self._changes_at(name, cell) if name else {}, _row_changes(painted.layout, line)]
        corner = self._view.visualRect(index).bottomLeft()
        self._pop_up(groups, corner.x(), corner.y())

    def _pop_up(self, groups: list[dict[str, Change]], x: int, y: int) -> None:
        self._menu.clear()
        for group in groups:
            for title, change in group.items():
                self._menu.addAction(title.replace("&", "&&"), partial(self.asked.emit, change))
            self._menu.addSeparator()
        self._menu.popup(self._view.viewport().mapToGlobal(QPoint(x, y)))


def _row_changes(layout: Layout, line: int) -> dict[str, Change]:
    """With other headings, the columns must be chosen again."""
    changes: dict[str, Change] = {}
    if line == layout.header_row:
        changes[tr("There are no headings")] = {"header_row": 0, "first_row": line, "column": ""}
    else:
        changes[tr("The headings are in this row")] = {"header_row": line, "first_row": 0, "column": ""}
    if line > layout.header_row and line != layout.first_row:
        changes[tr("The data begins with this row")] = {"header_row": layout.header_row, "first_row": line}
    if line >= layout.first_row and line != layout.last_row:
        changes[tr("The data ends with this row")] = {"last_row": line}
    return changes


def _entry(painted: PaintedGrid, row: int, column: int) -> Entry:
    line = int(painted.grid.lines[row])
    cell = painted.grid.cells[row, column]
    name = painted.name(column)
    text = excerpt(cell, 200)
    if line == painted.layout.header_row:
        return Entry(text, background=veil(colours().lit, 0.35), left=True)
    if not (painted.is_data(line) and name):
        return Entry(text, colours().muted, veil(colours().faint, 0.3), left=True)
    if name not in painted.roles:
        return Entry(text, colours().muted, left=True)
    if painted.is_missing(name, cell):
        return Entry(text or "∅", colours().bad, veil(colours().bad, 0.22), tip=tr("missing"), left=True)
    return Entry(text, background=veil(painted.roles[name].colour, 0.16), left=True)


def _legend(painted: PaintedGrid) -> list[str]:
    keys = {tr("headings"): colours().lit} if painted.layout.header_row else {}
    keys |= {role.title: role.colour for role in painted.roles.values()}
    if painted.lines is not None:
        keys[tr("missing")] = colours().bad
    keys[tr("passed over")] = colours().faint
    return [rich.key(title, colour, "■") for title, colour in keys.items()]
