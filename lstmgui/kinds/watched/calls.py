"""What was recorded of a module, in PyTorch's names and order, and as bytes. Nothing here needs PyTorch."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
import numpy as np
import safetensors.numpy

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array

Arrays = dict[str, Array]
Size = Annotated[int, msgspec.Meta(ge=1)]
Mode = Literal["LSTM", "GRU", "RNN_TANH", "RNN_RELU"]
GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


class Architecture(msgspec.Struct, frozen=True):
    """The arguments that the module was made with."""

    mode: Mode
    input_size: Size
    hidden_size: Size
    num_layers: Annotated[int, msgspec.Meta(ge=1, le=100)]
    bias: bool
    bidirectional: bool

    @property
    def class_name(self) -> str:
        return self.mode.partition("_")[0]

    @property
    def states(self) -> tuple[str, ...]:
        return ("h", "c") if self.mode == "LSTM" else ("h",)

    @property
    def directions(self) -> int:
        return 2 if self.bidirectional else 1

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        H = self.hidden_size
        rows = GATES[self.mode] * H
        shapes: dict[str, tuple[int, ...]] = {}
        for k in range(self.num_layers):
            width = self.directions * H if k else self.input_size
            for suffix in (f"l{k}", f"l{k}_reverse")[: self.directions]:
                shapes |= {f"weight_ih_{suffix}": (rows, width), f"weight_hh_{suffix}": (rows, H)}
                if self.bias:
                    shapes |= {f"bias_ih_{suffix}": (rows,), f"bias_hh_{suffix}": (rows,)}
        return shapes

    def input_shapes(self, N: int, T: int) -> dict[str, tuple[int, ...]]:
        return {"input": (N, T, self.input_size)} | {f"{z}_0": self._state_shape(N) for z in self.states}

    def output_shapes(self, N: int, T: int) -> dict[str, tuple[int, ...]]:
        output = (N, T, self.directions * self.hidden_size)
        return {"output": output} | {f"{z}_n": self._state_shape(N) for z in self.states}

    def _state_shape(self, N: int) -> tuple[int, ...]:
        return self.num_layers * self.directions, N, self.hidden_size


@dataclass(frozen=True, eq=False)
class Call:
    """One call of the module. A sequence has its rows first, and zeros at the padding."""

    lengths: Array  # (N,)
    weights: Arrays
    inputs: Arrays  # input, h_0 and c_0
    outputs: Arrays  # output, h_n and c_n
    arriving: Arrays  # the gradients that reached those of the outputs that got any
    gradients: Arrays  # autograd's, of the weights and the inputs; empty without a backward pass
    labels: Sequence[Sequence[str]] = ()  # for each row, one for each of its timesteps

    @property
    def N(self) -> int:
        return len(self.lengths)

    @property
    def T(self) -> int:
        return int(self.inputs["input"].shape[1])

    @property
    def dtype(self) -> np.dtype:
        return self.inputs["input"].dtype

    @property
    def read(self) -> Array:
        """(N,T) False at the padding."""
        return np.arange(self.T) < self.lengths[:, None]


class _CallEntry(msgspec.Struct):
    weights_of: Annotated[int, msgspec.Meta(ge=0)]  # the first call that had these weights
    labels: list[list[str]]


class _Contents(msgspec.Struct):
    module: Architecture
    calls: Annotated[list[_CallEntry], msgspec.Meta(min_length=1)]


def as_bytes(module: Architecture, calls: Sequence[Call]) -> bytes:
    """Safetensors. Calls that share their weights store them once."""
    tensors: Arrays = {}
    entries = []
    first_with: dict[int, int] = {}
    for number, call in enumerate(calls):
        weights_of = first_with.setdefault(id(call.weights), number)
        entries.append(_CallEntry(weights_of, [list(row) for row in call.labels]))
        tensors[f"{number}.lengths"] = call.lengths
        groups = {
            "weights": call.weights if weights_of == number else {},
            "inputs": call.inputs,
            "outputs": call.outputs,
            "arriving": call.arriving,
            "gradients": call.gradients,
        }
        for group, arrays in groups.items():
            tensors |= {f"{number}.{group}.{name}": array for name, array in arrays.items()}
    contents = json.dumps(msgspec.to_builtins(_Contents(module, entries)))
    tensors["contents"] = np.frombuffer(contents.encode(), np.uint8)
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in tensors.items()})


def from_bytes(data: bytes) -> tuple[Architecture, tuple[Call, ...]]:
    try:
        tensors = safetensors.numpy.load(data)
        contents = msgspec.convert(json.loads(tensors["contents"].tobytes()), _Contents)
        calls = tuple(
            _call(tensors, contents.module, number, entry) for number, entry in enumerate(contents.calls)
        )
    except (safetensors.SafetensorError, msgspec.ValidationError, LookupError, ValueError) as error:
        raise damaged() from error
    return contents.module, calls


def damaged() -> UserError:
    return UserError(tr("The recording in this file is damaged. Watch the module again, and save it anew."))


def _call(tensors: Arrays, module: Architecture, number: int, entry: _CallEntry) -> Call:
    """Raises LookupError or ValueError unless all its arrays are there, and fit together."""
    sequence = tensors[f"{number}.inputs.input"]
    N, T, _ = sequence.shape

    def group(prefix: str, shapes: dict[str, tuple[int, ...]]) -> Arrays:
        arrays = {name: tensors[f"{prefix}.{name}"] for name in shapes}
        if any((arrays[name].shape, arrays[name].dtype) != (shapes[name], sequence.dtype) for name in shapes):
            raise ValueError(prefix)
        return arrays

    lengths = tensors[f"{number}.lengths"]
    if lengths.shape != (N,) or lengths.dtype.kind != "i" or lengths.min() < 1 or lengths.max() > T:
        raise ValueError("lengths")
    if entry.labels and [len(row) for row in entry.labels] != lengths.tolist():
        raise ValueError("labels")
    weights = module.weight_shapes()
    inputs = module.input_shapes(N, T)
    outputs = module.output_shapes(N, T)
    reached = {name: shape for name, shape in outputs.items() if f"{number}.arriving.{name}" in tensors}
    return Call(
        lengths,
        group(f"{entry.weights_of}.weights", weights),
        group(f"{number}.inputs", inputs),
        group(f"{number}.outputs", outputs),
        group(f"{number}.arriving", reached),
        group(f"{number}.gradients", weights | inputs if reached else {}),
        entry.labels,
    )
