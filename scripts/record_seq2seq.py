"""Store PyTorch's float64 results for every wiring of the encoder and decoder. Needs the `compare` extra.

python -m scripts.record_seq2seq
"""

from itertools import product

import numpy as np
import torch

from scripts.record_pytorch import FIXTURE, MODULES, in_book_layout
from tests.nn.torch_seq2seq import Seq2seq

V, E, H = 5, 2, 3
QUESTIONS, ANSWERS = (4, 1, 3), (2, 3, 1)  # the rows' lengths
SYMBOLS = {"weight_ih": "Wx", "weight_hh": "Wh", "bias_ih": "b", "bias_hh": "bh"}


def named(network: Seq2seq, cell: str) -> dict[str, torch.Tensor]:
    """In the order of a model file. Only a GRU has a second bias."""
    weights = {}
    for side in ("encoder", "decoder"):
        weights[f"{side}.embedding.W"] = getattr(network, side)["embedding"].weight
        for name, weight in getattr(network, side)["rnn"].named_parameters():
            kind, _, layer = name.rpartition("_l")
            if SYMBOLS[kind] == "bh" and cell != "gru":
                weight.requires_grad_(False).zero_()
            else:
                weights[f"{side}.cell.{layer}.{SYMBOLS[kind]}"] = weight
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
        weights = named(network, cell)
        loss = network(**given)
        loss.backward()
        rows = [
            [
                in_book_layout(name.removeprefix("encoder.").removeprefix("decoder."), part, order).ravel()
                for part in (weight, weight.grad)
            ]
            for name, weight in weights.items()
        ]
        # The weights above their gradients, with the loss in front.
        arrays[f"{cell}-{layers}-{attention}-{peeky}"] = np.hstack([np.full((2, 1), loss.item()), *rows])
    np.savez_compressed(FIXTURE.with_name("seq2seq.npz"), **arrays)


if __name__ == "__main__":
    main()
