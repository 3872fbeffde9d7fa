"""A pass that was watched in PyTorch, in the window."""

import numpy as np
import pytest

from lstmgui.kinds.watched.corpus import recording_of
from lstmgui.nn.network import Ref
from lstmgui.storage.model_file import load_model
from tests.ui.driver import is_drawn
from tests.watch.recordings import FIXTURES, watched_run


def test_it_opens_in_step_with_its_labels_its_agreement_and_its_calls(app, tmp_path):
    app.open_file(FIXTURES / "lstm.lstm")
    assert "Agrees with PyTorch to" in app.find("step.agreement").text()
    assert app.find("step.module").text() == "nn.LSTM(3, 4, num_layers=2, bidirectional=True)"
    assert app.stepper.trace.labels("cell.0", 1) == ["the", "<b>", "heron", "␣", "鷺"]
    for unused in ("step.input", "step.loss", "step.stage.update", "toolbar.train", "setting.H"):
        assert not app.find(unused).isVisible(), unused

    app.stepper.pick(row=2)
    app.choose("step.call", 1)
    assert (app.stepper.trace.N, app.stepper.row) == (1, 0) and not app.session.document.unsaved
    app.trigger("last")
    app.trigger("step")
    assert app.stepper.cursor.moment.stage == "backward" and app.session.run.iteration == 0
    assert is_drawn(app.find("step.gradient").body)

    app.choose("step.call", 2)
    assert "no backward pass" in app.find("step.agreement").text()
    app.save_as(tmp_path / "again.lstm")
    assert recording_of(load_model(tmp_path / "again.lstm").run).reading.call == 2

    app.context.show("data")
    app.choose("data.call", 0)
    table = app.find("data.matches.table").numbers()
    assert [row[0] for row in table[1:5]] == ["output", "h_n", "c_n", "grad.input"]

    app.trigger("builtin.stories-en")
    app.context.show("step")
    app.settle()
    assert all(
        app.find(name).isVisible() for name in ("step.input", "step.loss", "toolbar.train", "setting.H")
    )
    assert not app.find("step.agreement").isVisible() and not app.session.run.settings.bidirectional


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lstm", "gru", "rnn", "relu"])
def test_every_operation_and_tool_works(app, name):
    app.open_file(FIXTURES / f"{name}.lstm")
    app.stepper.pick(size="operation")
    for operation in app.stepper.trace.program.operations.values():
        app.stepper.seek_to(operation.at(1 if operation.scope == "step" else None))
        app.settle()
        assert app.stepper.operation is operation and app.find("step.working").toPlainText()
        app.window.grab()
    app.stepper.inspect(Ref("cell.0", "dh_future", 4, (1, 0)))
    app.settle()
    app.open_tool("flow")
    assert "gradient that comes in" in app.find("step.flow.story").text()
    app.open_tool("what_if")
    app.choose("step.what_if.kind", "cut")
    app.click("step.what_if.try")
    assert not np.isclose(app.stepper.trace.norm, app.stepper.original.norm)
    assert "stays as it was recorded" in app.find("step.what_if.outcome").text()
    assert "Agrees" in app.find("step.agreement").text()


def test_a_checkpoint_says_to_use_watch(app):
    app.open_file(FIXTURES / "weights.pt")
    assert "lstmgui.watch" in app.answer("OK")


@pytest.mark.slow
def test_a_comparison_opens_while_a_watched_pass_is_on_show(app):
    app.open_file(FIXTURES / "gru.lstm")
    app.context.show("compare")
    app.open_file(FIXTURES.parents[1] / "storage" / "fixtures" / "released-2" / "forecasters.lstms")
    assert app.context.comparison.runs and not app.find("refusal.words").isVisible()
    app.window.grab()


@pytest.mark.slow
def test_an_unsaved_pass_is_offered_again_after_a_crash(launch):
    first = launch()
    first.open_run(watched_run(call=1))
    assert first.session.document.unsaved
    first.window.close_without_asking()
    second = launch()
    second.window.welcome(None)
    second.answer()
    assert recording_of(second.session.run).reading.call == 1


def test_the_open_cell_follows_the_cursor_while_both_directions_are_joined(app):
    app.open_file(FIXTURES / "lstm.lstm")
    network = app.stepper.trace.network
    assert app.session.run.settings.bidirectional
    for operation in app.stepper.trace.program.operations.values():
        if operation.block == network.output.name and operation.scope == "step":
            app.stepper.seek_to(operation.at(1))
            assert app.stepper.t == 1
