"""Choosing a file or a folder, running the check beside the window, and going from it to the stepper."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QMenu, QProgressBar, QWidget

from lstmgui.cellcheck import TIME_LIMIT, CellCheck, Submissions, Verdict, check_cell, check_folder
from lstmgui.cellcheck.check import SUFFIXES
from lstmgui.cellcheck.forms import FORMS, FUNCTION_FORMS, Form
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import resource
from lstmgui.stepping.exercise import by_hand_run
from lstmgui.storage.atomic import write_atomically
from lstmgui.storage.csv_file import write_csv
from lstmgui.training.run import Run
from lstmgui.ui.check_cell.findings import sentence, verdict_view
from lstmgui.ui.check_cell.submissions import submissions_view
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import button, card, column, holding, label, named, row, scrolling


class LastCheck(QObject):
    """Outlives the dialog, so that a learner can come back from the stepper to where they were."""

    path: Path | None = None
    found: Verdict | Submissions | None = None
    file: str = ""  # of a folder's, the one last opened


class CheckCellDialog(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        named(self, "check", tr("Check my cell")).setWindowTitle(tr("Check my cell"))
        self._context = context
        self._last = context.shared(LastCheck)
        self._worker = Worker(context.work, self)
        self.finished.connect(self._worker.cancel)
        self._progress = named(
            QProgressBar(maximum=1000, textVisible=False), "check.progress", tr("Progress")
        )
        context.work.changed.connect(self._show_progress)

        warning = tr(
            "This runs your Python file, for {seconds} seconds at most, and compares its classes with the "
            "textbook's. A file can do whatever any program can, so choose only what you trust.",
            seconds=TIME_LIMIT,
        )
        self._file = named(label(bold=True), "check.file", tr("The file to check"))
        self._file.setMinimumWidth(1)
        self._choose = button("check.choose", tr("Choose a file and run it…"), self._choose_file)
        self._again = button("check.again", tr("Check again"), self._check, look="primary")
        self._stop = button("check.stop", tr("Stop checking"), self._stop_checking)
        self._body = scrolling(QWidget())
        tip = tr("Run every file in a folder of submissions, and list the verdicts.")
        folder = button("check.folder", tr("Check a folder…"), self._choose_folder, tip)
        self.setLayout(
            column(
                sentence("warning", warning),
                row(self._choose, (self._file, 1), self._progress, self._stop, self._again, spacing=10),
                (self._body, 1),
                row(self._starters(), folder, None, button("check.close", tr("Close"), self.reject)),
                spacing=12,
                margin=16,
            )
        )
        room = context.window.size()
        self.resize(min(px(940), room.width() - 40), min(px(560), room.height() - 40))
        if self._last.found:
            self._show_found(self._last.found)
        else:
            self._show(_forms())

    def _starters(self) -> QWidget:
        tip = tr("The class in the book's form, with its equations left for you to fill in.")
        made = button("check.starter", tr("Save a starter file"), None, tip)
        made.setStyleSheet("QPushButton { padding-right: 22px }")
        menu = QMenu(made)
        for form in FORMS.values():
            if resource("cells", form.starter).is_file():
                menu.addAction(f"{form.name}…", partial(self._offer_starter, form))
        made.setMenu(menu)
        return made

    def _show(self, body: QWidget, title: str = "") -> None:
        path = self._last.path
        busy = self._worker.busy
        if old := self._body.takeWidget():  # the click that asks for another may still be inside it
            old.deleteLater()
        self._body.setWidget(body)
        body.setAutoFillBackground(False)
        self._file.setText(title or (path.name if path else ""))
        self._progress.setVisible(busy and path is not None and path.is_dir())
        self._stop.setVisible(busy)
        self._again.setVisible(not busy)
        self._again.setEnabled(path is not None)
        if busy:
            self._stop.setFocus()
        elif path:
            self._again.setFocus()
        else:
            self._choose.setFocus()

    def _say(self, text: str, colour: str = "") -> None:
        message = sentence("message", text, colour=colour)
        message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._show(card(column(message, margin=24)))

    def _choose_file(self) -> None:
        kinds = f"Python ({' '.join('*' + suffix for suffix in SUFFIXES)})"
        dialogs.choose_file(self, tr("Check my cell"), [kinds], self._chosen)

    def _choose_folder(self) -> None:
        dialogs.choose_file(self, tr("Run every file in a folder"), [], self._chosen)

    def _chosen(self, path: Path) -> None:
        self._last.path = path
        self._last.file = ""
        self._check()

    def _check(self) -> None:
        path = self._last.path
        self._last.found = None
        assert path
        check = check_folder if path.is_dir() else check_cell
        self._worker.start(lambda report: check(path, report=report), self._show_found, failed=self._refuse)
        if self._worker.busy:
            self._say(tr("Running {name}…", name=path.name))

    def _show_progress(self) -> None:
        self._progress.setValue(round(1000 * self._worker.share))

    def _stop_checking(self) -> None:
        self._worker.cancel()
        self._say(tr("The check was stopped."))

    def _refuse(self, error: UserError) -> None:
        self._say(str(error), colours().bad)

    def _show_found(self, found: Verdict | Submissions) -> None:
        self._last.found = found
        if isinstance(found, Verdict):
            self._show(verdict_view(found, self._show_operation))
            return
        view = submissions_view(
            found, self._last.file, partial(self._show_one, found), partial(self._save_table, found)
        )
        self._show(view)

    def _show_one(self, found: Submissions, file: str) -> None:
        self._last.file = file
        back = button("check.back", tr("← All files"), partial(self._show_found, found))
        view = verdict_view(found.verdicts[file], self._show_operation)
        self._show(holding(column(row(back, None), (view, 1), spacing=8)), file)
        back.setFocus()

    def _save_table(self, found: Submissions) -> None:
        assert self._last.path
        suggestion = Path(f"{self._last.path}.csv")
        save = partial(write_csv, columns=found.columns, rows=found.rows)
        dialogs.choose_file(self, tr("Save the table…"), ["CSV (*.csv)"], save, suggestion)

    def _offer_starter(self, form: Form) -> None:
        def save(path: Path) -> None:
            write_atomically(path, resource("cells", form.starter).read_bytes())
            self._worker.cancel()
            self._last.path = path
            self._last.found = None
            self._say(
                tr("Open {path} in your editor, fill in its lines, save, and press Check again.", path=path)
            )

        dialogs.choose_file(self, tr("Check my cell"), ["Python (*.py)"], save, Path(f"my_{form.starter}"))

    def _show_operation(self, check: CellCheck) -> None:
        context = self._context
        session = self._context.session
        cell_name = check.form.in_stepper
        operation = check.operation
        assert cell_name and operation

        def seek() -> None:
            context.show("step")
            context.stepper.type_input("")
            context.stepper.what_if(())
            context.stepper.pick(size="operation", tool="loop" if check.form.over_time else None)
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
    for name in ("LSTM", "TimeLSTM"):
        form = sentence(f"form.{name}", FORMS[name].outline)
        form.setFont(font(12, mono=True))
        cards.append((card(column(form, None, margin=12)), 1))
    hint = tr("Write any of {names} in the book's form. np and sigmoid are supplied.", names=", ".join(FORMS))
    pairs = ", ".join(f"{name}_forward" for name in FUNCTION_FORMS)
    hint += " " + tr("Or write a function, with its _backward: {names}.", names=pairs)
    return holding(column(label(hint, muted=True, wrap=True), (row(*cards, spacing=10), 1)))


def open_dialog(context: Context) -> None:
    dialogs.present(CheckCellDialog(context))
