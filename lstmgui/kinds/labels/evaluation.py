"""A classifier's scores, as the commands report them."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lstmgui.data.material import Material
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.i18n import tr
from lstmgui.kinds.labels.answers import confusion, marking, network_answers
from lstmgui.kinds.labels.codec import label_codec
from lstmgui.kinds.labels.dataset import LabelDataset
from lstmgui.kinds.labels.verdict import NOTHING_HELD_OUT, verdict
from lstmgui.progress import Cancelled, Report
from lstmgui.tokens.sampling import too_large
from lstmgui.training.run import Run

HELD_OUT_SCORES = ("valid_accuracy", "majority_accuracy", "linear_accuracy", "confusion", "verdict")


def training_summary(run: Run, report: Report) -> dict[str, Any]:
    labels = label_codec(run.material).labels
    values: dict[str, Any] = {"labels": list(labels), "accuracy": run.recent("accuracy")}
    values |= dict.fromkeys(HELD_OUT_SCORES)
    with suppress(Cancelled):
        marked = marking(run, report)
        if marked is None:
            return values | {"verdict": tr(NOTHING_HELD_OUT)}
        values |= {
            "valid_accuracy": marked.network.accuracy,
            "majority_accuracy": marked.majority.accuracy,
            "linear_accuracy": marked.linear.accuracy,
            "confusion": confusion(marked.truths, marked.network.guesses, len(labels)).tolist(),
            "verdict": verdict(marked, tr(run.model.cell.title)),
        }
    return values


def score_examples(run: Run, material: Material, settings: Settings) -> Result:
    """Score every example of `material`, and not only a held-out share."""
    dataset = LabelDataset(replace(settings, valid_fraction=0), material)
    corpus = dataset.examples
    answers = network_answers(run.model, dataset, corpus, np.arange(corpus.count))
    if not math.isfinite(answers.loss):
        raise too_large()
    values = {
        "accuracy": answers.accuracy,
        "loss": answers.loss,
        "examples": corpus.count,
        "unknown_rate": corpus.unknown_rate,
        "labels": list(corpus.labels),
        "confusion": confusion(corpus.targets, answers.guesses, len(corpus.labels)).tolist(),
    }
    notes = dataset.notes()
    if run.iteration and material.text.sha256 == run.material.text.sha256:
        notes.append(tr("The model was trained on most of these examples, so its score flatters it."))
    return Result(values, notes)
