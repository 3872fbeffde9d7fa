"""What an operation's picture draws is its numbers."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from lstmgui.nn.network import Ref
from lstmgui.ui.panels.numbers import table_of
from lstmgui.ui.theme import colours
from tests.kinds.labelled import mood_run
from tests.support import pair_run, series_run, text_run, trained
from tests.ui.layout_faults import faults
from tests.ui.painted import painted_text

NAME = "step.operation.picture"
RUNS = {
    "lstm": lambda: text_run(iterations=5, H=12, optimizer="adam", clip=0.05),
    "gru": lambda: text_run(iterations=5, cell="gru", layers=2, dropout=0.3),
    "attention": lambda: pair_run(iterations=5, attention=True),
    "series": lambda: series_run(iterations=5, cell="rnn"),
}


def start(app, run):
    app.window.resize(1366, 768)
    app.open_run(run)
    app.context.show("step")
    app.settle()
    app.stepper.pick(size="operation", row=1, unit=1)


def show(app, name, t=1):
    app.stepper.seek_operation(name, t)
    return painted(app)


def painted(app):
    app.settle()
    view = app.find(NAME)
    assert view.isVisible()
    view.repaint()
    return view


def hover(app, view, area):
    QTest.mouseMove(view, area.center().toPoint())
    return painted(app)


def colour_at(image, area):
    return image.pixelColor(int(area.center().x()), int(area.center().y()))


def each_operation(app):
    seen = set()
    for index, moment in enumerate(app.stepper.schedule.moments):
        operation = app.stepper.schedule.program.operation(moment.ref)
        if operation and operation not in seen and moment.t in (None, 1):
            seen.add(operation)
            app.stepper.seek(index)
            yield operation, painted(app)
    assert len(seen) == len(app.stepper.schedule.program.operations)


@pytest.mark.slow(unless={"name": "lstm"})
@pytest.mark.parametrize("name", RUNS)
def test_every_bar_is_as_long_as_its_number_and_every_cell_has_its_colour(app, name):
    start(app, RUNS[name]())
    for operation, view in each_operation(app):
        image, canvas = view.grab().toImage(), view.canvas
        assert canvas.bars or canvas.lit or canvas.grids, operation.name
        assert not faults(view), operation.name
        for bar in canvas.bars:
            length = bar.area.height() if bar.is_upright else bar.area.width()
            assert length == pytest.approx(abs(bar.value) * bar.unit, abs=1e-6)
            assert bar.lane.adjusted(-1, -1, 1, 1).contains(bar.area.center())
            if min(bar.area.width(), bar.area.height()) > 6 and operation.name != "L":
                assert colour_at(image, bar.area) == QColor(bar.colour), operation.name
                assert (bar.colour == colours().negative) == (bar.value < 0)
        for drawn in canvas.grids:
            for row, column in np.ndindex(drawn.patch.values.shape):
                cell = drawn.cell(row, column)
                is_plain = not canvas.wants_digits and operation.name not in ("x", "dWx", "dWh", "dW_out")
                if is_plain and cell in canvas.lit and min(cell.width(), cell.height()) > 5:
                    wanted = canvas.scale(drawn.patch).colour(drawn.patch.values[row, column])
                    assert colour_at(image, cell) == wanted, operation.name


@pytest.mark.parametrize(("block", "order"), [("cell.0", -1), ("cell.0.reverse", 1)])
def test_a_weights_shares_add_up_in_the_order_of_its_backward_pass(app, block, order):
    start(app, trained(mood_run(bidirectional=True), 5))
    app.stepper.pick(weight=f"{block}.Wx")
    total, *shares = show(app, "grad", None).canvas.bars
    first, *_, last = shares[::order]
    zero = total.area.bottom() if total.value > 0 else total.area.top()
    reached = 0
    for bar in shares[::order]:
        ends = sorted(zero - height * bar.unit for height in (reached, reached + bar.value))
        assert [bar.area.top(), bar.area.bottom()] == pytest.approx(ends, abs=0.01)
        reached += bar.value
    assert abs(total.lane.left() - last.lane.left()) < abs(total.lane.left() - first.lane.left())


def test_a_product_lights_its_column_and_its_terms_add_up(app):
    start(app, text_run(iterations=5, E=3, H=4))
    view, trace = show(app, "a"), app.stepper.trace
    s, Wx, Wh = trace.steps["cell.0"][1], *(trace.tensor(Ref("cell.0", name)) for name in ("Wx", "Wh"))

    def assert_works_out(column):
        *terms, total = view.canvas.bars
        wanted = [*(s.x[1] * Wx[:, column]), *(s.h_prev[1] * Wh[:, column]), s.b[column]]
        assert [bar.value for bar in terms] == pytest.approx(wanted, rel=1e-5)
        assert total.value == s.a[1, column]
        assert len({bar.unit for bar in view.canvas.bars}) == 1
        matrix = next(drawn for drawn in view.canvas.grids if drawn.patch.label == "Wx")
        assert matrix.column(column) in view.canvas.lit
        return matrix

    matrix = assert_works_out(1)
    assert f"{Wx[2, 3]:#.4g}".replace("-", "−") in view.tip(trace, matrix.cell(2, 3).center())
    hover(app, view, matrix.cell(2, 3))
    assert_works_out(3)


def test_a_small_matrix_shows_its_digits(app):
    start(app, text_run(iterations=5, cell="rnn", E=2, H=2))
    view = show(app, "a")
    shown = "".join(text.text for text in painted_text(view))  # a minus may come from another face
    weights = app.stepper.trace.tensor(Ref("cell.0", "Wx"))
    assert "".join(f"{value:.2f}" for value in weights.ravel()).replace("-", "−") in shown


def test_softmax_shows_the_target_among_bars_that_add_up_to_one(app):
    start(app, text_run(iterations=5))
    view, trace = show(app, "p"), app.stepper.trace
    bars = [bar for bar in view.canvas.bars if bar.label.startswith("p ")]
    assert sum(bar.value for bar in bars) == pytest.approx(1)
    (target,) = (bar for bar in bars if view.canvas.lit[0].contains(bar.lane.center()))
    assert target.value == trace.tensor(Ref("affine", "p", 1))[1, trace.batch.ts[1, 1]]
    assert str(target.value) in table_of(app.find("step.operation"))


def test_the_point_on_a_curve_rises_with_the_gate(app):
    start(app, text_run(iterations=5))
    places = []
    for unit in range(3):
        app.stepper.pick(unit=unit)
        places.append(show(app, "f").canvas.point)
    s = app.stepper.trace.steps["cell.0"][1]

    def share(first, second, third):
        """How far the second lies from the first to the third. No scale or origin changes that."""
        return (second - first) / (third - first)

    assert share(*map(QPointF.x, places)) == pytest.approx(share(*s.a[1, :3]), rel=1e-3)
    assert share(*map(QPointF.y, places)) == pytest.approx(share(*s.f[1, :3]), rel=1e-3)


def test_while_a_lesson_asks_the_picture_works_out_nothing_more(app):
    start(app, text_run(iterations=5))
    app.stepper.set_predicting(True)
    view = show(app, "c")
    before, other = view.canvas.lit, view.canvas.grids[-1].cell(0, 2)
    assert hover(app, view, other).canvas.lit == before
    assert not view.tip(app.stepper.trace, other.center())
