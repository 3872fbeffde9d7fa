"""Scoring batches with a model."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine, Score
from lstmgui.nn.model import Model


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
    """Score the model on the batches, starting from a zero state."""
    engine = Engine(model)
    state = None
    total = 0.0
    count = right = marked = 0
    for batch in batches:
        score = engine.score(model, batch, state or model.zero_state(batch.rows))
        if stateful:
            state = score.state
        total += score.loss * score.count
        count += score.count
        correct, out_of = marks(batch, score)
        right += correct
        marked += out_of
    if not count:
        return Evaluation(math.nan, math.nan, 0)
    return Evaluation(total / count, right / marked if marked else math.nan, count)
