"""Choosing the step for a worksheet, seeing its pages, and saving them."""

from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.cells import SOUND_CELLS
from lstmgui.progress import Report
from lstmgui.stepping.exercise import (
    BY_HAND_STEP,
    MOST_TOKENS,
    MOST_UNITS,
    Exercise,
    by_hand_run,
    exercise,
    fits_on_paper,
)
from lstmgui.storage.atomic import write_atomically
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import (
    Choice,
    Whole,
    button,
    column,
    holding,
    label,
    named,
    problem_label,
    row,
)
from lstmgui.ui.worksheet.blocks import PAGE_HEIGHT, PAGE_WIDTH
from lstmgui.ui.worksheet.pages import Page, as_pdf, as_picture, set_pages

OPEN_RUN = ""


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "worksheet.preview", tr("Preview of the pages"))
        self.pages: list[Page] = []
        self._pictures: list[QImage] = []

    def show_pages(self, pages: list[Page]) -> None:
        self.pages, self._pictures = pages, [as_picture(page) for page in pages]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, gap, ratio = max(len(self.pages), 1), px(12), self.devicePixelRatioF()
        width = max(min(self.width() // count - gap, (self.height() - 2) * PAGE_WIDTH // PAGE_HEIGHT), 1)
        paper = QRect(0, 0, width, width * PAGE_HEIGHT // PAGE_WIDTH)
        paper.moveTo((self.width() - count * (width + gap) + gap) // 2, (self.height() - paper.height()) // 2)
        with QPainter(self) as painter:
            for picture in self._pictures:
                painter.fillRect(paper.adjusted(-1, -1, 1, 1), QColor(colours().line))
                small = picture.scaledToWidth(
                    round(width * ratio), Qt.TransformationMode.SmoothTransformation
                )
                painter.drawImage(paper, small)
                paper.translate(width + gap, 0)


class WorksheetDialog(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        named(self, "worksheet", tr("Worksheet")).setWindowTitle(tr("Worksheet"))
        self._context, self._run = context, context.session.run
        self._worker, self._saving = Worker(context.work, self), Worker(context.work, self)
        settings, fits = self._run.settings, fits_on_paper(self._run)

        sources = {OPEN_RUN: tr("The open run")} if fits else {}
        sources |= {
            name: tr("By-hand example: {cell}", cell=cell.title) for name, cell in SOUND_CELLS.items()
        }
        self._source = Choice("worksheet.source", tr("Take the numbers from"), sources)
        self._source.show_value(OPEN_RUN if fits else settings.cell)
        self._row = Whole("worksheet.row", tr("Row"), 0, settings.N - 1)
        self._t = Whole("worksheet.t", tr("Timestep"), 0, settings.T - 1)
        t = context.stepper.cursor.moment.t
        self._row.show_value(context.stepper.row)
        self._t.show_value(settings.T // 2 if t is None else t)
        self._place = holding(row(label(tr("Row")), self._row, label(tr("Timestep")), self._t))
        for signal in (self._source.activated, self._row.valueChanged, self._t.valueChanged):
            signal.connect(self._prepare)

        note = tr("One timestep, forward and backward, on A4. The answer sheet starts on a new page.")
        if not fits:
            note += " " + tr(
                "To use the open run, it needs E and H of at most {units}, V of at most {tokens}, its text, "
                "and a cell with no planted bug. The examples leave your run as it is.",
                units=MOST_UNITS,
                tokens=MOST_TOKENS,
            )
        self._preview, self._problem = Preview(), problem_label()
        self._save = button("worksheet.save", tr("Save PDF…"), self._choose_file, look="primary")
        self._save.setDefault(True)
        self.setLayout(
            column(
                row(label(tr("Take the numbers from")), self._source, self._place, None, spacing=10),
                label(note, 12, muted=True, wrap=True),
                (self._preview, 1),
                row((self._problem, 1), button("worksheet.close", tr("Close"), self.reject), self._save),
                spacing=10,
                margin=16,
            )
        )
        room = context.window.size()
        self.resize(min(px(1120), room.width() - 40), min(px(660), room.height() - 40))
        self._prepare()

    def _prepare(self) -> None:
        source, run, place = self._source.value(), self._run, (self._row.value(), self._t.value())
        self._place.setVisible(source == OPEN_RUN)
        self._save.setEnabled(False)

        def job(report: Report) -> Exercise:
            if source == OPEN_RUN:
                return exercise(run, *place, report)
            return exercise(by_hand_run(source), 0, BY_HAND_STEP, report)

        self._worker.start(job, lambda made: self._show(set_pages(made), ""), failed=self._refuse)

    def _refuse(self, error: UserError) -> None:
        self._show([], str(error))

    def _show(self, pages: list[Page], problem: str) -> None:
        self._preview.show_pages(pages)
        self._problem.setText(problem)
        self._save.setEnabled(bool(pages))

    def _choose_file(self) -> None:
        suggestion = Path(f"worksheet-{self._source.value() or self._run.settings.cell}.pdf")
        dialogs.choose_file(self, tr("Worksheet"), ["PDF (*.pdf)"], self._write, suggestion)

    def _write(self, path: Path) -> None:
        data = as_pdf(self._preview.pages)

        def done(_: None) -> None:
            self._context.session.notice.emit(tr("The worksheet is saved as {name}.", name=path.name))
            self.accept()

        self._saving.start(
            lambda report: write_atomically(path, data),
            done,
            failed=lambda error: self._problem.setText(str(error)),
        )


def open_dialog(context: Context) -> None:
    dialogs.present(WorksheetDialog(context))
