"""What the kinds that a language model learns show alike."""

from collections.abc import Callable
from html import escape

import numpy as np
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import mark, tr
from lstmgui.kinds.language.own_input import next_chances
from lstmgui.progress import Report
from lstmgui.stepping.notation import percent
from lstmgui.stepping.summaries import likeliest
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING
from lstmgui.ui.kind_views import ComparedSample, outcome_line
from lstmgui.ui.kinds.tokens.views import TokenViews
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich

NEXT_GUESSES = 3
LEAST_CHANCE = 0.01  # of a runner-up that is worth showing


class LanguageViews(TokenViews):
    own_invitation = mark("Type your own text, and everything follows")

    def own_outcome(self, trace: Trace, report: Report) -> str:
        best, *others = likeliest(np.nan_to_num(next_chances(trace)), NEXT_GUESSES)
        guesses = [best, *(guess for guess in others if guess[1] >= LEAST_CHANCE)]
        results = [(visible(trace.vocabulary[token]), percent(chance)) for token, chance in guesses]
        return outcome_line(tr("next guess"), *results)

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
