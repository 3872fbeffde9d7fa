"""Going back to any iteration exactly: checkpoints, a log of changed settings, and replay."""

from dataclasses import dataclass

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

BUDGET_BYTES = 64 * 2**20
MOST_CHECKPOINTS = 64


@dataclass(frozen=True)
class Timeline:
    """One line of history. `changes` holds each change of settings with the iteration after which it came.

    A checkpoint has had the changes of its own iteration applied.
    """

    checkpoints: tuple[Run, ...]
    changes: tuple[tuple[int, Settings], ...] = ()

    @property
    def earliest(self) -> int:
        return self.checkpoints[0].iteration

    @property
    def latest(self) -> Run:
        return self.checkpoints[-1]

    def changes_after(self, iteration: int) -> bool:
        return any(when > iteration for when, _ in self.changes)

    def with_checkpoint(self, run: Run) -> "Timeline":
        """Keep `run` as a checkpoint. The further back checkpoints are from it, the fewer are kept."""
        by_iteration = {kept.iteration: kept for kept in (*self.checkpoints, run)}
        kept = [by_iteration[iteration] for iteration in sorted(by_iteration)]
        room = max(2, min(MOST_CHECKPOINTS, BUDGET_BYTES // run.state.nbytes))

        def loss_of(index: int) -> float:
            gap = kept[index + 1].iteration - kept[index - 1].iteration
            return gap / (1 + abs(kept[index].iteration - run.iteration)) ** 0.5

        while len(kept) > room:
            del kept[min(range(1, len(kept) - 1), key=loss_of)]
        return Timeline(tuple(kept), self.changes)

    def cut_at(self, run: Run) -> "Timeline":
        """Forget what came after `run`."""
        earlier = tuple(kept for kept in self.checkpoints if kept.iteration < run.iteration)
        changes = tuple(change for change in self.changes if change[0] <= run.iteration)
        return Timeline(earlier, changes).with_checkpoint(run)

    def with_change(self, run: Run) -> "Timeline":
        """`run` has just been given other settings; any later history no longer follows from it."""
        cut = self.cut_at(run)
        return Timeline(cut.checkpoints, (*cut.changes, (run.iteration, run.settings)))

    def with_material(self, material: Material) -> "Timeline":
        """The same history, once its missing text has been found."""
        return Timeline(tuple(run.with_material(material) for run in self.checkpoints), self.changes)

    def run_at(self, iteration: int, near: Run | None = None, report: Report = unwatched) -> Run:
        """The run after `iteration` iterations. `near` is a run on this line that may be a closer start."""
        starts = [run for run in (*self.checkpoints, near) if run and run.iteration <= iteration]
        start = max(starts, key=lambda run: run.iteration)
        if start.iteration == iteration:
            return start
        run = start.copy()
        while run.iteration < iteration:
            report((run.iteration - start.iteration) / (iteration - start.iteration))
            run.advance()
            for when, settings in self.changes:
                if when == run.iteration:
                    run = run.with_settings(settings)
        return Run(run.settings, run.material, run.state)  # without the engine's buffers
