"""How much memory an Engine takes, known before it is made."""

import math

import numpy as np

from lstmgui.nn.description import shape_of, size_of
from lstmgui.nn.fast.kernels import kernel_in
from lstmgui.nn.fast.optimizers import PIECE
from lstmgui.nn.network import Network

OBJECT_BYTES = 200_000


def buffer_bytes(network: Network, sizes: dict[str, int], itemsize: int) -> int:
    """An upper estimate of the peak of an Engine that trains. The weights and moments are not its own.

    `sizes` has N and each phase's length beside the model's own.
    """
    shapes = {name: shape_of(weight, sizes) for name, weight in network.weights.items()}
    widest = max(shape[-1] for shape in shapes.values())
    numbers = 2 * max(min(PIECE, max(map(math.prod, shapes.values()))), widest)
    numbers += sum(math.prod(shapes[name]) for name, uses in network.uses.items() if len(uses) > 1)
    for name, block in network.blocks.items():
        N = sizes["N"]
        T = size_of(network.phase_of[name].dimension, sizes)
        numbers += kernel_in(network, block, sizes, np.dtype(f"f{itemsize}")).numbers_held(N, T)
        for line in block.layer.forward.computes:
            if len(network.readers.get((name, line.name), ())) > 1 or (name, line.name) in network.handed_on:
                # A copy, and its gradient's sum.
                numbers += 2 * T * math.prod(shape_of(line, block.sizes(sizes)))
    return numbers * itemsize + OBJECT_BYTES
