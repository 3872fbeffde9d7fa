"""The language model: embedding, one recurrent cell, affine."""

from dataclasses import dataclass

import numpy as np

from lstmgui.nn import layers
from lstmgui.nn.cells import CELLS, Cell
from lstmgui.nn.description import Quantity
from lstmgui.nn.functions import Array

# The state that one batch hands to the next: h, and c for an LSTM, each (N,H).
State = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Batch:
    xs: Array  # (N,T) input ids
    ts: Array  # (N,T) target ids
    scored: Array | None = None  # (N,T) True where the target counts towards the loss; None is everywhere


def weight_table(cell: Cell) -> dict[str, Quantity]:
    """Each weight's name in files, with its symbol and shape."""
    return {
        "embedding.W": layers.EMBEDDING,
        **{f"cell.0.{weight.name}": weight for weight in cell.weights},
        "affine.W": layers.AFFINE_W,
        "affine.b": layers.AFFINE_B,
    }


def shape_of(quantity: Quantity, sizes: dict[str, int]) -> tuple[int, ...]:
    return tuple(int(dimension[:-1] or 1) * sizes[dimension[-1]] for dimension in quantity.dimensions)


def weight_shapes(cell: Cell, V: int, E: int, H: int) -> dict[str, tuple[int, ...]]:
    return {name: shape_of(weight, {"V": V, "E": E, "H": H}) for name, weight in weight_table(cell).items()}


@dataclass(frozen=True, eq=False)
class Model:
    cell_name: str
    weights: dict[str, Array]

    @property
    def cell(self) -> Cell:
        return CELLS[self.cell_name]

    @property
    def sizes(self) -> dict[str, int]:
        V, E = self.weights["embedding.W"].shape
        return {"V": V, "E": E, "H": len(self.weights["affine.W"])}

    @property
    def dtype(self) -> np.dtype:
        return self.weights["embedding.W"].dtype

    def by_symbol(self) -> dict[str, Array]:
        return {weight.name: self.weights[name] for name, weight in weight_table(self.cell).items()}

    def zero_state(self, N: int) -> State:
        return {name: np.zeros((N, self.sizes["H"]), self.dtype) for name in self.cell.states}

    def copy(self, dtype: str | None = None) -> "Model":
        return Model(self.cell_name, {name: np.array(W, dtype) for name, W in self.weights.items()})


def new_model(
    cell_name: str,
    V: int,
    E: int,
    H: int,
    random: np.random.Generator,
    dtype: str = "float32",
    embedding_scale: float = 0.01,
    weight_scale: float = 1.0,
    forget_bias: float = 0.0,
) -> Model:
    """With the defaults, the book's initial weights. `weight_scale` multiplies the cell's matrices."""
    cell = CELLS[cell_name]
    weights = {}
    for name, shape in weight_shapes(cell, V, E, H).items():
        if len(shape) == 1:
            weights[name] = np.zeros(shape, dtype)
            continue
        scale = embedding_scale if name == "embedding.W" else 1 / np.sqrt(shape[0])
        scale *= weight_scale if name.startswith("cell.") else 1
        weights[name] = (random.standard_normal(shape) * scale).astype(dtype)
    for block, gate in enumerate(cell.gates):
        if gate.name == cell.keep_gate:
            weights["cell.0.b"][block * H : (block + 1) * H] = forget_bias
    return Model(cell_name, weights)
