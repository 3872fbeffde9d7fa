"""A table's column, plotted, before a model is made for it. It asks what the table leaves open."""

from dataclasses import dataclass, replace
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.text.reading import Reading
from lstmgui.text.series import HELD_OUT_SHARE, Series, series_in
from lstmgui.text.source import Source
from lstmgui.text.tables import Question, Table, read_table
from lstmgui.text.tables.questions import excerpt
from lstmgui.training.material import Material
from lstmgui.training.presets import settings_for
from lstmgui.ui.corpora.chosen_settings import fitted
from lstmgui.ui.corpora.plan import Plan
from lstmgui.ui.corpora.planning import Opening, PlanningSheet
from lstmgui.ui.corpora.series_form import Offers, SeriesForm
from lstmgui.ui.corpora.settings_summary import settings_summary
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets.controls import Choice, card, column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.series_plot import SeriesPlot

MOST_NOTES = 6


@dataclass(frozen=True, eq=False)
class Look:
    """How far a reading got. Its table serves the next one too, unless that is of another sheet."""

    reading: Reading
    table: Table | None = None
    offers: Offers | None = None
    material: Material | None = None
    problem: UserError | None = None

    def again(self, source: Source, reading: Reading, report: Report) -> "Look":
        from lstmgui.text.tables.selection import groups, numeric_columns

        table, offers = self.table, self.offers
        if table and (reading.encoding != self.reading.encoding or reading.sheet not in ("", table.sheet)):
            table = offers = None
        try:
            table = table or read_table(source, reading.encoding, reading.sheet, report)
            offers = offers or Offers(numeric_columns(table), groups(table), table.sheets)
            return Look(reading, table, offers, Material.of(series_in(table, source, reading)))
        except UserError as error:
            return Look(reading, table, offers, problem=error)


