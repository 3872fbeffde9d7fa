"""The memory lane: each width and each opening is the number that the model computed."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from lstmgui.equations.cell_file import cell_named
from lstmgui.stepping.memory_roles import memory_roles
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import HoldGate
from lstmgui.ui.step.amounts import THINNEST, band_colour, valve_bore
from lstmgui.ui.step.strip.memory_lane import STRONG
from lstmgui.ui.theme import blend
from tests.support import pair_run, text_run

# The memory, and what opens the valves that keep, write and read.
ROLES = {
    "lstm": ("c", "f", "i", "o"),
    "gru": ("h", "z", "1 - z", None),
    "rnn": ("h", None, None, None),
    "peephole": ("c", "f", "i", "o"),
    "coupled": ("c", "f", "1 - f", "o"),
    "no-forget": ("c", None, "i", "o"),
    "book-gru": ("h", "1 - z", "z", None),
}


def strip_of(app):
    return app.find("step.network").body


def drawn(app, t):
    """The lane's stretches and valves in one column, and the area that they lie in."""
    strip, trace = strip_of(app), app.stepper.trace
    area = strip.bands()[strip.lane] & strip.column_area(t)
    place = strip._scene(trace), strip.lane.blocks[app.stepper.phase], t, area
    stretches = {each.expression: each for each in strip.lane.stretches(*place)}
    return stretches, strip.lane.valves(*place), area


def computed(app, t, expression):
    step = app.stepper.trace.steps[app.stepper.block][t]
    return float(eval(expression, {}, step.named())[app.stepper.row, app.stepper.unit])


@pytest.mark.parametrize("name", ROLES)
def test_the_roles_come_from_the_cells_own_lines(name):
    memory, *terms = memory_roles(record(text_run(cell=cell_named(name))).program, "cell.0")
    assert (memory, *(term and term.opening for term in terms)) == ROLES[name]


@pytest.mark.parametrize("name", ["lstm", "gru", "rnn", "coupled"])
def test_each_width_and_opening_is_its_number(app, name):
    app.open_run(text_run(cell=cell_named(name), iterations=20))
    app.stepper.pick(row=1, unit=3)
    app.stepper.seek(app.stepper.schedule.end_of("backward", 0))
    lane, (memory, *openings) = strip_of(app).lane, ROLES[name]
    for t in range(app.stepper.trace.T):
        stretches, valves, area = drawn(app, t)
        assert {memory, f"{memory}_prev", f"d{memory}", f"d{memory}_prev"} <= set(stretches)
        assert {valve.term.opening for valve in valves} == set(openings) - {None}
        for valve in valves:
            assert valve.opening == pytest.approx(computed(app, t, valve.term.opening), abs=1e-6)
        for expression, stretch in stretches.items():
            full = lane.full_gradient if stretch.is_gradient else lane.full_value
            if stretch.upright:
                width = stretch.area.width()
                widest = next(valve_bore(valve.area, True) for valve in valves if valve.upright)
            else:
                width = stretch.area.height()
                widest = valve_bore(lane.parts(area).band)
            share = abs(computed(app, t, expression)) / full
            assert width == pytest.approx(max(THINNEST, share * widest), abs=1e-3)


def test_the_pixels_show_the_memory_and_nothing_that_is_not_computed(app):
    app.stepper.type_input('She said "thank you"')
    app.settle()
    app.stepper.seek_timestep(3)
    app.stepper.seek(app.stepper.schedule.end_of("forward", 14))
    app.settle()
    image = strip_of(app).grab().toImage()

    stretches, _, area = drawn(app, 13)
    memory = stretches["c"]
    colour = blend(band_colour(memory.amount), STRONG).rgb()
    x = round(area.right()) - 2
    rows = range(round(area.top()), round(area.bottom()))
    painted = sum(image.pixel(x, y) == colour for y in rows)
    assert memory.area.height() > 5 and painted == pytest.approx(memory.area.height(), abs=2)

    stretches, valves, area = drawn(app, 16)
    blank = image.copy(area.toRect())
    assert not stretches and not valves
    assert (
        len({QColor(blank.pixel(x, y)).name() for x in range(blank.width()) for y in range(blank.height())})
        == 1
    )


def test_a_shut_keep_valve_cuts_the_gradient(app):
    app.open_run(text_run(iterations=20))
    app.stepper.what_if([HoldGate("f", 0, t=3)])
    app.settle()
    app.stepper.seek(app.stepper.schedule.end_of("backward", 3))
    stretches, _, _ = drawn(app, 3)
    assert stretches["dc_prev"].area.height() == pytest.approx(THINNEST)
    assert stretches["dc"].area.height() > THINNEST
    assert not any(each.is_gradient for each in drawn(app, 2)[0].values())


def test_a_click_opens_the_timestep_in_the_lanes_layer_and_hovering_gives_values(app):
    app.open_run(text_run(layers=2))
    app.stepper.open_cell("cell.1", 4)
    strip, middle = strip_of(app), drawn(app, 2)[2].center()
    app.click(strip, middle.toPoint())
    assert (app.stepper.block, app.stepper.t) == ("cell.1", 2)
    tip = strip.tip(app.stepper.trace, QPointF(middle))
    assert f"memory c: {number(computed(app, 2, 'c'))}" in tip
    assert f"keep f: {number(computed(app, 2, 'f'))}" in tip


def test_with_attention_the_lane_comes_with_the_details(app):
    app.open_run(pair_run(attention=True))
    strip = strip_of(app)
    assert strip.lane not in strip.strip_rows
    app.click("step.details")
    assert strip.lane in strip.strip_rows


@pytest.mark.slow
def test_the_enlarged_attention_strip_fills_the_height_and_does_not_scroll(app):
    app.open_run(pair_run("".join(f"{k:018}\t{k:010}\n" for k in range(20)), attention=True))
    app.window.resize(900, 700)
    strip = strip_of(app)
    app.window.panels.enlarge(app.find("step.network"))
    app.settle()
    assert sum(band.height() for band in strip.bands().values()) > 0.7 * strip.height()
    assert len(strip._shown()) == len(strip.columns)
