"""The distribution of the next token: the model's own, and what is really drawn from."""

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.stepping.summaries import likeliest
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import Plot

SHOWN = 14


class NextToken(Panel):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer.changed)
        self._writer = writer
        theme = colours()
        self._rows: list[tuple[int, str]] = []  # each bar's token and tooltip
        self.plot = Plot(tr("probability"), tr("token"), whole_x=False)
        self.plot.x_axis.set_percent(True)
        self.plot.view.invertY()
        self.plot.y_axis.set_type_size(13)
        self.plot.describe = lambda x, y: self._row(y)[1]
        self.plot.clicked_once.connect(self._take)
        self._figure = Figure(
            "generate.next", tr("Next token"), self.plot, tip=tr("Click a bar to choose that token yourself.")
        )
        self._figure.set_legend(
            rich.key(tr("model"), theme.faint, "■"), rich.key(tr("drawn from"), theme.forward, "■")
        )
        self.setLayout(column(self._figure))

    def _row(self, y: float) -> tuple[int, str]:
        return self._rows[max(0, min(round(y), len(self._rows) - 1))]

    def _take(self, x: float, y: float) -> None:
        self._writer.one_token(self._row(y)[0])

    def refresh(self) -> None:
        passage = self._writer.passage
        try:
            chances = self._writer.sampling(passage).chances(passage.scores) if passage else None
        except UserError as error:
            self._figure.set_message(str(error))
            return
        self._figure.set_message("" if passage else tr("The chances of the next token appear here."))
        if passage is None or chances is None:
            return
        tokens = [token for token, _ in likeliest(passage.probabilities, SHOWN)]
        names = [visible(passage.run.material.vocabulary[token]) for token in tokens]
        own = passage.probabilities[tokens]
        drawn = chances[tokens]
        places = np.arange(len(tokens))
        self._rows = [
            (token, f"{name}\n{tr('model')}: {number(a, 3)}\n{tr('drawn from')}: {number(b, 3)}")
            for token, name, a, b in zip(tokens, names, own.tolist(), drawn.tolist(), strict=True)
        ]
        self.plot.bars("model", places - 0.19, own, colours().faint, 0.36, tr("model"), horizontal=True)
        vivid = blend(colours().forward, 0.9)
        self.plot.bars("drawn", places + 0.19, drawn, vivid, 0.36, tr("drawn from"), horizontal=True)
        self.plot.y_axis.set_names(names)
        self.plot.y_axis.setWidth(px(48 if passage.run.material.tokenizer == "char" else 112))
        self.plot.set_range((0, 1), (-0.6, SHOWN - 0.4))
