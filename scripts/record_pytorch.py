"""Store PyTorch's float64 results for tests/nn/. Needs the `compare` extra.

python scripts/record_pytorch.py
"""

from itertools import product
from pathlib import Path

import numpy as np
import torch

FIXTURE = Path(__file__).resolve().parents[1] / "tests" / "nn" / "fixtures" / "pytorch.npz"
N, T, E, H, V = 3, 4, 2, 5, 11
ITERATIONS = 6
LAYERS, WIDTH = 4, 3  # of the stacks, where E = H
RATES = {"sgd": 0.5, "adam": 0.02, "book-adam": 0.02}
# Each module, with which of its blocks of gates comes first, second... here. Nothing is taken from lstmgui,
# so that a mistake there cannot reach the expected results.
MODULES = {
    "lstm": (torch.nn.LSTM, [1, 2, 0, 3]),
    "rnn": (torch.nn.RNN, [0]),
    "gru": (torch.nn.GRU, [0, 1, 2]),
}
SYMBOLS = {"weight_ih": "Wx", "weight_hh": "Wh", "bias_ih": "b", "bias_hh": "bh"}
Arrays = dict[str, np.ndarray]


def in_book_layout(name: str, tensor: torch.Tensor, order: list[int]) -> np.ndarray:
    array = tensor.detach().numpy()
    if name.startswith("cell."):
        array = array.reshape(len(order), -1)[order].reshape(array.shape)
    return (array if name == "embedding.W" else array.T).copy()


def weights_of(cells: torch.nn.RNNBase, first_layer: int = 0) -> dict[str, torch.Tensor]:
    """By their names in a model file, and in its order. Only a GRU has a second bias."""
    weights = {}
    for name, weight in cells.named_parameters():  # such as weight_ih_l0 or bias_hh_l1_reverse
        kind, _, place = name.removesuffix("_reverse").rpartition("_l")
        block = f"cell.{first_layer + int(place)}"
        if name.endswith("_reverse"):
            block += ".reverse"
        if SYMBOLS[kind] == "bh" and not isinstance(cells, torch.nn.GRU):
            weight.requires_grad_(False).zero_()
        else:
            weights[f"{block}.{SYMBOLS[kind]}"] = weight
    return weights


def weights_above_gradients(
    loss: torch.Tensor, weights: dict[str, torch.Tensor], order: list[int]
) -> np.ndarray:
    """Two rows, with the loss in front of each."""
    columns = [np.full((2, 1), loss.item())]
    for name, weight in weights.items():
        name = name.removeprefix("encoder.").removeprefix("decoder.")
        columns.append(
            np.stack([in_book_layout(name, part, order).ravel() for part in (weight, weight.grad)])
        )
    return np.hstack(columns)


class Network(torch.nn.Module):
    """Always the same weights and state for the same cell."""

    def __init__(self, cell: str) -> None:
        super().__init__()
        torch.manual_seed(0)
        module, self.order = MODULES[cell]
        self.embedding = torch.nn.Embedding(V, E)
        self.cell = module(E, H, batch_first=True)
        self.affine = torch.nn.Linear(H, V)
        self.state = {name: torch.rand(1, N, H) * 2 - 1 for name in ("hc" if cell == "lstm" else "h")}
        self.trained = {
            "embedding.W": self.embedding.weight,
            **weights_of(self.cell),
            "affine.W": self.affine.weight,
            "affine.b": self.affine.bias,
        }

    def backpropagate(self, xs: np.ndarray, ts: np.ndarray, scored: np.ndarray) -> float:
        state = tuple(self.state.values())
        hs, last = self.cell(self.embedding(torch.tensor(xs)), state if len(state) > 1 else state[0])
        last = last if len(state) > 1 else (last,)
        self.state = {name: value.detach() for name, value in zip(self.state, last, strict=True)}
        loss = torch.nn.functional.cross_entropy(self.affine(hs)[scored], torch.tensor(ts[scored]))
        self.zero_grad()
        loss.backward()
        return loss.item()

    def in_book_layout(self, gradients: bool = False) -> Arrays:
        return {
            name: in_book_layout(name, W.grad if gradients else W, self.order)
            for name, W in self.trained.items()
        }

    def carried(self) -> Arrays:
        return {f"cell.0.{name}": value[0].numpy() for name, value in self.state.items()}


def train(cell: str, optimizer: str, given: Arrays, clip: float) -> tuple[Arrays, list[float]]:
    """The weights after all the batches, and each gradient norm before clipping."""
    network, norms = Network(cell), []
    weights = list(network.trained.values())
    rule = (torch.optim.SGD if optimizer == "sgd" else torch.optim.Adam)(weights, lr=RATES[optimizer])
    for k, (xs, ts) in enumerate(zip(given["xs"], given["ts"], strict=True), 1):
        if optimizer == "book-adam":  # PyTorch adds its constant after the bias correction
            rule.param_groups[0]["eps"] = 1e-7 / (1 - 0.999**k) ** 0.5
        network.backpropagate(xs, ts, np.ones((N, T), bool))
        norms.append(torch.nn.utils.get_total_norm([weight.grad for weight in weights]).item())
        # clip_grad_norm_ would add 1e-6 to the norm.
        for weight in weights:
            weight.grad *= min(1, clip / norms[-1])
        rule.step()
    return network.in_book_layout(), norms


