import numpy as np
import pytest

from lstmgui.training import loop as loop_module
from lstmgui.training.loop import TrainingLoop
from lstmgui.training.run import Breakpoints, Halted
from tests.support import assert_same_run, text_run, trained


def test_the_loop_trains_a_copy_just_as_the_run_would():
    start = text_run()
    loop = TrainingLoop(start)
    for _ in range(25):
        loop.advance()
    assert_same_run(loop.run, text_run(iterations=25))
    assert_same_run(start, text_run())
    assert loop.tokens_per_second > 0


@pytest.mark.parametrize("backup_seconds", [-1, 1000])
@pytest.mark.parametrize("spoilt_by", [1, 2, 12])
def test_an_overflow_goes_back_to_before_the_update_that_caused_it(monkeypatch, backup_seconds, spoilt_by):
    monkeypatch.setattr(loop_module, "BACKUP_SECONDS", backup_seconds)
    loop = TrainingLoop(text_run(iterations=3))
    for _ in range(spoilt_by):
        loop.advance()
    loop.run.model.weights["cell.0.Wh"].fill(np.nan)
    with pytest.raises(Halted, match="non-finite"):
        loop.advance()
    assert_same_run(loop.run, text_run(iterations=3 + spoilt_by - 1))


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("lr", [1e3, 1e10, 1e15, 1e30])
def test_no_rate_leaves_non_finite_numbers(optimizer, lr):
    loop = TrainingLoop(text_run(cell="rnn", optimizer=optimizer, lr=lr, clip=0))
    try:
        for _ in range(60):
            loop.advance()
    except Halted as halt:
        assert halt.cause == "non-finite"
    state = loop.run.state
    arrays = (*state.model.weights.values(), *state.moments.v.values(), state.history["loss"])
    assert all(np.isfinite(array).all() for array in arrays)


@pytest.mark.parametrize("cause", ["loss", "norm"])
def test_a_breakpoint_stops_before_the_update_of_the_iteration_that_hit_it(cause):
    start = text_run(lr=0.5)
    values = trained(start, 30).state.history[cause]
    assert values.argmax() > 0
    loop = TrainingLoop(start, Breakpoints(**{cause: np.sort(values)[-2]}))
    with pytest.raises(Halted) as halt:
        for _ in range(30):
            loop.advance()
    assert (halt.value.cause, halt.value.value) == (cause, values.max())
    assert_same_run(loop.run, trained(start, values.argmax()))
