"""The ways in which a lesson names a written cell."""

from dataclasses import replace

import pytest

from lstmgui.data.writing import Writing
from lstmgui.equations.cell_file import as_toml, example
from lstmgui.errors import UserError
from lstmgui.lessons.edits import will_do
from lstmgui.lessons.loading import load_lesson
from lstmgui.lessons.writing import Shown, add_step
from lstmgui.storage.bookmark import Bookmark

LESSON = """
title = "Cells"
[cells.leaky]
title = { en = "Leaky", ja = "漏れ" }
weights = { U = "E H" }
forward = "u = tanh(x @ U)\\nh = 0.5 * h_prev + u"
[[step]]
title = "One"
text = "{value(du, 0, 0, 0)}"
run = { corpus = "sentence", cell = "leaky", N = 1, T = 3 }
show = { at = "du", t = 0 }
compare = [{ cell = "coupled" }, { cell = "my.toml" }, { cell = "rnn" }]
"""


def load(folder, text):
    (folder / "my.toml").write_text(as_toml(example("peephole")))
    (folder / "lesson.toml").write_text(text, encoding="utf-8")
    return load_lesson(folder / "lesson.toml")


def test_its_own_an_example_and_a_file(tmp_path):
    versions = load(tmp_path, LESSON).versions
    assert [steps[0].scene.run.settings.cell.title for steps in versions.values()] == ["Leaky", "漏れ"]
    compared = [recipe.settings.cell for recipe in versions["en"][0].scene.compared]
    assert compared == [example("coupled"), example("peephole"), "rnn"]


def test_a_step_that_is_added_keeps_its_cell(tmp_path):
    run = load(tmp_path, LESSON).versions["en"][0].scene.run.start()
    add_step(path := tmp_path / "new.toml", Shown(run, (), Bookmark(), (), Writing()))
    assert load_lesson(path).versions["en"][0].scene.run.settings == run.settings


@pytest.mark.parametrize(
    ("line", "accepted"),
    [
        ("c = i * g + c_prev", True),
        ("kept = g * i\nc = c_prev + kept", True),
        ("c = c_prev + g", False),
        ("c = (", False),
    ],
)
def test_an_edit_is_judged_by_what_it_computes(line, accepted):
    wanted = example("no-forget")
    written = replace(wanted, title="Mine", forward=wanted.forward.replace("c = c_prev + g * i", line))
    assert will_do(written, wanted) == accepted and not will_do(written, "lstm")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("tanh(x", "exec(x", "cells.leaky: forward, line 1"),
        ('"coupled"', '"copled"', r"compare\[1\].cell: .*Did you mean “coupled”"),
        ("text =", 'task = { en = "a", edit = "leeky" }\ntext =', "task.edit: .*Did you mean “leaky”"),
        ("text =", 'task = { en = "a", edit = 3 }\ntext =', "task.edit: This must be text"),
        (
            "text =",
            'task = { en = "a", edit = "faulty-lstm" }\ntext =',
            "task.edit: .*backward pass is wrong",
        ),
        ("my.toml", "../my.toml", "not in the lesson's folder"),
        ("value(du", "value(dz9", "“dz9” is not known"),
    ],
)
def test_a_slip_is_located(tmp_path, old, new, words):
    with pytest.raises(UserError, match=words):
        load(tmp_path, LESSON.replace(old, new))
