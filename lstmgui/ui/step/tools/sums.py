"""The sums of the backward pass, with their parts."""

import numpy as np
from PySide6.QtWidgets import QHeaderView

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number, symbol
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.tools.time_plots import TimePlot
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.table import TableView


class SplitPlot(TimePlot):
    """One state's gradient beside its two sources, for the chosen row and unit."""

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, f"step.sums.{name}", symbol(name), tr("gradient"))
        self.name = name
        self.figure.put_legend_below()

    def draw(self, trace: Trace) -> None:
        if self.name not in trace.cell.sums:
            return
        theme, place = colours(), (self.stepper.row, slice(None), self.stepper.unit)
        here, future = trace.cell.sums[self.name]
        values = {name: trace.series(self.in_cell(name))[place] for name in (here, future, self.name)}
        size = 1.12 * summaries.largest(np.array(list(values.values())))
        times = self.frame(trace, (-size, size))
        titles = (
            tr("from above") if self.name == "dh" else tr("through h"),
            tr("from the future"),
            tr("sum"),
        )
        tints = (theme.backward, blend(theme.muted, 0.6).name(), theme.text)
        self.plot.rule("zero", 0, theme.faint)
        self.plot.bars(
            "here", times - 0.2, self.so_far(values[here], self.in_cell(here)), tints[0], 0.4, titles[0]
        )
        self.plot.bars(
            "future",
            times + 0.2,
            self.so_far(values[future], self.in_cell(self.name)),
            tints[1],
            0.4,
            titles[1],
        )
        self.plot.curve(
            "sum",
            times,
            self.so_far(values[self.name], self.in_cell(self.name)),
            tints[2],
            1,
            dots=True,
            title=titles[2],
        )
        self.figure.title.setText(
            tr("{name}, unit {unit}", name=self.of_layer(trace, self.name), unit=self.stepper.unit)
        )
        self.figure.set_legend(*map(rich.key, titles, tints, "■■●"))


class GrowthPlot(TimePlot):
    def __init__(self, context: Context) -> None:
        tip = tr("Read it the way the gradient goes: each step adds its share to the sum so far.")
        super().__init__(context, "step.sums.weights", tr("Summed so far"), tr("length"), tip=tip)
        self.figure.put_legend_below()

    def draw(self, trace: Trace) -> None:
        self.plot.clear_curves()
        block = self.stepper.block
        growth = self.later(
            "growth", lambda report: summaries.growth(trace, block, report), block, of_trace=True
        )
        if not growth:
            return
        self.figure.title.setText(self.of_layer(trace, tr("Summed so far")))
        times = self.frame(
            trace, (0, 1.08 * summaries.largest(np.array([each.totals for each in growth.values()])))
        )
        tints = dict(zip(growth, colours().series, strict=False))
        for name, each in growth.items():
            self.plot.curve(
                name, times, self.so_far(each.totals, self.in_cell(name)), tints[name], dots=True, title=name
            )
        self.figure.set_legend(*(rich.key(symbol(name), tint) for name, tint in tints.items()))


class EmbeddingRows(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._table = TableView("step.sums.rows", tr("Embedding rows"))
        self._table.setStyleSheet("QTableView { border: none }")
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._table.horizontalHeader().setStretchLastSection(True)
        self._figure = Figure("step.sums.embedding", tr("Embedding rows"), self._table)
        self.setLayout(column(self._figure))

    def draw(self, trace: Trace) -> None:
        if "V" not in trace.sizes:
            return
        block = trace.network.phase_of[self.stepper.block].blocks[0].name
        since = self.stepper.cursor.times(Ref(block, "dW_embed")).count(False)
        growth = self.later(
            "growth", lambda report: summaries.embedding_growth(trace, block, report), block, of_trace=True
        )
        begun = since < trace.length(block)
        self._figure.set_message("" if begun else tr("Step into the backward pass to see them fill."))
        if not (growth and begun):
            self._figure.set_legend()
            self._table.show_rows([], [])
            return
        tied, V = len(growth.by_use) > 1, f"{trace.sizes['V']:,}"
        order = [k for k in np.argsort(-growth.totals[since], kind="stable") if growth.reads[since, k]]
        if tied:
            headings = [f"‖{each}‖" for each in (tr("as input"), tr("as output"), tr("sum"))]
            columns = [*growth.by_use.values(), growth.totals]
            legend = tr("tied")
            tip = tr(
                "A tied embedding has two uses. The lookup sends a gradient to the rows that were read, "
                "and the output to every row. These are the lengths of both shares and of their sum, "
                "in the rows read."
            )
        else:
            headings, columns = [tr("uses"), "‖grad‖"], [growth.reads, growth.totals]
            legend = tr("{count} of {V}", count=f"{len(order):,}", V=V)
            tip = tr("Only the embedding rows of tokens in this batch get a gradient.")
        self._figure.set_legend(legend)
        self._figure.title.setToolTip(rich.tooltip(tip))
        cells = [
            (visible(trace.vocabulary[growth.tokens[k]]), *(number(each[since, k], 3) for each in columns))
            for k in order
        ]
        self._table.show_rows([tr("token"), *headings], cells)
        self._table.setMinimumWidth(px(66) * (len(headings) + 1) if tied else 0)


class Sums(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._splits: dict[str, SplitPlot] = {}
        self._embedding = EmbeddingRows(context)
        self._row = row((GrowthPlot(context), 24), (self._embedding, 21))
        self.setLayout(self._row)

    def draw(self, trace: Trace) -> None:
        self._embedding.setVisible("V" in trace.sizes)
        for place, name in enumerate(trace.cell.sums):
            if name not in self._splits:
                self._splits[name] = SplitPlot(self.context, name)
                self._row.insertWidget(place, self._splits[name], 28)
        for name, split in self._splits.items():
            split.setVisible(name in trace.cell.sums)


build = Sums
