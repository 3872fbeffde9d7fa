"""When to stop training, found without a look at the held-out part."""

import math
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


def stopping_point(run: Run, report: Report = unwatched) -> int:
    """The iteration at which a trial run forecasts best. It holds out the end of this run's training rows."""
    try:
        trial = _trial(run)
    except UserError:
        return FEWEST_ITERATIONS  # a handful of rows
    best = FEWEST_ITERATIONS
    lowest = math.inf
    while trial.iteration < min(best + max(_PATIENCE, best // 2), MOST_ITERATIONS):
        report(trial.iteration / MOST_ITERATIONS)
        try:
            trial.step()
        except Halted:
            break
        if trial.iteration % _EVERY:
            continue
        loss = trial.dataset.score(trial.model, 1).loss
        if loss < lowest:
            best = trial.iteration
            lowest = loss
    return best


def stopping_note(iteration: int) -> str:
    return tr(
        "Training stops at iteration {k}, where a trial on the training rows alone forecast best.",
        k=f"{iteration:,}",
    )


def _trial(run: Run) -> Run:
    settings, material = run.material.kind.trial(run)
    try:
        return Run.start(settings, material)
    except TooShort as short:
        return Run.start(replace(settings, N=short.N, T=short.T), material)
