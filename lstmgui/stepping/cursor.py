"""Where the stepper is in an iteration. A step is a move of an index; a step size says where to stop."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

from lstmgui.i18n import mark
from lstmgui.stepping.program import operations

STEP_SIZES = {
    "operation": mark("Operation"),
    "timestep": mark("Timestep"),
    "pass": mark("Pass"),
    "iteration": mark("Iteration"),
}


@dataclass(frozen=True)
class Moment:
    """Just after `operation` has run. The first moment, "batch", comes before any."""

    stage: str
    operation: str
    t: int | None = None


class Schedule:
    """Every moment of an iteration, in order."""

    def __init__(self, cell_name: str, optimizer: str, T: int) -> None:
        table = operations(cell_name, optimizer).values()
        self.moments = [Moment("batch", "batch")]
        for stage in dict.fromkeys(operation.stage for operation in table):
            stepwise = [op.name for op in table if op.stage == stage and op.scope == "step"]
            times = range(T) if stage == "forward" else range(T - 1, -1, -1)
            self.moments += [Moment(stage, name, t) for t in times for name in stepwise]
            self.moments += [
                Moment(stage, op.name) for op in table if op.stage == stage and op.scope != "step"
            ]
        self._index = {(moment.operation, moment.t): index for index, moment in enumerate(self.moments)}
        self.last = len(self.moments) - 1
        pairs = list(enumerate(zip(self.moments, self.moments[1:], strict=False)))
        self.stops = {
            "operation": list(range(self.last + 1)),
            "timestep": [i for i, (a, b) in pairs if (a.stage, a.t) != (b.stage, b.t)] + [self.last],
            "pass": [i for i, (a, b) in pairs if a.stage != b.stage] + [self.last],
            "iteration": [],
        }

    def index(self, operation: str, t: int | None = None) -> int | None:
        return self._index.get((operation, t))

    def end_of(self, stage: str, t: int | None = None) -> int:
        """The last moment of a stage, or of one timestep in it."""
        ends = self.stops["timestep"]
        return max(i for i in ends if self.moments[i].stage == stage and t in (None, self.moments[i].t))

    def move(self, index: int, size: str, direction: int) -> tuple[int, int]:
        """One step forwards (1) or back (−1): how many iterations on that is, and the index there."""
        if size == "iteration":
            return direction, index
        ahead = [stop for stop in self.stops[size] if (stop - index) * direction > 0]
        if ahead:
            return 0, ahead[0 if direction > 0 else -1]
        return direction, 0 if direction > 0 else self.last


@lru_cache(maxsize=8)
def schedule(cell_name: str, optimizer: str, T: int) -> Schedule:
    return Schedule(cell_name, optimizer, T)


@dataclass(frozen=True)
class Cursor:
    schedule: Schedule
    index: int

    @property
    def moment(self) -> Moment:
        return self.schedule.moments[self.index]

    def has(self, name: str, t: int | None = None) -> bool:
        """Has this been computed yet? What no operation computes has always been there."""
        index = self.schedule.index(name, t)
        return index is None or index <= self.index

    def group(self) -> list[str]:
        """The operations of the cursor's timestep, or of its stage where that has no timesteps."""
        ends = self.schedule.stops["timestep"]
        place = bisect_left(ends, self.index)
        start = ends[place - 1] + 1 if place else 0
        return [moment.operation for moment in self.schedule.moments[start : ends[place] + 1]]

    def times(self, name: str, T: int) -> list[bool]:
        return [self.has(name, t) for t in range(T)]
