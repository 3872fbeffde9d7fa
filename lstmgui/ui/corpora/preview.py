"""How a file is going to be read, and what it is going to be learnt with, before anything changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from lstmgui.data.kind import Kind, Recognition
from lstmgui.data.material import Material
from lstmgui.data.recognition import better_kind
from lstmgui.data.registry import all_kinds, kind_named
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.ui.corpora.chosen_settings import fitted
from lstmgui.ui.corpora.pane import PaneStart, PreviewPane, options_grid
from lstmgui.ui.corpora.plan import Plan
from lstmgui.ui.corpora.settings_summary import settings_summary
from lstmgui.ui.kind_views import views_for, views_of
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.widgets.controls import Choice, button, card, check, column, label, named, row

AUTO = "auto"


@dataclass(frozen=True)
class Opening:
    source: Source
    reading: Reading  # of the kind that it was read as before, or that it looks like
    recognition: Recognition
    document: Document  # the one whose model may be kept
    wanted: Settings
    chosen: Callable[[Plan], object]


class PreviewDialog(Sheet):
    def __init__(self, context: Context, opening: Opening) -> None:
        super().__init__(context, "preview", opening.source.name, tr("Open"))
        self._opening = opening
        self._run = opening.document.run
        old = self._run.material
        self._is_open_now = old.corpus is not None and old.corpus.source is opening.source
        self._material: Material | None = None
        self._read_as: object = None
        self._plan: Plan | None = None
        self._first_reading = True
        self._confirmed = False  # Enter came before the reading had ended

        self._kinds = {choice: kind for kind in all_kinds() for choice in views_for(kind).choices(kind)}
        tip = tr("A language model learns running text. An encoder and a decoder learn to answer questions.")
        self._read_choice = Choice("preview.kind", tr("Read as"), self._choices(None), tip)
        if self._is_open_now:
            self._read_choice.show_value(views_for(old.kind).choice_for(opening.reading))
        self._model = Choice("preview.model", tr("Model"), self._model_options())
        self._sizes = named(label(size=12, rich=True, wrap=True), "preview.sizes", tr("Settings"))
        self._defaults = check("preview.defaults", tr("Use the default settings"))
        self._offer = self._make_offer()
        self._lay_out()

        self._pane_for: tuple[Kind, str] | None = None
        self._readings: dict[str, Reading] = {}  # by kind, as each was when the user left it
        self._show_pane(opening.reading, self._run.settings.valid_fraction if self._is_open_now else None)
        self._read_choice.activated.connect(self._switch)
        self._model.activated.connect(self._update)
        self._defaults.toggled.connect(self._update)
        self.ok.setFocus()
        self._update()

    def _make_offer(self) -> QWidget:
        self._better: Kind | None = None
        self._offer_words = label(size=12, wrap=True)
        self._take_offer = button("preview.as_better", "", self._choose_better)
        self._take_offer.setAutoDefault(False)
        offer = card(row((self._offer_words, 1), self._take_offer, margin=10))
        offer.hide()
        return offer

    def _lay_out(self) -> None:
        read_as = QWidget()
        options_grid(read_as, [self._read_choice])
        self._forms = column(label(tr("How to read it"), bold=True), read_as, spacing=7, margin=10)
        self._views = column(self._offer, spacing=8)
        model = column(
            label(tr("Model"), bold=True), self._model, self._sizes, self._defaults, None, margin=10
        )
        left = column(card(self._forms), (card(model), 1), spacing=8)
        self.fill(1040, 640, (row(left, (self._views, 1), spacing=8), 1))

    # Which kind it is read as

    def _choices(self, found: Kind | None) -> dict[str, str]:
        automatic = tr("Auto: {found}", found=tr(views_for(found).title)) if found else tr("Auto")
        choices = {AUTO: automatic}
        for kind in all_kinds():
            choices |= views_for(kind).choices(kind)
        return choices

    @property
    def _kind(self) -> Kind:
        choice = self._read_choice.value()
        if choice != AUTO:
            return self._kinds[choice]
        return self._run.material.kind if self._keeps else kind_named(self._opening.reading.kind)

    def _show_pane(self, reading: Reading, share: float | None) -> None:
        old = self._run.material
        second: Source | Path | None = old.held_out.source if self._is_open_now and old.held_out else None
        if self._pane_for:
            second = self._pane.second
            for part in (self._pane.form, self._pane.view):
                part.setParent(None)
                part.deleteLater()
            self._pane.deleteLater()
        kind, choice = self._pane_for = self._kind, self._read_choice.value()
        start = PaneStart(
            self._opening.source, reading.converted(kind.reading), choice, share, second, self._opening.wanted
        )
        self._pane: PreviewPane = views_for(kind).preview_pane()(self, start)
        self._first_share = self._pane.share if share is None else None
        self._forms.addWidget(self._pane.form)
        self._views.addWidget(self._pane.view, 1)
        self._pane.changed.connect(self._update)
        self._material = None

    def _change_pane(self) -> None:
        """What the user has set goes over to the new one. What only the old one has waits for a return."""
        self._pane.hold_to(None)
        share = None if self._pane.share == self._first_share else self._pane.share
        left = self._pane.reading
        self._readings[left.kind] = left
        earlier = self._readings.get(self._kind.name, self._kind.reading())
        self._show_pane(earlier.following(left), share)

    def _switch(self) -> None:
        self._update()
        self._pane.was_chosen()

    def _choose_better(self) -> None:
        if self._better:
            self._read_choice.show_value(next(iter(views_for(self._better).choices(self._better))))
            self._switch()

    # Whether the open model is kept

    def _model_options(self) -> dict[str, str]:
        return {"anew": tr("Start a new model"), "keep": tr(views_of(self._run).keep_model)}

    @property
    def _may_keep(self) -> bool:
        document = self._opening.document
        if not (self._run.iteration or document.path or document.unsaved_training):
            return False
        old = self._run.material
        choice = self._read_choice.value()
        if choice != AUTO:
            return self._kinds[choice].network == old.kind.network
        if self._opening.recognition == Recognition.SURE:
            return self._opening.reading.kind == old.kind.name
        return old.has_tokens  # any text can be read in a model's tokens

    @property
    def _keeps(self) -> bool:
        return self._may_keep and self._model.value() == "keep"

    # Reading, and the plan that comes of it

    def _update(self) -> None:
        if self._pane_for != (self._kind, self._read_choice.value()):
            self._change_pane()
        is_automatic = self._read_choice.value() == AUTO
        self._read_choice.set_options(self._choices(self._kind if is_automatic else None))
        self._model.setVisible(self._may_keep)
        self._pane.hold_to(self._run if self._keeps else None)
        own_choices = replace(self._opening.wanted, valid_fraction=Settings.valid_fraction)
        self._defaults.setVisible(not self._keeps and own_choices != Settings())
        self._plan = None
        self.ok.setEnabled(True)
        if self._material and self._read_as == (self._pane.asked(), self._keeps):
            self._make_plan(self._material)
            return
        self._material = None
        self.work(self._pane.job(self._run.material, self._keeps), self._take, tr("Reading the text"))

    def _take(self, read: object) -> None:
        try:
            material = self._pane.take(read)
        except UserError as error:
            self.fail(error)
            return
        if material is None:
            self._have_no_plan()
            return
        self._material = material
        self._read_as = self._pane.asked(), self._keeps
        first = self._first_reading
        self._first_reading = False
        if first and self._has_another_texts_codec(material):
            self._model.show_value("keep")
            self._update()
        else:
            self._make_plan(material)

    def _has_another_texts_codec(self, material: Material) -> bool:
        """The open model came to this text with a vocabulary that it had learnt elsewhere."""
        old = self._run.material
        return self._is_open_now and material.text == old.text and not material.codec.reads_like(old.codec)

    def _make_plan(self, material: Material) -> None:
        assert material.corpus
        self.problem.clear()
        self._show_offer(better_kind(material.corpus))
        wanted = self._wanted(material.kind)
        asked = replace(self._settings_for(material, wanted), valid_fraction=self._pane.share)
        self._pane.show_material(material, asked, self._keeps)
        try:
            settings = fitted(asked, material)
            if self._keeps:
                self._run.check_held_out(asked, material)
            else:
                material = material.for_new_weights(settings)
        except UserError as error:
            self.fail(error)
            return
        self._plan = Plan(material, settings, wanted, self._keeps)
        if self._changes_nothing(self._plan):
            self._sizes.setText(settings_summary(self._run.settings, self._run.settings, self._run.material))
        else:
            self._sizes.setText(settings_summary(asked, settings, material))
        self.ok.setEnabled(True)
        if self._confirmed:
            self.confirm()

    def _wanted(self, kind: Kind) -> Settings:
        """What goes on to the next text."""
        wanted = Settings() if self._defaults.isChecked() and not self._keeps else self._opening.wanted
        if "valid_fraction" in kind.fixed_settings:
            return wanted
        return replace(wanted, valid_fraction=self._pane.share)

    def _settings_for(self, material: Material, wanted: Settings) -> Settings:
        old = self._run.material
        if self._keeps:
            # Settings that only the old data needed, such as a task's T, are not kept.
            freed = old.kind.imposed_settings(old) - material.kind.imposed_settings(material)
            return replace(self._run.settings, **{name: getattr(wanted, name) for name in freed})
        rereads = self._is_open_now and material.kind is old.kind
        if rereads and self._pane.rereading_keeps_settings and not self._defaults.isChecked():
            return self._run.settings
        return material.defaults(wanted)

    def _show_offer(self, better: Kind | None) -> None:
        self._better = better
        self._offer.setVisible(better is not None)
        if better:
            self._offer_words.setText(tr(views_for(better).offer))
            self._take_offer.setText(tr(views_for(better).title))

    def _have_no_plan(self) -> None:
        self._confirmed = False
        self.ok.setEnabled(False)
        self._sizes.clear()

    def fail(self, error: UserError) -> None:
        super().fail(error)
        self._have_no_plan()
        if self._material is None:
            self._offer.hide()
            self._pane.show_refusal(error)

    def _changes_nothing(self, plan: Plan) -> bool:
        """A look at how the open data is read must not cost its model."""
        old, new = self._run.material, plan.material
        return (
            self._is_open_now
            and not self._defaults.isChecked()
            and new.has_same_data_as(old)
            and plan.settings.valid_fraction == self._run.settings.valid_fraction
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and self._pane.takes_enter()):
            super().keyPressEvent(event)

    def confirm(self) -> None:
        self._confirmed = self.worker.busy
        if plan := self._plan:
            self.accept()
            if not self._changes_nothing(plan):
                self._opening.chosen(plan)
