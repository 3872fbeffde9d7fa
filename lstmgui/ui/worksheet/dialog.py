"""Choosing the steps for a worksheet, seeing its pages, and saving them."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.stepping.exercise import (
    MOST_STEPS,
    MOST_TOKENS,
    MOST_UNITS,
    MOST_VARIANTS,
    Exercise,
    example,
    excerpt,
    fits_on_paper,
)
from lstmgui.storage.atomic import write_atomically
from lstmgui.storage.bookmark import Bookmark
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import (
    Choice,
    Whole,
    button,
    check,
    column,
    holding,
    label,
    named,
    problem_label,
    row,
)
from lstmgui.ui.worksheet.blocks import PAGE_HEIGHT, PAGE_WIDTH
from lstmgui.ui.worksheet.pages import Page, as_picture, set_pages, write_pdf
from lstmgui.ui.worksheet.sheets import Scope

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
            name: tr("By-hand example: {cell}", cell=cell.title) for name, cell in BUILT_IN_CELLS.items()
        }
        self._source = Choice("worksheet.source", tr("Take the numbers from"), sources)
        self._source.show_value(OPEN_RUN if fits else settings.cell)
        self._steps = Whole("worksheet.steps", tr("Timesteps"), 1, MOST_STEPS)
        self._whole = check(
            "worksheet.whole", tr("The whole network, with the loss and the weights' gradients")
        )
        self._forward = check("worksheet.forward", tr("Forward only"))
        self._blank = check("worksheet.blank", tr("Leave the formulas blank"))
        for option in (self._whole, self._forward, self._blank):
            option.toggled.connect(self._prepare)
        self._count = Whole("worksheet.variants", tr("Variants"), 1, MOST_VARIANTS)
        self._variant = Whole("worksheet.variant", tr("Show variant"), 1, MOST_VARIANTS)
        self._row = Whole("worksheet.row", tr("Row"), 0, settings.N - 1)
        self._t = Whole("worksheet.t", tr("From timestep"), 0, settings.T - 1)
        t = context.stepper.cursor.moment.t
        self._row.show_value(context.stepper.batch_row)
        self._t.show_value(settings.T // 2 if t is None else t)
        self._side = Choice("worksheet.side", tr("Show"), {"sheet": tr("Worksheet"), "key": tr("Key")})
        self._place = holding(row(*_labelled(self._row, self._t)))
        self._variants = holding(row(*_labelled(self._count, self._variant)))
        for choice in (self._source, self._side):
            choice.activated.connect(self._prepare)
        for number in (self._steps, self._row, self._t, self._variant):
            number.valueChanged.connect(self._prepare)

        note = tr("The pages are A4. The same variant always has the same numbers.")
        if not fits:
            note += " " + tr(
                "To use the open run, it needs E and H of at most {units}, V of at most {tokens}, its text, "
                "and a cell with no planted bug. The examples leave your run as it is.",
                units=MOST_UNITS,
                tokens=MOST_TOKENS,
            )
        self._preview, self._problem = Preview(), problem_label()
        self._progress = label(size=12, muted=True)
        self._exercise: Exercise | None = None
        self._printing: tuple[Generator[None, None, bytes], Path] | None = None
        self._printer = QTimer(self, interval=0)
        self._printer.timeout.connect(self._print_on)
        self._buttons = (
            button("worksheet.open", tr("Open these numbers in the window"), self._open),
            button("worksheet.save_key", tr("Save the key…"), partial(self._choose_file, True)),
            button(
                "worksheet.save", tr("Save the worksheet…"), partial(self._choose_file, False), look="primary"
            ),
        )
        self._buttons[-1].setDefault(True)
        close = button("worksheet.close", tr("Close"), self.reject)
        choices = (*_labelled(self._source, self._steps), self._place, self._variants)
        self.setLayout(
            column(
                row(*choices, None, self._side, spacing=10),
                row(self._forward, self._blank, self._whole, None, spacing=16),
                label(note, 12, muted=True, wrap=True),
                (self._preview, 1),
                self._problem,
                row(close, self._progress, None, *self._buttons),
                spacing=10,
                margin=16,
            )
        )
        room = context.window.size()
        self.resize(min(px(1120), room.width() - 40), min(px(660), room.height() - 40))
        self._prepare()

    def _recipe(self, variant: int) -> Callable[[], Exercise]:
        source, steps = self._source.value(), self._steps.value()
        if source == OPEN_RUN:
            return partial(excerpt, self._run, self._row.value(), self._t.value(), steps)
        return partial(example, source, variant, steps)

    def _scope(self) -> Scope:
        return Scope(
            whole_network=self._whole.isChecked(),
            backward=not self._forward.isChecked(),
            formulas=not self._blank.isChecked(),
        )

    def _prepare(self) -> None:
        own, make = self._source.value() == OPEN_RUN, self._recipe(self._variant.value())
        self._place.setVisible(own)
        self._variants.setVisible(not own)
        self._exercise = None
        self._enable()
        self._worker.start(lambda report: make(), self._show, failed=self._refuse)

    def _enable(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self._exercise) and not self._printing)

    def _refuse(self, error: UserError) -> None:
        self._preview.show_pages([])
        self._problem.setText(str(error))

    def _show(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._preview.show_pages(set_pages(exercise, self._scope(), self._side.value() == "key"))
        self._problem.setText("")
        self._enable()

    def _open(self) -> None:
        assert self._exercise
        document = Document.of(self._exercise.trace.run, "example", mark("Worksheet"))
        document.last_view.bookmark = Bookmark(step_size="operation")
        self._context.documents.open(document)
        self.accept()

    def _choose_file(self, key: bool) -> None:
        suggestion = Path(f"worksheet-{self._source.value() or self._run.settings.cell}{'-key' * key}.pdf")
        title = tr("Key") if key else tr("Worksheet")
        dialogs.choose_file(self, title, ["PDF (*.pdf)"], partial(self._print, key), suggestion)

    def _print(self, key: bool, path: Path) -> None:
        assert self._exercise
        shown, count = self._exercise, self._count.value()
        scope = self._scope()
        recipes = [self._recipe(k + 1) for k in range(count)] if shown.variant else [lambda: shown]

        def pages() -> Iterator[Page]:
            for number, make in enumerate(recipes, 1):
                self._progress.setText(f"{number} / {len(recipes)}")
                yield from set_pages(make(), scope, key)

        self._printing = write_pdf(pages()), path
        self._problem.setText("")
        self._enable()
        self._printer.start()

    def _print_on(self) -> None:
        assert self._printing
        pages, path = self._printing
        try:
            next(pages)
        except StopIteration as finished:
            self._stop_printing()
            data = finished.value
            self._saving.start(
                lambda report: write_atomically(path, data),
                lambda _: self._progress.setText(tr("Saved as {name}.", name=path.name)),
                failed=lambda error: self._problem.setText(str(error)),
            )

    def _stop_printing(self) -> None:
        self._printer.stop()
        if self._printing:
            self._printing[0].close()
        self._printing = None
        self._progress.setText("")
        self._enable()

    def done(self, result: int) -> None:
        self._stop_printing()
        super().done(result)


def _labelled(*controls: QWidget) -> list[QWidget]:
    return [each for control in controls for each in (label(control.accessibleName()), control)]


def open_dialog(context: Context) -> None:
    dialogs.present(WorksheetDialog(context))
