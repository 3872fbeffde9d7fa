"""Generate, for a series: it goes on past the table's end, and the error grows with the horizon."""

from functools import partial
from html import escape

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import SeriesCodec, floored, series_codec
from lstmgui.kinds.series.csv_files import export_forecasts
from lstmgui.kinds.series.outlook import Outlook, horizon_of, outlook
from lstmgui.kinds.series.scores import NOTHING_HELD_OUT
from lstmgui.limits import MAX_FORECAST_STEPS
from lstmgui.readers.tables.questions import excerpt
from lstmgui.stepping.notation import amount
from lstmgui.ui.documents.exporter import Exporter
from lstmgui.ui.kinds.series.other_table import OtherTable
from lstmgui.ui.kinds.series.plot import SeriesPlot
from lstmgui.ui.kinds.series.scores import methods
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import dialogs, rich
from lstmgui.ui.widgets.controls import Whole, button, card, column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import DASHED, DOTTED, SOLID, Plot

PAST = 3  # times as many rows are shown as are forecast
MOST_DOTS = 6  # more would run together, in the small part of the plot that lies ahead
MOST_NOTES = 2  # on how another table was read


def _title(found: Outlook) -> str:
    if found.table and found.table is not found.run.material.corpus:
        return tr("Past the end of {name}", name=escape(excerpt(found.table.source.name)))
    return tr("Past the end of the table")


