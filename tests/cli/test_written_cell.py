from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.numpy import load_file

import lstmgui
from lstmgui.equations.cell_file import as_toml, example, lines_of
from lstmgui.storage.model_file import load_model
from tests.support import assert_same_run, text_run

TRAIN = "train text.txt -o m.lstm -N 3 -T 5 -E 4 -H 6 --iterations 4"


def write(definition):
    Path("my.toml").write_text(as_toml(definition), encoding="utf-8")


def test_the_model_file_holds_the_definition_and_goes_on_without_it(cli):
    write(example("peephole"))
    cli(f"{TRAIN} --cell my.toml --layers 2")
    Path("my.toml").unlink()
    assert {"cell.0.p_f", "cell.1.Wh"} <= load_file("m.lstm").keys()
    cli("train text.txt --resume m.lstm -o m.lstm --iterations 3")
    assert_same_run(
        load_model(Path("m.lstm")).run, text_run(iterations=7, cell=example("peephole"), layers=2)
    )
    assert len(cli("generate m.lstm --length 9").out) > 8
    cli("trace m.lstm text.txt -o t.npz")
    refusal = cli("train text.txt --resume m.lstm -o m.lstm --cell coupled", status=2).err
    assert "cell is LSTM with peepholes, which cannot change" in refusal


def test_pytorch_gets_only_the_cells_that_it_has(cli):
    cli(f"{TRAIN} --cell coupled")
    assert "no module like the cell “Coupled gates”" in cli("export m.lstm -o t.safetensors", status=2).err
    assert not Path("t.safetensors").exists()
    write(replace(lines_of("gru"), title="Mine"))
    cli(f"{TRAIN} --cell my.toml --force")
    assert cli("export m.lstm -o t.safetensors --json").json["module"] == "GRU"


def test_a_wrong_backward_pass_trains_with_a_warning(cli):
    write(lines_of("faulty-lstm"))
    assert "backward pass is wrong" in cli(f"{TRAIN} --cell my.toml").err


@pytest.mark.parametrize(
    ("cell", "words"),
    [("my.toml", "my.toml: forward, line 2: "), ("none.toml", "none.toml: No such"), ("lsmt", "FILE.toml")],
)
def test_a_bad_cell_is_refused(cli, cell, words):
    write(replace(lines_of("rnn"), forward="a = h_prev @ Wh\nh = open('x')"))
    assert words in cli(f"{TRAIN} --cell {cell}", status=2).err


def test_a_model_whose_lines_were_tampered_with_is_refused(cli):
    cli(f"{TRAIN} --cell coupled")
    Path("m.lstm").write_bytes(Path("m.lstm").read_bytes().replace(b"tanh(c)", b"eval(c)"))
    assert "no “eval”" in cli("generate m.lstm", status=2).err


def test_check_cell_finds_the_wrong_line_and_keeps_the_answer_back(cli):
    write(lines_of("faulty-lstm"))
    said = cli("check-cell my.toml", status=1).out
    assert "8 ✗ dc_prev = df * f" in said and "other factor" in said and "dc * f" not in said
    found = cli("check-cell my.toml --json", status=1).json
    assert (found["ok"], found["first_difference"], len(found["lines"])) == (False, "dc_prev", 18)
    write(example("coupled"))
    assert cli("check-cell my.toml --json").json["derived"]
    write(replace(lines_of("rnn"), backward="dh = open(h)"))
    assert "backward, line 1" in cli("check-cell my.toml", status=2).err


def test_check_cell_takes_a_folder_of_written_cells(cli):
    Path("class").mkdir()
    cells = {
        "a": lines_of("gru"),
        "b": lines_of("faulty-lstm"),
        "c": replace(lines_of("rnn"), forward="h = "),
    }
    for name, definition in cells.items():
        Path("class", f"{name}.toml").write_text(as_toml(definition))
    Path("class", "pyproject.toml").write_text("[project]")
    found = cli("check-cell class --json", status=1).json
    assert [file["outcome"] for file in found["files"]] == ["right", "wrong", "failed"]
    assert found["skipped"] == ["pyproject.toml"] and "line 8" in cli("check-cell class", status=1).out


def test_a_gain_that_starts_at_0_is_named_with_its_remedy(cli, capsys):
    write(replace(example("layer-norm"), start=()))
    assert "start = { gain = 1 }" in cli("check-cell my.toml").out
    lstmgui.train("text.txt", cell="my.toml", N=3, T=5, E=4, H=6, iterations=1)
    assert "start = { gain = 1 }" in capsys.readouterr().err
