"""When to stop training, found without a look at the held-out part."""

import math
from contextlib import suppress
from dataclasses import replace

from lstmgui.data.dataset import TooShort
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Halted, Run

FEWEST_ITERATIONS = 20
MOST_ITERATIONS = 2000
_EVERY = 20
_PATIENCE = 200


class StoppingTrial:
    """A trial run, which holds out a part of a run's training data. It goes only as far as it is asked to.

    The stopping point is the last iteration whose loss was as low as the best, give or take chance.
    """

    def __init__(self, run: Run) -> None:
        self.point = FEWEST_ITERATIONS  # it only ever moves later
        self._best = FEWEST_ITERATIONS
        self._lowest = math.inf
        self._trial: Run | None = None  # None once it has ended
        with suppress(UserError):  # a handful of rows
            self._trial = _trial(run)

    def stops_at(self, iteration: int, report: Report = unwatched) -> bool:
        while self._trial and self.point <= iteration:
            report(self._trial.iteration / MOST_ITERATIONS)
            self._go_on(self._trial)
        return self.point == iteration

    def _go_on(self, trial: Run) -> None:
        try:
            trial.step()
        except Halted:
            self._trial = None
            return
        if trial.iteration % _EVERY == 0:
            self._score(trial)
        if trial.iteration >= min(self._best + max(_PATIENCE, self._best // 2), MOST_ITERATIONS):
            self._trial = None

    def _score(self, trial: Run) -> None:
        loss, chance = trial.material.kind.trial_loss(trial)
        if loss < self._lowest:
            self._best = trial.iteration
            self._lowest = loss
        if self._best == trial.iteration or loss - chance < self._lowest:
            self.point = trial.iteration


def stopping_point(run: Run, report: Report = unwatched) -> int:
    trial = StoppingTrial(run)
    trial.stops_at(MOST_ITERATIONS, report)
    return trial.point


def stopping_note(iteration: int) -> str:
    return tr(
        "Training stops at iteration {k}, where a trial on the training data alone did best.",
        k=f"{iteration:,}",
    )


def _trial(run: Run) -> Run:
    settings, material = run.material.kind.trial(run)
    try:
        return Run.start(settings, material)
    except TooShort as short:
        return Run.start(replace(settings, N=short.N, T=short.T), material)
