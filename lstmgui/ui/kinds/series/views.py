"""A series in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.kinds.series.codec import series_codec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.forecasts import OneStep
from lstmgui.progress import Report
from lstmgui.readers.tables.questions import excerpt
from lstmgui.stepping.notation import amount
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import ComparedSample, CorpusFacts, Views, outcome_line, sizes_in_words
from lstmgui.ui.kinds.series.scores import scored
from lstmgui.ui.kinds.series.strip import DIGITS, DateRow, Forecasts, forecast_at, value_labels
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.strip.predictions import Losses
from lstmgui.ui.step.strip.rows import StripRow, Targets
from lstmgui.ui.theme import colours, font_px

if TYPE_CHECKING:
    from lstmgui.ui.corpora.pane import PreviewPane
    from lstmgui.ui.corpora.task_preview import TaskPreview
    from lstmgui.ui.neurons.reading_panel import ReadingPanel
    from lstmgui.ui.train.sample_card import SampleCard


class SeriesViews(Views):
    title = mark("A series to forecast")
    keep_model = mark("Keep this model's scales and weights")
    include_tip = mark(
        "Lets anyone who has the file step, train and read the table. "
        "Without it, the file keeps only the last T + 1 rows, which a forecast starts from."
    )
    speed = mark("{count} rows a second")
    baselines_tip = mark("The level lines are the held-out errors of the last value and of a linear model.")
    held_out_curve = mark("held-out")
    task_note = mark("The model learns to forecast each value from those before it.")
    own_invitation = mark("Type a date or a row's number, to see how it is forecast")
    compared_title = mark("Scores")
    compared_waiting = mark("Each run's error appears here as it trains.")
    scores_on_request = False  # the sample card does it unasked
    train_heights = (5, 6)  # a forecast says more than a loss does
    has_dates = True

    def preview_pane(self) -> type["PreviewPane"]:
        from lstmgui.ui.kinds.series.pane import SeriesPane

        return SeriesPane

    def model_note(self, material: Material, settings: Settings) -> str:
        if series_codec(material).predicts == "change":
            return tr("It predicts the change from each value to the next.")
        return tr("It predicts each next value itself.")

    def task_preview(self) -> type["TaskPreview"]:
        from lstmgui.ui.kinds.series.pane import SeriesTaskPreview

        return SeriesTaskPreview

    def corpus_facts(self, series: Series) -> CorpusFacts:
        missing = tr("{count} missing", count=f"{series.missing:,}") if series.missing else ""
        return CorpusFacts(
            tr_count("{count} row", "{count} rows", series.rows), excerpt(series.names[0], 30), missing
        )

    def data_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.series.data_page import SeriesDataPage

        return SeriesDataPage

    def generate_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.series.generate_page import ForecastingPage

        return ForecastingPage

    def neurons_panel(self) -> type["ReadingPanel"]:
        from lstmgui.ui.kinds.series.neurons import SeriesReadingPanel

        return SeriesReadingPanel

    def sample_card(self) -> type["SampleCard"]:
        from lstmgui.ui.kinds.series.sample_card import ForecastCard

        return ForecastCard

    def compared_sample(self, run: Run, forecast: OneStep | None) -> ComparedSample:
        if forecast is None:
            return ComparedSample("")
        scores = scored(forecast.scores, run, colours().text)
        return ComparedSample(f"<div style='font-size: {font_px(12)}px'>{scores}</div>")

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        return (
            tr(
                "Each of the {N} rows is a stretch of {T} steps of the series, read from a zero state.",
                **sizes_in_words(trace, "NT"),
            ),
            tr("The strip has the table's own units. Inside the network every value is scaled."),
        )

    def own_outcome(self, trace: Trace, report: Report) -> str:
        caption = tr("forecast for {date}", date=trace.array_labels("ts", 0)[-1])
        return outcome_line(caption, (amount(forecast_at(trace, 0, trace.T - 1), DIGITS), ""))

    def time_axis_title(self, material: Material) -> str:
        return tr("row of the table") if series_codec(material).calendar.counts == "rows" else tr("date")

    def strip_labels(self, trace: Trace, row: int) -> dict[str, list[str]]:
        return value_labels(trace, row)

    def rows_above_cells(self, details: bool) -> list[type[StripRow]]:
        return [Losses, Targets, Forecasts] if details else [Targets, Forecasts]

    def rows_below_inputs(self) -> list[type[StripRow]]:
        return [DateRow]


VIEWS = SeriesViews()
