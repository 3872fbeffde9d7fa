"""Every wiring of the encoder and decoder, with padding on both sides."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from lstmgui.equations.cells import AnyCellSpecification
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import BUILT_IN_CELLS
from tests.nn.cases import (
    assert_agrees_with_record,
    assert_close,
    by_engine,
    by_textbook,
    case,
    central_differences,
)

SWITCHES = [{"attention": attention, "peeky": peeky} for attention, peeky in product((False, True), repeat=2)]
ALL_ON = {"attention": True, "peeky": True}
WIRINGS = [
    *(("lstm", switches) for switches in SWITCHES),
    ("gru", ALL_ON),
    ("rnn", ALL_ON | {"layers": 2, "dropout": 0.3}),
    ("leaky", ALL_ON),
]


@pytest.mark.usefixtures("other_networks")
@pytest.mark.parametrize(("cell", "wiring"), WIRINGS)
def test_gradients_agree_with_central_differences(cell, wiring):
    given = case(cell, network="seq2seq", N=2, T=2, E=2, H=2, V=3, **wiring)
    padded = given.batch.with_arrays({"read": np.arange(4) < [[4], [2]]})
    given.batch = replace(padded, scored=np.arange(2) < [[1], [2]])
    assert_close(by_textbook(*given)[1], central_differences(*given), 1e-6, floor=1e-10)


@pytest.mark.parametrize(("cell", "wiring"), WIRINGS[:-1])
def test_the_engine_agrees_with_the_textbook(cell, wiring):
    given = case(cell, network="seq2seq", N=4, scored="some", **wiring)
    (loss, gradients, _), fast = by_textbook(*given), by_engine(*given)
    assert fast[0] == pytest.approx(loss, rel=1e-13)
    assert_close(fast[1], gradients, 1e-12)


@pytest.mark.parametrize("route", [by_textbook, by_engine])
def test_nothing_sees_the_padding(route):
    model, batch, state = case("lstm", network="seq2seq", N=4, layers=2, **ALL_ON)
    scored = np.arange(5) < np.array([[5], [2], [1], [3]])
    batch = replace(batch, scored=scored)
    real = {"xs": batch["read"], "ys": scored, "ts": scored}
    other = batch.with_arrays(
        {name: np.where(real[name], batch[name], (batch[name] + 1) % 7) for name in real}
    )
    assert (other.xs != batch.xs).any()
    ours, theirs = route(model, batch, state), route(model, other, state)
    assert ours[0] == theirs[0]
    assert_close(ours[1], theirs[1], 1e-14)


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize("switches", SWITCHES)
def test_loss_and_gradients_agree_with_pytorch(cell, layers, switches):
    """As stored by scripts/record_seq2seq.py."""
    with np.load(Path(__file__).parent / "fixtures" / "seq2seq.npz") as arrays:
        batch = Batch(arrays["xs"], arrays["ts"], arrays["scored"], {k: arrays[k] for k in ("ys", "read")})
        stored = arrays[f"{cell}-{layers}-{switches['attention']}-{switches['peeky']}"]
    specification = AnyCellSpecification("seq2seq", cell, E=2, H=3, layers=layers, **switches)
    assert_agrees_with_record(specification, {"V": 5}, batch, stored)
