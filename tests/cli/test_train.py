import math
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from lstmgui.data.evaluation import evaluate
from lstmgui.data.metric import unigram_loss
from lstmgui.data.settings import Settings
from lstmgui.kinds.text.dataset import scoring_batches, streams_of
from lstmgui.storage.model_file import load_model
from lstmgui.training.run import Run
from tests.support import TEXT, assert_same_run, text_run, trained

SMALL = "-N 3 -T 5 -E 4 -H 6"


def saved(name="m.lstm"):
    return load_model(Path(name)).run


@pytest.mark.slow(unless={"words": "stories-en"})
@pytest.mark.parametrize("words", ["stories-en", "stories-ja --iterations 150", "stories-en --optimizer sgd"])
def test_the_defaults_learn(cli, words):
    result = cli(f"train builtin:{words} -o m.lstm --json").json
    baseline = unigram_loss(saved().dataset.targets())
    assert result["loss"] < 0.8 * baseline and result["valid_loss"] < 0.9 * baseline


def test_the_summary_is_of_the_saved_run(cli):
    result = cli(f"train text.txt -o m.lstm {SMALL} --iterations 30 --json")
    run, numbers = saved(), result.json
    assert_same_run(run, text_run(iterations=30))
    assert numbers["iterations"] == 30 and numbers["tokens_per_second"] > 0
    assert numbers["loss"] == pytest.approx(run.state.history["loss"][10:].mean())
    assert numbers["perplexity"] == pytest.approx(math.exp(numbers["loss"]))
    assert numbers["valid_loss"] == evaluate(run.model, scoring_batches(streams_of(run)[1], 3, 5)).loss
    assert "30/30" in result.err


