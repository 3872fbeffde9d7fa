"""Choosing a learner's file, running the check beside the window, and going from it to the stepper."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from lstmgui.cellcheck import TIME_LIMIT, Verdict, check_cell
from lstmgui.cellcheck.case import CLASSES, class_form
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import resource
from lstmgui.stepping.exercise import by_hand_run
from lstmgui.storage.atomic import write_atomically
from lstmgui.training.run import Run
from lstmgui.ui.check_cell.findings import Findings, failure_card, sentence
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import button, card, column, holding, label, named, row, scrolling


class LastCheck(QObject):
    """Outlives the dialog, so that a learner can come back from the stepper to where they were."""

    path: Path | None = None
    verdict: Verdict | None = None


class CheckCellDialog(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        named(self, "check", tr("Check my cell")).setWindowTitle(tr("Check my cell"))
        self._context, self._last = context, context.shared(LastCheck)
        self._worker = Worker(context.work, self)
        self.finished.connect(self._worker.cancel)

        warning = tr(
            "This runs your Python file, for {seconds} seconds at most, and compares one timestep with the "
            "textbook's. The file can do whatever any program can, so choose only one that you trust.",
            seconds=TIME_LIMIT,
        )
        self._file = named(label(bold=True), "check.file", tr("The file to check"))
        self._file.setMinimumWidth(1)
        self._choose = button("check.choose", tr("Choose a file and run it…"), self._choose_file)
        self._again = button("check.again", tr("Check again"), self._check, look="primary")
        self._stop = button("check.stop", tr("Stop checking"), self._stop_checking)
        self._body = scrolling(QWidget())
        starters = [
            button(
                f"check.starter.{cell.name}",
                tr("Save an {cell} starter file…", cell=title),
                lambda name=cell.name: self._offer_starter(name),  # type: ignore[misc]
                tr("The class in the book's form, with its equations left for you to fill in."),
            )
            for title, cell in CLASSES.items()
        ]
        self.setLayout(
            column(
                sentence("warning", warning),
                row(self._choose, (self._file, 1), self._stop, self._again, spacing=10),
                (self._body, 1),
                row(*starters, None, button("check.close", tr("Close"), self.reject)),
                spacing=12,
                margin=16,
            )
        )
        room = context.window.size()
        self.resize(min(px(940), room.width() - 40), min(px(520), room.height() - 40))
        if self._last.verdict:
            self._show_verdict(self._last.verdict)
        else:
            self._show(_forms())

    def _show(self, body: QWidget) -> None:
        path, busy = self._last.path, self._worker.busy
        self._body.setWidget(body)
        body.setAutoFillBackground(False)
        self._file.setText(path.name if path else "")
        self._stop.setVisible(busy)
        self._again.setVisible(not busy)
        self._again.setEnabled(path is not None)
        (self._stop if busy else self._again if path else self._choose).setFocus()

    def _say(self, text: str, colour: str = "") -> None:
        message = sentence("message", text, colour=colour)
        message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._show(card(column(message, margin=24)))

    def _choose_file(self) -> None:
        def chosen(path: Path) -> None:
            self._last.path = path
            self._check()

        dialogs.choose_file(self, tr("Check my cell"), ["Python (*.py)"], chosen)

    def _check(self) -> None:
        path, self._last.verdict = self._last.path, None
        assert path
        self._worker.start(
            lambda report: check_cell(path, report=report), self._show_verdict, failed=self._refuse
        )
        if self._worker.busy:
            self._say(tr("Running {name}…", name=path.name))

    def _stop_checking(self) -> None:
        self._worker.cancel()
        self._say(tr("The check was stopped."))

    def _refuse(self, error: UserError) -> None:
        self._say(str(error), colours().bad)

    def _show_verdict(self, verdict: Verdict) -> None:
        self._last.verdict, layout = verdict, column(spacing=14)
        if verdict.file_failure:
            layout.addWidget(sentence("headline", tr("The file could not be run."), 16, True, colours().bad))
            layout.addWidget(failure_card(verdict.file_failure))
            layout.addStretch(1)
        for check in sorted(verdict.cells, key=lambda check: check.ok):
            layout.addWidget(Findings(check, self._show_operation), 1)
        if verdict.printed.strip():
            printed = named(QPlainTextEdit(readOnly=True), "check.printed", tr("Your file printed:"))
            printed.setPlainText(verdict.printed)
            printed.setFont(font(12, mono=True))
            printed.setFixedHeight(px(72))
            layout.addLayout(column(label(tr("Your file printed:"), 12, muted=True), printed, spacing=3))
        self._show(holding(layout))

    def _offer_starter(self, cell_name: str) -> None:
        def save(path: Path) -> None:
            write_atomically(path, resource("cells", f"{cell_name}.py").read_bytes())
            self._worker.cancel()
            self._last.path, self._last.verdict = path, None
            self._say(
                tr("Open {path} in your editor, fill in its lines, save, and press Check again.", path=path)
            )

        dialogs.choose_file(self, tr("Check my cell"), ["Python (*.py)"], save, Path(f"my_{cell_name}.py"))

    def _show_operation(self, cell_name: str, operation: str) -> None:
        context, session = self._context, self._context.session

        def seek() -> None:
            context.show("step")
            context.stepper.what_if(())
            context.stepper.pick(size="operation")
            # The last step but one: both its past state and its future gradient are in play.
            context.stepper.seek_operation(operation, max(session.run.settings.T - 2, 0))

        def show_example(run: Run) -> None:
            self.accept()
            title = tr("By-hand example: {cell}", cell=run.model.cell.title)
            context.documents.open(Document.of(run, "example", title))
            seek()

        if session.run.settings.cell == cell_name and session.run.material.corpus is not None:
            session.pause(then=seek)
            self.accept()
        else:
            self._worker.start(lambda report: by_hand_run(cell_name), show_example)


def _forms() -> QWidget:
    """What to write, for someone who has chosen no file yet."""
    cards = []
    for name, cell in CLASSES.items():
        form = sentence(f"form.{cell.name}", class_form(name))
        form.setFont(font(12, mono=True))
        cards.append((card(column(form, None, margin=12)), 1))
    hint = tr("Write either class, or both, in the book's form. np and sigmoid are supplied.")
    return holding(column(label(hint, muted=True, wrap=True), (row(*cards, spacing=10), 1)))


def open_dialog(context: Context) -> None:
    dialogs.present(CheckCellDialog(context))
