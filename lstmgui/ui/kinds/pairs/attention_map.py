"""Where each token of an answer looked, with the question in its reading order."""

from collections.abc import Sequence

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import Plot


class AttentionMap(Figure):
    def __init__(self, name: str) -> None:
        self.plot = Plot(tr("question"), tr("answer"))
        self._scale = Scale.rising(colours().forward)
        tip = tr("Each row adds up to 1: where the decoder looked as it wrote that token.")
        super().__init__(name, tr("Attention"), self.plot, ColourBar(self._scale), tip=tip)
        self.plot.view.invertY()
        self.plot.describe = self._describe
        self._question: list[str] = []
        self._answer: list[str] = []

    def show_attention(
        self, weights: Array, question: Sequence[int], answer: Sequence[int], vocabulary: Vocabulary
    ) -> None:
        self._question, self._answer = ([visible(vocabulary[k]) for k in ids] for ids in (question, answer))
        self.plot.heat_map("attention", weights, self._scale)
        self.plot.x_axis.set_names(self._question)
        self.plot.y_axis.set_names(self._answer)
        self.plot.y_axis.setWidth(px(40 if max(map(len, self._answer)) == 1 else 84))
        self.plot.set_range((-0.5, len(question) - 0.5), (-0.5, len(answer) - 0.5))

    def _describe(self, x: float, y: float) -> str:
        s, t = round(x), round(y)
        if not (0 <= s < len(self._question) and 0 <= t < len(self._answer)):
            return ""
        return f"{self._answer[t]} ← {self._question[s]}: {self.plot.maps['attention'][t, s]:.1%}"
