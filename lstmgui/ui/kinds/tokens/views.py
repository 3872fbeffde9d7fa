"""What all data that is made of tokens shows alike."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.i18n import mark, tr
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.ui.kind_views import CorpusFacts, Views
from lstmgui.ui.kinds.tokens.layout import TokenLayout
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.strip.predictions import Chances, Guesses, Losses
from lstmgui.ui.step.strip.rows import StripRow, Targets

if TYPE_CHECKING:
    from lstmgui.ui.corpora.pane import PreviewPane
    from lstmgui.ui.neurons.reading_panel import ReadingPanel


class TokenViews(Views, TokenLayout):
    keep_model = mark("Keep this model's vocabulary and weights")
    include_tip = mark(
        "Lets anyone who has the file step, train and read the text. Without it, the file only names it."
    )
    speed = mark("{count} tokens a second")
    baselines_tip = mark("Uniform guesses every token alike; unigram guesses by how common each is.")
    held_out_curve = mark("held-out sample")

    def preview_pane(self) -> type["PreviewPane"]:
        from lstmgui.ui.kinds.tokens.pane import TokenPane

        return TokenPane

    def corpus_facts(self, corpus: TokenCorpus) -> CorpusFacts:
        count = tr(self.counted, count=f"{self.count(corpus):,}")
        return CorpusFacts(count, tr(TOKENIZERS[corpus.reading.tokenizer]))

    def data_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.tokens.data_page import TokenDataPage

        return TokenDataPage

    def neurons_panel(self) -> type["ReadingPanel"]:
        from lstmgui.ui.kinds.tokens.neurons import TokenReadingPanel

        return TokenReadingPanel

    def time_axis_title(self, material: Material) -> str:
        return tr("input token at t")

    def strip_labels(self, trace: Trace, row: int) -> dict[str, list[str]]:
        arrays = ("ts", *(phase.reads for phase in trace.network.phases))
        return {name: trace.array_labels(name, row) for name in arrays}

    def rows_above_cells(self, details: bool) -> list[type[StripRow]]:
        return [Losses, Targets, Chances, Guesses] if details else [Targets, Chances]
