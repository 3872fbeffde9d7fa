"""The classes and functions that can be checked, and the book's names for what each takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from lstmgui.cellcheck import gru_parts
from lstmgui.cellcheck.functions import LSTM_CELL, LSTM_STEP, RNN_STEP, FunctionPair
from lstmgui.nn.cells import LSTM, RNN
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array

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
_OPERATIONS = {"hs": "h", "dxs": "dx", "dh": "dh_prev", "y": "h"}


@dataclass(frozen=True)
class Form:
    cell: str  # the name of the class that does one timestep
    forward: Callable[[Values], None]
    backward: Callable[[Values], None]
    states: tuple[str, ...]
    blocks: tuple[str, ...]  # of H columns each, in the weights
    in_stepper: str | None  # the stepper's cell that has these very equations
    over_time: bool = False
    weights: tuple[str, ...] = ("Wx", "Wh", "b")
    pair: FunctionPair | None = None  # where the cell is two functions, and not a class

    @property
    def name(self) -> str:
        if self.pair:
            return self.pair.name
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
        predicted = ["y"] if self.pair and self.pair.predicts else []
        return {
            "init_takes": list(self.weights),
            "forward_takes": ["x", *(f"{state}_prev" for state in self.states)],
            "forward": [*(f"{state}_next" for state in self.states), *predicted],
            "backward_takes": [f"d{state}_next" for state in self.states],
            "backward": ["dx", *(f"d{state}_prev" for state in self.states)],
            "grads": grads,
        }

    def as_theirs(self, results: Mapping[str, Array]) -> dict[str, Array]:
        """The book's results, under the learner's names and in their layout."""
        return self.pair.as_theirs(results) if self.pair else dict(results)

    def their_name(self, name: str) -> str:
        return self.pair.names.get(name, name) if self.pair else name

    def operation_of(self, result: str) -> str:
        """The stepper's name for one of the learner's results."""
        if self.pair:
            result = self.pair.book_name(result)
        return _OPERATIONS.get(result, result.removesuffix("_next"))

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
    Form("LSTM", LSTM.forward, LSTM.backward, LSTM.states, ("f", "g", "i", "o"), LSTM.name),
    Form("RNN", RNN.forward, RNN.backward, RNN.states, ("h",), RNN.name),
    Form("GRU", gru_parts.forward, gru_parts.backward, ("h",), ("z", "r", "h̃"), None),
)
FORMS = {form.name: form for form in (*_CELLS, *(replace(cell, over_time=True) for cell in _CELLS))}
_CELL_OF_PAIR = {LSTM_STEP: "LSTM", RNN_STEP: "RNN", LSTM_CELL: "LSTM"}
FUNCTION_FORMS = {pair.name: replace(FORMS[cell], pair=pair) for pair, cell in _CELL_OF_PAIR.items()}
EVERY_FORM = FORMS | FUNCTION_FORMS
FUNCTION_NAMES = [name for pair in _CELL_OF_PAIR for name in pair.function_names.values()]
KNOWN_NAMES = {*FORMS, *FUNCTION_NAMES}
