"""The learner's own input, outside the window: trace --text, and a lesson's `input`."""

import numpy as np
import pytest

from lstmgui.cli import main
from lstmgui.data.own_input import OwnInput
from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.lessons.loading import load_lesson
from lstmgui.lessons.writing import Shown, add_step
from lstmgui.stepping.trace import record
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import save_model
from tests.kinds.examples import example_run
from tests.lessons.rehearsal import Reseeded
from tests.support import trained


def traced(run, folder, *words):
    save_model(folder / "model.lstm", run, include_text=False)
    assert main(["trace", str(folder / "model.lstm"), "-o", str(folder / "out.npz"), *words]) == 0
    with np.load(folder / "out.npz") as arrays:
        return dict(arrays)


def spelt(run, ids):
    return "".join(run.material.vocabulary[token] for token in ids[0])


def test_each_token_of_a_text_is_the_target_of_the_one_before(tmp_path, capsys):
    run = trained(example_run("text", tmp_path), 5)
    arrays = traced(run, tmp_path, "--text", "The# heron")
    assert (spelt(run, arrays["xs"]), spelt(run, arrays["ts"])) == ("The hero", "he heron")
    assert not arrays["h0"].any() and "#" in capsys.readouterr().err


def test_a_line_lies_between_two_line_ends(tmp_path):
    run = example_run("lines", tmp_path)
    arrays = traced(run, tmp_path, "--text", "ana")
    assert (spelt(run, arrays["xs"]), spelt(run, arrays["ts"])) == ("\nana", "ana\n")


def test_the_target_of_a_question_is_the_models_own_answer_unless_one_is_given(tmp_path):
    run = trained(example_run("pairs", tmp_path), 40)
    kind, codec = run.material.kind, pair_codec(run.material)
    answer = kind.predict(run, kind.request(prompt="otters")).values["text"]
    assert codec.text(traced(run, tmp_path, "--text", "otters")["ts"][0]) == answer
    assert codec.text(traced(run, tmp_path, "--text", "otters", "--answer", "toe")["ts"][0]) == "toe"


def test_a_date_is_the_last_target_of_its_stretch(tmp_path):
    run = example_run("series", tmp_path)
    series = run.material.corpus
    for row in (1, 20, series.end - 1):
        [date] = series.labels([row])
        for spelling in (date, date.replace("-0", "/")):
            trace = record(run, own=OwnInput(text=spelling))
            assert trace.array_labels("ts", 0)[-1] == date and min(row, run.settings.T) == trace.T
    assert traced(run, tmp_path, "--text", date)["rows"][0, -1] == row - 1
    for wrong in ("19", "soon", "9999", f"{date[:4]}-13", series.labels([0])[0]):
        with pytest.raises(UserError, match="Give a date"):
            record(run, own=OwnInput(text=wrong))


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--text", "T"],
        ["--text", "e" * 201],
        ["--text", "The", "--answer", "a"],
        ["a.txt", "--text", "The"],
    ],
)
def test_what_cannot_be_recorded_is_refused(tmp_path, words):
    save_model(tmp_path / "model.lstm", example_run("text", tmp_path), include_text=False)
    assert main(["trace", str(tmp_path / "model.lstm"), "-o", str(tmp_path / "out.npz"), *words]) == 2
    assert not (tmp_path / "out.npz").exists()


def test_the_corpus_may_follow_the_options(tmp_path):
    run = example_run("text", tmp_path)
    np.testing.assert_array_equal(traced(run, tmp_path, str(tmp_path / "heron.txt"))["xs"], run.batch().xs)


def test_a_lesson_keeps_the_input_and_measures_its_trace(tmp_path):
    run, path = example_run("text", tmp_path), tmp_path / "lesson.toml"
    view = Bookmark(operation="c", t=7, input="The heron")  # longer than a batch
    add_step(path, Shown(run, (), view, (), Writing()))
    scene = load_lesson(path).versions["en"][0].scene
    assert scene.view == view
    assert Reseeded(0).facts(scene).trace.loss == record(run, own=OwnInput(text="The heron")).loss

    path.write_text(path.read_text("utf-8").replace('input = "The heron"', 'input = "#"'), "utf-8")
    with pytest.raises(UserError, match=r"show\.input"):
        load_lesson(path)
