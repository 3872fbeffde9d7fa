"""What a recurrent cell says about itself. Nothing outside cells/ knows one cell from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lstmgui.nn.cells.diagram import Diagram
from lstmgui.nn.description import Layer


@dataclass(frozen=True)
class Gate:
    """The output of a sigmoid (`low` is 0) or a tanh (`low` is −1)."""

    name: str
    low: int
    gradient_before: str  # just before the squashing, and 0 where the gate is held; without it, it cannot be
    colour: int  # gates that play the same part in different cells share a number
    title: str = ""  # one word for it; none for a state that is only squashed, as an RNN's h is


class KeepBias(NamedTuple):
    """The H numbers that get the forget bias."""

    weight: str
    start: str  # the first column, such as "2H"
    sign: int = 1  # −1 where the memory is multiplied by one minus the gate


@dataclass(frozen=True, eq=False, kw_only=True)
class Cell(Layer):
    """A layer from x to h, whose `states` begin with h."""

    inputs: Mapping[str, str] = field(default_factory=lambda: {"x": "dx"})
    outputs: Mapping[str, str] = field(default_factory=lambda: {"h": "dh_out"})
    gates: tuple[Gate, ...]
    gates_in_order: bool = True  # of their blocks of columns in the weights
    draw: Callable[[], Diagram]
    torch_module: str  # empty if PyTorch has none like it
    torch_order: tuple[int, ...]  # which of our blocks of columns PyTorch puts first, second...
    keep_gate: str | None = None  # the gate that lets the last state through
    keep_bias: KeepBias | None = None
    sums: dict[str, tuple[str, str]] = field(default_factory=dict)  # a state's gradient and its two sources
    kernel: type | None = None  # a fast Kernel, for a cell that nn/fast/ does not know
    is_wrong: bool = False  # its backward pass does not give the true gradient

    @cached_property
    def diagram(self) -> Diagram:
        return self.draw()

    @property
    def signals(self) -> tuple[str, ...]:
        """Everything worth a unit × time map: the gates, then the states, h last."""
        return tuple(dict.fromkeys((*(gate.name for gate in self.gates), *reversed(self.states))))

    @property
    def gated(self) -> bool:
        return any(gate.name not in self.states for gate in self.gates)

    def gate(self, name: str) -> Gate | None:
        return next((gate for gate in self.gates if gate.name == name), None)
