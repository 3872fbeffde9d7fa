"""A network with its weights."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.cell import IDENTITY
from lstmgui.nn.description import shape_of, size_of
from lstmgui.nn.functions import Array
from lstmgui.nn.layers import EMBEDDING
from lstmgui.nn.network import Block, Network
from lstmgui.nn.networks import network_of
from lstmgui.nn.specification import Specification

# What one batch hands to the next, as "cell.0.h" and "cell.0.c", each (N,H).
State = dict[str, Array]


def weight_shapes(specification: Specification, data_sizes: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
    """`data_sizes` are those that the data decides, such as V."""
    sizes = {**data_sizes, "E": specification.E, "H": specification.H}
    return {name: shape_of(weight, sizes) for name, weight in network_of(specification).weights.items()}


@dataclass(frozen=True, eq=False)
class Model:
    specification: Specification
    weights: dict[str, Array]
    dropout: bool = False  # only while it trains: its batches must then bring the masks

    @property
    def network(self) -> Network:
        return network_of(self.specification, self.dropout)

    @property
    def cell(self) -> Cell:
        return self.specification.cell_layer

    @cached_property
    def sizes(self) -> dict[str, int]:
        shown = {
            dimension: size
            for name, weight in self.network.weights.items()
            for dimension, size in zip(weight.dimensions, self.weights[name].shape, strict=True)
            if dimension.isalpha()
        }
        return shown | {"E": self.specification.E, "H": self.specification.H}

    @property
    def dtype(self) -> np.dtype:
        return next(iter(self.weights.values())).dtype

    def weights_of(self, block: Block) -> dict[str, Array]:
        """The block's weights, keyed by symbol, such as "Wx"."""
        return {symbol: self.weights[name] for symbol, name in block.weights.items()}

    def zero_state(self, N: int) -> State:
        names = (name for block in self.network.blocks.values() for name in block.carried.values())
        return {name: np.zeros((N, self.specification.H), self.dtype) for name in names}

    def copy(self, dtype: str | None = None) -> "Model":
        return replace(self, weights={name: np.array(W, dtype) for name, W in self.weights.items()})


def new_model(
    specification: Specification,
    data_sizes: Mapping[str, int],
    random: np.random.Generator,
    dtype: str = "float32",
    embedding_scale: float = 0.01,
    weight_scale: float = 1.0,
    forget_bias: float = 0.0,
) -> Model:
    """With the defaults, the book's initial weights. `weight_scale` multiplies the cells' matrices."""
    network = network_of(specification)
    cell = specification.cell_layer
    H = specification.H
    weights = {}
    for name, shape in weight_shapes(specification, data_sizes).items():
        if len(shape) == 1:
            weights[name] = np.zeros(shape, dtype)
            continue
        layer = network.uses[name][0][0].layer
        scale = embedding_scale if layer is EMBEDDING else 1 / np.sqrt(shape[0])
        if layer is EMBEDDING and len(network.uses[name]) > 1:
            # Tied, it is also the output matrix, where large values would make confident, wrong guesses.
            scale = min(scale, 1 / np.sqrt(H))
        scale *= weight_scale if isinstance(layer, Cell) else 1
        weights[name] = (random.standard_normal(shape) * scale).astype(dtype)
    # After all were drawn, so that a start changes no other weight.
    for block in network.cells:
        for symbol, value in cell.starts.items():
            weight = weights[block.weights[symbol]]
            weight[...] = np.eye(len(weight)) if value == IDENTITY else value
    if keep := cell.keep_bias:
        for block in network.cells:
            start = size_of(keep.start, block.sizes({**data_sizes, "E": specification.E, "H": H}))
            bias = weights[block.weights[keep.weight]]
            bias[start : start + H] += keep.sign * forget_bias
    return Model(specification, weights)
