"""What the check of one class found: the list of results, the diagnosis, and both values side by side."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from lstmgui.cellcheck import CellCheck, Comparison
from lstmgui.cellcheck.failures import Failure
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.stepping.exercise import written
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets.controls import button, card, column, label, named, row
from lstmgui.ui.widgets.table import Entry, TableView


def sentence(name: str, text: str, size: float = 13, bold: bool = False, colour: str = "") -> QLabel:
    made = named(label(text, size, bold, wrap=True), f"check.{name}", text)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if colour:
        made.setStyleSheet(f"color: {colour}")
    return made


def failure_card(failure: Failure) -> QFrame:
    source = sentence("source", failure.source)
    source.setFont(font(12, mono=True))
    made = card(column(sentence("failure", str(failure), colour=colours().bad), source, margin=10))
    source.setHidden(not failure.source)
    return made


class Findings(QWidget):
    def __init__(self, check: CellCheck, show_operation: Callable[[str, str], object]) -> None:
        super().__init__()
        self._check, theme = check, colours()
        top = row((sentence("headline", check.headline, 16, True, theme.good if check.ok else theme.bad), 1))
        if operation := check.operation:
            text = tr("Show {name} in the stepper", name=operation)
            top.addWidget(button("check.link", text, lambda: show_operation(check.cell.name, operation)))
        layout = column(top, spacing=8)
        if check.diagnosis:
            layout.addWidget(card(column(sentence("diagnosis", "\n\n".join(check.diagnosis)), margin=10)))
        if check.failure:
            layout.addWidget(failure_card(check.failure))

        self._list = TableView("check.results", tr("Results"))
        self._list.show_rows(["", ""], [self._entries(each) for each in check.comparisons])
        self._list.horizontalHeader().hide()
        self._list.setFixedWidth(px(190))
        self._list.setMinimumHeight(px(20) * len(check.comparisons) + 4)
        self._list.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self._list.selectionModel().currentRowChanged.connect(self._compare)
        self._detail = sentence("detail", "")
        self._yours = TableView("check.yours", tr("Your cell"), 62)
        self._right = TableView("check.right", tr("The textbook's cell"), 62)
        tables = (self._yours, self._right)
        for one, other in (tables, tables[::-1]):
            one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        sides = [(column(label(t.accessibleName(), 12, muted=True), t, spacing=3), 1) for t in tables]
        layout.addLayout(row(self._list, (column(self._detail, (row(*sides), 1)), 1), spacing=12), 1)
        self.setLayout(layout)
        self._list.selectRow(check.comparisons.index(check.first) if check.first else 0)

    @staticmethod
    def _entries(comparison: Comparison) -> list[Entry]:
        theme = colours()
        sign, colour = ("✓", theme.good) if comparison.right else ("✗", theme.bad)
        if comparison.actual is None:
            sign, colour = "–", theme.muted
        return [Entry(f"{sign} {comparison.name}", colour, left=True), Entry(comparison.status, colour)]

    def _compare(self, current: QModelIndex) -> None:
        comparison = self._check.comparisons[current.row()]
        self._detail.setText(comparison.describe())
        self._detail.setAccessibleName(comparison.describe())
        _fill(self._yours, comparison.actual, comparison.off, colours().bad)
        _fill(self._right, comparison.expected, comparison.off, colours().good)
        first_column = (comparison.first_index or (0,))[-1]
        self._right.doItemsLayout()
        self._yours.doItemsLayout()
        self._right.horizontalScrollBar().setValue(first_column)


def _fill(table: TableView, values: Array | None, off: Array | None, colour: str) -> None:
    shown = np.zeros((0, 0)) if values is None else np.atleast_2d(values)
    shown = shown.reshape(-1, shown.shape[-1]) if shown.size else np.zeros((0, 0))
    marked = np.zeros(shown.shape, bool) if off is None else np.atleast_2d(off)

    def entry(row: int, column: int) -> Entry:
        value, background = float(shown[row, column]), blend(colour, 0.16) if marked[row, column] else None
        return Entry(written(value, 4), background=background, tip=repr(value))

    table.show_cells(shown.shape[0], shown.shape[1], entry, row_heading=str)
