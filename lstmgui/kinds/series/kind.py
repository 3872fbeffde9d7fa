"""A series as a kind of data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from lstmgui.data.evaluation import Evaluation
from lstmgui.data.kind import Asked, Kind, Recognition
from lstmgui.data.layout_words import layout_entry, layout_in_words
from lstmgui.data.material import Material, TextName
from lstmgui.data.metric import Baseline, Metric
from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import GeneratedTask
from lstmgui.errors import UserError
from lstmgui.flags import field_names
from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.codec import HELD_OUT_SHARE, SeriesCodec, series_codec
from lstmgui.kinds.series.corpus import Series, holds_series, read_series
from lstmgui.kinds.series.csv_files import export_forecasts
from lstmgui.kinds.series.dataset import SAMPLE_ROWS, SeriesDataset, series_dataset
from lstmgui.kinds.series.evaluation import score_table, training_summary
from lstmgui.kinds.series.forecasts import OneStep
from lstmgui.kinds.series.own_input import stretch_up_to
from lstmgui.kinds.series.predict import ForecastRequest, forecast_on
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import Question
from lstmgui.storage.layout import entries, wrong
from lstmgui.training.run import Run

if TYPE_CHECKING:
    from lstmgui.analysis.passage import Passages
    from lstmgui.stepping.trace import Trace

HEAD_VALUES = 200
FIRST_ROWS = 3
SQUARED_ERROR = Metric("loss", mark("Loss"), mark("squared error (scaled)"), mark("error²"))


class SeriesEntries(msgspec.Struct):
    series: SeriesCodec


class SeriesKind(Kind):
    name = "series"
    noun = mark("a series")
    needs = mark("A forecaster learns from a table's column of numbers, and {name} was not read as one.")
    network = "series"
    reading = SeriesReading
    request = ForecastRequest
    # No lr_decay: that follows the held-out loss, on which a forecaster's weights must never depend.
    optional_settings = frozenset({"T", "predict"})
    fixed_settings = frozenset({"valid_fraction"})  # the training rows decide the scales
    stops_itself = True
    example_needs_data = True
    scores_a_share = True
    writes_predictions = True
    iterations_to_compare = 300  # it overfits soon after

    def recognise(self, source: Source, asked: Asked, report: Report = unwatched) -> Recognition:
        if asked.get("raw"):
            return Recognition.NO
        known = {name: asked[name] for name in field_names(Reading) if name in asked}
        try:
            holds = holds_series(source, SeriesReading(**known), report)
        except Question:  # reading it will ask again
            holds = True
        return Recognition.SURE if holds else Recognition.NO

    def read(
        self, source: Source, reading: SeriesReading, learnt: SeriesCodec | None, report: Report
    ) -> Series:
        if reading.lost_layout and learnt:
            from lstmgui.kinds.series.lost_layout import remembered_series

            return remembered_series(source, reading, learnt, report)
        return read_series(source, reading, report)

    def codec(
        self, corpus: Series, learnt: SeriesCodec | None = None, settings: Settings | None = None
    ) -> SeriesCodec:
        if learnt:
            if len(corpus.names) != len(learnt.scales):
                columns = ", ".join(scale.column for scale in learnt.scales)
                raise UserError(tr("This model reads {columns}, and needs as many columns.", columns=columns))
            return learnt.ending_as(corpus)
        if settings:
            return SeriesCodec.fitted(corpus, settings.valid_fraction, settings.predict)
        return SeriesCodec.fitted(corpus)

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> SeriesCodec:
        codec = entries(description, SeriesEntries).series
        if len(texts) > 1 or not codec.is_sound:
            raise wrong("series")
        return codec

    def check_held_out_file(self) -> None:
        raise UserError(tr("A series holds out its own end. Put the later rows in the same table."))

    def describe(self, corpus: Series) -> Result:
        first = last = None
        if corpus.times is not None:
            first, last = corpus.labels([0, corpus.rows - 1])
        values = {
            "column": corpus.names[0],
            "inputs": corpus.names[1:],
            "rows": corpus.rows,
            "missing": corpus.missing,
            "first": first,
            "last": last,
            "encoding": corpus.reading.encoding,
        }
        head = corpus.values[:HEAD_VALUES, 0].tolist()
        in_words = {
            "inputs": ", ".join(corpus.names[1:]) or None,
            "head": " ".join(f"{x:.10g}" for x in head),
        }
        layout = corpus.reading.layout
        return Result(
            values | layout_entry(layout) | {"notes": corpus.notes, "head": head},
            for_people=values | layout_in_words(layout) | _first_rows(corpus) | in_words,
        )

    def tasks(self) -> dict[str, GeneratedTask]:
        from lstmgui.kinds.series.tasks import SERIES_TASKS

        return SERIES_TASKS

    def defaults(self, material: Material, base: Settings) -> Settings:
        sized = replace(base, N=16, T=24, H=32, tie=False, valid_fraction=HELD_OUT_SHARE)
        return replace(sized, optimizer="adam", lr=self.rate_for("adam"), lr_decay=1.0, clip=5.0)

    def imposed_settings(self, material: Material) -> frozenset[str]:
        sizes = {"network", "N", "T", "E", "H", "predict", "valid_fraction"}
        return frozenset({*sizes, "init", "weight_scale", "optimizer", "lr"})

    def rate_for(self, optimizer: str) -> float:
        """At these rates the error stays near its best for long, so it matters less where training stops."""
        return 0.1 if optimizer == "sgd" else 0.005

    def dataset(self, settings: Settings, material: Material) -> SeriesDataset:
        return SeriesDataset(settings, material)

    def smaller_batch_note(self, given: Settings) -> str:
        return tr("There are too few rows for the usual batch, so N={N} and T={T}.", N=given.N, T=given.T)

    def trial(self, run: Run) -> tuple[Settings, Material]:
        dataset = series_dataset(run)
        training_rows = replace(dataset.series, values=dataset.series.values[: dataset.split], times=None)
        settings = replace(run.settings, valid_fraction=HELD_OUT_SHARE, predict=dataset.codec.rule)
        return settings, Material.of(training_rows)

    def metrics(self, material: Material) -> tuple[Metric, ...]:
        return (SQUARED_ERROR,)

    def baselines(self, run: Run, sampled: OneStep | None) -> list[Baseline]:
        if not (sampled and sampled.scores.rows):
            return []
        spread = series_codec(run.material).scales[0].spread
        return [
            Baseline("last_value", tr("last value"), (sampled.scores.last_value / spread) ** 2),
            Baseline("linear", tr("linear model"), (sampled.scores.linear / spread) ** 2),
        ]

    def guessing_loss(self, material: Material) -> float:
        return 1.0  # a series is scaled so that always guessing its mean gives this

    def summary(self, run: Run, held_out: Evaluation, report: Report) -> dict[str, Any]:
        return training_summary(run, report)

    def evaluate(self, run: Run, material: Material, settings: Settings) -> Result:
        return score_table(run, material, settings)

    def sample(self, run: Run, report: Report, quick: bool) -> OneStep | None:
        """A quick one scores only a spread of many held-out rows, and so gives no verdict."""
        if run.material.corpus is None:
            return None
        dataset = series_dataset(run)
        rows = dataset.held_out_rows(SAMPLE_ROWS if quick else None)
        return dataset.one_step(run.model, rows, report)

    def predict(self, run: Run, request: ForecastRequest) -> Result:
        return forecast_on(run, request)

    def example(self, run: Run, own: OwnInput) -> OwnBatch:
        return stretch_up_to(run, own)

    def export_predictions(self, path: Path, run: Run, report: Report) -> None:
        export_forecasts(path, run, report)

    def finish_trace(self, trace: "Trace", arrays: dict[str, Array]) -> None:
        arrays["y"] = trace.series(Ref(trace.network.output.name, "y"))

    def passages(self) -> "Passages":
        from lstmgui.kinds.series.passages import SeriesPassages

        return SeriesPassages()

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        from lstmgui.kinds.series.measures import SERIES_MEASURES

        return SERIES_MEASURES


def _first_rows(series: Series) -> dict[str, str]:
    """As they were read, each with the line of the file that it comes from."""
    rows = range(min(series.rows, FIRST_ROWS))
    found = {}
    for row, label in zip(rows, series.labels(rows), strict=True):
        cells = [] if series.times is None else [label]
        cells += [f"{value:.10g}" for value in series.values[row]]
        if series.lines is not None:
            cells.append(tr("(line {line})", line=series.lines[row]))
        found[f"row {row + 1}"] = "  ".join(cells)
    return found


KIND = SeriesKind()
