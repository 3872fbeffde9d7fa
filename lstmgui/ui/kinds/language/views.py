"""What the kinds that a language model learns show alike."""

from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING
from lstmgui.ui.kind_views import ComparedSample
from lstmgui.ui.kinds.tokens.views import TokenViews
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


class LanguageViews(TokenViews):
    def generate_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.language.generate_page import WritingPage

        return WritingPage

    def compared_sample(self, run: Run, tokens: list[int]) -> ComparedSample:
        legend = (tr("temperature {value}", value=SAMPLING.temperature), "· " + tr("same random numbers"))
        if not tokens:
            too_large = rich.coloured(tr("Its weights are too large to write anything."), colours().bad)
            return ComparedSample(f"<div>{too_large}</div>", legend)
        line_break = rich.coloured("↵", colours().muted) + " "
        text = escape(run.material.tokens.as_text(tokens)).replace("\n", line_break)
        return ComparedSample(f"<div>{text}</div>", legend)
