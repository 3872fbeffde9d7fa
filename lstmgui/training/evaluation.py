"""Scoring text with a model, and the baselines that a model should beat."""

import math
from dataclasses import dataclass

import numpy as np

from lstmgui.nn.fast import Engine
from lstmgui.nn.model import Batch, Model
from lstmgui.progress import Report, unwatched
from lstmgui.text.batches import Stream

# The book scores whole batches only, and its perplexities depend on that. A shorter text would lose
# more than 1% that way, so it is read to its end.
MANY_BATCHES = 100


@dataclass(frozen=True)
class Evaluation:
    loss: float  # NaN if no target counted
    accuracy: float  # NaN except in tasks
    tokens: int


def evaluate(
    model: Model,
    stream: Stream,
    N: int,
    T: int,
    stateful: bool = True,
    most_batches: int | None = None,
    report: Report = unwatched,
) -> Evaluation:
    """Read the stream as training does, from a zero state, each row to the end of its own stretch."""
    # Rows shorter than T would be little but cold starts.
    N = max(1, min(N, (len(stream) - 1) // max(T, stream.period)))
    row_length = int(stream.offsets(N)[1]) if N > 1 else len(stream) - 1
    if row_length >= MANY_BATCHES * T:
        row_length -= row_length % T
    if most_batches is not None:
        row_length = min(row_length, most_batches * T)
    engine, state = Engine(model, N, min(T, row_length)), model.zero_state(N)
    total, count, correct = 0.0, 0, 0
    for position in range(0, row_length, T):
        report(position / row_length)
        score = engine.score(model, Batch(*stream.batch(N, min(T, row_length - position), position)), state)
        state = score.state if stateful else state
        total, count, correct = total + score.loss * score.count, count + score.count, correct + score.correct
    if not count:
        return Evaluation(math.nan, math.nan, 0)
    return Evaluation(total / count, math.nan if stream.answers is None else correct / count, count)


def uniform_loss(V: int) -> float:
    """The loss of guessing every token alike."""
    return math.log(V)


def unigram_loss(stream: Stream) -> float:
    """The training loss of guessing by how common each token is, whatever came before."""
    targets = stream.ids[1:] if stream.answers is None else stream.ids[1:][stream.answers[1:]]
    counts = np.bincount(targets)
    shares = counts[counts > 0] / max(len(targets), 1)
    return float(-(shares * np.log(shares)).sum())
