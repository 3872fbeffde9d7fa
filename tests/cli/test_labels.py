from pathlib import Path

import numpy as np
import pytest

from lstmgui.readers.sound import mel_frames
from lstmgui.storage.model_file import load_model
from tests.kinds.labelled import GLIDES, MOODS, RECORDING
from tests.support import assert_same_run, python_snippets

SMALL = "--network classifier -N 8 -H 8"


@pytest.fixture(autouse=True)
def files(cli):
    Path("moods.tsv").write_text(MOODS)
    Path("glides.zip").write_bytes(GLIDES)
    Path("rising.wav").write_bytes(RECORDING.data)


def test_text_is_learnt_scored_and_labelled_without_its_data(cli):
    trained = cli(f"train moods.tsv {SMALL} --iterations 120 -o m.lstm --json").json
    assert trained["labels"] == ["glad", "sad"] and trained["confusion"] == [[8, 0], [0, 8]]
    assert [trained[f"{name}_accuracy"] for name in ("valid", "majority", "linear")] == [1, 0.5, 1]
    assert trained["verdict"].endswith("does as well.")

    Path("moods.tsv").unlink()
    Path("new.tsv").write_text("a grim song\tsad\na calm walk\tglad\na fine day\tsad\n")
    scored = cli("eval m.lstm new.tsv --json").json
    assert scored["confusion"] == [[1, 0], [1, 1]] and scored["accuracy"] == pytest.approx(2 / 3)
    assert cli("generate m.lstm --prompt", "a grim song").out == "sad\n"
    Path("one.txt").write_text("a calm\nwalk\n")
    labelled = cli("generate m.lstm --input one.txt --json").json
    assert labelled == cli("generate m.lstm --json --prompt", "a calm walk").json
    assert labelled["label"] == "glad" and sum(labelled["probabilities"].values()) == pytest.approx(1)


@pytest.mark.slow
def test_recordings_need_no_options_and_training_stops_by_itself(cli):
    trained = cli("train glides.zip -H 8 -o m.lstm --json")
    assert f"stops at iteration {trained.json['iterations']:,}," in trained.err
    Path("glides.zip").unlink()
    assert cli("generate m.lstm --input rising.wav").out == "up\n"
    cli("trace m.lstm --text rising.wav --label down -o t.npz")
    with np.load("t.npz") as trace:
        assert trace["xs"].shape == (1, 10, 24) and trace["read"].all() and trace["ts"].tolist() == [0]
        assert trace["loss"] == pytest.approx(-np.log(trace["p"][0, 0]), rel=1e-4)


@pytest.mark.parametrize("data", ["moods.tsv", "glides.zip", "task:tunes"])
def test_resuming_is_the_same_as_never_stopping(cli, data):
    options = f"{data} {SMALL} --bidirectional --pool mean --dropout 0.2"
    cli(f"train {options} --iterations 9 -o whole.lstm")
    cli(f"train {options} --iterations 4 -o m.lstm")
    cli(f"train {data} --resume m.lstm --iterations 5 -o m.lstm")
    assert_same_run(load_model(Path("m.lstm")).run, load_model(Path("whole.lstm")).run)


def test_cut_examples_are_counted(cli):
    assert (
        "40 examples are longer than T = 3"
        in cli(f"train moods.tsv {SMALL} -T 3 --iterations 1 -o m.lstm").err
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train text.txt --network classifier -o new.lstm", "text.txt has no labels"),
        ("train rising.wav -o new.lstm", "rising.wav has no label"),
        ("train text.txt --bidirectional -o new.lstm", "--bidirectional is only for --network classifier"),
        ("train moods.tsv --label-column mood -o new.lstm", "has no column mood"),
        ("train moods.tsv --network classifier -N 99 -o new.lstm", "N=64 would fit"),
        ("train glides.zip -E 8 -o new.lstm", "-E is only for"),
        ("train glides.zip --preset by-hand -o new.lstm", "Leave out --preset"),
        ("train glides.zip --network language -o new.lstm", "binary file"),
        ("train glides.zip --resume m.lstm -o new.lstm", "reads text, and glides.zip is sound"),
        ("generate m.lstm", "--prompt"),
        ("generate m.lstm --input rising.wav", "reads text"),
        ("generate m.lstm --prompt a --temperature 1", "Leave out --temperature"),
        ("trace m.lstm --text day --label cross -o new.lstm", "“cross”. It knows: glad, sad"),
    ],
)
def test_bad_input_is_named(cli, words, cause):
    cli(f"train moods.tsv {SMALL} --iterations 0 -o m.lstm")
    assert cause in cli(words, status=2).err and not Path("new.lstm").exists()


@pytest.mark.slow  # it needs PyTorch
@pytest.mark.parametrize("data", ["moods.tsv", "glides.zip"])
@pytest.mark.parametrize(
    "options", ["", "--bidirectional --layers 2", "--bidirectional --pool mean --cell gru"]
)
def test_the_documented_snippet_gives_the_same_probabilities(cli, data, options):
    pytest.importorskip("torch")
    (snippet,) = python_snippets("labels.md")
    cli(f"train {data} {SMALL} {options} --iterations 15 -o m.lstm")
    cli("export m.lstm -o model.safetensors")
    names = {}
    exec(snippet, names)
    if data == "moods.tsv":
        ours = cli("generate m.lstm --json --prompt", "a grim old walk")
        theirs = names["probabilities"](["a", "grim", "old", "walk"])
    else:
        ours = cli("generate m.lstm --json --input rising.wav")
        theirs = names["probabilities"](mel_frames(RECORDING.data, "rising.wav"))
    assert theirs == pytest.approx(ours.json["probabilities"], abs=1e-5)
