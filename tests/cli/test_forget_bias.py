from pathlib import Path

import numpy as np
import pytest

from lstmgui.locations import resource
from lstmgui.nn.batch import Batch
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.tokens.generator import opening_token
from tests.nn.cases import scores_by_textbook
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


def test_without_a_prompt_or_its_text_a_model_goes_on_from_the_state_of_its_training(cli):
    Path("mine.txt").write_bytes(resource("corpora", "stories-en.txt").read_bytes()[:-1])
    cli("train mine.txt -o m.lstm --forget-bias 3 --iterations 300 --no-include-text")
    Path("mine.txt").unlink()
    run = load_model(Path("m.lstm")).run
    assert run.material.corpus is None
    vocabulary = run.material.vocabulary

    tokens = cli("generate m.lstm --length 20 --temperature 0 --json").json["tokens"]
    xs = np.array([[opening_token(vocabulary), *map(vocabulary.id_of, tokens[:-1])]])
    first_row = {name: state[:1] for name, state in run.state.carried.items()}
    scores = scores_by_textbook(run.model, Batch(xs, xs), first_row)[0]
    assert tokens == [vocabulary[token] for token in scores.argmax(axis=-1)]

    command = "generate m.lstm --length 12 --temperature 0.7 --seed"
    openings = [cli(command, seed).out for seed in range(20)]
    assert [text for text in openings if sum(map(str.isupper, text)) > 3] == []
