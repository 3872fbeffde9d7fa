"""How much memory an Engine takes, known before it is made."""

import math

import numpy as np

from lstmgui.nn.cells import CELLS, Cell
from lstmgui.nn.fast.kernels import kernel_for
from lstmgui.nn.fast.kernels.product import ROW_PADDING
from lstmgui.nn.fast.optimizers import PIECE
from lstmgui.nn.fast.output import BLOCK_SCORES, LEAST_BLOCK_ROWS
from lstmgui.nn.model import weight_shapes

INDEX_BYTES = 8
OBJECT_BYTES = 200_000


def buffer_bytes(cell: Cell | str, N: int, T: int, E: int, H: int, V: int, itemsize: int) -> int:
    """An upper estimate of the peak of an Engine that trains. The weights and moments are not its own."""
    cell = CELLS[cell] if isinstance(cell, str) else cell
    tokens = N * T
    weights = sum(math.prod(shape) for shape in weight_shapes(cell, V, E, H).values())
    numbers = (
        kernel_for(cell, {"V": V, "E": E, "H": H}, np.dtype(f"f{itemsize}")).numbers_held(N, T)
        + tokens * (3 * E + 4 * H + 8)  # x, dx and its sums; h and dh, for all tokens and the scored ones
        + min(tokens * V, max(BLOCK_SCORES, LEAST_BLOCK_ROWS * V))
        + 2 * weights  # the gradient, and a stacked copy (of the embedding, the rows looked up)
        + (weights - V * E)  # a share of each gradient
        + (E + H + 2) * ROW_PADDING
        + 2 * max(min(PIECE, weights), V)
    )
    return numbers * itemsize + (tokens * (E + 4) + 2 * V) * INDEX_BYTES + OBJECT_BYTES
