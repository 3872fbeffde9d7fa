import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.network import WHOLE, Ref
from lstmgui.stepping.cursor import STEP_SIZES, Cursor, schedule_of
from tests.support import text_run


def schedule(cell, optimizer, T):
    return schedule_of(text_run(cell=cell, optimizer=optimizer, T=T))


def walk(plan, size):
    places = [0]
    while not (move := plan.move(places[-1], size, 1))[0]:
        places.append(move[1])
    return places


def test_a_timestep_at_a_time():
    plan = schedule("lstm", "sgd", 2)
    assert [(plan.moments[i].stage, plan.moments[i].t) for i in walk(plan, "timestep")] == [
        ("batch", None),
        ("forward", 0),
        ("forward", 1),
        ("loss", None),
        ("backward", 1),
        ("backward", 0),
        ("backward", None),
        ("clip", None),
        ("update", None),
    ]


def test_a_pass_at_a_time():
    plan = schedule("rnn", "adam", 3)
    stages = [plan.moments[i].stage for i in walk(plan, "pass")]
    assert stages == ["batch", "forward", "loss", "backward", "clip", "update"]


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("size", STEP_SIZES)
@pytest.mark.parametrize("T", [1, 4])
def test_every_step_is_reversible(cell, size, T):
    plan = schedule(cell, "adam", T)
    for index in walk(plan, size):
        iterations, there = plan.move(index, size, 1)
        assert plan.move(there, size, -1) == (-iterations, index)


def test_what_is_ahead_is_not_computed():
    plan = schedule("lstm", "adam", 4)
    cursor = Cursor(plan, plan.find("dc", 2))
    assert cursor.times(Ref("cell.0", "dc")) == [False, False, True, True]
    assert cursor.times(Ref("cell.0", "dc_prev")) == [False, False, False, True]
    assert (
        cursor.has(Ref(WHOLE, "L"))
        and cursor.has(Ref("cell.0", "Wh"))
        and not cursor.has(Ref("cell.0.Wh", "grad"))
    )
    assert (cursor.group()[0].name, cursor.group()[-1].name) == ("dloss", "dW_embed")
