from collections.abc import Callable

from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.text.reading import Reading
from lstmgui.text.series import HELD_OUT_SHARE, Series, read_series
from lstmgui.text.source import Source
from lstmgui.text.tasks import TASKS, task_source
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import Choice, Whole, card, column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.series_plot import SeriesPlot

SAMPLE_LINES = 4


class TaskDialog(Sheet):
    def __init__(self, context: Context, chosen: Callable[[str, int], object]) -> None:
        super().__init__(context, "task", tr("Generate a task"), tr("Open"))
        self._chosen = chosen
        self._kind = Choice("task.kind", tr("Task"), {key: tr(task.title) for key, task in TASKS.items()})
        self._size, self._size_label = Whole("task.size", tr("Size"), 1, 1), label()
        self._description = label(wrap=True)
        self._sample = named(label(), "task.sample", tr("The first lines"))
        self._sample.setFont(font(13, mono=True))
        self._sample.setMinimumWidth(1)
        self._note = label(size=12, muted=True, wrap=True)
        self._lines = card(
            column(label(tr("The first lines"), 11, muted=True), self._sample, None, margin=10)
        )
        self._plot = SeriesPlot()
        self._figure = Figure("task.plot", "", self._plot)
        self.fill(
            600,
            340,
            row(self._kind, None, self._size_label, self._size),
            self._description,
            (self._lines, 1),
            (self._figure, 1),
            self._note,
        )
        self._kind.activated.connect(self._show_kind)
        self._size.valueChanged.connect(self._generate)
        self._show_kind()

    def _show_kind(self) -> None:
        task = TASKS[self._kind.value()]
        self._description.setText(tr(task.description))
        self._note.setText(
            tr("What comes before the _ is the question, and what follows it is the answer.")
            if task.pairs
            else tr("The model learns to forecast each value from those before it.")
            if task.series
            else tr(
                "Only the answers are scored. A task comes with its own N, T, E and H, "
                "and starts each line from a zero state."
            )
        )
        self._lines.setVisible(not task.series)
        self._figure.setVisible(task.series)
        self._size_label.setText(tr(task.size_label))
        self._size.setAccessibleName(tr(task.size_label))
        self._size.show_value(task.default_size, task.sizes[-1])
        self._size.setMinimum(task.sizes[0])
        self._generate()

    def _generate(self) -> None:
        kind, size = self._kind.value(), self._size.value()

        def series(report: Report) -> Series:
            return read_series(task_source(kind, size), Reading(), report)

        if TASKS[kind].series:
            self.work(series, self._show_series, tr("Generating the task"))
        else:
            self.work(lambda report: task_source(kind, size), self._show_sample, tr("Generating the task"))

    def _show_series(self, series: Series) -> None:
        self._figure.set_title(series.names[0])
        self._figure.set_legend(*self._plot.show_series(series, series.training_rows(HELD_OUT_SHARE)))

    def _show_sample(self, source: Source) -> None:
        lines = source.data.split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES]
        self._sample.setText(b"\n".join(lines).decode())

    def confirm(self) -> None:
        self._size.interpretText()
        self.accept()
        self._chosen(self._kind.value(), self._size.value())
