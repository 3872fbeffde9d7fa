"""A recorded call as a model and a batch of ours."""

import numpy as np

from lstmgui.data.settings import Settings
from lstmgui.equations.definition import Definition
from lstmgui.kinds.watched.calls import Architecture, Arrays, Call
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block, Network
from lstmgui.nn.networks.replay import first_state, last_gradient

NETWORK = "replay"
RELU_RNN = Definition(
    "RNN (relu)",
    states=("h",),
    weights=(("Wx", "E H"), ("Wh", "H H"), ("b", "H")),
    forward="a = x @ Wx + h_prev @ Wh + b\nh = relu(a)\n",
)
CELLS: dict[str, str | Definition] = {"LSTM": "lstm", "GRU": "gru", "RNN_TANH": "rnn", "RNN_RELU": RELU_RNN}


def settings_for(module: Architecture, call: Call) -> Settings:
    return Settings(
        network=NETWORK,
        cell=CELLS[module.mode],
        H=module.hidden_size,
        layers=module.num_layers,
        bidirectional=module.bidirectional,
        N=call.N,
        T=call.T,
        dtype=call.dtype.name,
        clip=0.0,
        valid_fraction=0.0,
    )


def our_weights(settings: Settings, theirs: Arrays, are_gradients: bool = False) -> Arrays:
    """From PyTorch's weights, or their gradients. Biases that the module lacks are left out."""
    network = settings.training_network
    order = np.argsort(settings.cell_layer.torch_order or (0,))

    def converted(name: str) -> Array:
        blocks = np.split(theirs[name], len(order))
        return np.ascontiguousarray(np.concatenate([blocks[block] for block in order]).T)

    ours = {}
    for cell in network.cells:
        suffix = f"l{network.layer_of(cell)}" + ("_reverse" if cell.backwards else "")
        ours[cell.weights["Wx"]] = converted(f"weight_ih_{suffix}")
        ours[cell.weights["Wh"]] = converted(f"weight_hh_{suffix}")
        if f"bias_ih_{suffix}" not in theirs:
            continue
        ours[cell.weights["b"]] = converted(f"bias_ih_{suffix}")
        if "bh" in cell.weights:
            ours[cell.weights["bh"]] = converted(f"bias_hh_{suffix}")
        elif not are_gradients:  # b is the sum of the two, so its gradient is that of either
            ours[cell.weights["b"]] += converted(f"bias_hh_{suffix}")
    return ours


def top_cells(network: Network) -> list[Block]:
    top = network.layer_of(network.cells[-1])
    return [cell for cell in network.cells if network.layer_of(cell) == top]


def batch_for(network: Network, call: Call) -> Batch:
    """The network's cells come in the order of PyTorch's h_n: by layer, and forward before reverse."""
    arriving = {name: np.zeros_like(output) for name, output in call.outputs.items()}
    arriving |= {name: gradient.copy() for name, gradient in call.arriving.items()}
    rows = np.arange(call.N)
    H = call.outputs["h_n"].shape[-1]
    tops = top_cells(network)
    more = {"read": call.read}
    scored = np.zeros((call.N, call.T), bool)
    for place, cell in enumerate(network.cells):
        last_steps = np.zeros(call.N, int) if cell.backwards else call.lengths - 1
        if cell in tops:  # its h_n is the output at its last step, so the gradient enters there
            start = tops.index(cell) * H
            arriving["output"][rows, last_steps, start : start + H] += arriving["h_n"][place]
            arriving["h_n"][place] = 0
        for z in cell.layer.states:
            more[first_state(cell.name, z)] = call.inputs[f"{z}_0"][place]
            more[last_gradient(cell.name, z)] = arriving[f"{z}_n"][place]
            scored[rows, last_steps] |= arriving[f"{z}_n"][place].any(axis=1)
    scored |= arriving["output"].any(axis=2)
    return Batch(call.inputs["input"], arriving["output"], scored, more)
