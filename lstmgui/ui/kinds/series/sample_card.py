"""The forecast over the truth on the held-out rows: all of them, and the last few close up."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.series.dataset import SeriesDataset, series_dataset
from lstmgui.kinds.series.forecasts import OneStep
from lstmgui.kinds.series.scores import NOTHING_HELD_OUT
from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.ui.kinds.series.plot import SeriesPlot
from lstmgui.ui.kinds.series.scores import methods, scored
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, px
from lstmgui.ui.train.sample_card import SampleCard
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import DASHED, SOLID

WIDTH = 25
CLOSE_UP = 30
MOST_DRAWN = 50_000  # with more held-out rows than this, the plot keeps the sample


class ForecastCard(SampleCard):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = context.session
        self._completing = Worker(context.work, self)
        self._closing_in = Worker(context.work, self)
        self._whole = SeriesPlot()
        self._close = SeriesPlot()
        tip = tr("Each forecast is one step ahead, made from the true values before it.")
        self._figure = Figure("train.forecast", tr("Forecast of the held-out rows"), self._whole, tip=tip)
        self._close_up = Figure("train.close_up", tr("Close up"), self._close, tip=tip)
        self._scores = named(label(size=12, wrap=True, rich=True), "train.forecast.scores", tr("Scores"))
        self._scores.setIndent(px(4))
        self._figure.add_footer(column(self._scores))
        self.setLayout(row((self._figure, 11), (self._close_up, 9)))

    def width_for(self, run: Run) -> int:
        return WIDTH

    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        sample: OneStep | None = seen[-1].output
        message = ""
        if sample is None:
            message = tr("This needs the model's text.")
        elif not len(sample.rows):
            message = tr(NOTHING_HELD_OUT)
        for figure in (self._figure, self._close_up):
            figure.set_message(message)
        self._scores.setVisible(not message)
        self._completing.cancel()
        if message or sample is None:
            return
        dataset = series_dataset(run)
        self._show_all(run, dataset, sample)
        if not sample.judged and not self._session.training:
            self._completing.start(
                lambda report: dataset.one_step(run.model, report=report),
                lambda found: self._show_all(run, dataset, found),
                patience=0,
            )
        self._closing_in.start(
            lambda report: dataset.one_step(run.model, dataset.held_out_rows()[-CLOSE_UP:], report),
            lambda found: self._draw(self._close_up, run, dataset, found, ("last_value", "network")),
        )

    def _show_all(self, run: Run, dataset: SeriesDataset, found: OneStep) -> None:
        if len(found.rows) <= MOST_DRAWN:
            self._draw(self._figure, run, dataset, found, ("network",))
        self._scores.setText(scored(found.scores, run))

    def _draw(
        self, figure: Figure, run: Run, dataset: SeriesDataset, found: OneStep, names: tuple[str, ...]
    ) -> None:
        plot, width = (self._whole, 1.1) if figure is self._figure else (self._close, 1.8)
        plot.set_times(dataset.series.times, dataset.series.calendar)
        plot.y_axis.set_title(escape(dataset.codec.column))
        plot.draw_rows("truth", found.rows, found.truth, colours().forward, tr("truth"), width)
        keys = [rich.key(tr("truth"), colours().forward)]
        for name in names:
            title, colour = methods(run)[name]
            own = name == "network"
            plot.draw_rows(
                name, found.rows, getattr(found, name), colour, title, width, SOLID if own else DASHED
            )
            keys.append(rich.key(escape(title), colour, "━" if own else "╍"))
        plot.fit_rows(int(found.rows[0]), int(found.rows[-1]))
        figure.set_legend(*keys)
