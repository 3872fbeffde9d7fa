"""Data, for a watched pass: each tensor of the replay beside PyTorch's own."""

from functools import partial

import numpy as np

from lstmgui.i18n import tr
from lstmgui.kinds.watched.agreement import TOLERANCES, Match, matches
from lstmgui.kinds.watched.calls import Call
from lstmgui.kinds.watched.corpus import WatchedPass
from lstmgui.progress import Report
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import record
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run
from lstmgui.ui.kinds.watched.call_bar import CallChoice, as_code, verdict
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.table import Entry, TableView


class AgreementPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed)
        self._session = context.session
        self._worker = Worker(context.work, self)
        self._choice = CallChoice("data.call", context)
        self._module = label(size=13, wrap=True)
        self._verdict = named(label(size=13, rich=True), "data.agreement", tr("Agreement with PyTorch"))
        title = tr("The replay beside PyTorch")
        self._table = TableView("data.matches.table", title)
        self._table.setStyleSheet("QTableView { border: none }")
        self._figure = Figure("data.matches", title, self._table)
        self._note = named(label(size=12, muted=True, wrap=True), "data.note", tr("How to read the table"))
        heading = row(self._choice, (self._module, 1), self._verdict, spacing=10)
        self.setLayout(column(heading, (self._figure, 1), self._note))

    def refresh(self) -> None:
        run = self._session.run
        recording = run.material.corpus
        if not isinstance(recording, WatchedPass):
            return
        self._choice.show_recording(recording)
        self._module.setText(as_code(recording.module))
        self._note.setText(_note(recording))
        self._verdict.setText("")
        self._figure.set_message(tr("Replaying"))
        self._worker.start(partial(_replayed, run), partial(self._show, recording.call))

    def _show(self, call: Call, found: list[Match]) -> None:
        theme = colours()
        rows = []
        for match in found:
            tint = theme.good if match.difference <= TOLERANCES[call.dtype.name] else theme.bad
            shape = "×".join(map(str, match.theirs.shape))
            largest = (number(float(np.abs(each).max()), 7) for each in (match.theirs, match.ours))
            difference = Entry(number(match.difference, 2), tint)
            rows.append([Entry(match.name), Entry(shape, theme.muted), *map(Entry, largest), difference])
        headings = [tr("largest in PyTorch"), tr("largest in the replay"), tr("relative difference")]
        self._table.show_rows([tr("tensor"), tr("shape"), *headings], rows)
        self._table.fit_first_column()
        self._figure.set_message("")
        self._verdict.setText(verdict(float(np.max([match.difference for match in found])), call))


def _replayed(run: Run, report: Report) -> list[Match]:
    check_memory(run.settings, run.material, stepping=True)
    return matches(record(run, report=report))


def _note(recording: WatchedPass) -> str:
    sentences = [
        tr(
            "A tensor's largest difference is divided by its largest number. "
            "This call is replayed in {dtype}.",
            dtype=recording.call.dtype.name,
        ),
        tr("Wx and Wh are weight_ih and weight_hh, transposed and with the gates in the book's order."),
    ]
    if not recording.module.bias:
        sentences.append(tr("The module has no bias, so b is 0 here."))
    elif recording.module.mode != "GRU":
        sentences.append(tr("b is the sum of bias_ih and bias_hh."))
    return " ".join(sentences)
