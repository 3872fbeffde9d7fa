"""The classes that can be checked, and the book's names for what each takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from lstmgui.cellcheck import gru_parts
from lstmgui.nn.cells import LSTM, RNN
from lstmgui.nn.description import Values

_OUTLINE = """class {name}:
    def __init__(self, {init_takes}):
        ...

    def forward(self, {forward_takes}):
        ...
        return {forward}

    def backward(self, {backward_takes}):
        ...
        self.grads = [{grads}]{kept}
        return {backward}"""
_OPERATIONS = {"hs": "h", "dxs": "dx", "dh": "dh_prev"}


@dataclass(frozen=True)
class Form:
    cell: str  # the name of the class that does one timestep
    forward: Callable[[Values], None]
    backward: Callable[[Values], None]
    states: tuple[str, ...]
    blocks: int  # of H columns each, in the weights
    in_stepper: str | None  # the stepper's cell that has these very equations
    over_time: bool = False
    weights: tuple[str, ...] = ("Wx", "Wh", "b")

    @property
    def name(self) -> str:
        return f"Time{self.cell}" if self.over_time else self.cell

    @property
    def starter(self) -> str:
        """Its file in resources/cells."""
        prefix = "time_" if self.over_time else ""
        return f"{prefix}{self.cell.lower()}.py"

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """By the part of the class that takes or gives them."""
        grads = [f"d{weight}" for weight in self.weights]
        if self.over_time:
            return {
                "init_takes": [*self.weights, "stateful=False"],
                "forward_takes": ["xs"],
                "forward": ["hs"],
                "backward_takes": ["dhs"],
                "backward": ["dxs"],
                "grads": grads,
            }
        return {
            "init_takes": list(self.weights),
            "forward_takes": ["x", *(f"{state}_prev" for state in self.states)],
            "forward": [f"{state}_next" for state in self.states],
            "backward_takes": [f"d{state}_next" for state in self.states],
            "backward": ["dx", *(f"d{state}_prev" for state in self.states)],
            "grads": grads,
        }

    def filled_in(self, text: str) -> str:
        names = {part: ", ".join(each) for part, each in self.names.items()}
        kept = "\n        self.dh = dh" if self.over_time else ""
        return text.format(name=self.name, kept=kept, **names)

    @property
    def outline(self) -> str:
        return self.filled_in(_OUTLINE)

    def without_bias(self) -> "Form":
        return replace(self, weights=("Wx", "Wh"))


_CELLS = (
    Form("LSTM", LSTM.forward, LSTM.backward, LSTM.states, 4, LSTM.name),
    Form("RNN", RNN.forward, RNN.backward, RNN.states, 1, RNN.name),
    Form("GRU", gru_parts.forward, gru_parts.backward, ("h",), 3, None),
)
FORMS = {form.name: form for form in (*_CELLS, *(replace(cell, over_time=True) for cell in _CELLS))}


def operation_of(result: str) -> str:
    return _OPERATIONS.get(result, result.removesuffix("_next"))
