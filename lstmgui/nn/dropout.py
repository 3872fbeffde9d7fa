"""Dropout's place in a network, and its masks. A network is built with it, and predicts without it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.layers import DROPOUT
from lstmgui.nn.network import BATCH, Block, Link, Network


def dropout_block(name: str, source: Link, width: str) -> Block:
    return Block(name, DROPOUT, {"x": source, "mask": Link(BATCH, f"{name}.mask")}, dimensions={"E": width})


def without_dropout(network: Network) -> Network:
    """Remove the dropout blocks, and link each block that read one to that one's input."""
    inputs = {name: block.links["x"] for name, block in network.blocks.items() if block.layer is DROPOUT}

    def bypassing(block: Block) -> Block:
        links = {
            name: replace(inputs.get(link.source, link), when=link.when) for name, link in block.links.items()
        }
        return replace(block, links=links)

    kept = (
        [bypassing(block) for block in phase.blocks if block.name not in inputs] for phase in network.phases
    )
    return Network(
        tuple(
            replace(phase, blocks=tuple(blocks)) for phase, blocks in zip(network.phases, kept, strict=True)
        )
    )


def masks(
    network: Network,
    batch: Batch,
    sizes: Mapping[str, int],
    p: float,
    dtype: np.dtype,
    seed: int,
    iteration: int,
) -> dict[str, Array]:
    """(N,T,width) each, already scaled. The same arguments give the same masks, so rewinding is exact."""
    random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(iteration,)))
    made = {}
    for name, block in network.blocks.items():
        if block.layer is DROPOUT:
            # Laid out as the kernels read it.
            shape = (network.phase_of[name].length(batch), block.sizes(sizes)["E"], batch.rows)
            kept = random.random(shape, np.float32) >= p
            made[block.links["mask"].name] = np.multiply(kept, 1 / (1 - p), dtype=dtype).transpose(2, 0, 1)
    return made
