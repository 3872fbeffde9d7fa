"""Whether a run has begun to memorise its text: the held-out loss rises while the training loss falls."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lstmgui.nn.functions import Array
from lstmgui.training.run import Run

WINDOW = 5  # points of the held-out curve
LEAST_RISE = 0.03  # nats: 3% of perplexity
SIGMAS = 3
NOISE_POINTS = 60


@dataclass(frozen=True)
class Best:
    """The lowest point of the held-out curve."""

    iteration: int
    loss: float


def overfitting_since(run: Run) -> Best | None:
    """None unless the run overfits its present text."""
    state = run.state
    if run.material.corpus is None:
        return None
    held_out, training = (
        np.column_stack((table["iteration"], table["loss"]))[table["iteration"] > state.text_since]
        for table in (state.held_out, state.history)
    )
    return turning_point(held_out, training, run.iterations_per_epoch)


def turning_point(held_out: Array, training: Array, epoch: int) -> Best | None:
    """From rows of (iteration, loss).

    A whole window of held-out points must have lain clearly above the best window, an epoch or more later,
    and the training loss must be lower than it was then. If both rise, the rate is too high instead.
    """
    if len(held_out) < 2 * WINDOW:
        return None
    iterations, losses = held_out.T
    windows = sliding_window_view(losses, WINDOW)
    levels = np.median(windows, axis=1)
    best = int(levels.argmin())
    later = iterations[: len(windows)] >= max(iterations[best] + epoch, iterations[best + WINDOW - 1])
    rises = np.where(later, windows.min(axis=1) - levels[best], 0)
    # Each record rise is judged by the noise known at the time, and half of it is enough to go on saying so:
    # otherwise the words would flicker.
    records = np.flatnonzero((rises > LEAST_RISE) & (rises == np.maximum.accumulate(rises)))
    clear = (rises[each] for each in records if rises[each] > SIGMAS * _jitter(losses[: each + WINDOW]))
    if levels[-1] - levels[best] < next(clear, np.inf) / 2:
        return None
    then, now = (_mean_loss(training, end, epoch) for end in iterations[[best + WINDOW // 2, -1]])
    lowest = int(losses.argmin())
    return Best(int(iterations[lowest]), float(losses[lowest])) if now < then else None


def _jitter(losses: Array) -> float:
    """The standard deviation of a curve's noise, from second differences, which ignore a steady trend."""
    return float(1.48 * np.median(np.abs(np.diff(losses[-NOISE_POINTS:], 2))) / np.sqrt(6))


def _mean_loss(training: Array, end: float, epoch: int) -> float:
    """Over the epoch that ends there, so that easy and hard passages count alike."""
    iterations, losses = training[~np.isnan(training[:, 1])].T
    last = np.searchsorted(iterations, end, "right")
    first = min(np.searchsorted(iterations, end - max(epoch, 20), "right"), last - 1)
    return float(losses[first:last].mean()) if last else np.nan
