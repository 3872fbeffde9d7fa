"""Training for many iterations, with a way back when the numbers overflow."""

import time
from dataclasses import replace

from lstmgui.i18n import tr
from lstmgui.training.run import NO_BREAKPOINTS, Breakpoints, Halted, Run

BACKUP_SECONDS = 2.0


class TrainingLoop:
    """Trains a copy of a run. After a non-finite loss, `run` holds the last weights whose loss was finite."""

    def __init__(
        self, run: Run, breakpoints: Breakpoints = NO_BREAKPOINTS, past_breakpoint: bool = False
    ) -> None:
        self.run = run.copy()
        self._breakpoints = breakpoints
        self._breaks_from = run.iteration + 1 if past_breakpoint else run.iteration
        self._backup = run.state
        self._backup_time = time.monotonic()
        self._seconds = 0.0
        self._tokens = 0

    @property
    def tokens_per_second(self) -> float:
        """Of the training iterations alone."""
        return self._tokens / self._seconds if self._seconds else 0.0

    def advance(self) -> None:
        due = time.monotonic() - self._backup_time > BACKUP_SECONDS
        # Weights are known to be good only once an iteration has run on them.
        candidate = self.run.state.copy() if due else None
        started = time.perf_counter()
        try:
            self.run.step(self._breakpoints if self.run.iteration >= self._breaks_from else NO_BREAKPOINTS)
        except Halted as halt:
            if halt.cause == "non-finite":
                self._undo_last_update()
            raise
        self._seconds += time.perf_counter() - started
        self._tokens += self.run.dataset.targets_per_batch
        self.run.score_held_out_if_due()
        if candidate:
            self._backup = candidate
            self._backup_time = time.monotonic()

    def _undo_last_update(self) -> None:
        last_good = self.run.iteration - 1
        self.run = replace(self.run, state=self._backup.copy())
        while self.run.iteration < last_good:
            self.run.advance()


def non_finite_advice(iteration: int) -> str:
    return tr(
        "The numbers overflowed, so training stopped on the last good weights, after iteration {iteration}. "
        "If the loss had already soared, they are spoilt too: go back, or start again. "
        "Then try a lower learning rate, or clip the gradient.",
        iteration=f"{iteration:,}",
    )
