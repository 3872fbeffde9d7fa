"""The opened cell's widths, colours and openings, measured in its pixels and held to the trace's numbers."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QImage

from lstmgui.equations.cell_file import EXAMPLES, cell_named, lines_of
from lstmgui.equations.cells import cell_from
from lstmgui.stepping.what_if import HoldGate
from lstmgui.ui.panels.pictures import picture_of
from lstmgui.ui.step.amounts import THINNEST, full_scale
from lstmgui.ui.step.cell import easing, view
from lstmgui.ui.step.cell.valves import boxed_valves, controlling_gate, valves
from lstmgui.ui.theme import colours
from tests.support import text_run
from tests.ui.driver import on_screen, pixels

ZOOM = 6
CELLS = ["lstm", "gru", "rnn", *EXAMPLES]


class Picture:
    """The cell at an operation, with the bands that it was given to paint."""

    def __init__(self, app, monkeypatch, operation, t):
        app.stepper.seek_operation(operation, t)
        app.settle()
        self.view, paint = app.find("step.cell").body, view.paint_bands

        def note(painter, layout, flow):
            self.layout, self.flow = layout, flow
            paint(painter, layout, flow)

        with monkeypatch.context() as patch:
            patch.setattr(view, "paint_bands", note)
            self.image = picture_of(self.view, ZOOM).convertToFormat(QImage.Format.Format_RGB32)
        self.numbers = dict(self.view.numbers())

    def extent(self, centre, upright, reach, colour):
        """How many pixels of a colour lie on a line across the flow."""
        along = QPointF(1, 0) if upright else QPointF(0, 1)
        steps = range(-round(reach * ZOOM), round(reach * ZOOM))
        points = [(centre * ZOOM + along * step).toPoint() for step in steps]
        return sum(self.image.pixel(point) == QColor(colour).rgb() for point in points) / ZOOM

    def opening(self, node, valve):
        area, colour = self.layout.areas[node], colours().gates[valve.gate.colour]
        span = max(area.width(), area.height())
        return (span - self.extent(area.center(), valve.upright, span / 2, colour)) / self.layout.widest

    def width(self, wire):
        """The commonest along the wire, since arrowheads and other wires lie on it here and there."""
        line, colour = self.layout.longest_stretch(wire), self.flow.bands[wire].colour
        reach = self.layout.widest / 2 + 1
        labels = [area.adjusted(-2, -reach, 2, reach) for area, _ in self.view._labels]
        points = [line.pointAt(k / 20) for k in range(1, 20)]
        clear = [point for point in points if not any(area.contains(point) for area in labels)]
        found = [self.extent(point, not line.dx(), reach, colour) for point in clear or points]
        return max(filter(None, found), key=found.count, default=0)


def largest(app, *patterns):
    trace = app.stepper.trace
    names = [pattern.format(state) for state in trace.cell.states for pattern in patterns]
    return max(abs(float(step[name][0, 0])) for step in trace.steps["cell.0"] for name in names)


@pytest.mark.parametrize("name", CELLS)
def test_every_width_and_opening_is_its_number_on_one_scale(app, monkeypatch, name):
    app.open_run(text_run(cell=cell_named(name), iterations=30))
    cell, theme = app.stepper.trace.cell, colours()
    full_value = full_scale([largest(app, "{}", "{}_prev")], least=1)
    full_gradient = full_scale([largest(app, "d{}", "d{}_prev")])
    for operation, t in (("h", 1), ("h", 3), ("dh_prev", 3), ("dh_prev", 1)):
        picture = Picture(app, monkeypatch, operation, t)
        for node, valve in valves(cell).items():
            assert picture.opening(node, valve) == pytest.approx(picture.numbers[valve.opening], abs=0.04)
        for wire, band in picture.flow.bands.items():
            if controlling_gate(cell, wire) and not band.is_gradient:
                continue
            amount = picture.numbers[wire.gradient if band.is_gradient else wire.value]
            share = min(1, abs(amount) / (full_gradient if band.is_gradient else full_value))
            assert band.width == pytest.approx(max(THINNEST, share * picture.layout.widest))
            if picture.layout.longest_stretch(wire).length() > 60:
                assert picture.width(wire) == pytest.approx(band.width, abs=0.5), wire
            if band.is_lit and amount:
                signed = theme.positive if amount > 0 else theme.negative
                assert band.colour == QColor(theme.backward if band.is_gradient else signed)


@pytest.mark.parametrize("name", CELLS)
def test_every_gate_works_a_valve_and_its_flow_runs_straight_through(name):
    cell = cell_from(cell_named(name))
    assert {valve.gate for valve in valves(cell).values()} == {gate for gate in cell.gates if gate.low == 0}
    assert not boxed_valves(cell)
    for node, valve in valves(cell).items():
        assert valve.upright == (valve.outlet.points[1][0] == node.at[0])


def test_a_cell_too_long_for_signs_keeps_its_valves_in_the_gates_boxes(app, monkeypatch):
    chain = [f"u{k + 1} = tanh(u{k})" for k in range(8)]
    lines = ["f = sigmoid(x @ Wx + h_prev @ Wh + b)", "u0 = f * h_prev + f", *chain, "h = tanh(u8)"]
    app.open_run(text_run(cell=replace(lines_of("rnn"), forward="\n".join(lines))))
    picture = Picture(app, monkeypatch, "h", 1)
    assert [valve.opening for valve in boxed_valves(app.stepper.trace.cell).values()] == ["f"]
    assert picture.flow.openings == {"f": picture.numbers["f"]}


def test_the_screen_shows_what_a_picture_does(app):
    cell = app.find("step.cell").body
    app.window.repaint()
    shown = on_screen(cell).convertToFormat(QImage.Format.Format_RGB32)
    seen = np.frombuffer(shown.constBits(), np.uint8).astype(int)
    assert (abs(seen - pixels(cell).view(np.uint8).ravel()) > 40).mean() < 0.005


def test_a_shut_forget_gate_cuts_the_gradient(app, monkeypatch):
    app.open_run(text_run(iterations=30))
    app.stepper.what_if([HoldGate("f", 0.0)])
    app.settle()
    cell = app.stepper.trace.cell
    node, valve = next(each for each in valves(cell).items() if each[1].opening == "f")
    t = int(np.argmax([abs(step.dc[0, 0]) for step in app.stepper.trace.steps["cell.0"]]))
    picture = Picture(app, monkeypatch, "dc_prev", t)
    assert picture.opening(node, valve) < 0.04
    assert picture.width(valve.inlet) < 1 and picture.width(valve.outlet) > 3


def test_what_is_not_computed_yet_is_blank(app, monkeypatch):
    app.open_run(text_run())
    early = Picture(app, monkeypatch, "f", 1).flow
    assert set(early.openings) == {"f"}
    assert {wire.value for wire in early.bands if "[" not in wire.value} == {"x", "h_prev", "c_prev", "f"}
    back = Picture(app, monkeypatch, "dh", 1).flow
    assert {wire.gradient for wire in back.bands} == {"dh", "dh_out", "dh_future", "dc_future"}


def test_the_labels_of_a_cover_no_other_gates_wire(app):
    app.open_run(text_run())
    app.trigger("present")
    app.stepper.seek_operation("a", 1)
    app.settle()
    cell = app.find("step.cell").body
    cell.grab()
    stubs = {w.value: QLineF(*cell._layout.routes[w]) for w in app.stepper.trace.cell.diagram.wires[3:7]}
    labels = {expression: area for area, expression in cell._labels}
    for own in stubs:
        assert [name for name, line in stubs.items() if labels[own].contains(line.center())] == [own]


def test_a_step_eases_on_screen_while_pictures_and_further_keys_get_the_end(app, monkeypatch):
    app.open_run(text_run(iterations=30))
    clock, shown, paint = [1e9], [], view.paint_bands
    monkeypatch.setattr(easing, "monotonic", lambda: clock[0])
    monkeypatch.setattr(view, "paint_bands", lambda *given: (shown.append(given[-1]), paint(*given)))
    cell = app.find("step.cell").body

    def opening_shown(seconds_later, t=None):
        clock[0] += seconds_later
        if t is not None:
            app.stepper.seek_operation("h", t)
        app.settle()
        cell.repaint()
        return shown[-1].openings["f"]

    gates = [float(step.f[0, 0]) for step in app.stepper.trace.steps["cell.0"]]
    opening_shown(1, t=1)
    assert opening_shown(1) == gates[1]
    assert min(gates[1:3]) < opening_shown(1, t=2) < max(gates[1:3])
    taken = pixels(cell)
    assert shown[-1].openings["f"] == gates[2] == opening_shown(1)
    np.testing.assert_array_equal(taken, pixels(cell))
    opening_shown(1, t=3)
    assert opening_shown(0.03, t=4) == gates[4]
