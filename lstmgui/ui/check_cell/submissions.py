"""A folder's verdicts, one row a file."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lstmgui.cellcheck import Submissions
from lstmgui.cellcheck.verdict import OUTCOMES, SIGNS
from lstmgui.i18n import tr
from lstmgui.ui.check_cell.findings import colour_of, sentence
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.controls import button, column, holding, row
from lstmgui.ui.widgets.table import Entry, TableView


def submissions_view(
    found: Submissions, current: str, open_file: Callable[[str], object], save: Callable[[], object]
) -> QWidget:
    files = list(found.verdicts)
    classes = found.classes
    table = TableView("check.files", tr("Results"), 80)
    table.show_rows([tr("File"), tr("Verdict"), *classes, ""], [_row(found, file, classes) for file in files])
    table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    table.resizeColumnsToContents()
    for k in range(header.count() - 1):
        header.resizeSection(k, min(header.sectionSize(k) + px(12), px(280)))
    header.setSectionResizeMode(header.count() - 1, header.ResizeMode.Stretch)
    if current in files:
        table.selectRow(files.index(current))
    table.activated.connect(lambda index: open_file(files[index.row()]))
    top = row(
        (sentence("summary", found.summary, 16, True), 1), button("check.save", tr("Save the table…"), save)
    )
    notes = "\n".join(filter(None, (tr("Double-click a file to see what was found."), found.note)))
    return holding(column(top, (table, 1), sentence("notes", notes, 12, colour=colours().muted), spacing=8))


def _row(found: Submissions, file: str, classes: list[str]) -> list[Entry]:
    verdict = found.verdicts[file]
    outcomes = {check.name: check.outcome for check in verdict.cells}
    signs = [
        Entry(SIGNS[outcome], colour_of(outcome), tip=tr(OUTCOMES[outcome]), left=True)
        if outcome
        else Entry("")
        for outcome in map(outcomes.get, classes)
    ]
    outcome = Entry(tr(OUTCOMES[verdict.outcome]), colour_of(verdict.outcome), left=True)
    return [Entry(file, left=True), outcome, *signs, Entry(verdict.remark, left=True)]
