"""A new kind of network needs no interpreter, engine or reader of its own."""

import pytest

from lstmgui.nn.fast import Reader
from lstmgui.nn.interpreter import forward
from tests.nn.cases import assert_close, by_engine, by_textbook, case, central_differences

pytestmark = pytest.mark.usefixtures("other_networks")
KINDS = pytest.mark.parametrize(
    ("network", "cell"),
    [
        ("series", "rnn"),
        ("series", "lstm"),
        ("language", "leaky"),
    ],
)


@KINDS
def test_gradients_agree_with_central_differences(network, cell):
    given = case(cell, network=network, N=2, T=3, E=2, H=3, V=4, scored="some")
    measured, (loss, gradients, state) = central_differences(*given), by_textbook(*given)
    assert_close(gradients, measured, 1e-6, floor=1e-10)
    fast = by_engine(*given)
    assert fast[0] == pytest.approx(loss, rel=1e-13)
    assert_close(fast[1], gradients, 1e-12)
    assert_close(fast[2], state, 1e-12)


@KINDS
def test_the_reader_predicts_what_the_interpreter_does(network, cell):
    model, batch, _ = case(cell, network=network, N=1)
    reader, read = Reader(model), {}
    for t, given in enumerate(batch[model.network.phases[-1].reads][0]):
        reader.feed(given)
        read[t] = reader.prediction()
    steps = forward(model, batch, model.zero_state(1))
    assert_close(
        read, {t: s[block.layer.prediction][0] for block, t, s in steps if block.layer.prediction}, 1e-12
    )
