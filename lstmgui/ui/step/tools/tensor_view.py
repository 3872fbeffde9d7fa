"""Any tensor as a map or as digits, with one element chosen."""

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, Signal
from PySide6.QtWidgets import QStackedWidget

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Index
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.colour_maps import Scale
from lstmgui.ui.widgets.plot import Plot
from lstmgui.ui.widgets.table import Entry, TableView

MOST_PIXELS = 500


class TensorView(QStackedWidget):
    chosen = Signal(object)  # an index

    def __init__(self) -> None:
        super().__init__()
        self.map, self.table = Plot("", ""), TableView("step.inspector.digits", tr("Digits"), column_width=74)
        self.map.y_axis.whole = True
        self.map.view.invertY()
        self.map.describe = self._describe
        self.map.clicked.connect(lambda x, y: self._choose(*self._cell_at(x, y)))
        self.table.setStyleSheet("QTableView { border: none }")
        self.table.selectionModel().currentChanged.connect(self._choose_cell)
        self.addWidget(self.map)
        self.addWidget(self.table)
        self._values, self._rank, self._marking = np.zeros((1, 1)), 0, False
        self._page: Index = ()

    def show_tensor(
        self, trace: Trace, values: Array, dimensions: list[str], scale: Scale, page: Index
    ) -> None:
        """Of a tensor with more than two axes, the matrix whose first indices are `page`."""
        self._page, self._rank, self._values = page, min(values.ndim, 2), np.atleast_2d(values[page])
        matrix, (down, across) = self._values, ["", "", *dimensions][-2:]
        # The table keeps its callbacks while hidden, and they must not keep the whole trace.
        names = {dimension: trace.names_along(dimension) for dimension in dimensions}
        H = trace.sizes["H"]
        gates = trace.cell.gates if trace.cell.gates_in_order else ()

        def heading(dimension: str, place: int) -> str:
            if names.get(dimension):
                return f"{place} {visible(names[dimension][place])}"
            if dimension == f"{len(gates)}H":
                return f"{place} ({gates[place // H].name})"
            return str(place) if dimension else ""

        def cell(row: int, column: int) -> Entry:
            value = matrix[row, column].item()
            shade = scale.colour(value, 0.5) if matrix.dtype.kind == "f" else None
            return Entry(number(value), background=shade, tip=str(matrix[row, column]))

        self._marking = True
        self.table.show_cells(*matrix.shape, cell, lambda r: heading(down, r), lambda c: heading(across, c))
        self._marking = False
        self.map.heat_map(
            "values", summaries.pooled(matrix, MOST_PIXELS), scale, size=matrix.shape, numbers=matrix
        )
        self.map.x_axis.set_title(across)
        self.map.y_axis.set_title(down)
        self.map.y_axis.setWidth(px(58))
        self.map.set_range((-0.5, matrix.shape[1] - 0.5), (-0.5, matrix.shape[0] - 0.5))

    def mark(self, index: Index) -> None:
        row, column = (0, 0, *index)[-2:]
        self.map.outline("chosen", QRectF(column - 0.5, row - 0.5, 1, 1), colours().text)
        self._marking = True
        self.table.setCurrentIndex(self.table.model().index(row, column))
        self._marking = False

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        rows, columns = self._values.shape
        return max(0, min(round(y), rows - 1)), max(0, min(round(x), columns - 1))

    def _describe(self, x: float, y: float) -> str:
        cell = self._cell_at(x, y)
        return f"{[*self._page, *cell[2 - self._rank :]]} = {number(self._values[cell].item(), 7)}"

    def _choose_cell(self, index: QModelIndex) -> None:
        if index.isValid() and not self._marking:
            self._choose(index.row(), index.column())

    def _choose(self, row: int, column: int) -> None:
        self.chosen.emit(self._page + (row, column)[2 - self._rank :])
