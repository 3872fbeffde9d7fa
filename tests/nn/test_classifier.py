"""Every wiring of the classifier, on rows of uneven lengths."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from lstmgui.equations.cells import AnyCellSpecification
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.dropout import without_dropout
from lstmgui.nn.fast import buffer_bytes
from lstmgui.nn.interpreter import Recording, backward, forward
from lstmgui.nn.model import Model
from lstmgui.nn.network import BATCH, Link, Network, Phase
from lstmgui.nn.networks.stack import recurrent_layers
from lstmgui.storage.pytorch import torch_weights
from tests.nn.cases import (
    assert_agrees_with_record,
    assert_close,
    by_engine,
    by_textbook,
    case,
    central_differences,
)
from tests.nn.other_networks import C, D
from tests.support import peak_bytes

WIRINGS = [
    {"cell": cell, "layers": layers, "bidirectional": bidirectional, "pool": pool}
    for cell, layers, bidirectional, pool in product(BUILT_IN_CELLS, (1, 2), (False, True), ("last", "mean"))
]
BOTH_WAYS = {"cell": "lstm", "layers": 2, "bidirectional": True, "pool": "last"}
OTHERS = [
    BOTH_WAYS | {"dropout": 0.3},
    BOTH_WAYS | {"dropout": 0.3, "pool": "mean", "embedding": False, "cell": "rnn", "layers": 3},
    BOTH_WAYS | {"cell": "leaky"},
]


def name_of(wiring):
    return "-".join(map(str, wiring.values()))


@pytest.mark.usefixtures("other_networks")
@pytest.mark.parametrize(
    "wiring",
    [*OTHERS[1:], *(pytest.param(each, marks=pytest.mark.slow) for each in (*WIRINGS, OTHERS[0]))],
    ids=name_of,
)
def test_gradients_agree_with_central_differences(wiring):
    given = case(network="classifier", N=3, T=3, E=2, H=2, V=3, **wiring)
    assert_close(by_textbook(*given)[1], central_differences(*given), 1e-6, floor=1e-10)


@pytest.mark.usefixtures("other_networks")
@pytest.mark.parametrize("wiring", [*WIRINGS, *OTHERS], ids=name_of)
def test_the_engine_agrees_with_the_textbook(wiring):
    given = case(network="classifier", N=4, **wiring)
    loss, gradients, state = by_textbook(*given)
    fast = by_engine(*given)
    assert fast[0] == pytest.approx(loss, rel=1e-13)
    assert_close(fast[1], gradients, 1e-12)
    for name, last in state.items():  # only the first row has no padding, after which a state means nothing
        np.testing.assert_allclose(fast[2][name][0], last[0], 1e-11)


@pytest.mark.parametrize("route", [by_textbook, by_engine])
@pytest.mark.parametrize("pool", ["last", "mean"])
def test_a_batch_is_the_mean_of_its_rows_without_their_padding(route, pool):
    model, batch, _ = case(network="classifier", N=3, **BOTH_WAYS | {"pool": pool})
    alone = []
    for row, length in enumerate(batch["read"].sum(axis=1)):
        one = batch.take(slice(row, row + 1))
        one = one.with_arrays({name: one[name][:, :length] for name in ("xs", "read")})
        alone.append(route(model, one, model.zero_state(1)))
    loss, gradients, _ = route(model, batch, model.zero_state(3))
    assert loss == pytest.approx(np.mean([each[0] for each in alone]), rel=1e-13)
    assert_close(
        gradients, {name: np.mean([each[1][name] for each in alone], 0) for name in gradients}, 1e-12
    )


def test_the_reverse_cell_is_the_forward_cell_on_the_row_turned_round():
    model, batch, _ = case("lstm", network="classifier", N=1, bidirectional=True)
    for symbol in ("Wx", "Wh", "b"):
        model.weights[f"cell.0.reverse.{symbol}"] = model.weights[f"cell.0.{symbol}"]
    steps = Recording(model, batch, model.zero_state(1)).steps["cell.0.reverse"]
    turned = Recording(model, replace(batch, xs=batch.xs[:, ::-1]), model.zero_state(1)).steps["cell.0"]
    np.testing.assert_allclose([s.h for s in steps], [s.h for s in turned][::-1], 1e-13)


@pytest.mark.parametrize("wiring", WIRINGS, ids=name_of)
def test_loss_and_gradients_agree_with_pytorch(wiring):
    """As stored by scripts/record_classifier.py."""
    with np.load(Path(__file__).parent / "fixtures" / "classifier.npz") as arrays:
        read = np.arange(4) < arrays["lengths"][:, None]
        batch = Batch(arrays["xs"], arrays["ts"][:, None], None, {"read": read})
        stored = arrays[name_of(wiring)]
    specification = AnyCellSpecification("classifier", H=3, embedding=False, **wiring)
    assert_agrees_with_record(specification, {"D": 2, "C": 4}, batch, stored)


@pytest.mark.slow
@pytest.mark.parametrize("embedding", [True, False])
@pytest.mark.parametrize("wiring", WIRINGS, ids=name_of)
def test_pytorch_itself_agrees_on_the_exported_weights(wiring, embedding):
    torch = pytest.importorskip("torch")
    from tests.nn.torch_classifier import Classifier

    given = case(network="classifier", N=4, E=D, H=3, V=7, carried=False, embedding=embedding, **wiring)
    model, batch, _ = given
    shape = {name: wiring[name] for name in ("layers", "bidirectional", "pool")}
    peer = Classifier(model.cell.torch_module, D, 3, C, **shape, V=7 if embedding else None).double()
    peer.load_state_dict({name: torch.tensor(W) for name, W in torch_weights(model).items()})
    theirs = peer(
        torch.tensor(batch.xs), torch.tensor(batch["read"].sum(1)), torch.tensor(batch.ts[:, 0]).long()
    )
    theirs.backward()
    loss, gradients, _ = by_engine(*given)
    assert loss == pytest.approx(theirs.item(), rel=1e-12)
    ours = torch_weights(replace(model, weights=gradients))
    for name, W in peer.named_parameters():
        if "bias_hh" not in name or wiring["cell"] == "gru":
            np.testing.assert_allclose(ours[name], W.grad, 1e-9, 1e-13, err_msg=name)


@pytest.mark.parametrize("pool", ["last", "mean"])
def test_the_estimate_of_memory_is_above_the_peak_and_near_it(pool):
    sizes = {"N": 32, "T": 40, "E": 24, "H": 64, "V": 30}
    given = case(dtype="float32", network="classifier", **sizes, **BOTH_WAYS | {"pool": pool})
    peak = peak_bytes(lambda: given.engine().backpropagate(*given))
    assert peak <= buffer_bytes(given.model.network, sizes | {"C": C}, 4) <= 2 * peak


def test_the_layers_run_alone_from_given_states_with_gradients_from_outside():
    """With no pooling and no loss. Here the loss is Σ h ⊙ dh_out at the top, and its gradient is checked."""

    whole, batch, state = case(network="classifier", N=3, T=4, H=2, embedding=False, **BOTH_WAYS)
    blocks, tops = recurrent_layers(whole.specification, Link(BATCH, "xs"), "D", both_ways=True)

    class Layers(Model):
        network = without_dropout(Network((Phase(tuple(blocks), mask="read"),)))

    model = Layers(whole.specification, whole.weights)
    random = np.random.default_rng(0)
    outside = {top.name: random.standard_normal((3, 4, 2)) * batch["read"][:, :, None] for top in tops}

    def arriving(block, t, name, value):
        return outside[block][:, t] if name == "dh_out" and block in outside else value

    def loss_from(first):
        steps = forward(model, batch, first)
        return sum((s.h * outside[block.name][:, t]).sum() for block, t, s in steps if block.name in outside)

    steps = {(block.name, t): s for block, t, s in forward(model, batch, state, arriving)}
    list(backward(model.network, batch, lambda block, t: steps[block.name, t]))
    for row, last in enumerate(batch["read"].sum(axis=1) - 1):
        nudge = np.zeros((3, 2))
        nudge[row, 0] = 1e-6
        name = "cell.0.reverse.c"
        above, below = (loss_from(state | {name: state[name] + sign * nudge}) for sign in (1, -1))
        assert steps["cell.0.reverse", last].dc_prev[row, 0] == pytest.approx(
            (above - below) / 2e-6, rel=1e-6
        )
