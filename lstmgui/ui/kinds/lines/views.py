"""A list of lines in the window."""

from typing import TYPE_CHECKING

from lstmgui.i18n import mark, tr
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import ComparedSample, sizes_in_words
from lstmgui.ui.kinds.language.views import LanguageViews

if TYPE_CHECKING:
    from lstmgui.ui.kinds.tokens.batch_view import BatchView
    from lstmgui.ui.train.sample_card import SampleCard


class LineViews(LanguageViews):
    title = mark("One example to a line")
    offer = mark("This looks like a list. Read as running text, it teaches the order of its lines.")
    counted = mark("{count} lines")
    held_out_share = mark("Some of the lines")

    def batch_view(self) -> type["BatchView"]:
        from lstmgui.ui.kinds.lines.batch_view import LinesView

        return LinesView

    def sample_card(self) -> type["SampleCard"]:
        from lstmgui.ui.kinds.lines.sample_card import LinesCard

        return LinesCard

    def compared_sample(self, run: Run, tokens: list[int]) -> ComparedSample:
        from lstmgui.ui.kinds.lines.sample_card import copied_key, in_a_row

        plain = super().compared_sample(run, tokens)
        lines = in_a_row(run, tokens)
        return ComparedSample(f"<div>{lines}</div>" if lines else plain.text, (plain.legend[0], copied_key()))

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        sizes = sizes_in_words(trace, "NT")
        return (
            tr("Each of the {N} rows is one line, read from a zero state and a line end.", **sizes),
            tr("Its last target is its own end. Padding fills it up to {T}, and is not scored.", **sizes),
        )


VIEWS = LineViews()
