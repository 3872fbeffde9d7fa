"""Scoring text with a model, and the baselines that a model should beat."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine
from lstmgui.nn.model import Model
from lstmgui.text.batches import Stream


@dataclass(frozen=True)
class Evaluation:
    loss: float  # NaN if no target counted
    accuracy: float  # NaN except in tasks
    tokens: int


def evaluate(
    model: Model, batches: Iterable[Batch], stateful: bool = True, accuracy: bool = True
) -> Evaluation:
    """From a zero state. Only batches that have `scored` have an accuracy."""
    engine, state = Engine(model), None
    total, count, correct = 0.0, 0, 0
    for batch in batches:
        score = engine.score(model, batch, state or model.zero_state(batch.rows))
        state, accuracy = score.state if stateful else None, accuracy and batch.scored is not None
        total, count, correct = total + score.loss * score.count, count + score.count, correct + score.correct
    if not count:
        return Evaluation(math.nan, math.nan, 0)
    return Evaluation(total / count, correct / count if accuracy else math.nan, count)


def uniform_loss(V: int) -> float:
    """The loss of guessing every token alike."""
    return math.log(V)


def unigram_loss(stream: Stream) -> float:
    """The training loss of guessing by how common each token is, whatever came before."""
    targets = stream.ids[1:] if stream.answers is None else stream.ids[1:][stream.answers[1:]]
    counts = np.bincount(targets)
    shares = counts[counts > 0] / max(len(targets), 1)
    return float(-(shares * np.log(shares)).sum())
