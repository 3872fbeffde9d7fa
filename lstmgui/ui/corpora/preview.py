"""How a text is going to be read, and what it is going to be learnt with, before anything changes."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.text.batches import split
from lstmgui.text.corpus import Corpus, Reading
from lstmgui.text.lines import looks_like_a_list
from lstmgui.text.source import open_source
from lstmgui.training.datasets import dataset_of
from lstmgui.training.datasets.examples import ExampleDataset
from lstmgui.training.material import Material
from lstmgui.training.presets import settings_for
from lstmgui.training.settings import Settings
from lstmgui.ui.corpora.chosen_settings import fitted
from lstmgui.ui.corpora.plan import Plan
from lstmgui.ui.corpora.planning import Opening, PlanningSheet
from lstmgui.ui.corpora.reading_form import ReadingForm
from lstmgui.ui.corpora.settings_summary import settings_summary
from lstmgui.ui.data.token_text import TokenText
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Choice, button, card, check, column, holding, label, named, row
from lstmgui.ui.widgets.table import Entry, TableView


class Preview(PlanningSheet):
    def __init__(self, context: Context, opening: Opening) -> None:
        super().__init__(context, "preview", opening)
        source, reading, old = opening.source, opening.reading, self._run.material
        self._rereads = old.corpus is not None and old.corpus.source is source and not old.series
        self._material: Material | None = None
        self._read_as: object = None
        self._first_reading = True

        share = (self._run.settings if self._rereads else self._wanted).valid_fraction
        second = old.held_out.source if self._rereads and old.held_out else None
        self._form = ReadingForm(source, reading, share, second, self._rereads)
        self._counts = named(label(rich=True, wrap=True), "preview.counts", tr("Counts"))
        self._notes = named(label(size=12, wrap=True), "preview.notes", tr("How it was read"))
        self._notes.hide()
        take = button(
            "preview.as_lines", tr("One example to a line"), lambda: self._form.kinds.choose("lines")
        )
        take.setAutoDefault(False)
        offer = tr("This looks like a list. Read as running text, it teaches the order of its lines.")
        self._offer = holding(row((label(offer, 12, wrap=True), 1), take))
        self._offer.hide()
        self._tokens = TokenText("preview.tokens", tr("The first tokens"))
        self._removed = TableView("preview.removed", tr("What was removed"), column_width=110)
        self._removed.horizontalHeader().setStretchLastSection(True)
        self._removed.horizontalHeader().hide()
        self._removed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._cleaning = card(column(self._form.clean, self._removed, margin=10))
        self._cleaning.setVisible(not reading.clean)
        options = {"anew": tr("Start a new model"), "keep": tr("Keep this model's vocabulary and weights")}
        self._model = Choice("preview.model", tr("Model"), options)
        self._model.setVisible(
            bool(self._run.iteration or opening.document.path or opening.document.unsaved_training)
            and not old.series
        )
        self._sizes = named(label(size=12, rich=True, wrap=True), "preview.sizes", tr("Settings"))
        self._defaults = check("preview.defaults", tr("Use the default settings"))

        model = column(
            label(tr("Model"), bold=True), self._model, self._sizes, self._defaults, None, margin=10
        )
        reading_card = card(column(label(tr("How to read it"), bold=True), self._form, margin=10))
        text = card(column(self._counts, self._notes, self._offer, (self._tokens, 1), margin=10))
        left = column(reading_card, (card(model), 1), spacing=8)
        self.fill(1040, 540, (row(left, (column((text, 1), self._cleaning, spacing=8), 1), spacing=8), 1))
        for signal in (self._form.changed, self._model.activated, self._defaults.toggled):
            signal.connect(self._update)
        self.ok.setFocus()
        self._update()

    @property
    def _keeps(self) -> bool:
        return bool(self._model.value() == "keep")

    def _update(self) -> None:
        if self._form.kinds.kind.name == "series":
            self.reject()
            self._read_anew(Reading(encoding=self._form.reading.encoding, series=True))
            return
        old, source, second = self._run.material, self._source, self._form.second
        self._form.hold_to(old.text.reading if self._keeps else None)
        self._defaults.setVisible(
            not self._keeps and replace(self._wanted, valid_fraction=Settings.valid_fraction) != Settings()
        )
        reading, kind, like = self._form.reading, self._form.kinds.kind, old if self._keeps else None
        second_answers, self._plan = self._form.second_answers, None
        self.ok.setEnabled(True)
        read_as = (reading, kind, second, second_answers, self._keeps)
        if self._material and self._read_as == read_as:
            self._make_plan(self._material)
            return
        self._material, self._read_as = None, read_as

        def read(report: Report) -> Material:
            material = Material.read(*kind.applied(source, reading, like), like, report)
            if (
                old.held_out
                and second is old.held_out.source
                and (material.text, material.vocabulary) == (old.text, old.vocabulary)
            ):
                return old  # whose second text stays as it was read
            if not isinstance(second, Path):
                return material.holding_out(second, report) if second else material
            answers = open_source(second_answers) if second_answers else None
            return material.holding_out(replace(open_source(second), answers=answers), report)

        self.work(read, self._make_plan, tr("Reading the text"))

    def _make_plan(self, material: Material) -> None:
        assert material.corpus
        old, first = self._run.material, self._first_reading
        self._material, self._first_reading = material, False
        if first and self._rereads and material.text == old.text and material.vocabulary != old.vocabulary:
            self._model.show_value("keep")  # the model brought its vocabulary from an earlier text
            self._update()
            return
        self.problem.clear()
        self._form.show_resolved(material.corpus)
        self._show_notes(material)
        self._tokens.show_corpus(material.corpus)
        self._show_removed(material.corpus)
        wanted = Settings() if self._defaults.isChecked() and not self._keeps else self._wanted
        asked = wanted = replace(wanted, valid_fraction=self._form.share)
        if self._keeps:
            own = self._run.settings
            if self._run.material.is_task and not material.is_task:
                own = replace(own, N=wanted.N, T=wanted.T, stateful=wanted.stateful)
            asked = replace(own, valid_fraction=self._form.share)
        else:
            asked = settings_for(material, wanted)
        self._show_counts(material, asked)
        try:
            if self._keeps:
                self._run.check_held_out(asked, material)
            self._plan = Plan(material, fitted(asked, material), wanted, self._keeps)
        except UserError as error:
            self.fail(error)
            return
        if self._changes_nothing(self._plan):
            self._show_settings(self._run.settings, self._run.settings)
        else:
            self._show_settings(asked, self._plan.settings)
        if self._confirmed:
            self.confirm()

    def fail(self, error: UserError) -> None:
        super().fail(error)
        self._confirmed = False
        self.ok.setEnabled(False)
        self._sizes.clear()
        self._form.show_refusal(error)
        if not self._material:
            self._notes.hide()
            self._offer.hide()
            self._counts.clear()
            self._tokens.show_corpus(None)

    def _show_notes(self, material: Material) -> None:
        notes = [note for each in (material.corpus, material.held_out) if each for note in each.notes]
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))
        self._offer.setVisible(material.corpus is not None and looks_like_a_list(material.corpus))

    def _show_counts(self, material: Material, settings: Settings) -> None:
        corpus, second = material.corpus, material.held_out
        assert corpus
        if isinstance(dataset := dataset_of(settings, material), ExampleDataset):
            count = f"<b>{dataset.examples.count:,}</b>"
            size = tr("{count} lines", count=count) if material.lines else tr("{count} pairs", count=count)
            held_out = len(dataset.held_out)
        else:
            size = tr("{count} tokens", count=f"<b>{len(corpus.ids):,}</b>")
            stream = second or split(corpus, self._form.share)[1]
            held_out = len(stream.ids) if stream else 0
        facts = [
            size,
            *(f"{rich.dimension(name)} = <b>{size:,}</b>" for name, size in material.sizes.items()),
        ]
        if corpus.unknown_rate or self._keeps:
            facts.append(tr("{share} unknown", share=f"<b>{corpus.unknown_rate:.2%}</b>"))
        if held_out:
            facts.append(tr("{count} held out", count=f"<b>{held_out:,}</b>"))
        if second and second.unknown_rate:
            facts[-1] += f" ({tr('{share} unknown', share=f'{second.unknown_rate:.2%}')})"
        self._counts.setText(" &nbsp;·&nbsp; ".join(facts))

    def _show_removed(self, corpus: Corpus) -> None:
        rows = [
            [
                Entry(tr(each.kind), left=True),
                Entry(tr("{count} characters", count=f"{each.characters:,}"), colours().muted),
                Entry(each.excerpt, colours().muted, left=True),
            ]
            for each in corpus.removed
        ]
        self._removed.show_rows(["", "", ""], rows)
        self._removed.setColumnWidth(0, px(170))
        self._removed.setColumnWidth(1, px(125))
        self._removed.setFixedHeight(px(20) * len(rows) + px(4))
        self._removed.setVisible(bool(rows))
        self._cleaning.setVisible(bool(rows) or not corpus.reading.clean)

    def _show_settings(self, asked: Settings, given: Settings) -> None:
        assert self._material
        self._sizes.setText(settings_summary(asked, given, self._material))

    def _changes_nothing(self, plan: Plan) -> bool:
        old, new = self._run.material, plan.material
        return (
            self._rereads
            and not self._defaults.isChecked()
            and (old.text, old.held_out_text, old.vocabulary) == (new.text, new.held_out_text, new.vocabulary)
            and plan.settings.valid_fraction == self._run.settings.valid_fraction
        )
