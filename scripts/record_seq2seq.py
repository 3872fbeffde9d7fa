"""Store PyTorch's float64 results for every wiring of the encoder and decoder. Needs the `compare` extra.

python -m scripts.record_seq2seq
"""

from itertools import product

import numpy as np
import torch

from scripts.record_pytorch import FIXTURE, MODULES, weights_above_gradients, weights_of
from tests.nn.torch_seq2seq import Seq2seq

V, E, H = 5, 2, 3
QUESTIONS, ANSWERS = (4, 1, 3), (2, 3, 1)  # the rows' lengths


def named(network: Seq2seq) -> dict[str, torch.Tensor]:
    """In the order of a model file."""
    weights = {}
    for side in ("encoder", "decoder"):
        weights[f"{side}.embedding.W"] = getattr(network, side)["embedding"].weight
        for name, weight in weights_of(getattr(network, side)["rnn"]).items():
            weights[f"{side}.{name}"] = weight
    return weights | {"affine.W": network.output.weight, "affine.b": network.output.bias}


def main() -> None:
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    read, scored = (torch.arange(max(each))[:, None] < torch.tensor(each) for each in (QUESTIONS, ANSWERS))
    given = {"xs": torch.randint(V, read.shape), "read": read, "scored": scored}
    given |= {name: torch.randint(V, scored.shape) for name in ("ys", "ts")}
    arrays = {name: tensor.numpy().T for name, tensor in given.items()}
    for cell, layers, attention, peeky in product(MODULES, (1, 2), (False, True), (False, True)):
        module, order = MODULES[cell]
        network = Seq2seq(module.__name__, V, E, H, layers, attention, peeky)
        weights = named(network)
        loss = network(**given)
        loss.backward()
        arrays[f"{cell}-{layers}-{attention}-{peeky}"] = weights_above_gradients(loss, weights, order)
    np.savez_compressed(FIXTURE.with_name("seq2seq.npz"), **arrays)


if __name__ == "__main__":
    main()
