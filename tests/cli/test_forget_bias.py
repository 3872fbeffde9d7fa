from pathlib import Path

import pytest

from lstmgui.storage.model_file import load_model, save_model
from tests.support import text_run


@pytest.mark.parametrize("cell", ["rnn", "no-forget"])
def test_a_cell_without_the_gate_refuses_a_forget_bias(cli, cell):
    command = f"train text.txt -o m.lstm -N 3 -T 5 -H 6 --iterations 1 --cell {cell} --forget-bias"
    assert "has no forget gate" in cli(command, 3, status=2).err
    assert not Path("m.lstm").exists()
    cli(command, 0)


def test_a_saved_model_with_an_unused_bias_still_trains(cli):
    save_model(Path("old.lstm"), text_run(cell="rnn", forget_bias=3.0), include_text=True)
    cli("train text.txt --resume old.lstm -o m.lstm --iterations 1")
    assert load_model(Path("m.lstm")).run.iteration == 1
