"""Questions and their answers in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lstmgui.data.kind import Kind
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark, tr
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import MarkedAnswer, own_answer
from lstmgui.kinds.pairs.reading import LAYOUTS, PairReading
from lstmgui.progress import Report
from lstmgui.readers.reading import Reading
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import ComparedSample, outcome_line, sizes_in_words
from lstmgui.ui.kinds.tokens.views import TokenViews
from lstmgui.ui.run_labels import setting_text
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.answers import answer_keys

if TYPE_CHECKING:
    from lstmgui.ui.corpora.pane import PreviewPane
    from lstmgui.ui.kinds.tokens.batch_view import BatchView
    from lstmgui.ui.train.sample_card import SampleCard

COMPARED_ANSWERS = 4


class PairViews(TokenViews):
    title = mark("Pairs")
    counted = mark("{count} pairs")
    held_out_share = mark("Some of the pairs")
    own_invitation = mark("Type your own question, and everything follows")
    task_note = mark("What comes before the _ is the question, and what follows it is the answer.")

    def choices(self, kind: Kind) -> dict[str, str]:
        return {layout: tr(title) for layout, title in LAYOUTS.items()}

    def choice_for(self, reading: Reading) -> str:
        assert isinstance(reading, PairReading)
        return reading.pairs

    def preview_pane(self) -> type["PreviewPane"]:
        from lstmgui.ui.kinds.pairs.pane import PairPane

        return PairPane

    def model_note(self, material: Material, settings: Settings) -> str:
        switches = [name for name in ("reverse", "peeky", "attention") if getattr(settings, name)]
        return " · ".join([tr("Encoder and decoder"), *(setting_text(name, settings) for name in switches)])

    def batch_view(self) -> type["BatchView"]:
        from lstmgui.ui.kinds.pairs.batch_view import PairsView

        return PairsView

    def generate_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.pairs.generate_page import AnsweringPage

        return AnsweringPage

    def sample_card(self) -> type["SampleCard"]:
        from lstmgui.ui.kinds.pairs.sample_card import AnswersCard

        return AnswersCard

    def compared_sample(self, run: Run, answers: tuple[MarkedAnswer, ...]) -> ComparedSample:
        from lstmgui.ui.kinds.pairs.sample_card import marked_table

        if not answers:
            too_large = rich.coloured(tr("Its weights are too large to write anything."), colours().bad)
            return ComparedSample(f"<div>{too_large}</div>")
        table = marked_table(answers[:COMPARED_ANSWERS], pair_codec(run.material), 11, truths=False)
        return ComparedSample(table, answer_keys())

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        return (
            tr(
                "Each of the {N} rows is a question of up to {S} tokens, with an answer of up to {T}.",
                **sizes_in_words(trace, "NST"),
            ),
            tr(
                "The encoder reads the question and hands its last h to the decoder. "
                "The decoder is given the right answer so far, and predicts its next token."
            ),
        )

    def own_outcome(self, trace: Trace, report: Report) -> str:
        if trace.changes:
            answer = self.own_output(trace, 0, report)
        else:
            answer = pair_codec(trace.run.material).text(trace.batch.ts[0].tolist())
        return outcome_line(tr("its answer"), (answer, ""))

    def own_output(self, trace: Trace, row: int, report: Report) -> str:
        return pair_codec(trace.run.material).text(own_answer(trace, row, report).tokens)


VIEWS = PairViews()