def test_every_setting_reaches_the_run(cli):
    result = cli(
        f"train text.txt -o m.lstm {SMALL} --cell gru --optimizer sgd --lr 0.3 --clip 0 --init book --seed 4 "
        "--dtype float64 --weight-scale 2 --forget-bias -1 --no-stateful --valid-fraction 0 --threads 1 "
        "--epochs 2 --tokenizer word --max-tokens 100 --max-vocabulary 9 --include-text --json"
    ).json
    assert saved().settings == Settings(
        cell="gru",
        N=3,
        T=5,
        E=4,
        H=6,
        optimizer="sgd",
        lr=0.3,
        clip=0,
        seed=4,
        dtype="float64",
        init="book",
        weight_scale=2,
        forget_bias=-1,
        stateful=False,
        valid_fraction=0,
    )
    assert (result["iterations"], result["vocabulary"], result["valid_loss"]) == (2 * (99 // 15), 9, None)
    assert load_model(Path("m.lstm")).includes_text


def test_no_iterations_give_an_untrained_model_and_nulls(cli):
    result = cli("train builtin:sentence --preset by-hand -o m.lstm --iterations 0 --json").json
    assert (result["iterations"], result["loss"], result["perplexity"], saved().settings.H) == (
        0,
        None,
        None,
        2,
    )


def test_a_task_gets_whole_episodes_and_an_accuracy(cli):
    result = cli("train task:recall-5 -o m.lstm --iterations 150 --json").json
    assert result["T"] == 8 and result["valid_accuracy"] > 0.95


@pytest.mark.parametrize(("words", "sizes"), [("", (1, 20)), ("-N 3", (3, 9)), ("-T 7", (4, 7))])
def test_sizes_left_at_their_defaults_shrink_to_fit(cli, words, sizes):
    result = cli(f"train text.txt -o m.lstm --max-tokens 30 --valid-fraction 0 --iterations 1 --json {words}")
    assert (result.json["N"], result.json["T"]) == sizes
    assert "N={} and T={}".format(*sizes) in result.err


@pytest.mark.parametrize(
    "words", ["", "--valid other.txt", "--max-tokens 300 --tokenizer word --include-text"]
)
def test_resuming_in_place_is_the_same_as_never_stopping(cli, words):
    Path("other.txt").write_text(TEXT[::-1] + "zzz")
    whole = cli(f"train text.txt -o whole.lstm {SMALL} --iterations 45 --json {words}").json
    cli(f"train text.txt -o m.lstm {SMALL} --iterations 14 {words}")
    halves = cli("train text.txt --resume m.lstm -o m.lstm --iterations 31 --json").json
    assert Path("m.lstm").read_bytes() == Path("whole.lstm").read_bytes()
    assert (halves["iterations"], halves["valid_loss"]) == (45, whole["valid_loss"])


def test_a_second_file_is_scored_whole_and_asked_for_when_it_is_gone(cli):
    Path("other.txt").write_text(TEXT[::-1])
    result = cli(
        f"train text.txt -o m.lstm {SMALL} --iterations 5 --max-tokens 99 --valid other.txt --json"
    ).json
    assert result["valid_loss"] == cli("eval m.lstm other.txt --json").json["loss"]
    assert len(streams_of(saved())[0]) == 99
    Path("other.txt").unlink()
    assert "other.txt" in cli("train text.txt --resume m.lstm -o n.lstm", status=2).err
    assert (
        "has trained on" in cli("train text.txt --resume m.lstm -o n.lstm --valid-fraction 0.1", status=2).err
    )
    cli("train text.txt --resume m.lstm -o n.lstm --valid-fraction 0 --iterations 1")
    assert saved("n.lstm").material.held_out_text is None


def test_resuming_takes_a_new_batch_and_optimiser(cli, model):
    changes = "-N 2 -T 4 -H 6 --optimizer sgd --lr 0.5 --clip 1"
    cli(f"train text.txt --resume m.lstm -o n.lstm --iterations 3 {changes}")
    settings = Settings(N=2, T=4, E=4, H=6, optimizer="sgd", lr=0.5, clip=1)
    assert_same_run(saved("n.lstm"), trained(saved().with_settings(settings), 3))


def test_resuming_on_another_text_keeps_the_vocabulary(cli, model):
    Path("other.txt").write_text("the otter%" * 30)
    result = cli("train other.txt --resume m.lstm -o n.lstm --iterations 2 --json")
    assert "10% of the tokens in other.txt" in result.err
    assert (result.json["iterations"], result.json["unknown_rate"]) == (9, 0.1)
    run = saved("n.lstm")
    assert run.material.vocabulary == saved().material.vocabulary
    assert run.state.position == 10 and len(run.material.corpus.ids) == 270


@pytest.mark.parametrize("iterations", [1, 50])
def test_an_overflow_saves_the_last_good_weights(cli, monkeypatch, iterations):
    step = Run.step

    def spoil(run, *arguments):
        step(run, *arguments)
        if run.iteration == min(iterations, 4):
            run.model.weights["affine.W"].fill(np.inf)

    monkeypatch.setattr(Run, "step", spoil)
    result = cli(f"train text.txt -o m.lstm {SMALL} --iterations {iterations} --json", status=1)
    assert "lower learning rate" in result.err and result.json["stopped"] == "non-finite"
    assert_same_run(saved(), text_run(iterations=min(iterations, 4) - 1))


def test_a_wild_rate_gives_strict_json_and_a_model_that_opens(cli):
    result = cli(f"train text.txt -o m.lstm {SMALL} --optimizer sgd --lr 1e38 --clip 0 --json", status=1)
    assert result.json["iterations"] == saved().iteration


def test_a_loss_that_explodes_but_stays_finite_gets_advice(cli):
    result = cli(f"train text.txt -o m.lstm {SMALL} --lr 1e6 --iterations 20 --json")
    assert "lower --lr" in result.err and result.json["perplexity"] is None


def test_ctrl_c_inside_an_iteration_lets_it_finish(cli, monkeypatch):
    step, handler = Run.step, signal.getsignal(signal.SIGINT)

    def interrupted(run, *arguments):
        if run.iteration == 5:
            signal.raise_signal(signal.SIGINT)
        step(run, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "step", interrupted)
        result = cli(f"train text.txt -o m.lstm {SMALL} --json", status=130)
    assert (result.json["iterations"], result.json["stopped"]) == (6, "interrupted")
    assert_same_run(saved(), text_run(iterations=6))
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_real_signal_saves(spawn, number):
    child = spawn(f"train text.txt -o m.lstm {SMALL} --iterations 100000000")
    assert child.stderr.read(1)  # the bar has appeared
    child.send_signal(number)
    assert b"Traceback" not in child.communicate(timeout=60)[1] and child.returncode == 130
    assert_same_run(saved(), text_run(iterations=saved().iteration))


def test_the_better_models_options_reach_the_run_and_its_wiring_cannot_change(cli):
    cli("train text.txt -o m.lstm --preset better -N 3 -T 5 -E 6 -H 6 --iterations 2 --lr-decay 2 --json")
    settings = saved().settings
    assert (settings.layers, settings.tie, settings.dropout, settings.lr_decay) == (2, True, 0.5, 2)
    resume = "train text.txt -o m.lstm --resume m.lstm --iterations 1"
    assert cli(f"{resume} --dropout 0.1 --json").json["lr"] == 20 and saved().settings.dropout == 0.1
    for option, remedy in (
        ("--layers 3", "start anew"),
        ("--no-tie", "start anew"),
        ("--dropout 1", "below 1"),
    ):
        assert remedy in cli(f"{resume} {option}", status=2).err
    assert "Set E to 96" in cli("train text.txt -o other.lstm --tie", status=2).err
