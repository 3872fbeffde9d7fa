"""Neurons: a text coloured by one unit, with ways to find a unit worth looking at."""

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from lstmgui.generation import unknown_note
from lstmgui.i18n import mark, tr
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.ui.layer_choice import LayerChoice
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.ranking import Ranking
from lstmgui.ui.neurons.saturation import Saturation
from lstmgui.ui.neurons.series_panel import SeriesPanel
from lstmgui.ui.neurons.text_panel import TextPanel
from lstmgui.ui.neurons.token_panels import DependencePanel, NeighboursPanel
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font, px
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
    set_placeholder,
)
from lstmgui.ui.widgets.panel import Panel

SOURCES = {
    "corpus": mark("From the corpus"),
    "generated": mark("Written by the model"),
    "typed": mark("My own text"),
}
MOST_UNKNOWN = 8


class Workspace(Panel):
    def __init__(self, context: Context) -> None:
        self._probe = probe = context.shared(Probe)
        unit_changed = context.stepper.changed
        super().__init__(probe.changed, context.session.changed, unit_changed)
        self._session = context.session
        self._source = Choice("neurons.source", tr("Text to read"), {})
        self._another = button("neurons.another", tr("Another text"), probe.take_another)
        self._signal = Choice("neurons.signal", tr("Show"), {})
        self._layer = LayerChoice("neurons.layer", context.stepper)
        self._unit = Whole("neurons.unit", tr("Unit"), 0, 0, tr("The stepper shows the same unit."))
        self._editor = named(QPlainTextEdit(probe.typed), "neurons.typed", tr("My own text"))
        self._editor.setTabChangesFocus(True)
        self._editor.setFont(font(14))
        set_placeholder(
            self._editor, tr("Type or paste up to {limit} tokens.", limit=f"{MAX_PASSAGE_TOKENS:,}")
        )
        self._editor.setFixedHeight(px(56))
        self._unknown = named(problem_label(), "neurons.unknown", tr("Tokens that the model does not know"))
        self._source.activated.connect(self._choose_source)
        self._signal.activated.connect(self._choose_signal)
        self._unit.valueChanged.connect(self._choose_unit)
        self._editor.textChanged.connect(self._type)
        self._source_caption = label(tr("Text to read"), 12, muted=True)
        bar = row(
            self._source_caption,
            self._source,
            self._another,
            None,
            label(tr("Show"), 12, muted=True),
            self._signal,
            self._layer,
            label(tr("Unit"), 12, muted=True),
            self._unit,
        )
        text, ranking = TextPanel(probe, unit_changed), Ranking(probe, unit_changed)
        dependence, neighbours = DependencePanel(probe, context.work), NeighboursPanel(probe, context.work)
        self._dependence, self._series = dependence, SeriesPanel(probe, unit_changed)
        saturation = Saturation(probe, unit_changed)
        for panel in (
            text,
            ranking,
            dependence,
            neighbours,
            saturation,
        ):  # so that no card jumps with its contents
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            panel.setMinimumSize(px(150), px(150))
        reading = column(self._editor, self._unknown, (text, 1), spacing=4)
        self._tokens = holding(column((reading, 3), (row((dependence, 3), (neighbours, 1)), 2)))
        left = column((self._tokens, 1), (self._series, 1))
        right = column((ranking, 3), (saturation, 2))
        self.setLayout(column(bar, (row((left, 5), (right, 2)), 1), spacing=5))
        self._show_kind()

    def _show_kind(self) -> None:
        series = self._session.run.material.series is not None
        for part in (self._tokens, self._source, self._source_caption):
            part.setHidden(series)
        self._series.setHidden(not series)
        self._another.setText(tr("Another stretch") if series else tr("Another text"))

    def refresh(self) -> None:
        probe = self._probe
        self._show_kind()
        probe.keep_up()
        model, typing = (probe.activity or self._session.run).model, probe.source == "typed"
        self._source.set_options({source: tr(SOURCES[source]) for source in probe.sources})
        self._source.show_value(probe.source)
        self._another.setVisible(not typing)
        self._editor.setVisible(typing)
        if self._editor.toPlainText() != probe.typed:
            self._editor.setPlainText(probe.typed)
        titles = {quantity.name: tr(quantity.title) for quantity in model.cell.forward.computes}
        self._signal.set_options({name: f"{name} · {titles[name]}" for name in model.cell.signals})
        self._signal.show_value(probe.signal)
        self._layer.show_layers(model.network, probe.block, first_phase=True)
        self._dependence.setVisible(len(model.network.phases) == 1)  # an encoder predicts nothing
        self._unit.show_value(probe.unit, model.sizes["H"] - 1)
        unknown = probe.activity.passage.unknown if probe.activity else ()
        self._unknown.setVisible(bool(unknown))
        self._unknown.setText(unknown_note(unknown, probe.vocabulary, MOST_UNKNOWN))

    def _choose_source(self) -> None:
        self._probe.choose(source=self._source.value())

    def _choose_signal(self) -> None:
        self._probe.choose(signal=self._signal.value())

    def _choose_unit(self, unit: int) -> None:
        self._probe.choose(unit=unit)

    def _type(self) -> None:
        self._probe.choose(typed=self._editor.toPlainText())