def stack(
    cell: str, given: Arrays, layers: int, dropout: bool, tie: bool
) -> tuple[Arrays, Arrays, np.ndarray]:
    """The weights; the first state; and the loss, then the gradients and the last state in order of name."""
    torch.manual_seed(0)
    module, order = MODULES[cell]
    embedding, affine = torch.nn.Embedding(V, WIDTH), torch.nn.Linear(WIDTH, V)
    weights = {"embedding.W": embedding.weight, "affine.W": affine.weight, "affine.b": affine.bias}
    if tie:
        affine.weight = embedding.weight
        del weights["affine.W"]
    masks = torch.tensor(given["masks"]) if dropout else torch.ones(LAYERS + 1)
    x, first, last = embedding(torch.tensor(given["xs"])) * masks[0], {}, {}
    for k in range(layers):
        layer = module(WIDTH, WIDTH, batch_first=True)
        weights |= weights_of(layer, first_layer=k)
        state = {
            f"cell.{k}.{name}": torch.rand(1, N, WIDTH) * 2 - 1 for name in ("hc" if cell == "lstm" else "h")
        }
        x, after = layer(x, tuple(state.values()) if cell == "lstm" else state[f"cell.{k}.h"])
        x = x * masks[k + 1]
        first |= {name: value[0].numpy() for name, value in state.items()}
        last |= {name: value.detach().numpy() for name, value in zip(state, after, strict=True)}
    loss = torch.nn.functional.cross_entropy(affine(x).flatten(0, 1), torch.tensor(given["ts"]).flatten())
    loss.backward()
    results = last | {name: in_book_layout(name, weight.grad, order) for name, weight in weights.items()}
    flat = np.concatenate([[loss.item()], *(results[name].ravel() for name in sorted(results))])
    return {name: in_book_layout(name, weight, order) for name, weight in weights.items()}, first, flat


def record_stacks() -> dict[str, dict]:
    random = np.random.default_rng(1)
    xs, ts = random.integers(V, size=(2, N, T))
    given = {"xs": xs, "ts": ts, "masks": (random.random((LAYERS + 1, N, T, WIDTH)) >= 0.25) / 0.75}
    folders: dict[str, dict] = {"stacks": given}
    for cell in MODULES:
        # A lower stack has the first of these layers.
        folders[f"stacks/{cell}/weights"], folders[f"stacks/{cell}/state"], _ = stack(
            cell, given, LAYERS, False, False
        )
        folders[f"stacks/{cell}/results"] = {
            f"{layers}-{dropout}-{tie}": stack(cell, given, layers, dropout, tie)[2]
            for layers, dropout, tie in product(range(1, LAYERS + 1), (False, True), (False, True))
        }
    return folders


def record() -> dict[str, dict]:
    random = np.random.default_rng(0)
    xs, ts = random.integers(V, size=(2, ITERATIONS, N, T))
    given = {"xs": xs, "ts": ts, "scored": random.random((N, T)) < 0.5}
    folders: dict[str, dict] = {"given": given}
    for cell in MODULES:
        folders[f"{cell}/weights"] = Network(cell).in_book_layout()
        folders[f"{cell}/state"] = Network(cell).carried()
        for counted, scored in {"all": np.ones((N, T), bool), "some": given["scored"]}.items():
            network = Network(cell)
            folders[f"{cell}/{counted}"] = {"loss": network.backpropagate(xs[0], ts[0], scored)}
            folders[f"{cell}/{counted}/gradients"] = network.in_book_layout(gradients=True)
            folders[f"{cell}/{counted}/state"] = network.carried()
        for optimizer, lr in RATES.items():
            clip = float(np.median(train(cell, optimizer, given, np.inf)[1]))  # clips some steps, not all
            folders[f"{cell}/{optimizer}/weights"], norms = train(cell, optimizer, given, clip)
            folders[f"{cell}/{optimizer}"] = {"lr": lr, "clip": clip, "norms": norms}
    return folders | record_stacks()


def main() -> None:
    torch.set_default_dtype(torch.float64)
    arrays = {f"{folder}/{name}": value for folder, part in record().items() for name, value in part.items()}
    np.savez_compressed(FIXTURE, **arrays)
    print(f"Wrote {len(arrays)} arrays from PyTorch {torch.__version__} to {FIXTURE}")


if __name__ == "__main__":
    main()
