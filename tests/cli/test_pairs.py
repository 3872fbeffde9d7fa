"""The commands on questions and answers."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from lstmgui.kinds.pairs.answering import Answerer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.readers.source import open_source
from lstmgui.storage.finding import missing_text, with_found_text
from lstmgui.storage.model_file import load_model
from tests.support import PAIRS, assert_same_run, python_snippets

SMALL = "-N 3 -E 4 -H 6"
SUMS = "".join(f"{f'{a}+{b}':4}_{a + b:<2}\n" for a in range(12) for b in range(4))


@pytest.fixture(autouse=True)
def files(cli):
    Path("pairs.tsv").write_text(PAIRS)
    Path("sums.txt").write_text(SUMS)
    rows = [line.split("\t") for line in PAIRS.splitlines()]
    for name, lines in {"train": rows[:15], "test": rows[15:]}.items():
        for suffix, side in zip(("q", "a"), zip(*lines, strict=True), strict=True):
            Path(f"{name}.{suffix}").write_text("\n".join(side))


def saved(name="m.lstm"):
    return load_model(Path(name)).run


def test_it_learns_scores_and_answers(cli):
    result = cli("train pairs.tsv --network seq2seq --valid-fraction 0 --iterations 80 -o m.lstm --json").json
    assert (result["accuracy"], result["N"], result["S"], result["T"]) == (1, 18, 8, 9)
    assert cli("eval m.lstm test.q --answers test.a --json").json["accuracy"] == 1
    assert cli("generate m.lstm --prompt herons").out == "NOREHs\n"
    beam = cli("generate m.lstm --prompt herons --beam 3 --json").json
    assert len({each["text"] for each in beam["beam"]}) == 3 and beam["text"] == "NOREHs"
    assert np.sum(beam["attention"], axis=1) == pytest.approx([1] * 6) and beam["question"] == list("herons")
    hot = [cli("generate m.lstm --prompt herons --temperature 5 --seed", seed).out for seed in (1, 1, 2)]
    assert hot[0] == hot[1] != hot[2]


@pytest.mark.slow
def test_the_defaults_learn_the_generated_dates(cli):
    assert cli("train task:dates -o m.lstm --json").json["valid_accuracy"] > 0.95
    assert cli("generate m.lstm --prompt", "March 3, 1999").out == "1999-03-03\n"


def test_resuming_on_two_pairs_of_files_gives_the_same_bits(cli):
    start = (
        f"train train.q --answers train.a --valid test.q --valid-answers test.a --peeky --dropout 0.1 {SMALL}"
    )
    cli(f"{start} --iterations 23 -o whole.lstm")
    cli(f"{start} --iterations 9 -o m.lstm")
    cli("train train.q --resume m.lstm --iterations 14 -o m.lstm")
    assert_same_run(saved(), saved("whole.lstm"))
    loss = cli("trace m.lstm train.q --answers train.a -o t.npz --json").json["loss"]
    cli("train train.q --answers train.a --resume m.lstm --iterations 1 -o m.lstm")
    assert saved().state.history["loss"][-1] == pytest.approx(loss)


def test_two_files_are_included_or_found_one_at_a_time(cli):
    cli(f"train train.q --answers train.a {SMALL} --iterations 2 -o with.lstm --include-text")
    cli(f"train train.q --answers train.a {SMALL} --iterations 2 -o m.lstm")
    Path("away").mkdir()
    moved = [Path(name).rename(f"away/{name}") for name in ("train.a", "train.q")]
    run = with_found_text(saved(), open_source(moved[0]))
    assert missing_text(run.material) == "train.q" and run.material.corpus is None
    found = with_found_text(run, open_source(moved[1])).material.corpus
    assert found.ids.tolist() == saved("with.lstm").material.corpus.ids.tolist()
    assert cli("generate m.lstm --prompt reeds").out == cli("generate with.lstm --prompt reeds").out


@pytest.mark.parametrize(("name", "padding"), [("pairs.tsv", {"read", "scored"}), ("sums.txt", set())])
def test_the_trace_has_the_attention_in_the_encoders_order(cli, name, padding):
    cli(f"train {name} --network seq2seq {SMALL} --iterations 2 --dtype float64 -o m.lstm")
    cli(f"trace m.lstm {name} -o t.npz")
    run = saved()
    with np.load("t.npz") as trace:
        assert {key for key in trace if "." not in key} == {"xs", "ys", "ts", "attention", "loss", *padding}
        assert {key[5:] for key in trace if key.startswith("grad.")} == set(run.model.weights)
        score = trace["decoder.cell.0.h"] @ trace["encoder.cell.0.h"].transpose(0, 2, 1)
        powers = np.exp(score) * (trace["read"][:, None] if padding else 1)
        np.testing.assert_allclose(trace["attention"], powers / powers.sum(axis=2, keepdims=True))
        question = run.material.corpus.question(run.dataset.chosen(2)[0])
        assert trace["xs"][0, : len(question)].tolist() == question[::-1].tolist()


@pytest.mark.parametrize("switches", ["--no-attention --no-reverse", "--no-attention --peeky", "--attention"])
def test_the_books_three_models_are_imported(cli, switches):
    cli(f"train sums.txt --network seq2seq {switches} {SMALL} --iterations 2 -o own.lstm")
    own = saved("own.lstm").model
    Path("book.pkl").write_bytes(pickle.dumps(list(own.weights.values())))
    cli("import-book book.pkl --corpus sums.txt -o m.lstm", *{"--no-reverse"} & set(switches.split()))
    assert saved().model.specification == own.specification
    losses = [cli(f"eval {name} sums.txt -N 4 --json").json["loss"] for name in ("m.lstm", "own.lstm")]
    assert losses[0] == losses[1]


@pytest.mark.slow  # it needs PyTorch
@pytest.mark.parametrize(
    "options", ["pairs.tsv --peeky --layers 2", "sums.txt --no-attention --no-reverse --cell gru", "sums.txt"]
)
def test_the_documented_snippet_gives_the_same_answer(cli, options):
    (snippet,) = python_snippets("pairs.md")
    cli(f"train {options} --network seq2seq -N 6 -H 16 --iterations 40 -o m.lstm")
    cli("export m.lstm -o model.safetensors")
    names, run = {}, saved()
    exec(snippet, names)
    form = pair_codec(run.material)
    question = form.tokens(run.material.corpus.question(1))
    ours = Answerer(run.model, form).greedy([form.question("".join(question))[0]])[0]
    tokens, scores = names["answer"](question)
    assert tokens == [form.vocabulary[token] for token in ours.tokens]
    np.testing.assert_allclose(scores.log_softmax(1), ours.log_p, rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train text.txt --network seq2seq -o new.lstm", "line 1 has no answer"),
        ("train train.q --answers test.a -o new.lstm", "train.q has a line 4"),
        ("train text.txt --peeky -o new.lstm", "--peeky is only for --network seq2seq"),
        ("train pairs.tsv --network seq2seq -T 5 -o new.lstm", "-T is only for --network language"),
        ("train pairs.tsv --network seq2seq -N 99 -o new.lstm", "N=18 would fit"),
        ("train train.q --answers train.a --network language -o new.lstm", "Leave out --answers"),
        ("train train.q --answers train.a -o train.a --force", "overwrite the input"),
        ("train pairs.tsv --resume m.lstm --no-reverse -o new.lstm", "reverse is True"),
        ("eval m.lstm text.txt", "holds no pairs"),
        ("generate m.lstm", "Give it one"),
        ("generate m.lstm --prompt reeds --beam 2 --temperature 1", "takes no temperature"),
    ],
)
def test_bad_input_is_named(cli, words, cause):
    cli(f"train pairs.tsv --network seq2seq {SMALL} --iterations 0 -o m.lstm")
    assert cause in cli(words, status=2).err and not Path("new.lstm").exists()


def test_pairs_stay_a_text_unless_asked_for(cli):
    assert "--network seq2seq" in cli("train sums.txt --iterations 0 -o m.lstm").err
    assert saved().settings.network == "language"
    assert cli("corpus sums.txt --pairs --json").json["pairs"] == 48


@pytest.mark.slow
def test_the_books_attention_weights_score_100_per_cent(cli, data):
    Path("first.txt").write_text("".join((data / "date.txt").read_text().splitlines(keepends=True)[:2000]))
    cli("import-book -o m.lstm", data / "AttentionSeq2seq.pkl", "--corpus", data / "date.txt")
    result = cli("eval m.lstm first.txt --json").json
    assert result["accuracy"] == 1 and result["loss"] == pytest.approx(0.000215, abs=5e-7)
