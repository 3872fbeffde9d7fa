"""Pairs as batches, and runs on them."""

from dataclasses import replace

import numpy as np
import pytest

from lstmgui.data.dataset import TooShort
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.nn.fast import buffer_bytes
from lstmgui.readers.source import typed_source
from lstmgui.training.memory import sizes_of
from lstmgui.training.run import Run
from lstmgui.training.timeline import Timeline
from tests.support import PAIRS, assert_same_run, pair_run, peak_bytes, random_pair_run, text_run, trained


def questions(pairs, chosen):
    return {pairs.question(pair).tobytes() for pair in chosen}


@pytest.mark.parametrize(("reverse", "xs"), [(False, ["abc", "d··"]), (True, ["cba", "d··"])])
def test_a_batch_has_its_padding_after_the_tokens(reverse, xs):
    run = pair_run("abc\tX\nd\tYZ\n", N=2, reverse=reverse)
    batch = next(run.dataset.all_batches())
    rows = {
        name: ["".join(run.dataset.labels(batch, name, row)) for row in (0, 1)] for name in ("xs", "ys", "ts")
    }
    assert rows == {"xs": xs, "ys": ["<bos>X·", "<bos>YZ"], "ts": ["X<eos>·", "YZ<eos>"]}
    assert batch.count == 5 == len(run.dataset.targets())


def test_the_seed_decides_the_order_and_every_epoch_has_its_own():
    def epochs(**settings):
        dataset = pair_run(valid_fraction=0, **settings).dataset
        return np.reshape([dataset.chosen(position) for position in range(12)], (2, 18)).tolist()

    first, second = epochs()
    assert sorted(first) == sorted(second) == list(range(18)) and first != second
    assert epochs(attention=False, reverse=False, peeky=True, cell="gru") == [first, second] != epochs(seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_no_held_out_question_is_trained_on_though_lines_repeat(seed):
    dataset = pair_run(PAIRS * 3 + PAIRS.replace("\n", "!\n"), valid_fraction=0.25, seed=seed).dataset
    assert (len(dataset.training), len(dataset.held_out)) == (56, 16)
    assert not questions(dataset.pairs, dataset.training) & questions(dataset.pairs, dataset.held_out)


def test_a_second_file_takes_its_questions_out_of_training():
    run = pair_run()
    dataset = Run.start(run.settings, run.material.holding_out(typed_source("otters\tO\nrats\tR\n"))).dataset
    assert (len(dataset.held_out), set(range(18)) - set(dataset.training)) == (2, {1})
    with pytest.raises(UserError, match="none is left"):
        Run.start(run.settings, run.material.holding_out(typed_source(PAIRS)))


def test_an_answer_with_an_unknown_token_is_never_right():
    run = pair_run("a\tb\nb\ta\n", iterations=60, N=2, lr=0.1)
    second = replace(run, material=run.material.holding_out(typed_source("a\tb\nb\ta€\n")))
    assert (run.recent("accuracy"), second.dataset.score(run.model).accuracy) == (1, 0.5)


def test_settings_that_do_not_suit_the_data_are_refused():
    with pytest.raises(TooShort, match="N=18 would fit"):
        pair_run(N=19)
    with pytest.raises(UserError, match="not read as pairs"):
        text_run(network="seq2seq")


def test_a_rewind_finds_the_same_run_with_its_held_out_accuracy():
    start = pair_run(valid_fraction=0.2, dropout=0.2, layers=2, peeky=True)
    later = trained(start, 21)
    assert later.epoch == 5 and later.state.held_out["accuracy"].tolist() == [0, 0]
    assert_same_run(Timeline((start,)).with_checkpoint(trained(start, 8)).run_at(21), later)


@pytest.mark.parametrize("wiring", [{"attention": False}, {"peeky": True}])
def test_the_estimate_of_memory_is_above_the_peak_and_near_it(wiring):
    run = random_pair_run(
        Settings(network="seq2seq", N=32, E=16, H=64, optimizer="sgd", **wiring), 40, 60, 12
    )
    estimate = buffer_bytes(run.model.network, sizes_of(run.settings, run.material), 4)
    peak = peak_bytes(lambda: (run.step(), run.step()))
    assert peak <= estimate <= 2 * peak
