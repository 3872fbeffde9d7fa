import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from lstmgui.storage.model_file import load_model
from tests.support import TEXT, text_run, trained


def test_corpus_shows_how_a_file_is_read(cli):
    Path("wide.txt").write_bytes("a b\r\n猫 <b>\r\n".encode("utf-16") * 60)
    result = cli("corpus wide.txt --tokenizer space --json").json
    assert (result["tokens"], result["vocabulary"], result["tokenizer"]) == (360, 5, "space")
    assert result["encoding"].lower().startswith("utf-16")
    assert len(result["head"]) == 200 and result["head"][:5] == ["a", "b", "<eos>", "猫", "<b>"]
    assert "a b <eos> 猫 <b>" in cli("corpus wide.txt --tokenizer space").out


def test_boilerplate_is_removed_visibly_and_can_be_kept(cli):
    Path("book.txt").write_text("*** START OF THE PROJECT GUTENBERG EBOOK HERON ***\n" + TEXT)
    assert cli("corpus book.txt --tokenizer char --json").json["tokens"] == len(TEXT)
    assert "Project Gutenberg header" in cli("corpus book.txt").out
    assert cli("corpus book.txt --tokenizer char --keep-boilerplate --json").json["head"][0] == "*"


def test_eval_keeps_the_tokenizer_but_not_the_cut_or_the_encoding(cli):
    cli("train text.txt -o m.lstm --tokenizer word --max-tokens 60 -N 1 -T 5 -H 6 --iterations 3")
    Path("wide.txt").write_bytes(TEXT.encode("utf-16"))
    result = cli("eval m.lstm text.txt --json").json
    assert result == cli("eval m.lstm wide.txt -N 1 -T 5 --json").json
    assert result["tokens"] == cli("corpus text.txt --tokenizer word --json").json["tokens"] - 1
    assert result["perplexity"] == pytest.approx(math.exp(result["loss"]))


def test_eval_takes_a_text_smaller_than_a_batch_with_unknown_tokens(cli, model):
    Path("tiny.txt").write_text("the%")
    result = cli("eval m.lstm tiny.txt --json").json
    assert (result["tokens"], result["unknown_rate"]) == (2, 0.25) and result["loss"] > 0


def test_generate_needs_no_text_and_follows_its_seed(cli, model):
    Path("text.txt").unlink()
    first, again, other = (cli(f"generate m.lstm --prompt The --length 50 --seed {s}").out for s in (1, 1, 2))
    assert first == again != other
    assert first.startswith("The") and len(first) == 3 + 50 + 1
    unseeded = cli("generate m.lstm --json").json
    assert cli("generate m.lstm --seed", unseeded["seed"]).out == unseeded["text"] + "\n"


def test_generate_has_three_ways_to_be_greedy(cli, model):
    ways = ("--temperature 0", "--top-k 1", "--top-p 1e-9")
    assert len({cli(f"generate m.lstm --length 30 {way}").out for way in ways}) == 1


def test_generate_names_unknown_tokens_and_skips_what_it_is_told(cli, model):
    result = cli("generate m.lstm --prompt 猫e --length 500 --skip e --skip t --seed 0 --json")
    assert "猫" in result.err and result.json["unknown"] == ["猫"]
    assert len(result.json["tokens"]) == 500 and not {"e", "t"} & {*result.json["tokens"]}


def test_generated_words_are_joined_to_the_prompt(cli):
    cli("train text.txt -o m.lstm --tokenizer word -N 3 -T 8 -H 24 --iterations 150")
    assert cli("generate m.lstm --length 5 --temperature 0 --prompt", "The heron").out == f"{TEXT[:29]}\n"


def test_trace_goes_on_from_where_the_model_stopped(cli, model):
    before, run = model.read_bytes(), load_model(model).run
    Path("text.txt").rename("renamed.txt")
    cli("trace m.lstm renamed.txt -o t.npz")
    with np.load("t.npz") as trace:
        np.testing.assert_array_equal(trace["xs"], run.batch().xs)
        np.testing.assert_array_equal(trace["c0"], run.state.carried["cell.0.c"])
        assert trace["loss"] == pytest.approx(trained(run, 1).state.history["loss"][-1], rel=1e-5)
    assert model.read_bytes() == before


def test_trace_starts_another_text_from_its_beginning(cli, model):
    Path("other.txt").write_text("The heron")
    cli("trace m.lstm other.txt -o t.npz")
    with np.load("t.npz") as trace:
        assert trace["xs"].tolist() == [[0, 1, 2, 3, 1]] and not trace["h0"].any()


def test_the_books_weights_go_in_and_come_out_for_pytorch(cli):
    weights = text_run(tokenizer="space", cell="rnn").model.weights
    Path("book.pkl").write_bytes(pickle.dumps(list(weights.values())))
    assert cli("import-book book.pkl --corpus text.txt -o m.lstm --json").json["cell"] == "rnn"
    assert cli("export m.lstm -o out --json").json["module"] == "RNN"
    np.testing.assert_array_equal(load_file("out")["rnn.weight_ih_l0"], weights["cell.0.Wx"].T)


RNN = """
class RNN:
    def __init__(self, Wx, Wh, b):
        self.params = [Wx, Wh, b]

    def forward(self, x, h_prev):
        Wx, Wh, b = self.params
        self.cache = x, h_prev, np.tanh(x @ Wx + h_prev @ Wh + b)
        return self.cache[2]

    def backward(self, dh_next):
        (Wx, Wh, b), (x, h_prev, h) = self.params, self.cache
        da = dh_next * (1 - h**2)
        self.grads = [x.T @ da, h_prev.T @ da, da.sum(axis=0)]
        return da @ Wx.T, da @ Wh.T
"""


@pytest.mark.parametrize(
    ("code", "status", "difference"),
    [(RNN, 0, None), (RNN.replace("h_prev.T @", "h.T @"), 1, "dWh"), (RNN + "(", 1, None)],
    ids=["right", "wrong", "broken"],
)
def test_check_cell_exits_with_its_verdict(cli, code, status, difference):
    Path("mine.py").write_text(code)
    result = cli("check-cell mine.py --time-limit 60 --json", status=status).json
    assert (result["ok"], result["first_difference"]) == (status == 0, difference)
    assert (difference or "") in cli("check-cell mine.py", status=status).out
