"""What a recurrent cell says about itself. Nothing outside cells/ knows one cell from another."""

from dataclasses import dataclass, field

from lstmgui.nn.cells.diagram import Diagram
from lstmgui.nn.description import Procedure, Quantity


@dataclass(frozen=True)
class Gate:
    """The output of a sigmoid (`low` is 0) or a tanh (`low` is −1)."""

    name: str
    low: int
    gradient_before: str  # the gradient just before the squashing, which is 0 where the gate is held
    colour: int  # gates that play the same part in different cells share a number


@dataclass(frozen=True, eq=False)
class Cell:
    """`forward` reads x, the weights and z_prev for each state z; `backward` reads dh_out and dz_future."""

    name: str
    title: str
    forward: Procedure
    backward: Procedure
    weights: tuple[Quantity, ...]
    states: tuple[str, ...]  # h first
    gates: tuple[Gate, ...]  # in the order of their columns in the weights
    diagram: Diagram
    torch_module: str
    torch_order: tuple[int, ...]  # which of our blocks of columns PyTorch puts first, second...
    keep_gate: str | None = None  # the gate that lets the last state through, and gets the forget bias
    sums: dict[str, tuple[str, str]] = field(default_factory=dict)  # a state's gradient and its two sources

    @property
    def signals(self) -> tuple[str, ...]:
        """Everything worth a unit × time map: the gates, then the states, h last."""
        return tuple(dict.fromkeys((*(gate.name for gate in self.gates), *reversed(self.states))))

    def gate(self, name: str) -> Gate | None:
        return next((gate for gate in self.gates if gate.name == name), None)
