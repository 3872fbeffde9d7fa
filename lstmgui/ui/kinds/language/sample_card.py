"""What a language model writes as it trains: the newest sample, and the start of some earlier ones."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING, Sample
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.train.sample_card import TextCard

MOST_SAMPLES = 8
OLDER_CHARACTERS = 100


class WritingCard(TextCard):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("What it writes"))

    def legend(self) -> str:
        return tr("temperature {value}, always the same seed", value=SAMPLING.temperature)

    def written(self, run: Run, tokens: list[int], is_newest: bool) -> str:
        """Rich text."""
        text = run.material.tokens.as_text(tokens).strip().replace("\n", " ↵ ")
        return escape(text if is_newest else text[:OLDER_CHARACTERS])

    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        self.figure.set_legend(self.legend())
        muted = f"color: {colours().muted}"
        margin_style = f"{muted}; font-size: {font_px(11)}px; padding-right: {px(8)}px; white-space: nowrap"
        margin = f"<td align=right style='{margin_style}'>"
        rows = [f"<tr>{margin}{tr('iteration')}</td></tr>"]
        for sample in reversed(seen[-MOST_SAMPLES:]):
            if not isinstance(sample.output, list):  # the run has since moved from a task to a text
                continue
            is_newest = sample is seen[-1]
            style = f"font-size: {font_px(14)}px" if is_newest else f"{muted}; font-size: {font_px(12)}px"
            written = self.written(run, sample.output, is_newest)
            rows.append(f"<tr>{margin}{sample.iteration:,}</td><td style='{style}'>{written}</td></tr>")
        self.text.setHtml(f"<table cellspacing={px(3)}>{''.join(rows)}</table>")
