"""How much memory an Engine takes, known before it is made."""

import math

from lstmgui.nn.cells import CELLS, Cell
from lstmgui.nn.model import weight_shapes

# The output layer holds the scores of only this many rows at once.
BLOCK_ROWS = 1024


def buffer_bytes(cell: Cell | str, N: int, T: int, E: int, H: int, V: int, itemsize: int) -> int:
    """An upper estimate for an Engine that trains. The weights and the moments are not its own."""
    cell = CELLS[cell] if isinstance(cell, str) else cell
    weights = sum(math.prod(shape) for shape in weight_shapes(cell, V, E, H).values())
    per_token = 4 * E + (3 * len(cell.gates) + 6) * H
    return itemsize * (N * (T + 1) * per_token + min(N * T, BLOCK_ROWS) * V + 3 * weights) + 100_000
