"""Labelled texts and recordings in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.kinds.labels.answers import Marking
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.verdict import NOTHING_HELD_OUT
from lstmgui.nn.network import Network
from lstmgui.progress import Report
from lstmgui.stepping.notation import percent
from lstmgui.stepping.summaries import likeliest
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import ComparedSample, CorpusFacts, Views, outcome_line, sizes_in_words
from lstmgui.ui.kinds.labels.scores import scores_text, scores_title
from lstmgui.ui.kinds.labels.strip import SoundFrames
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.strip.predictions import Chances, Guesses, Losses
from lstmgui.ui.step.strip.rows import StripRow, Targets
from lstmgui.ui.theme import font_px

if TYPE_CHECKING:
    from lstmgui.ui.compare.picture import ComparedPicture
    from lstmgui.ui.corpora.pane import PreviewPane
    from lstmgui.ui.corpora.task_preview import TaskPreview
    from lstmgui.ui.neurons.reading_panel import ReadingPanel
    from lstmgui.ui.train.sample_card import SampleCard

OWN_GUESSES = 3


class LabelViews(Views):
    title = mark("Labelled examples")
    keep_model = mark("Keep this model's labels and weights")
    include_tip = mark(
        "Lets anyone who has the file step, train and read the examples. "
        "Without it, the model still labels new ones."
    )
    speed = mark("{count} timesteps a second")
    baselines_tip = mark(
        "The level lines are the held-out scores of always answering the commonest label, "
        "and of a linear model that cannot see order."
    )
    held_out_curve = mark("held-out sample")
    own_invitation = mark("Type your own example, or a recording's name")
    task_note = mark("The model hears a whole tune, and then names it.")
    compared_title = mark("Scores")
    compared_waiting = mark("Each run's accuracy appears here as it trains.")
    scores_on_request = False  # the sample card does it unasked
    train_heights = (5, 7)

    def preview_pane(self) -> type["PreviewPane"]:
        from lstmgui.ui.kinds.labels.pane import LabelPane

        return LabelPane

    def model_note(self, material: Material, settings: Settings) -> str:
        return tr("It reads a whole example, and then gives it one label.")

    def task_preview(self) -> type["TaskPreview"]:
        from lstmgui.ui.kinds.labels.pane import TuneTaskPreview

        return TuneTaskPreview

    def corpus_facts(self, corpus: Labelled) -> CorpusFacts:
        if corpus.vocabulary is None:
            return CorpusFacts(tr_count("{count} recording", "{count} recordings", corpus.count), tr("Sound"))
        count = tr_count("{count} example", "{count} examples", corpus.count)
        return CorpusFacts(count, tr(TOKENIZERS[corpus.reading.tokenizer]))

    def data_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.labels.data_page import LabelDataPage

        return LabelDataPage

    def generate_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.labels.generate_page import LabellingPage

        return LabellingPage

    def neurons_panel(self) -> type["ReadingPanel"]:
        from lstmgui.ui.kinds.labels.neurons import ExampleReadingPanel

        return ExampleReadingPanel

    def sample_card(self) -> type["SampleCard"]:
        from lstmgui.ui.kinds.labels.sample_card import ConfusionCard

        return ConfusionCard

    def compared_sample(self, run: Run, marking: Marking | None) -> ComparedSample:
        if marking is None:
            return ComparedSample(f"<div>{tr(NOTHING_HELD_OUT)}</div>")
        scores = f"<div style='font-size: {font_px(12)}px'>{scores_text(run, marking)}</div>"
        return ComparedSample(scores, (scores_title(marking),))

    def compared_picture(self) -> type["ComparedPicture"]:
        from lstmgui.ui.kinds.labels.compared import ComparedConfusion

        return ComparedConfusion

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        sizes = sizes_in_words(trace, "NT")
        return (
            tr(
                "Each of the {N} rows is one example of up to {T} timesteps, read from a zero state.", **sizes
            ),
            tr("A row has one label and one loss, whose gradient must reach all the way back."),
        )

    def time_axis_title(self, material: Material) -> str:
        return tr("input token at t") if material.has_tokens else tr("time (ms)")

    def strip_labels(self, trace: Trace, row: int) -> dict[str, list[str]]:
        inputs = trace.array_labels("xs", row)
        if not trace.run.material.has_tokens:
            inputs = [""] * len(inputs)  # the spectrogram stands there
        return {"xs": inputs, "ts": trace.array_labels("ts", row)}

    def rows_above_cells(self, details: bool) -> list[type[StripRow]]:
        return [Losses, Targets, Chances, Guesses] if details else [Targets, Chances]

    def input_row(self, network: Network) -> type[StripRow] | None:
        return None if "embedding" in network.blocks else SoundFrames

    def own_outcome(self, trace: Trace, report: Report) -> str:
        chances = np.nan_to_num(trace.steps[trace.network.output.name][0].p[0])
        guesses = [
            (trace.outcomes[label], percent(chance)) for label, chance in likeliest(chances, OWN_GUESSES)
        ]
        return outcome_line(tr("its label"), *guesses)


VIEWS = LabelViews()
