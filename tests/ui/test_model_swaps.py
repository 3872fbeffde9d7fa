"""Stays in one workspace and swaps unlike models under it: no view may keep what only the last one had.

LSTMGUI_SWAP_SEEDS=K tries K seeds.
"""

import os
import threading

import pytest
from PySide6.QtWidgets import QDialog

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.equations.cell_file import example
from lstmgui.kinds.lines.corpus import LineReading
from lstmgui.nn.network import Ref
from lstmgui.readers.source import typed_source
from lstmgui.training.run import Run
from lstmgui.ui.neurons import probe
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.step.tool_tabs import TOOLS
from tests.kinds.labelled import glide_run, mood_run
from tests.support import SMALL, WORDS, assert_same_run, pair_run, series_run, text_run, trained
from tests.ui.walker import Walker

STEPPING = ["step", "step", "back", "last", "first", "finer", "coarser", "layer-up", "layer-down", "details"]


def unlike_runs():
    names = Material.read(typed_source(WORDS.replace(" ", "\n")), LineReading())
    return [
        text_run(iterations=2, cell="rnn", N=1, T=2, H=2, optimizer="sgd"),
        text_run(iterations=1, tokenizer="word", layers=3, dropout=0.5, tie=True, E=9, H=9, T=9),
        text_run(cell=example("peephole"), N=5),
        trained(Run.start(Settings(**SMALL | {"cell": "gru", "N": 2}), names), 2),
        pair_run(iterations=2, N=2, layers=2, peeky=True, dropout=0.3),
        pair_run(iterations=1, N=1, cell=example("book-gru"), attention=False, H=3),
        pair_run(cell="rnn", N=2, H=12, reverse=False, valid_fraction=0.3),
        series_run(iterations=2, reading={"inputs": ("wind",)}, layers=2),
        trained(mood_run(bidirectional=True, layers=2, dropout=0.3), 2),
        glide_run(cell="gru", pool="mean", N=2),
    ]


@pytest.mark.slow(unless={"workspace": "generate"})
@pytest.mark.parametrize("seed", range(int(os.environ.get("LSTMGUI_SWAP_SEEDS", 1))))
@pytest.mark.parametrize(
    ("workspace", "moves"), [("step", 250), ("data", 40), ("generate", 60), ("neurons", 60)]
)
def test_a_workspace_follows_whichever_model_is_on_show(app, workspace, moves, seed, tmp_path):
    documents, walker = [app.open_run(run) for run in unlike_runs()], Walker(app, seed, tmp_path)
    pick, stepper = walker.random.choice, app.stepper
    for _ in range(moves):
        app.context.show(workspace)
        if dialog := app.dialog(QDialog):
            dialog.reject()
        elif (chance := walker.random.random()) < 0.12:
            app.documents.show(pick(documents))
        elif chance < 0.2:
            app.session.go_to(max(0, app.session.run.iteration + pick([-1, 1])))
        elif workspace == "step" and chance < 0.32:
            stepper.pick(tool=pick([*TOOLS, "inspector", "what_if"]))
        elif workspace == "step" and chance < 0.5:
            app.window.trigger(pick(STEPPING))
        else:
            walker.touch(app.page())
        stepper.play(False)
        app.settle()
        if workspace == "step":
            if stepper.typed and stepper.problem:  # it was refused, so there may be nothing to show
                stepper.type_input("")
                app.settle()
            assert stepper.trace.run is app.session.run and stepper.schedule is stepper.trace.schedule
            if ref := stepper.inspected:
                assert stepper.trace.tensor(ref)[ref.index or ()].size
    for document, untouched in zip(documents, unlike_runs(), strict=True):
        assert_same_run(document.timeline.run_at(untouched.iteration, document.run), untouched)


def test_a_reading_that_ends_after_its_model_has_gone_is_not_shown(app, monkeypatch):
    text = app.open_run(text_run(iterations=1))
    app.open_run(series_run(iterations=1))
    may_read, read = threading.Event(), probe.read

    def slow_read(*arguments):
        may_read.wait(30)
        return read(*arguments)

    monkeypatch.setattr(probe, "read", slow_read)
    app.context.show("neurons")
    app.context.show("data")
    app.documents.show(text)
    may_read.set()
    app.settle()
    may_read.clear()
    app.context.show("neurons")
    may_read.set()
    app.settle()
    assert app.context.shared(probe.Probe).activity.model is text.run.model
    assert app.find("neurons.feature").value() in ("quotes", "word", "position", "brackets")


def test_a_click_on_digits_means_the_tensor_that_they_show(app):
    app.open_run(text_run())
    app.stepper.pick(size="operation", tool="inspector")
    app.stepper.seek_operation("a", 1)
    app.context.shared(Enlargement).choose("step.inspector.figure")
    app.settle()
    digits = app.find("step.inspector.digits")
    # For a moment, an enlarged panel stays up after its tool has been left.
    app.stepper.pick(tool="plots")
    app.stepper.seek_operation("f", 1)
    assert digits.isVisible()
    digits.setCurrentIndex(digits.model().index(2, 20))
    assert app.stepper.inspected == Ref("cell.0", "a", 1, (2, 20))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        (Ref("cell.0", "f", 19, (15, 95)), Ref("cell.0", "f", 4, (2, 5))),
        (Ref("cell.0", "Wx", None, (31, 383)), Ref("cell.0", "Wx", None, (3, 23))),
        (Ref("cell.1", "f", 0, (0, 0)), None),
        (Ref("cell.1.Wh", "grad", None, (0, 0)), None),
        (Ref("cell.0", "z", 0, (0, 0)), None),
        (Ref("cell.0", "f", 0, (0,)), None),
    ],
)
def test_a_number_of_another_model_is_inspected_as_far_as_this_one_has_it(app, asked, shown):
    app.open_run(text_run())
    app.trigger("last")
    app.stepper.inspect(asked)
    app.settle()
    assert app.stepper.inspected == shown
