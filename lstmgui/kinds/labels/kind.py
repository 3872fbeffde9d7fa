"""Labelled texts and recordings as a kind of data."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lstmgui.data.evaluation import Evaluation
from lstmgui.data.kind import Asked, Kind, Recognition
from lstmgui.data.material import Material, TextName
from lstmgui.data.metric import ACCURACY, CROSS_ENTROPY, Baseline, Metric, uniform_loss
from lstmgui.data.own_input import OwnBatch
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import GeneratedTask
from lstmgui.i18n import mark, tr
from lstmgui.kinds.labels.answers import QUICK_EXAMPLES, Marking, marking, network_answers
from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec, TextLabelCodec, label_codec, stored_codec
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.dataset import LabelDataset, label_dataset
from lstmgui.kinds.labels.evaluation import score_examples, training_summary
from lstmgui.kinds.labels.layouts import holds_recordings, looks_labelled
from lstmgui.kinds.labels.loading import read_labelled
from lstmgui.kinds.labels.own_input import OwnExample, own_batch
from lstmgui.kinds.labels.predict import LabelRequest, label_one
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.kinds.labels.split import HELD_OUT_SHARE, is_held_out
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.readers.sound import HOP_SECONDS
from lstmgui.readers.source import Source
from lstmgui.training.run import Run

if TYPE_CHECKING:
    from lstmgui.analysis.passage import Passages
    from lstmgui.stepping.trace import Trace

USUAL_T = 200  # at most; it is longer than the data's examples, so that the learner's own are read whole


class LabelKind(Kind):
    name = "labels"
    noun = mark("labelled examples")
    needs = mark("A classifier learns from labelled examples, and {name} was not read as such.")
    network = "classifier"
    reading = LabelReading
    request = LabelRequest
    own_input = OwnExample
    suggestion = mark("{name} looks like labelled examples. To learn their labels, add --network classifier.")
    optional_settings = frozenset({"T", "E", "init", "bidirectional", "pool", "embedding"})
    fixed_settings = frozenset({"valid_fraction"})  # the training recordings decide the scales
    stops_itself = True
    iterations_to_compare = 500

    def recognise(self, source: Source, asked: Asked, report: Report = unwatched) -> Recognition:
        if asked.get("label_column") or asked.get("labels_from") or holds_recordings(source):
            return Recognition.SURE
        if asked.keys() & {"raw", "column"} or source.answers:
            return Recognition.NO
        is_likely = looks_labelled(source, LabelReading(encoding=asked.get("encoding", "auto")))
        return Recognition.LIKELY if is_likely else Recognition.NO

    def read(
        self, source: Source, reading: LabelReading, learnt: LabelCodec | None, report: Report
    ) -> Labelled:
        return read_labelled(source, reading, learnt, report)

    def codec(
        self, corpus: Labelled, learnt: LabelCodec | None = None, settings: Settings | None = None
    ) -> LabelCodec:
        if learnt:
            return learnt
        if corpus.vocabulary:
            return TextLabelCodec(corpus.vocabulary, corpus.reading.tokenizer, corpus.labels)
        settings = settings or Settings(valid_fraction=HELD_OUT_SHARE)
        trained_on = ~is_held_out(corpus, settings.seed, settings.valid_fraction)
        return SoundCodec.fitted(corpus.labels, corpus.steps[np.repeat(trained_on, corpus.lengths)])

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> LabelCodec:
        return stored_codec(description, texts)

    def describe(self, corpus: Labelled) -> Result:
        values: dict[str, Any] = {
            "examples": corpus.count,
            "labels": list(corpus.labels),
            "counts": corpus.label_counts.tolist(),
            "longest": int(corpus.lengths.max()),
        }
        if corpus.vocabulary:
            values["tokens"] = len(corpus.steps)
            values["vocabulary"] = len(corpus.vocabulary)
            values["tokenizer"] = corpus.reading.tokenizer
            values["unknown_rate"] = corpus.unknown_rate
        else:
            values["frames"] = len(corpus.steps)
            values["seconds"] = len(corpus.steps) * HOP_SECONDS
        return Result(values | {"notes": corpus.notes}, for_people=values)

    def tasks(self) -> dict[str, GeneratedTask]:
        from lstmgui.kinds.labels.tasks import LABEL_TASKS

        return LABEL_TASKS

    def defaults(self, material: Material, base: Settings) -> Settings:
        base = replace(base, N=32, T=USUAL_T, E=32, H=64, tie=False, valid_fraction=HELD_OUT_SHARE)
        base = replace(base, optimizer="adam", lr=self.rate_for("adam"), lr_decay=1.0, clip=5.0)
        if not material.has_tokens:
            # Once nearly all are right, one hard recording would otherwise throw the weights far off.
            return replace(base, embedding=False, clip=0.25)
        if material.tokenizer == "char":
            return replace(base, embedding=True, init="unit", N=64)
        # A word that training never met keeps its first embedding, which should then say nothing.
        return replace(base, embedding=True, init="book")

    def imposed_settings(self, material: Material) -> frozenset[str]:
        wiring = {"network", "embedding", "bidirectional", "pool", "N", "T", "E", "H"}
        return frozenset({*wiring, "init", "valid_fraction", "optimizer", "lr", "clip"})

    def rate_for(self, optimizer: str) -> float:
        return 0.5 if optimizer == "sgd" else 0.005

    def dataset(self, settings: Settings, material: Material) -> LabelDataset:
        return LabelDataset(settings, material)

    def smaller_batch_note(self, given: Settings) -> str:
        return tr("There are too few examples for the usual batch, so N={N}.", N=given.N)

    def trial(self, run: Run) -> tuple[Settings, Material]:
        dataset = label_dataset(run)
        settings = replace(run.settings, valid_fraction=HELD_OUT_SHARE)
        return settings, Material.of(dataset.examples.only(dataset.training))

    def trial_loss(self, trial: Run) -> tuple[float, float]:
        """Not the cross-entropy: a few confident mistakes raise that while the accuracy still improves."""
        dataset = label_dataset(trial)
        chosen = dataset.held_out[:QUICK_EXAMPLES]
        if not len(chosen):
            return trial.recent("loss") or 0.0, 0.0  # so few examples can only be learnt by heart
        errors = network_answers(trial.model, dataset, dataset.examples, chosen).squared_errors
        return float(errors.mean()), float(errors.std()) / math.sqrt(len(errors))

    def metrics(self, material: Material) -> tuple[Metric, ...]:
        return ACCURACY, CROSS_ENTROPY

    def baselines(self, run: Run, sampled: Marking | None) -> list[Baseline]:
        if sampled is None:
            return []
        return [
            Baseline("majority", tr("commonest label"), sampled.majority.loss, sampled.majority.accuracy),
            Baseline("linear", tr("linear model"), sampled.linear.loss, sampled.linear.accuracy),
        ]

    def guessing_loss(self, material: Material) -> float:
        return uniform_loss(len(label_codec(material).labels))

    def summary(self, run: Run, held_out: Evaluation, report: Report) -> dict[str, Any]:
        return training_summary(run, report)

    def evaluate(self, run: Run, material: Material, settings: Settings) -> Result:
        return score_examples(run, material, settings)

    def sample(self, run: Run, report: Report, quick: bool) -> Marking | None:
        return marking(run, report, quick) if run.material.corpus else None

    def predict(self, run: Run, request: LabelRequest) -> Result:
        return label_one(run, request)

    def example(self, run: Run, own: OwnExample) -> OwnBatch:
        return own_batch(run, own)

    def finish_trace(self, trace: "Trace", arrays: dict[str, Array]) -> None:
        arrays["p"] = trace.series(Ref(trace.network.output.name, "p"))[:, 0]

    def passages(self) -> "Passages":
        from lstmgui.kinds.labels.passages import ExamplePassages

        return ExamplePassages()

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        from lstmgui.kinds.labels.measures import LABEL_MEASURES

        return LABEL_MEASURES


KIND = LabelKind()
