"""How far back in time the gradient of a batch's last loss reaches."""

from dataclasses import dataclass

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.trace import record
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run

MOSTLY_OPEN = 0.8


@dataclass(frozen=True, eq=False)
class Reach:
    shares: Array  # the gradient's length 0, 1, 2… steps back, over its length at the loss
    kept: float | None  # the mean of the gate that keeps the memory, if the cell has one
    of_rnn: bool  # a written cell may lack that gate and yet be no RNN

    @property
    def per_step(self) -> float | None:
        """What one step back multiplies it by, as a geometric mean over the steps that can be measured."""
        distances = np.flatnonzero(np.isfinite(self.shares) & (self.shares > 0))
        far = int(distances.max(initial=0))
        return float(self.shares[far] ** (1 / far)) if far else None


@np.errstate(all="ignore")
def reach_by_layer(run: Run, report: Report = unwatched) -> dict[str, Reach]:
    """On the run's next batch, by the cell's block."""
    check_memory(run.settings, run.material, stepping=True)
    trace = record(run, report=lambda share: report(share / 2))
    gate = trace.cell.keep_gate
    found = {}
    for cell in trace.network.cells:
        sizes = by_distance(trace, cell.name, lambda share: report((1 + share) / 2))
        kept = float(trace.series(Ref(cell.name, gate)).mean()) if gate else None
        found[cell.name] = Reach(sizes / sizes[0], kept, run.settings.cell == "rnn")
    return found


def held_back_by_its_gate(reaches: list[Reach]) -> int | None:
    """The first whose gate, being half shut, carries the gradient no farther than the RNN does."""
    plain = max((each.per_step or 0 for each in reaches if each.of_rnn), default=0)
    for index, each in enumerate(reaches):
        if each.kept is not None and each.kept < MOSTLY_OPEN and 0 < (each.per_step or 0) <= min(plain, 1):
            return index
    return None
