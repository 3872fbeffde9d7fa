"""What is measured on each run of a comparison, beside its curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.progress import Report, unwatched
from lstmgui.training.evaluation import uniform_loss
from lstmgui.training.run import Run

Measure = TypeVar("Measure")
EPISODES = 4


def for_each(measure: Callable[[Run, Report], Measure], runs: Sequence[Run], report: Report) -> list[Measure]:
    def part(index: int) -> Report:
        return lambda share: report((index + share) / len(runs))

    return [measure(run, part(index)) for index, run in enumerate(runs)]


@dataclass(frozen=True, eq=False)
class Answers:
    """Episodes of a task, a row each."""

    truth: Array
    asked: Array  # True at the answers
    given: Array  # the truth, with the model's likeliest token in place of each answer


def task_answers(run: Run, report: Report = unwatched) -> Answers:
    """A task trains its answers alone, so these say more than text that the model writes freely."""
    stream = run.streams[1] or run.streams[0]
    T = min(stream.period if stream.period > 1 else run.settings.T, stream.pairs)
    N = min(EPISODES, stream.pairs // T)
    batch = Batch(*stream.batch(N, T, 0))
    assert batch.scored is not None
    report(0)
    with np.errstate(all="ignore"):
        steps = forward(run.model, batch, run.model.zero_state(N))
        likeliest = [s.scores.argmax(axis=1) for block, _, s in steps if block.layer.prediction]
    guesses = np.where(batch.scored, np.stack(likeliest, axis=1), batch.ts)
    first = batch.xs[:, :1]
    return Answers(
        np.hstack((first, batch.ts)), np.pad(batch.scored, ((0, 0), (1, 0))), np.hstack((first, guesses))
    )


def loss_range(curves: Sequence[Array], V: int) -> tuple[float, float]:
    """For a plot of losses, where one run that blows up must not flatten the others."""
    values = np.concatenate(curves)
    ceiling = 2 * uniform_loss(max(V, 2)) if V else 10 * float(np.median(values))  # a series has no tokens
    lowest, highest = float(values.min(initial=ceiling)), float(values.max(initial=0))
    return (lowest, min(highest, ceiling)) if lowest < ceiling else (0.0, highest or ceiling)
