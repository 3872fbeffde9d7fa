"""What the check of one file found: each class's verdict and diagnosis, and both values side by side."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QPlainTextEdit, QSizePolicy, QWidget

from lstmgui.cellcheck import CellCheck, TensorComparison, Verdict
from lstmgui.cellcheck.failures import Failure
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.stepping.exercise import written
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets.controls import button, card, column, holding, label, named, row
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


def colour_of(outcome: str) -> str:
    theme = colours()
    return {"right": theme.good, "gate-order": theme.text}.get(outcome, theme.bad)


def verdict_view(verdict: Verdict, show_operation: Callable[[CellCheck], object]) -> QWidget:
    """A line for each class, and the numbers of the first that has something to show."""
    layout = column(spacing=8)
    if failure := verdict.file_failure:
        layout.addWidget(sentence("headline", tr("The file could not be run."), 16, True, colours().bad))
        layout.addWidget(failure_card(failure))
    wrong = [check for check in verdict.cells if check.outcome in ("wrong", "failed")]
    shown = next(
        (check for check in wrong or verdict.cells if check.reached and not check.in_other_order), None
    )
    for check in sorted(verdict.cells, key=lambda check: (not check.ok, check is shown)):
        layout.addLayout(_about(check, show_operation))
    if shown:
        layout.addWidget(NumbersView(shown), 1)
    if verdict.notes:
        layout.addWidget(sentence("notes", "\n".join(verdict.notes), 12, colour=colours().muted))
    if verdict.printed.strip():
        printed = named(QPlainTextEdit(readOnly=True), "check.printed", tr("Your file printed:"))
        printed.setPlainText(verdict.printed)
        printed.setFont(font(12, mono=True))
        printed.setFixedHeight(px(72))
        layout.addLayout(column(label(tr("Your file printed:"), 12, muted=True), printed, spacing=3))
    layout.addStretch(0 if shown else 1)
    return holding(layout)


def _about(check: CellCheck, show_operation: Callable[[CellCheck], object]) -> QLayout:
    top = row((sentence("headline", check.headline, 16, True, colour_of(check.outcome)), 1))
    if check.operation and not check.in_other_order:
        text = tr("Show {name} in the stepper", name=check.operation)
        top.addWidget(button("check.link", text, lambda: show_operation(check)))
    layout = column(top, spacing=8)
    if check.diagnosis:
        layout.addWidget(card(column(sentence("diagnosis", "\n\n".join(check.diagnosis)), margin=10)))
    if check.failure:
        layout.addWidget(failure_card(check.failure))
    return layout


class NumbersView(QWidget):
    """The list of a class's results, and the chosen one beside the textbook's."""

    def __init__(self, check: CellCheck) -> None:
        super().__init__()
        self._check = check
        self.setMinimumHeight(px(20) * max(len(check.comparisons), 8) + 4)
        self._list = TableView("check.results", tr("Results"))
        self._list.show_rows(["", ""], [self._entries(each) for each in check.comparisons])
        self._list.horizontalHeader().hide()
        self._list.setFixedWidth(px(190))
        self._list.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self._list.selectionModel().currentRowChanged.connect(self._compare)
        self._detail = sentence("detail", "")
        self._yours = TableView("check.yours", tr("Your cell"), 62)
        self._right = TableView("check.right", tr("The textbook's cell"), 62)
        tables = (self._yours, self._right)
        for one, other in (tables, tables[::-1]):
            one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        sides = [(column(label(t.accessibleName(), 12, muted=True), (t, 1), spacing=3), 1) for t in tables]
        situation = sentence("situation", f"{check.name}: {check.situation}", 12, colour=colours().muted)
        beside = column(situation, self._detail, (row(*sides), 1))
        for each in (self._list, *tables):  # they scroll by themselves, so they take what room is left
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setLayout(row(self._list, (beside, 1), spacing=12))
        self._list.selectRow(check.comparisons.index(check.first) if check.first else 0)

    @staticmethod
    def _entries(comparison: TensorComparison) -> list[Entry]:
        theme = colours()
        sign, colour = ("✓", theme.good) if comparison.right else ("✗", theme.bad)
        if comparison.actual is None:
            sign = "–"
            colour = theme.muted
        return [Entry(f"{sign} {comparison.name}", colour, left=True), Entry(comparison.status, colour)]

    def _compare(self, current: QModelIndex) -> None:
        comparison = self._check.comparisons[current.row()]
        self._detail.setText(comparison.describe())
        self._detail.setAccessibleName(comparison.describe())
        _fill(self._yours, comparison.actual, comparison.off, colours().bad)
        _fill(self._right, comparison.expected, comparison.off, colours().good)
        index = comparison.first_index
        self._right.doItemsLayout()
        self._yours.doItemsLayout()
        flat = np.ravel_multi_index(index, comparison.expected.shape) if index else 0
        first_row, first_column = divmod(int(flat), comparison.expected.shape[-1])
        self._right.horizontalScrollBar().setValue(first_column)
        self._right.verticalScrollBar().setValue(first_row)


def _fill(table: TableView, values: Array | None, off: Array | None, colour: str) -> None:
    shown = np.zeros((0, 0)) if values is None else np.atleast_2d(values)
    rows = shown.shape[:-1]
    shown = shown.reshape(-1, shown.shape[-1]) if shown.size else np.zeros((0, 0))
    marked = np.zeros(shown.shape, bool) if off is None else off.reshape(shown.shape)

    def entry(row: int, column: int) -> Entry:
        value = float(shown[row, column])
        background = blend(colour, 0.16) if marked[row, column] else None
        return Entry(written(value, 4), background=background, tip=repr(value))

    def heading(row: int) -> str:
        return ", ".join(map(str, np.unravel_index(row, rows)))

    table.show_cells(shown.shape[0], shown.shape[1], entry, row_heading=heading)
