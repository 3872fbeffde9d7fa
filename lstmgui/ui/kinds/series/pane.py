"""The preview of a series: a table's column, plotted. It asks what the table leaves open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import HELD_OUT_SHARE
from lstmgui.kinds.series.corpus import Series, read_series
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.progress import Report
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import Question, excerpt
from lstmgui.training.run import Run
from lstmgui.ui.corpora.layout_grid import LayoutGrid
from lstmgui.ui.corpora.pane import PaneStart, PreviewPane
from lstmgui.ui.corpora.task_preview import TaskPreview
from lstmgui.ui.kinds.series.form import SeriesForm
from lstmgui.ui.kinds.series.plot import SeriesPlot
from lstmgui.ui.kinds.series.table_look import TableLook
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets.controls import card, column, holding, label, named
from lstmgui.ui.widgets.figure import Figure

MOST_NOTES = 6


class SeriesPane(PreviewPane):
    form: SeriesForm
    rereading_keeps_settings = True

    def __init__(self, dialog: QWidget, start: PaneStart) -> None:
        super().__init__(dialog, start)
        self._look = TableLook(start.reading)
        self._is_asking = False
        self.form = SeriesForm(
            start.source, start.reading, HELD_OUT_SHARE if start.share is None else start.share
        )
        self.form.changed.connect(self.changed)

        self._plot = SeriesPlot()
        self._figure = Figure("series.plot", "", self._plot)
        self._counts = named(label(rich=True, wrap=True), "series.counts", tr("Counts"))
        self._notes = named(label(size=12, muted=True, wrap=True), "series.notes", tr("How it was read"))
        self._facts = card(column(self._counts, self._notes, margin=10))
        self._question = named(label(size=15, bold=True, wrap=True), "series.question", tr("Question"))
        self._answers = _answer_list()
        self._answers.itemClicked.connect(self._answer)
        self._asking = card(column(self._question, (self._answers, 1), spacing=10, margin=16))
        self._asking.hide()
        self._grid = LayoutGrid(lambda name, cell: self._look.changes_at(name, cell))
        self._grid.asked.connect(self.form.change)
        parts = (self._facts, (self._grid, 1), (self._figure, 1), (self._asking, 1))
        self.view = holding(column(*parts, spacing=8))

    @property
    def reading(self) -> SeriesReading:
        return self.form.reading

    @property
    def share(self) -> float:
        return round(self.form.share.value() / 100, 10)

    def hold_to(self, run: Run | None) -> None:
        self.form.share.setEnabled(run is None)
        if run:
            self.form.share.show_value(round(100 * run.settings.valid_fraction, 8))

    def job(self, open_now: Material, keeps: bool) -> Callable[[Report], TableLook]:
        self._is_asking = False  # an old question must not be answered twice
        return partial(self._look.again, self.source, self.reading, open_now.codec if keeps else None)

    def take(self, look: TableLook) -> Material | None:
        question = look.problem if isinstance(look.problem, Question) else None
        self.form.show_table(look.offers, look.material.text.reading if look.material else None, question)
        self._look = replace(look, reading=self.reading)
        self._grid.show_painted(self._look.painted())
        self._asking.setVisible(question is not None)
        self._figure.setVisible(question is None)
        self._facts.setVisible(look.material is not None)
        if question:
            self._ask(question)
        elif look.problem:
            raise look.problem
        return look.material

    def show_refusal(self, error: UserError) -> None:
        self._figure.set_title("")
        self._figure.set_legend()
        self._figure.set_message(tr("There is nothing to plot yet."))

    def _ask(self, question: Question) -> None:
        self._is_asking = True
        self._question.setText(question.question)
        self._answers.clear()
        for value, shown in question.choices.items():
            QListWidgetItem(excerpt(shown), self._answers).setData(Qt.ItemDataRole.UserRole, value)
        self._answers.setFocus()

    def _answer(self, item: QListWidgetItem) -> None:
        if self._is_asking and isinstance(question := self._look.problem, Question):
            self.form.answer(question.field, item.data(Qt.ItemDataRole.UserRole))

    def takes_enter(self) -> bool:
        item = self._answers.currentItem()
        if not (item and self._answers.hasFocus()):
            return False
        self._answer(item)
        return True

    def show_material(self, material: Material, settings: Settings, keeps: bool) -> None:
        series = material.corpus
        assert isinstance(series, Series)
        split = series.training_rows(settings.valid_fraction)
        self._figure.set_message("")
        self._figure.set_title(escape(excerpt(series.names[0])))
        self._figure.set_legend(*self._plot.show_series(series, split))

        facts = [tr("{count} rows", count=f"<b>{series.rows:,}</b>")]
        if series.times is not None:
            facts.append(" – ".join(series.labels([0, series.rows - 1])))
        if series.missing:
            facts.append(tr("{count} missing", count=f"<b>{series.missing:,}</b>"))
        if split < series.end:
            facts.append(tr("{count} held out", count=f"<b>{series.end - split:,}</b>"))
        self._counts.setText(" &nbsp;·&nbsp; ".join(fact.replace(" ", "&nbsp;") for fact in facts))

        notes = list(series.notes[:MOST_NOTES])
        if len(series.notes) > MOST_NOTES:
            notes.append("…")
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))


def _answer_list() -> QListWidget:
    answers = named(QListWidget(), "series.answers", tr("Answers"))
    answers.setFont(font(14))
    answers.setCursor(Qt.CursorShape.PointingHandCursor)
    answers.setStyleSheet(
        "QListWidget { border: none }"
        f"QListWidget::item {{ padding: {px(6)}px; color: {colours().forward} }}"
        f"QListWidget::item:hover, QListWidget::item:selected {{ background: {colours().sunken} }}"
    )
    return answers


class SeriesTaskPreview(TaskPreview):
    def __init__(self) -> None:
        super().__init__()
        self._plot = SeriesPlot()
        self._figure = Figure("task.plot", "", self._plot)
        self.setLayout(column(self._figure))

    @staticmethod
    def prepare(source: Source, report: Report) -> Series:
        return read_series(source, SeriesReading(), report)

    def show_task(self, series: Series) -> None:
        self._figure.set_title(series.names[0])
        self._figure.set_legend(*self._plot.show_series(series, series.training_rows(HELD_OUT_SHARE)))
