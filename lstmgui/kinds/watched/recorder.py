"""The hooks that record a PyTorch module's calls."""

from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence
from torch.utils.hooks import RemovableHandle

from lstmgui.kinds.watched.autograd import gradients_of
from lstmgui.kinds.watched.calls import Architecture, Arrays, Call
from lstmgui.kinds.watched.refusals import check_call, check_module, check_recording
from lstmgui.nn.functions import Array

Steps: TypeAlias = Tensor | PackedSequence


class TensorLayout:
    """How one call's tensors lie, and how to turn them into arrays with the rows first."""

    def __init__(self, module: nn.RNNBase, sequence: Steps) -> None:
        self._batch_first = module.batch_first
        self._packing = sequence[1:] if isinstance(sequence, PackedSequence) else None
        self._unbatched = self._packing is None and sequence.data.dim() == 2
        # NumPy lacks bfloat16, so half precision is replayed in single.
        self._dtype = torch.float64 if sequence.data.dtype == torch.float64 else torch.float32
        if isinstance(sequence, PackedSequence):
            self.lengths = pad_packed_sequence(sequence)[1].numpy()
        else:
            N, T, _ = self._rows_first(sequence).shape
            self.lengths = np.full(N, T)

    def _rows_first(self, steps: Tensor) -> Tensor:
        if self._packing:
            return pad_packed_sequence(PackedSequence(steps, *self._packing), batch_first=True)[0]
        if self._unbatched:
            return steps[None]
        return steps if self._batch_first else steps.transpose(0, 1)

    def copy(self, tensor: Tensor) -> Array:
        return tensor.detach().to("cpu", self._dtype).numpy().copy()

    def array(self, name: str, tensor: Tensor) -> Array:
        """`name` is PyTorch's, such as "output" or "h_n"."""
        tensor = tensor.detach()
        if name in ("input", "output"):
            return self.copy(self._rows_first(tensor))
        return self.copy(tensor[:, None] if self._unbatched else tensor)


class CallRecorder:
    def __init__(self, module: nn.RNNBase) -> None:
        check_module(module)
        self._module = module
        self.architecture = Architecture(
            module.mode,
            int(module.input_size),
            int(module.hidden_size),
            int(module.num_layers),
            bool(module.bias),
            bool(module.bidirectional),
        )
        self.calls: list[Call] = []
        self._bytes = 0
        self._hooks: list[RemovableHandle] = []

    def start(self) -> None:
        # First, so that it sees the outputs before any other hook has changed them.
        self._hooks.append(self._module.register_forward_hook(self._record, prepend=True, with_kwargs=True))

    def stop(self) -> None:
        while self._hooks:
            self._hooks.pop().remove()

    def finished_calls(self) -> tuple[Call, ...]:
        """With PyTorch's own gradients."""
        return tuple(replace(call, gradients=gradients_of(self.architecture, call)) for call in self.calls)

    def _record(self, module: nn.RNNBase, args: tuple, keywords: dict[str, Any], result: tuple) -> tuple:
        given = dict(zip(("input", "hx"), args, strict=False)) | keywords
        layout = TensorLayout(module, given["input"])
        check_call(module, len(layout.lengths), int(layout.lengths.max(initial=0)))
        steps, last = result
        # A hook on a view is lost if the model then changes the view in place. On a copy it is not.
        outputs = {name: tensor.clone() for name, tensor in self._named("output", steps, "n", last).items()}
        call = self._call(layout, self._named("input", given["input"], "0", given.get("hx")), outputs)
        self._keep(call)
        for name, tensor in outputs.items():
            if tensor.requires_grad:
                self._hooks.append(tensor.register_hook(partial(_note_gradient, call, layout, name)))
        output, *states = outputs.values()
        if isinstance(steps, PackedSequence):
            output = steps._replace(data=output)
        return output, tuple(states) if isinstance(last, tuple) else states[0]

    def _named(self, name: str, steps: Steps, suffix: str, states: Any) -> dict[str, Tensor]:
        """A sequence and its states, by names such as "input", "h_0" and "c_0"."""
        tensors = {name: steps.data if isinstance(steps, PackedSequence) else steps}
        if states is None:
            return tensors
        each = [states] if isinstance(states, Tensor) else states
        return tensors | {
            f"{z}_{suffix}": state for z, state in zip(self.architecture.states, each, strict=True)
        }

    def _call(self, layout: TensorLayout, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Call:
        given = {name: layout.array(name, tensor) for name, tensor in inputs.items()}
        made = {name: layout.array(name, tensor) for name, tensor in outputs.items()}
        zeros = {f"{z}_0": np.zeros_like(made[f"{z}_n"]) for z in self.architecture.states}
        return Call(layout.lengths, self._weights(layout), zeros | given, made, arriving={}, gradients={})

    def _weights(self, layout: TensorLayout) -> Arrays:
        """The very tensors that the call used. Asking by name would run a parametrization once more."""
        tensors = zip(self._module._flat_weights_names, self._module._flat_weights, strict=True)
        return {name: layout.copy(tensor) for name, tensor in tensors}

    def _keep(self, call: Call) -> None:
        arrays = [*call.inputs.values(), *call.outputs.values(), *call.weights.values()]
        size = 2 * sum(array.nbytes for array in arrays)  # each may get a gradient
        if self.calls and _are_equal(call.weights, self.calls[-1].weights):
            call = replace(call, weights=self.calls[-1].weights)
            size -= sum(weight.nbytes for weight in call.weights.values())
        check_recording(len(self.calls) + 1, self._bytes + size)
        self._bytes += size
        self.calls.append(call)


def _note_gradient(call: Call, layout: TensorLayout, name: str, gradient: Tensor | None) -> None:
    """Several backward passes add up, as they do in a weight's `grad`."""
    if gradient is not None:
        call.arriving[name] = call.arriving.get(name, 0) + layout.array(name, gradient)


def _are_equal(these: Arrays, those: Arrays) -> bool:
    return all(
        array.dtype == those[name].dtype and np.array_equal(array, those[name])
        for name, array in these.items()
    )
