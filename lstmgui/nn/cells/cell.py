"""What a recurrent cell says about itself. Nothing outside cells/ knows one cell from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lstmgui.nn.cells.diagram import Diagram
from lstmgui.nn.description import Layer

IDENTITY = "identity"


@dataclass(frozen=True)
class Gate:
    """The output of a sigmoid (`low` is 0) or a tanh (`low` is −1)."""

    name: str
    low: int
    # Names the gradient just before the sigmoid or tanh. Holding the gate fixed sets that to 0,
    # so a gate without such a gradient cannot be held.
    gradient_before: str
    colour: int  # gates that play the same part in different cells have the same colour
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
    gates_in_order: bool = True  # whether `gates` is in the order of the weights' blocks of columns
    draw: Callable[[], Diagram]
    torch_module: str  # empty if PyTorch has none like it
    torch_order: tuple[int, ...]  # which of our blocks of columns PyTorch puts first, second...
    keep_gate: str | None = None  # the gate that lets the last state through
    keep_bias: KeepBias | None = None
    # The weights that start as one number throughout, or as IDENTITY, and not in the usual way.
    starts: Mapping[str, float | str] = field(default_factory=dict)
    # For a state's gradient, the two gradients that add up to it.
    sums: dict[str, tuple[str, str]] = field(default_factory=dict)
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
