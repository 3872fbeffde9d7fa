"""A stretch of a series, for the model to read while Neurons watches its units."""

from dataclasses import dataclass

import numpy as np

from lstmgui.analysis.passage import Passage, Passages, Windows
from lstmgui.data.material import Material
from lstmgui.i18n import mark
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.dataset import series_dataset
from lstmgui.training.run import Run

MOST_ROWS = 300
FEATURE_TITLES = {
    "value": mark("The latest value"),
    "change": mark("The latest change"),
    "mean": mark("The mean of the last T values"),
}


@dataclass(frozen=True, eq=False)
class SeriesWindows(Windows):
    series: Series


class SeriesPassages(Passages):
    depends_on = ("T",)
    feature_titles = FEATURE_TITLES

    def sources(self, material: Material) -> tuple[str, ...]:
        return ("corpus",)

    def from_corpus(self, run: Run, number: int = 0) -> Passage:
        dataset = series_dataset(run)
        series = dataset.series
        T = run.settings.T
        usable = np.arange(series.first, series.end - 1)  # those with a value after them to forecast
        length = min(len(usable), max(10, min(MOST_ROWS, 20_000 // T)))
        start = number % (len(usable) // length) * length
        rows = usable[start : start + length]
        recent = series.before(rows + 1, T + 1)[:, :, 0]
        features = {
            "value": recent[:, -1],
            "change": recent[:, -1] - recent[:, -2],
            "mean": recent[:, 1:].mean(axis=1),
        }
        windows = SeriesWindows(dataset.batch_from(rows + 1 - T), series)
        dates = tuple(series.labels(rows))
        return Passage(rows, dates, (), windows=windows, features=features, feature_titles=FEATURE_TITLES)
