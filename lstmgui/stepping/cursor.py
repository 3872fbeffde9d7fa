"""Where the stepper is in an iteration. A step is a move of an index; a step size says where to stop."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby

from msgspec import Struct

from lstmgui.i18n import mark
from lstmgui.nn.network import BATCH, WHOLE, Block, Ref, Sweep
from lstmgui.stepping.program import Operation, Program, program_of
from lstmgui.training.run import Run

STEP_SIZES = {
    "operation": mark("Operation"),
    "timestep": mark("Timestep"),
    "pass": mark("Pass"),
    "iteration": mark("Iteration"),
}
START = Ref(WHOLE, "batch")


class Moment(Struct, frozen=True):
    """Just after `ref` has been computed; for every weight, if it is a weight's. START is before anything."""

    stage: str
    ref: Ref
    phase: int | None = None

    @property
    def t(self) -> int | None:
        return self.ref.t


@lru_cache(maxsize=1024)
def _moments_at(operations: tuple[Operation, ...], t: int | None, phase: int | None) -> tuple[Moment, ...]:
    """Each typed character needs a schedule of a new length, which shares these with the last one."""
    return tuple(Moment(operation.stage, operation.at(t), phase) for operation in operations)


class Schedule:
    """Every moment of an iteration, in order. `lengths` are those of the network's phases."""

    def __init__(self, program: Program, lengths: tuple[int, ...]) -> None:
        self.program = program
        self.lengths = lengths
        self.moments: list[Moment] = []
        self._step_ends: dict[tuple[str, Sweep | None, int | None], int] = {}
        self._ends: dict[tuple[str, int | None, int | None], int] = {}
        for sweep, step in self._steps():
            self.moments += step
            self._note_end(sweep, len(self.moments) - 1)
        self.last = len(self.moments) - 1
        self._index = {(at.ref.block, at.ref.name, at.ref.t): index for index, at in enumerate(self.moments)}
        self._over_time: dict[tuple[str, str], list[int]] = {}
        ends_of_passes = {stage: index for (stage, _, _), index in self._step_ends.items()}
        self.stops = {
            "operation": list(range(self.last + 1)),
            "timestep": list(self._step_ends.values()),
            "pass": list(ends_of_passes.values()),
            "iteration": [],
        }

    def _steps(self) -> Iterator[tuple[Sweep | None, tuple[Moment, ...]]]:
        """The moments of each timestep of each sweep, and of each stage that has no timesteps."""
        yield None, (Moment("batch", START),)
        operations = self.program.operations.values()
        sweep_of = self.program.network.sweep_of
        for (stage, sweep), group in groupby(operations, lambda each: (each.stage, sweep_of.get(each.block))):
            together = tuple(group)
            phase = self.phase_of(together[0].block)
            times = [None] if sweep is None or phase is None else [*sweep.times(self.lengths[phase])]
            for t in times if stage == "forward" else reversed(times):
                yield sweep, _moments_at(together, t, phase)

    def _note_end(self, sweep: Sweep | None, index: int) -> None:
        moment = self.moments[index]
        self._step_ends[moment.stage, sweep, moment.t] = index
        for t in (None, moment.t):
            for phase in (None, moment.phase):
                self._ends[moment.stage, t, phase] = index

    @cached_property
    def _first(self) -> dict[tuple[str, str, int | None], int]:
        """The first of a block's operations in one pass and timestep."""
        found: dict[tuple[str, str, int | None], int] = {}
        for index, moment in enumerate(self.moments):
            found.setdefault((moment.stage, moment.ref.block, moment.t), index)
        return found

    def phase_of(self, block: str) -> int | None:
        network = self.program.network
        return network.phases.index(network.phase_of[block]) if block in network.blocks else None

    def index(self, ref: Ref) -> int | None:
        """The moment at which an operation computes this tensor."""
        block = ref.block if ref.block in self.program.network.blocks else WHOLE
        return self._index.get((block, ref.name, ref.t))

    def nearest(self, ref: Ref) -> int:
        """As `index`, but a timestep past the end means the last: the next batch of pairs may be shorter."""
        if ref.t is not None and (phase := self.phase_of(ref.block)) is not None:
            ref = Ref(ref.block, ref.name, min(ref.t, self.lengths[phase] - 1))
        return self.index(ref) or 0

    def find(self, name: str, t: int | None = None, near: str = "") -> int | None:
        """By a name as lessons and bookmarks write it: see Program.find."""
        found = START if name == START.name else self.program.find(name, near)
        return self.index(Ref(found.block, found.name, t)) if found else None

    def known_from(self, ref: Ref) -> int:
        """The first moment at which a tensor is known. A block's inputs are known when that block starts."""
        if (index := self.index(ref)) is not None:
            return index
        if block := self.program.network.blocks.get(ref.block):
            if (block.backwards or block.ends) and (passed_on := self._passed_on(block, ref)) is not None:
                return passed_on
            if ref.name in block.layer.outputs.values():
                return self._first.get(("backward", ref.block, ref.t), 1) - 1
            if ref.name in block.links and block.links[ref.name].source != BATCH:
                return self._first.get(("forward", ref.block, ref.t), 1) - 1
        return 0

    def _passed_on(self, block: Block, ref: Ref) -> int | None:
        """When a cell has its state from the step read before, or that state's gradient from the next.

        Where rows start or end at different timesteps, such a tensor as a whole may have no one origin.
        """
        onward = self.program.network.sweep_of[block.name].direction
        for z in block.layer.states:
            if ref.t is not None and ref.name == f"{z}_prev":
                return self.index(Ref(block.name, z, ref.t - onward))
            if ref.t is not None and ref.name == f"d{z}_future":
                return self.index(Ref(block.name, f"d{z}_prev", ref.t + onward))
        return None

    def known_over_time(self, ref: Ref) -> list[int]:
        """`known_from`, at each timestep of the block."""
        key = ref.block, ref.name
        if key not in self._over_time:
            times = range(self.lengths[self.phase_of(ref.block) or 0])
            if key in self.program.operations:
                self._over_time[key] = [self._index[ref.block, ref.name, t] for t in times]
            else:
                self._over_time[key] = [self.known_from(Ref(ref.block, ref.name, t)) for t in times]
        return self._over_time[key]

    def end_of(self, stage: str, t: int | None = None, phase: int | None = None) -> int:
        """The last moment of a stage, or of one timestep in it."""
        return self._ends[stage, t, phase]

    def end_of_step(self, stage: str, block: str, t: int) -> int:
        """The last moment of a timestep, in the sweep that the block belongs to."""
        return self._step_ends[stage, self.program.network.sweep_of[block], t]

    def move(self, index: int, size: str, direction: int) -> tuple[int, int]:
        """One step forwards (1) or back (−1): how many iterations on that is, and the index there."""
        if size == "iteration":
            return direction, index
        ahead = [stop for stop in self.stops[size] if (stop - index) * direction > 0]
        if ahead:
            return 0, ahead[0 if direction > 0 else -1]
        return direction, 0 if direction > 0 else self.last


