"""From a table to mini-batches: the stretches that a batch takes, and one of them as the network sees it."""

from html import escape

import numpy as np

from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import ColumnScale, SeriesCodec
from lstmgui.kinds.series.dataset import SeriesDataset
from lstmgui.nn.batch import Batch
from lstmgui.stepping.notation import amount, number
from lstmgui.ui.batch_bar import BatchBar, MissingData
from lstmgui.ui.kinds.series.plot import SeriesPlot
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.table import Entry, TableView

MOST_STRETCHES = 64


class SeriesDataPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.stepper.changed)
        self._context = context
        self._bar = BatchBar(context)
        self._missing = MissingData(context)
        self._bar.moved.connect(self.refresh)
        self._whole = SeriesPlot()
        self._close = SeriesPlot()
        self._whole.clicked.connect(self._pick_near)
        self._table = TableView("data.rows.table", "")
        self._series = Figure("data.series", tr("Where each row reads"), self._whole)
        self._stretch = Figure("data.stretch", tr("One row's stretch"), self._close)
        self._rows = Figure("data.rows", tr("As the network sees it"), self._table)
        self._scaling = named(label(size=12, wrap=True), "data.scaling", tr("Scaling"))
        self._scaling.setIndent(px(8))
        below = row((self._stretch, 1), (self._rows, 1))
        self._body = holding(column(self._bar, (self._series, 4), (below, 5), self._scaling))
        self.setLayout(column((self._body, 1), (self._missing, 1)))
        self._drawn: object = None
        self._keys: list[str] = []
        self._middles = np.zeros(1)

    def _pick_near(self, x: float, y: float) -> None:
        self._context.stepper.pick(row=int(abs(self._middles - x).argmin()))

    def refresh(self) -> None:
        run = self._context.session.run
        theme = colours()
        self._missing.show_run(run)
        self._body.setVisible(run.material.corpus is not None)
        dataset = None if run.material.corpus is None else run.dataset
        if not isinstance(dataset, SeriesDataset):
            return
        self._bar.show_run(run)
        batch = dataset.batch(run.state.position + self._bar.ahead)
        n = self._bar.row
        drawn = (dataset.series, dataset.split, run.settings.N)
        if self._drawn != drawn:
            self._keys = self._whole.show_series(dataset.series, dataset.split)
            self._drawn = drawn
            self._whole.y_axis.set_title(escape(dataset.codec.column))
        self._middles = batch["rows"].mean(axis=1)
        for k, rows in enumerate(batch["rows"][:MOST_STRETCHES]):
            self._whole.band(f"stretch.{k}", rows[0] - 0.5, rows[-1] + 0.5, theme.muted, 0.16)
        self._whole.band("picked", batch["rows"][n, 0] - 0.5, batch["rows"][n, -1] + 0.5, theme.lit, 0.45)
        stretches = tr("each row's stretch of {T} steps", T=rich.dimension("T"))
        picked = rich.key(tr("row {n}", n=n), theme.lit, "■")
        self._series.set_legend(picked, rich.key(stretches, theme.faint, "■"), *self._keys)
        self._show_stretch(dataset, batch, n)
        self._scaling.setText(_scaling(dataset))

    def _show_stretch(self, dataset: SeriesDataset, batch: Batch, n: int) -> None:
        series = dataset.series
        rows = batch["rows"][n]
        theme = colours()
        shown = np.append(rows, rows[-1] + 1)
        self._close.set_times(series.times, series.calendar)
        self._close.y_axis.set_title(escape(series.names[0]))
        self._close.draw_rows("stretch", shown, series.values[shown, 0], theme.forward, series.names[0], 2)
        self._close.fit_rows(int(shown[0]), int(shown[-1]))
        labels = series.labels(rows)

        def cell(t: int, k: int) -> Entry:
            if k == 0:
                return Entry(labels[t], value=labels[t])
            if k == 1:
                value = float(series.values[rows[t], 0])
                return (
                    Entry(tr("missing"), theme.bad)
                    if np.isnan(value)
                    else Entry(f"{value:,.10g}".replace("-", "−"), value=value)
                )
            if k == len(headings) - 1 and not batch.counted[n, t]:
                return Entry("·", theme.muted, tip=_why_not_scored(dataset, t))
            is_target = k == len(headings) - 1
            value = float(batch.ts[n, t, 0] if is_target else batch.xs[n, t, k - 2])
            return Entry(number(value, 3), theme.good if is_target else theme.forward, value=value)

        inputs = _input_headings(dataset.codec)
        headings = [tr("row") if series.times is None else tr("date"), series.names[0], *inputs, "ts"]
        self._table.show_cells(len(rows), headings, cell, lambda t: f"t={t}")
        self._rows.set_legend(f"xs {rich.shape('NTD')}", tr("ts is the first of xs, one step on"))


def _why_not_scored(dataset: SeriesDataset, t: int) -> str:
    if t < dataset.warm_up:
        return tr("Warm-up: the first half of a stretch is read, and not scored.")
    return tr("It is missing, so it is not scored.")


def _input_headings(form: SeriesCodec) -> list[str]:
    """Δ marks a change, where the same column may also be read as it is."""
    if len(form.inputs) == 1:
        return ["xs"]
    return [f"xs: Δ{scale.column}" if scale.changes else f"xs: {scale.column}" for scale in form.inputs]


def _formula(scale: ColumnScale) -> str:
    seen = tr("change since the row before") if scale.changes else scale.column
    sign = "−" if scale.mean >= 0 else "+"
    return f"({seen} {sign} {amount(abs(scale.mean))}) / {amount(scale.spread)}"


def _scaling(dataset: SeriesDataset) -> str:
    own = dataset.codec.scales[0]
    level = dataset.codec.level
    scales = [own, level] if level else [own]
    return tr(
        "xs = {formulas}. These numbers come from the first {rows} rows. "
        "The held-out rows have no say in them.",
        formulas=", ".join(map(_formula, scales)),
        rows=f"{dataset.split:,}",
    )
