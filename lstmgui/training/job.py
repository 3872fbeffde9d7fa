"""What the window asks of the training process, and what it gets back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lstmgui.training.run import NO_BREAKPOINTS, Breakpoints, Halted, Run, RunState

if TYPE_CHECKING:
    from lstmgui.training.sample import Sample


@dataclass(frozen=True)
class Job:
    runs: tuple[Run, ...]
    iterations: int | None = None  # None trains until paused
    breakpoints: Breakpoints = NO_BREAKPOINTS
    past_breakpoint: bool = False  # skip the breakpoint that the first iteration has already stopped on
    until_enough: bool = False  # a run that has not got there yet halts at its stopping point


@dataclass(frozen=True)
class Snapshot:
    states: tuple[RunState, ...]
    samples: tuple["Sample", ...]
    halts: tuple[Halted | None, ...]
    seconds: float  # since the job began
    final: bool
