"""Running text in the window."""

from typing import TYPE_CHECKING

from lstmgui.i18n import mark, tr
from lstmgui.kinds.text.answers import TaskAnswers
from lstmgui.kinds.text.own_input import given_answers
from lstmgui.progress import Report
from lstmgui.stepping.notation import percent
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.vocabulary import visible
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import ComparedSample, outcome_line, sizes_in_words
from lstmgui.ui.kinds.language.views import LanguageViews
from lstmgui.ui.widgets.answers import answer_keys

if TYPE_CHECKING:
    from lstmgui.ui.kinds.tokens.batch_view import BatchView
    from lstmgui.ui.train.sample_card import SampleCard


class TextViews(LanguageViews):
    title = mark("Running text")
    counted = mark("{count} tokens")
    held_out_share = mark("End of the text")
    task_note = mark(
        "Only the answers are scored. A task comes with its own N, T, E and H, "
        "and starts each line from a zero state."
    )

    def count(self, corpus: TokenCorpus) -> int:
        return len(corpus.ids)

    def batch_view(self) -> type["BatchView"]:
        from lstmgui.ui.kinds.text.batch_view import StreamView

        return StreamView

    def sample_card(self) -> type["SampleCard"]:
        from lstmgui.ui.kinds.text.sample_card import TextOrTaskCard

        return TextOrTaskCard

    def compared_sample(self, run: Run, sampled: TaskAnswers | list[int]) -> ComparedSample:
        from lstmgui.ui.kinds.text.sample_card import answered

        if isinstance(sampled, TaskAnswers):
            return ComparedSample(
                answered(sampled, run.material.vocabulary), answer_keys(), before_training=True
            )
        return super().compared_sample(run, sampled)

    def own_outcome(self, trace: Trace, report: Report) -> str:
        if trace.batch.scored is None:
            return super().own_outcome(trace, report)
        answers = given_answers(trace)
        if not answers:
            return outcome_line(tr("nothing is asked yet"))
        token, chance, _ = answers[-1]
        return outcome_line(tr("last answer"), (visible(trace.vocabulary[token]), percent(chance)))

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        rows = tr(
            "Each of the {N} rows reads the next {T} tokens of its own stretch of the text. "
            "The targets are the same tokens, shifted by one.",
            **sizes_in_words(trace, "NT"),
        )
        if not trace.run.dataset.carries_state:
            return rows, tr("Stateful is off, so every batch starts from a zero state.")
        state = tr(
            "The state that the last batch ended in starts this one. The gradient will not go back that far."
        )
        return rows, state


VIEWS = TextViews()
