"""A model's weights, named and laid out as PyTorch wants them."""

from pathlib import Path

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.storage import tensor_file
from lstmgui.training.run import Run

TORCH_NAMES = {"Wx": "weight_ih", "Wh": "weight_hh", "b": "bias_ih", "bh": "bias_hh"}


def torch_weights(model: Model) -> dict[str, Array]:
    weights, order = model.weights, model.cell.torch_order

    def converted(tensor: Array) -> Array:
        blocks = np.split(tensor.T, len(order))
        return np.concatenate([blocks[block] for block in order])

    tensors = {
        "embedding.weight": weights["embedding.W"],
        "output.weight": weights["embedding.W"] if model.specification.tie else weights["affine.W"].T,
        "output.bias": weights["affine.b"],
    }
    for k, block in enumerate(model.network.cells):
        own = model.weights_of(block)
        own.setdefault("bh", np.zeros_like(own["b"]))
        tensors |= {f"rnn.{theirs}_l{k}": converted(own[ours]) for ours, theirs in TORCH_NAMES.items()}
    return tensors


def export_pytorch(path: Path, run: Run) -> None:
    description = {
        "module": run.model.cell.torch_module,
        "layers": run.settings.layers,
        "tied": run.settings.tie,
        "tokenizer": run.material.tokenizer,
        "vocabulary": list(run.material.vocabulary.tokens),
    }
    tensor_file.write(path, torch_weights(run.model), description)
