"""A model's weights, named and laid out as PyTorch wants them."""

from pathlib import Path

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.storage import tensor_file
from lstmgui.training.run import Run

TORCH_NAMES = {"Wx": "weight_ih", "Wh": "weight_hh", "b": "bias_ih", "bh": "bias_hh"}


def torch_weights(model: Model) -> dict[str, Array]:
    weights = model.weights
    order = model.cell.torch_order

    def converted(tensor: Array) -> Array:
        blocks = np.split(tensor.T, len(order))
        return np.concatenate([blocks[block] for block in order])

    tensors = {
        "output.weight": weights["affine.W"].T if "affine.W" in weights else weights["embedding.W"],
        "output.bias": weights["affine.b"],
    }
    for phase in model.network.phases:
        if not phase.cells:
            continue
        side = phase.cells[0].name.removesuffix("cell.0")  # "encoder.", "decoder." or nothing
        if f"{side}embedding.W" in weights:
            tensors[f"{side}embedding.weight"] = weights[f"{side}embedding.W"]
        for block in phase.cells:
            k = model.network.layer_of(block)
            suffix = f"l{k}_reverse" if block.backwards else f"l{k}"
            own = model.weights_of(block)
            own.setdefault("bh", np.zeros_like(own["b"]))
            tensors |= {
                f"{side}rnn.{theirs}_{suffix}": converted(own[ours]) for ours, theirs in TORCH_NAMES.items()
            }
    return tensors


def export_pytorch(path: Path, run: Run) -> None:
    run.material.kind.check_learns()
    if not run.model.cell.torch_module:
        raise UserError(
            tr(
                "PyTorch has no module like the cell “{cell}”. The model's own file is safetensors: "
                "read the weights from that.",
                cell=tr(run.model.cell.title),
            )
        )
    description = {"module": run.model.cell.torch_module, "layers": run.settings.layers}
    description |= run.material.codec.exported(run.settings)
    tensor_file.write(path, torch_weights(run.model), description)
