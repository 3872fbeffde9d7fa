"""The loop over time that Step shows is run here, and held to what the interpreter computes."""

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.description import Values
from lstmgui.nn.network import Ref
from lstmgui.stepping import time_loop
from lstmgui.stepping.trace import record
from tests.support import text_run, trained

EVERY_CELL = pytest.mark.parametrize("cell", [*CELLS, "leaky"])


def time_layer(trace, block):
    """The lines on show as a class, around the cell's own functions with the book's interface."""
    cell, sizes = trace.cell, block.sizes(trace.sizes)

    class Step:
        def __init__(self, *params):
            self.s = Values(**sizes, **{W.name: value for W, value in zip(cell.weights, params, strict=True)})

        def forward(self, x, *state):
            self.s.with_constants(
                {"x": x} | {f"{z}_prev": v for z, v in zip(cell.states, state, strict=True)}
            )
            cell.forward(self.s)
            return tuple(self.s[z] for z in cell.states) if len(state) > 1 else self.s.h

        def backward(self, dh, *others):
            names = [f"d{z}_future" for z in cell.states]
            self.s.with_constants({"dh_out": dh} | dict(zip(names, (0, *others), strict=True)))
            cell.backward(self.s)
            self.grads = [self.s[f"d{W.name}"] for W in cell.weights]
            return self.s.dx, *(self.s[f"d{z}_prev"] for z in cell.states)

    scope = {"np": np, time_loop.class_name(cell): Step}
    for lines in (time_loop.forward_lines(cell), time_loop.backward_lines(cell)):
        exec("\n".join(line.text for line in lines), scope)
    made = type("Time", (), {name: scope[name] for name in ("forward", "backward")})()
    made.h, made.stateful, made.H, made.D = None, trace.run.settings.stateful, sizes["H"], sizes["E"]
    return made


@EVERY_CELL
@pytest.mark.parametrize("stateful", [True, False])
def test_the_lines_on_show_compute_what_the_interpreter_does(other_networks, cell, stateful):
    first = text_run(cell=cell, layers=2, dropout=0.3, stateful=stateful, dtype="float64")
    traces = record(first), record(trained(first, 1))
    for block in traces[0].network.cells:
        layer = time_layer(traces[0], block)
        for trace in traces:
            xs, hs, dhs, dxs = (trace.series(Ref(block.name, name)) for name in ("x", "h", "dh_out", "dx"))
            layer.params = list(trace.model.weights_of(block).values())
            np.testing.assert_allclose(layer.forward(xs), hs, atol=1e-14)
            np.testing.assert_allclose(layer.backward(dhs), dxs, atol=1e-14)
            np.testing.assert_allclose(layer.dh, trace.steps[block.name][0].dh_prev, atol=1e-14)
            for grad, name in zip(layer.grads, block.weights.values(), strict=True):
                np.testing.assert_allclose(grad, trace.gradients[name], atol=1e-14)


def test_the_lit_line_follows_the_cursor():
    trace, lit = record(text_run(cell="rnn", T=2)), []
    for moment in trace.schedule.moments:
        lines, at = time_loop.place(trace, "cell.0", moment, trace.program.operation(moment.ref))
        if [lines[at].text.strip()] != lit[-1:]:
            lit.append(lines[at].text.strip())
    forward = ["layer = RNN(*self.params)", "h = layer.forward(xs[:, t], h)", "hs[:, t] = h"]
    step = "dx, dh = layer.backward(dhs[:, t] + dh)"
    adds = [f"{name} += layer.grads[{k}]" for k, name in enumerate(("dWx", "dWh", "db"))]
    backward = [step, *adds, "dxs[:, t] = dx", step, "dxs[:, t] = dx"]
    assert lit == [
        *("h = self.h", *forward, *forward, "self.h = h"),
        *("dh = np.zeros((N, H))", *backward, "for t in reversed(range(T)):", *backward),
        "self.grads, self.dh = [dWx, dWh, db], dh",
    ]


def test_the_running_totals_end_at_the_gradients():
    trace = record(text_run(iterations=5, cell="gru", layers=2, dtype="float64"))
    above, carried, both, *totals = time_loop.variables(trace, "cell.1", False, row=1, unit=2)
    np.testing.assert_array_equal(above.values + carried.values, both.values)
    assert carried.values[-1] == 0 and carried.values[:-1].all()
    assert [each.text for each in totals] == ["dWx[2, 2]", "dWh[2, 2]", "db[2]", "dbh[2]"]
    for each, name in zip(totals, ("Wx", "Wh", "b", "bh"), strict=True):
        gradient = trace.gradients[f"cell.1.{name}"]
        assert each.values[0] == pytest.approx(gradient[(2,) * gradient.ndim], rel=1e-9)