class SeriesPreview(PlanningSheet):
    def __init__(self, context: Context, opening: Opening) -> None:
        super().__init__(context, "series", opening)
        source, reading, old = opening.source, opening.reading, self._run.material
        self._rereads = bool(old.series and old.corpus and old.corpus.source is source)
        self._look = Look(reading)

        share = self._run.settings.valid_fraction if self._rereads else HELD_OUT_SHARE
        self._form = SeriesForm(source, reading, share)
        options = {"anew": tr("Start a new model"), "keep": tr("Keep this model's scales and weights")}
        self._model = Choice("series.model", tr("Model"), options)
        self._model.setVisible(bool(old.series and self._run.iteration))
        self._sizes = named(label(size=12, rich=True, wrap=True), "series.sizes", tr("Settings"))
        self._plot = SeriesPlot()
        self._figure = Figure("series.plot", "", self._plot)
        self._counts = named(label(rich=True, wrap=True), "series.counts", tr("Counts"))
        self._notes = named(label(size=12, muted=True, wrap=True), "series.notes", tr("How it was read"))
        self._question = named(label(size=15, bold=True, wrap=True), "series.question", tr("Question"))
        self._answers = named(QListWidget(), "series.answers", tr("Answers"))
        self._answers.setFont(font(14))
        self._answers.setCursor(Qt.CursorShape.PointingHandCursor)
        self._answers.setStyleSheet(
            "QListWidget { border: none }"
            f"QListWidget::item {{ padding: {px(6)}px; color: {colours().forward} }}"
            f"QListWidget::item:hover, QListWidget::item:selected {{ background: {colours().sunken} }}"
        )
        self._asking = card(column(self._question, (self._answers, 1), spacing=10, margin=16))
        self._asking.hide()
        self._facts = card(column(self._counts, self._notes, margin=10))

        model = column(label(tr("Model"), bold=True), self._model, self._sizes, None, margin=10)
        form = card(column(label(tr("How to read it"), bold=True), self._form, margin=10))
        right = column(self._facts, (self._figure, 1), (self._asking, 1), spacing=8)
        self.fill(1040, 540, (row(column(form, (card(model), 1), spacing=8), (right, 1), spacing=8), 1))
        self._form.changed.connect(self._update)
        self._form.read_as_text.connect(self._switch)
        self._model.activated.connect(self._update)
        self._answers.itemClicked.connect(self._answer)
        self.ok.setFocus()
        self._update()

    @property
    def _keeps(self) -> bool:
        return bool(self._model.value() == "keep")

    def _switch(self) -> None:
        reading = self._form.reading
        self.reject()
        self._read_anew(Reading(encoding=reading.encoding, sheet=reading.sheet))

    def _answer(self, item: QListWidgetItem) -> None:
        if isinstance(question := self._look.problem, Question) and not self.worker.busy:
            self._form.answer(question.field, item.data(Qt.ItemDataRole.UserRole))

    def _update(self) -> None:
        look, reading, self._plan = self._look, self._form.reading, None
        self._form.share.setEnabled(not self._keeps)
        if self._keeps:
            self._form.share.show_value(round(100 * self._run.settings.valid_fraction, 8))
        if look.material and reading == look.reading:
            self.worker.cancel()
            self._make_plan(look.material)
        else:
            self.ok.setEnabled(True)
            self.work(
                lambda report: look.again(self._source, reading, report), self._take, tr("Reading the table")
            )

    def _take(self, look: Look) -> None:
        question = look.problem if isinstance(look.problem, Question) else None
        self._form.show_table(look.offers, look.material.text.reading if look.material else None, question)
        self._look = replace(look, reading=self._form.reading)
        self._asking.setVisible(question is not None)
        self._figure.setVisible(question is None)
        self._facts.setVisible(look.material is not None)
        if look.material:
            self._make_plan(look.material)
        elif question:
            self._ask(question)
        elif look.problem:
            self._figure.set_title("")
            self._figure.set_legend()
            self._figure.set_message(tr("There is nothing to plot yet."))
            self.fail(look.problem)

    def _ask(self, question: Question) -> None:
        self._confirmed = False
        self._sizes.clear()
        self._question.setText(question.question)
        self._answers.clear()
        for value, shown in question.choices.items():
            QListWidgetItem(excerpt(shown), self._answers).setData(Qt.ItemDataRole.UserRole, value)
        self.ok.setEnabled(False)
        self._answers.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self._answers.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._answers.hasFocus() and item:
            self._answer(item)
        else:
            super().keyPressEvent(event)

    def _make_plan(self, material: Material) -> None:
        series, run, share = material.corpus, self._run, round(self._form.share.value() / 100, 10)
        assert isinstance(series, Series)
        self.problem.clear()
        self._show(series, series.training_rows(share))
        unchanged = self._rereads and (material.text, share) == (
            run.material.text,
            run.settings.valid_fraction,
        )
        asked = run.settings if self._keeps or self._rereads else settings_for(material, self._wanted)
        asked = replace(asked, valid_fraction=share)
        try:
            settings = fitted(asked, material)
            material = material.scaled_like(run.material) if self._keeps else material.scaled_for(settings)
        except UserError as error:
            self.fail(error)
            return
        # A look at how the open table is read must not cost its model.
        self._plan = Plan(run.material if unchanged else material, settings, self._wanted, self._keeps)
        self._sizes.setText(settings_summary(asked, settings, self._plan.material))
        self.ok.setEnabled(True)
        if self._confirmed:
            self.confirm()

    def _show(self, series: Series, split: int) -> None:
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
        self._notes.setText("\n".join(series.notes[:MOST_NOTES]) + "\n…" * (len(series.notes) > MOST_NOTES))
        self._notes.setVisible(bool(series.notes))

    def fail(self, error: UserError) -> None:
        super().fail(error)
        self._confirmed = False
        self.ok.setEnabled(False)
        self._sizes.clear()

    def _changes_nothing(self, plan: Plan) -> bool:
        return plan.material is self._run.material
