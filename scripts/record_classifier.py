"""Store PyTorch's float64 results for every wiring of the classifier. Needs the `compare` extra.

python -m scripts.record_classifier
"""

from itertools import product

import numpy as np
import torch

from scripts.record_pytorch import FIXTURE, MODULES, weights_above_gradients, weights_of
from tests.nn.torch_classifier import Classifier

E, H, C = 2, 3, 4
LENGTHS = (3, 4, 1)


def named(network: Classifier) -> dict[str, torch.Tensor]:
    """In the order of a model file."""
    weights = weights_of(network.rnn)
    return weights | {"affine.W": network.output.weight, "affine.b": network.output.bias}


def main() -> None:
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    N = len(LENGTHS)
    given = {"xs": torch.randn(N, max(LENGTHS), E), "lengths": torch.tensor(LENGTHS), "ts": torch.arange(N)}
    arrays = {name: tensor.numpy() for name, tensor in given.items()}
    for cell, layers, bidirectional, pool in product(MODULES, (1, 2), (False, True), ("last", "mean")):
        module, order = MODULES[cell]
        network = Classifier(module.__name__, E, H, C, layers, bidirectional, pool)
        weights = named(network)
        loss = network(**given)
        loss.backward()
        arrays[f"{cell}-{layers}-{bidirectional}-{pool}"] = weights_above_gradients(loss, weights, order)
    np.savez_compressed(FIXTURE.with_name("classifier.npz"), **arrays)


if __name__ == "__main__":
    main()
