"""Scoring text with a model, and the baselines that a model should beat."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine, Score
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.training.material import Material


@dataclass(frozen=True)
class Evaluation:
    loss: float  # NaN if no target counted
    accuracy: float  # of a task's targets, or of whole answers to questions; otherwise NaN
    tokens: int


def token_marks(batch: Batch, score: Score) -> tuple[int, int]:
    """The targets that had the top score, and all of them. Only a task's batches have `scored`."""
    return (0, 0) if batch.scored is None else (score.correct, score.count)


def evaluate(
    model: Model,
    batches: Iterable[Batch],
    stateful: bool = True,
    marks: Callable[[Batch, Score], tuple[int, int]] = token_marks,
) -> Evaluation:
    """From a zero state."""
    engine, state = Engine(model), None
    total, count, right, marked = 0.0, 0, 0, 0
    for batch in batches:
        score = engine.score(model, batch, state or model.zero_state(batch.rows))
        state, (correct, out_of) = score.state if stateful else None, marks(batch, score)
        total, count = total + score.loss * score.count, count + score.count
        right, marked = right + correct, marked + out_of
    if not count:
        return Evaluation(math.nan, math.nan, 0)
    return Evaluation(total / count, right / marked if marked else math.nan, count)


def uniform_loss(V: int) -> float:
    """The loss of guessing every token alike."""
    return math.log(V)


def guessing_loss(material: Material) -> float:
    """That of a model that knows nothing. A series is scaled so that always guessing its mean gives 1."""
    return 1.0 if material.series else uniform_loss(len(material.vocabulary))


def unigram_loss(targets: Array) -> float:
    """The training loss of guessing by how common each token is, whatever came before."""
    counts = np.bincount(targets)
    shares = counts[counts > 0] / max(len(targets), 1)
    return float(-(shares * np.log(shares)).sum())