class ForecastingPage(Panel):
    def __init__(self, context: Context) -> None:
        self._writer = context.shared(Writer)
        self._session = context.session
        self._other = context.shared(OtherTable)
        self._exporter = context.shared(Exporter)
        super().__init__(self._writer.changed, context.session.changed, self._other.changed)
        self._worker = Worker(context.work, self)
        self._asked: object = None
        self.outlook: Outlook | None = None
        self._steps = Whole("generate.horizon", tr("Steps ahead"), 1, MAX_FORECAST_STEPS)
        self._steps.setKeyboardTracking(False)
        self._steps.valueChanged.connect(lambda steps: self._writer.set_options(horizon=steps))
        self._note = named(label(size=12, muted=True, wrap=True), "generate.feedback", tr("How it goes on"))
        tip = tr("Forecast on from the end of a newer table, without training")
        self._choose = button("generate.input", tr("Another table…"), self._other.choose, tip)
        self._back = button("generate.input.forget", tr("The model's own table"), self._other.forget)
        export = button(
            "generate.export", tr("Forecasts as CSV…"), partial(dialogs.attempt, self, self._export)
        )
        horizon = label(tr("Steps ahead"), 12), self._steps
        bar = row(*horizon, (self._note, 1), self._choose, self._back, export, spacing=10, margin=7)
        self._plot = SeriesPlot()
        self._errors = Plot(tr("steps ahead"), "RMSE")
        self._ahead = Figure("generate.forecast", tr("Past the end of the table"), self._plot)
        self._ahead.put_legend_below()
        self._growth = Figure("generate.errors", tr("Error against horizon"), self._errors)
        self._story = named(label(size=12, wrap=True), "generate.errors.story", tr("What the plot shows"))
        self._story.setIndent(px(4))
        self._growth.add_footer(column(self._story))
        controls = named(card(bar), "generate.horizon.controls", tr("Steps ahead"))
        self.setLayout(column(controls, (self._ahead, 6), (self._growth, 5)))

    def refresh(self) -> None:
        run = self._session.run
        codec = run.material.codec
        if not isinstance(codec, SeriesCodec):  # another page is taking over
            return
        other = self._other.table
        steps = horizon_of(run, self._writer.options, other)
        self._steps.show_value(steps)
        self._choose.setVisible(other is None)
        self._back.setVisible(other is not None)
        notes = [tr("Each forecast is read back as if it were true.")]
        if len(codec.scales) > 1:
            notes.append(tr("The other columns stay at their last values."))
        self._note.setText(" ".join([*notes, *other.notes[:MOST_NOTES]] if other else notes))
        if self._asked != (run, steps, other) and not (self._session.training and self._worker.busy):
            self._asked = run, steps, other
            caption = "" if self._session.training else tr("Forecasting")
            self._worker.start(partial(outlook, run, steps, other=other), self._show, caption, self._fail)

    def _export(self) -> None:
        self._exporter.forecasts(
            partial(export_forecasts, steps=self._steps.value(), other=self._other.table)
        )

    def _fail(self, error: UserError) -> None:
        for figure in (self._ahead, self._growth):
            figure.set_message(str(error))

    def _show(self, found: Outlook) -> None:
        self.outlook = found
        self._draw_ahead(found)
        self._draw_errors(found)
        if found.run is not self._session.run:
            self.invalidate()

    def _draw_ahead(self, found: Outlook) -> None:
        theme = colours()
        plot = self._plot
        own = found.ahead["network"]
        codec = series_codec(found.run.material)
        series = found.table
        steps = len(own.values)
        if series:
            end = series.end
            first = max(0, end - max(PAST * steps, 2 * found.run.settings.T))
            past = series.values[first:end, 0]
            times = own.times
            if series.times is not None and times is not None:
                times = np.append(series.times[first:end], times)
        else:  # the model keeps the last values, but not their dates
            past = np.array(codec.ending)[-PAST * steps :, 0]
            times = own.times
            first = end = len(past) if times is not None else codec.calendar.last
        before = np.arange(end - len(past), end)
        after = np.arange(end, end + steps)
        plot.clear_items()
        plot.set_times(times, series.calendar if series else codec.calendar, first)
        plot.y_axis.set_title(escape(codec.column))
        plot.band("future", end - 0.5, end + steps, theme.muted, 0.07)
        plot.draw_rows("past", before, past, theme.forward, codec.column, 1.8)
        keys = [rich.key(tr("the table"), theme.forward)]
        for name, ahead in found.ahead.items():
            title, colour = methods(found.run)[name]
            main = name == "network"
            width, style = (2.2, SOLID) if main else (1.4, DASHED)
            plot.draw_rows(name, after, ahead.values, colour, title, width, style, MOST_DOTS)
            keys.append(rich.key(escape(title), colour, "━" if main else "╍"))
        if (error := found.errors.get("network")) is not None:
            tint = blend(theme.backward, 0.6).name()
            for sign, name in ((1, "+ RMSE"), (-1, "− RMSE")):
                edge = own.values[: len(error)] + sign * error
                if codec.never_negative:
                    edge = floored(edge, own.values[: len(error)])
                plot.curve(name, after[: len(error)], edge, tint, 1.2, DOTTED, title=name)
            keys.append(rich.key(tr("± held-out RMSE"), tint, "┈"))
        plot.fit_rows(int(before[0]), int(after[-1]))
        self._ahead.set_title(_title(found))
        self._ahead.set_legend(*keys)
        self._ahead.set_message("")

    def _draw_errors(self, found: Outlook) -> None:
        plot = self._errors
        keys = []
        errors = found.errors
        lacking = tr(NOTHING_HELD_OUT) if found.run.material.corpus else tr("This needs the model's text.")
        self._growth.set_message("" if errors else lacking)
        self._story.setVisible(bool(errors))
        for name, error in errors.items():
            title, colour = methods(found.run)[name]
            main = name == "network"
            style = SOLID if main else DASHED
            steps = np.arange(len(error)) + 1
            plot.curve(
                name, steps, error, colour, 2.2 if main else 1.4, style, dots=len(error) < 40, title=title
            )
            keys.append(rich.key(escape(title), colour, "━" if main else "╍"))
        self._growth.set_legend(*keys)
        if errors:
            own = errors["network"]
            last = errors["last_value"]
            plot.fit_range((0.5, len(own) + 0.5))
            self._story.setText(
                tr(
                    "From {starts} held-out rows. One step ahead the error is {near} "
                    "(last value: {near_last}); at step {steps} it is {far} ({far_last}).",
                    starts=found.starts,
                    near=amount(own[0]),
                    near_last=amount(last[0]),
                    steps=len(own),
                    far=amount(own[-1]),
                    far_last=amount(last[-1]),
                )
            )
