"""PyTorch's own gradients for one call, to hold the replay against.

A weight's `grad` cannot serve: it adds up all the calls, and any other use, such as a penalty in the loss.
So the call runs once more, on copies.
"""

import torch
from torch import nn
from torch.func import functional_call
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from lstmgui.kinds.watched.calls import Architecture, Arrays, Call


def gradients_of(module: Architecture, call: Call) -> Arrays:
    if not call.arriving:
        return {}
    with torch.inference_mode(False), torch.enable_grad(), torch.autocast("cpu", enabled=False):
        arrays = call.weights | call.inputs
        leaves = {name: torch.tensor(array, device="cpu").requires_grad_() for name, array in arrays.items()}
        outputs = _run(module, call, leaves)
        gradients = torch.autograd.grad(
            [outputs[name] for name in call.arriving],
            list(leaves.values()),
            [torch.from_numpy(gradient) for gradient in call.arriving.values()],
            materialize_grads=True,
        )
    return {name: gradient.detach().numpy() for name, gradient in zip(leaves, gradients, strict=True)}


def _run(module: Architecture, call: Call, leaves: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    weights = {name: leaves[name] for name in call.weights}
    lengths = torch.from_numpy(call.lengths)
    packed = pack_padded_sequence(leaves["input"], lengths, batch_first=True, enforce_sorted=False)
    if module.mode == "LSTM":
        steps, (h_n, c_n) = functional_call(_twin(module), weights, (packed, (leaves["h_0"], leaves["c_0"])))
        last = {"h_n": h_n, "c_n": c_n}
    else:
        steps, h_n = functional_call(_twin(module), weights, (packed, leaves["h_0"]))
        last = {"h_n": h_n}
    return {"output": pad_packed_sequence(steps, batch_first=True)[0], **last}


def _twin(module: Architecture) -> nn.RNNBase:
    """On the meta device it has no weights, so it takes none of the user's random numbers."""
    relu = {"nonlinearity": "relu"} if module.mode == "RNN_RELU" else {}
    return getattr(nn, module.class_name)(
        module.input_size,
        module.hidden_size,
        module.num_layers,
        bias=module.bias,
        bidirectional=module.bidirectional,
        device="meta",
        **relu,
    )