@lru_cache(maxsize=8)
def schedule(program: Program, lengths: tuple[int, ...]) -> Schedule:
    return Schedule(program, lengths)


def schedule_of(run: Run) -> Schedule:
    """The schedule of the run's next iteration."""
    return schedule(program_of(run.settings.training_network, run.settings.optimizer), run.lengths())


class Cursor(Struct, frozen=True):
    schedule: Schedule
    index: int

    @property
    def moment(self) -> Moment:
        return self.schedule.moments[self.index]

    @property
    def is_going_back(self) -> bool:
        """Has the backward pass begun? Until then no gradient is on show."""
        return self.moment.stage in ("backward", "clip", "update")

    def has(self, ref: Ref) -> bool:
        """Has this been computed yet? What the iteration is given has always been there."""
        return self.schedule.known_from(ref) <= self.index

    def times(self, ref: Ref) -> list[bool]:
        """`has`, at each timestep of the block."""
        return [index <= self.index for index in self.schedule.known_over_time(ref)]

    def group(self) -> list[Operation]:
        """The operations of the cursor's timestep, or of its stage where that has no timesteps."""
        ends = self.schedule.stops["timestep"]
        place = bisect_left(ends, self.index)
        moments = self.schedule.moments[ends[place - 1] + 1 if place else 0 : ends[place] + 1]
        return [found for moment in moments if (found := self.schedule.program.operation(moment.ref))]
