"""Neurons: a text coloured by one unit, with ways to find a unit worth looking at."""

from lstmgui.i18n import mark, tr
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.layer_choice import LayerChoice
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.ranking import Ranking
from lstmgui.ui.neurons.reading_panel import ReadingPanel, keep_steady
from lstmgui.ui.neurons.saturation import Saturation
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import (
    Choice,
    Whole,
    button,
    column,
    label,
    row,
)
from lstmgui.ui.widgets.one_of import OneOf
from lstmgui.ui.widgets.panel import Panel

SOURCES = {
    "corpus": mark("From the corpus"),
    "generated": mark("Written by the model"),
    "typed": mark("My own text"),
}


class NeuronsWorkspace(Panel):
    def __init__(self, context: Context) -> None:
        self._probe = probe = context.shared(Probe)
        unit_changed = context.stepper.changed
        super().__init__(probe.changed, context.session.changed, unit_changed)
        self._context = context
        self._session = context.session
        self._source = Choice("neurons.source", tr("Text to read"), {})
        self._another = button("neurons.another", tr("Another text"), probe.take_another)
        self._signal = Choice("neurons.signal", tr("Show"), {})
        self._layer = LayerChoice("neurons.layer", context.stepper)
        self._unit = Whole("neurons.unit", tr("Unit"), 0, 0, tr("The stepper shows the same unit."))
        self._source.activated.connect(self._choose_source)
        self._signal.activated.connect(self._choose_signal)
        self._unit.valueChanged.connect(self._choose_unit)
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
        self._readings: OneOf[ReadingPanel] = OneOf()
        ranking = Ranking(probe, unit_changed)
        saturation = Saturation(probe, unit_changed)
        keep_steady(ranking, saturation)
        right = column((ranking, 3), (saturation, 2))
        self.setLayout(column(bar, (row((self._readings, 5), (right, 2)), 1), spacing=5))
        self._show_kind()

    def _show_kind(self) -> None:
        panel = views_of(self._session.run).neurons_panel()
        self._reading = self._readings.show_one(panel, self._context, self._probe)
        self._another.setText(tr(panel.another))
        for part in (self._source, self._source_caption):
            part.setHidden(self._probe.sources == ("corpus",))

    def refresh(self) -> None:
        probe = self._probe
        self._show_kind()
        probe.keep_up()
        model = (probe.activity or self._session.run).model
        typing = probe.source == "typed"
        self._source.set_options({source: tr(SOURCES[source]) for source in probe.sources})
        self._source.show_value(probe.source)
        self._another.setVisible(not typing)
        titles = {quantity.name: tr(quantity.title) for quantity in model.cell.forward.computes}
        self._signal.set_options({name: f"{name} · {titles[name]}" for name in model.cell.signals})
        self._signal.show_value(probe.signal)
        self._layer.show_layers(model.network, probe.block, first_phase=True)
        self._unit.show_value(probe.unit, model.sizes["H"] - 1)
        self._reading.show_probe()

    def _choose_source(self) -> None:
        self._probe.choose(source=self._source.value())

    def _choose_signal(self) -> None:
        self._probe.choose(signal=self._signal.value())

    def _choose_unit(self, unit: int) -> None:
        self._probe.choose(unit=unit)
