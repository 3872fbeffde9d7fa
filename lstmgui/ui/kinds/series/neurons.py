"""A stretch of a series above one unit's value along it."""

from html import escape

from PySide6.QtCore import SignalInstance

from lstmgui.analysis.features import titles_of
from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.passages import SeriesWindows
from lstmgui.ui.kinds.series.plot import SeriesPlot
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.reading_panel import ReadingPanel
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel


class SeriesReadingPanel(ReadingPanel):
    another = mark("Another stretch")

    def __init__(self, context: Context, probe: Probe) -> None:
        super().__init__(context, probe)
        self.setLayout(column(SeriesTraces(probe, context.stepper.changed)))


class SeriesTraces(Panel):
    def __init__(self, probe: Probe, unit_changed: SignalInstance) -> None:
        super().__init__(probe.changed, unit_changed)
        self._probe = probe
        self._feature = SeriesPlot()
        self._unit = SeriesPlot()
        tip = tr(
            "The unit's value once the model has read the T rows up to each date, as it does to forecast."
        )
        self._above = Figure("neurons.series", tr("The series"), self._feature)
        self._below = Figure("neurons.trace", tr("One unit"), self._unit, tip=tip)
        self.setLayout(column((self._above, 1), (self._below, 1)))

    def refresh(self) -> None:
        probe = self._probe
        activity = self._probe.activity
        windows = activity.passage.windows if activity else None
        for figure in (self._above, self._below):
            figure.set_message("" if windows else probe.problem or tr("Reading the text…"))
        if not (activity and isinstance(windows, SeriesWindows)):
            return
        rows = activity.passage.ids
        series = windows.series
        theme = colours()
        name = tr("{signal} of unit {unit}", signal=probe.signal, unit=probe.unit)
        self._above.title.setText(tr(titles_of(activity.passage)[probe.feature]))
        self._below.title.setText(name)
        tint = theme.signal(activity.model.cell, probe.signal)
        for plot, values, colour, title in (
            (self._feature, activity.passage.features[probe.feature], theme.forward, series.names[0]),
            (self._unit, probe.signals[probe.signal][:, probe.unit], tint, probe.signal),
        ):
            plot.set_times(series.times, series.calendar)
            plot.y_axis.set_title(escape(title))
            plot.draw_rows("values", rows, values, colour, title, 1.6)
            plot.fit_rows(int(rows[0]), int(rows[-1]))
