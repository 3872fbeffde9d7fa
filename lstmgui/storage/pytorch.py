"""A model's weights, named and laid out as PyTorch wants them."""

from pathlib import Path

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.storage import tensor_file
from lstmgui.training.run import Run


def torch_weights(model: Model) -> dict[str, Array]:
    weights, order = model.weights, model.cell.torch_order

    def converted(tensor: Array) -> Array:
        blocks = np.split(tensor.T, len(order))
        return np.concatenate([blocks[block] for block in order])

    bias = weights["cell.0.b"]
    return {
        "embedding.weight": weights["embedding.W"],
        "rnn.weight_ih_l0": converted(weights["cell.0.Wx"]),
        "rnn.weight_hh_l0": converted(weights["cell.0.Wh"]),
        "rnn.bias_ih_l0": converted(bias),
        "rnn.bias_hh_l0": converted(weights.get("cell.0.bh", np.zeros_like(bias))),
        "output.weight": weights["affine.W"].T,
        "output.bias": weights["affine.b"],
    }


def export_pytorch(path: Path, run: Run) -> None:
    description = {
        "module": run.model.cell.torch_module,
        "tokenizer": run.material.tokenizer,
        "vocabulary": list(run.material.vocabulary.tokens),
    }
    tensor_file.write(path, torch_weights(run.model), description)
