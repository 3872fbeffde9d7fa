import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from lstmgui.data.dataset import TooShort
from lstmgui.data.evaluation import evaluate
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.kinds.text.dataset import scoring_batches, streams_of
from lstmgui.limits import MAX_GENERATED_TOKENS, MAX_SIZES, MAX_TEXT_BYTES, MAX_VOCABULARY
from lstmgui.tokens.generator import Generator
from lstmgui.training.memory import memory_needed, weight_count
from lstmgui.training.run import Run
from lstmgui.training.sample import take_sample
from tests.support import assert_same_run, peak_bytes, random_run, text_run, trained


def test_looking_changes_nothing():
    run = text_run()
    for _ in range(12):
        take_sample(run)
        evaluate(run.model, scoring_batches(streams_of(run)[1], 3, 5))
        run.advance()
    assert_same_run(run, text_run(iterations=12))


def test_state_is_carried_only_when_stateful():
    assert text_run(iterations=2).state.carried["cell.0.c"].all()
    assert not text_run(iterations=2, stateful=False).state.carried["cell.0.c"].any()


@pytest.mark.parametrize(("change", "position"), [({"lr": 0.5}, 20), ({"T": 7}, 20), ({"N": 2}, 0)])
def test_changing_the_batch_or_the_rate_keeps_the_weights(change, position):
    run = text_run(iterations=4)
    changed = run.with_settings(replace(run.settings, **change))
    assert changed.model is run.model and changed.state.position == position
    assert trained(changed, 1).iteration == 5
    assert_same_run(run, text_run(iterations=4))


@pytest.mark.parametrize("T", [1, 7, 1000])
def test_evaluating_one_row_scores_every_token_once(T):
    run = text_run(iterations=10, dtype="float64")
    ids = streams_of(run)[1].ids.tolist()
    reader = Generator(run.model, run.material.vocabulary, ids[:1], seed=0)
    losses = [-math.log(reader.take(token).probability) for token in ids[1:]]
    score = evaluate(run.model, scoring_batches(streams_of(run)[1], 1, T))
    assert (score.loss, score.tokens) == (pytest.approx(np.mean(losses)), len(losses))


@pytest.mark.parametrize(("tokens", "scored"), [(999, 998), (1009, 1000)])
def test_only_a_long_text_is_cut_to_whole_batches_as_in_the_book(tokens, scored):
    run = random_run(5, tokens, N=2, T=5, H=2, valid_fraction=0)
    assert evaluate(run.model, scoring_batches(streams_of(run)[0], 2, 5)).tokens == scored


def test_a_short_text_gets_an_offer_that_works():
    with pytest.raises(TooShort) as offer:
        text_run("abcdefghijkl", N=9, T=5)
    assert text_run("abcdefghijkl", 2, N=offer.value.N, T=offer.value.T).iteration == 2


def test_settings_that_would_not_fit_are_refused_before_allocating(monkeypatch):
    material = random_run(1000, N=2, T=2, H=2).material
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=0))

    def refuse():
        with pytest.raises(UserError, match="Lower H, E"):
            Run.start(Settings(E=4096, H=4096), material)
        with pytest.raises(UserError, match="Lower N, T"):
            Run.start(Settings(N=90, T=1000), material)

    assert peak_bytes(refuse) < 10**6


def test_the_weight_count_and_the_memory_estimate_are_honest():
    run = random_run(2000, N=16, T=30, H=128)
    assert weight_count(run.settings, run.material) == sum(W.size for W in run.model.weights.values())
    assert peak_bytes(lambda: trained(run, 2)) <= memory_needed(run.settings, run.material, stepping=False)


def test_the_manual_states_the_limits(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = {
        "Text": f"{MAX_TEXT_BYTES // 2**20} MB",
        "Vocabulary": f"{MAX_VOCABULARY:,}",
        "Generated text": f"{MAX_GENERATED_TOKENS:,}",
    } | {name: f"{most:,}" for name, most in MAX_SIZES.items()}
    assert all(f"| {name} | {most}" in page for name, most in rows.items())
