"""What is measured on each run of a comparison, beside its curves."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from lstmgui.data.metric import uniform_loss
from lstmgui.nn.functions import Array
from lstmgui.progress import Report
from lstmgui.training.run import Run

Measure = TypeVar("Measure")


def for_each(measure: Callable[[Run, Report], Measure], runs: Sequence[Run], report: Report) -> list[Measure]:
    def part(index: int) -> Report:
        return lambda share: report((index + share) / len(runs))

    return [measure(run, part(index)) for index, run in enumerate(runs)]


def loss_range(curves: Sequence[Array], V: int) -> tuple[float, float]:
    """For a plot of losses, where one run that blows up must not flatten the others."""
    values = np.concatenate(curves)
    ceiling = 2 * uniform_loss(max(V, 2)) if V else 10 * float(np.median(values))  # a series has no tokens
    lowest = float(values.min(initial=ceiling))
    highest = float(values.max(initial=0))
    return (lowest, min(highest, ceiling)) if lowest < ceiling else (0.0, highest or ceiling)
