import pytest

from tests.cellcheck.cells import book_style, edited

RIGHT = book_style("LSTM", "TimeLSTM")
EQUALS = ("totals[k] +=", "totals[k] =")
NO_DC = ("+ dh, dc)", "+ dh, 0)")
IN_INIT = "self.stateful = stateful"
SLIPS = {
    "grads-overwritten": EQUALS,
    "dh-dropped": ("dhs[:, t] + dh", "dhs[:, t]"),
    "dc-dropped": NO_DC,
    "wrong-direction": ("reversed(range(T))", "range(T)"),
    "step-missed": ("reversed(range(T))", "range(T - 1, 0, -1)"),
    "dxs-reversed": ("dxs[:, t]", "dxs[:, T - 1 - t]"),
    "state-not-kept": ("is None or not self.stateful", "is None or True"),
    "c-not-kept": ("self.c is None or not self.stateful", "True"),
    "state-not-reset": (" or not self.stateful", ""),
    "grads-not-cleared": ("[...] = totals[k]", "[...] += totals[k]"),
    "dh-not-cleared": ("dh = 0", "dh = getattr(self, 'dh', 0)"),
    "old-cells": ("self.steps = []", "pass", IN_INIT, IN_INIT + "; self.steps = []"),
    "one-cell": ("step = LSTM(*self.params)", "step = step if t else LSTM(*self.params)"),
    "old-weights": ("LSTM(*self.params)", "LSTM(*self.W)", IN_INIT, IN_INIT + "; self.W = +Wx, +Wh, +b"),
    "reset_state": ("self.c = None", "self.c = getattr(self, 'c', None)"),
    "set_state": ("self.c = c\n", "self.c = self.c if c is None else c\n"),
    "dc-dropped grads-overwritten": (*EQUALS, *NO_DC),
}


@pytest.mark.parametrize("keys", SLIPS)
def test_a_slip_in_the_loop_is_named(check, keys):
    cell, layer = check(edited(RIGHT, *SLIPS[keys])).cells
    assert cell.ok and layer.outcome == "wrong" and layer.wholly_explained
    assert [mistake.key for mistake in layer.mistakes] == keys.split()


def test_the_batch_that_went_wrong_is_named(check):
    layer = check(edited(RIGHT, *SLIPS["state-not-reset"])).cells[1]
    assert (layer.first.name, layer.situation) == ("hs", "N=2, T=7, E=3, H=5; stateful=False, second batch")


def test_a_wrong_cell_is_not_blamed_on_its_loop(check):
    wrong = edited(RIGHT, "dc * f\n", "df * f\n")
    assert check(wrong).cells[1].diagnosis == (
        "LSTM is not right yet, and TimeLSTM repeats it. Mend that first.",
    )
    both = check(edited(wrong, *EQUALS)).cells[1]
    assert [mistake.key for mistake in both.mistakes] == ["df-for-dc", "grads-overwritten"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "slip",
    [
        ("reversed(range(T))", "reversed(range(max(T - 35, 0), T))"),
        ("stateful=False", "stateful=True"),
        ("self.steps = []", "self.steps.clear()", "class TimeLSTM:", "class TimeLSTM:\n    steps = []"),
        (
            "self.steps = []",
            "self.steps = getattr(self, 'steps', [])",
            "self.dh = dh",
            "self.dh, self.steps = dh, []",
        ),
    ],
    ids=["truncated", "stateful by default", "one list for all layers", "cleared only by backward"],
)
def test_a_fault_that_plain_training_hides_is_found(check, slip):
    assert [cell.ok for cell in check(edited(RIGHT, *slip)).cells] == [True, False]
