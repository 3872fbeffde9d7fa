from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lstmgui.analysis.neighbours import learnt_embedding, neighbours
from lstmgui.storage.model_file import load_model, save_model
from tests.support import pair_run, text_run

KINDS = [kind.split() for kind in ("cat dog fox hen", "eats sees hides finds", "rice corn figs nuts")]
FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"


def sentences():
    random = np.random.default_rng(0)
    return "".join(" ".join(random.choice(kind) for kind in KINDS) + "\n" for _ in range(500))


@pytest.mark.parametrize("init", ["unit", "book"])
def test_words_of_one_kind_are_nearest_also_after_reopening(tmp_path, init):
    run = text_run(sentences(), 40, tokenizer="space", init=init, seed=3, N=16, E=32, H=32)
    save_model(tmp_path / "m.lstm", run, include_text=False)
    reopened, vocabulary = load_model(tmp_path / "m.lstm").run, run.material.vocabulary
    alike = []
    for kind in KINDS:
        for token in map(vocabulary.id_of, kind):
            nearest = neighbours(run, token, 1)
            assert neighbours(reopened, token, 1) == nearest
            alike.append(vocabulary[nearest[0][0]] in kind)
    assert np.mean(alike) >= 0.75  # by chance, 0.25


@pytest.mark.parametrize("name", ["format-1.lstm", "format-2.lstm"])
def test_the_start_of_a_released_model_is_found_again(name):
    run = load_model(FIXTURES / name).run
    assert np.linalg.norm(learnt_embedding(run)) < np.linalg.norm(run.model.weights["embedding.W"]) / 2


def test_weights_from_elsewhere_are_compared_as_they_are():
    run = text_run(E=256)
    rows = run.model.weights["embedding.W"]
    rows[:] = np.random.default_rng(99).normal(size=rows.shape)
    rows[5], rows[6] = 4 * rows[2], -rows[2]
    nearest = neighbours(run, 2, len(rows))
    assert (nearest[0][0], nearest[-1][0], len(nearest)) == (5, 6, len(rows) - 1)
    assert (nearest[0][1], nearest[-1][1]) == pytest.approx((1, -1), abs=0.01)


def test_a_translator_lists_no_token_of_the_answers():
    pairs = "".join(f"{a}{b}\t{b.upper()}{a.upper()}\n" for a in "abcd" for b in "abcd")
    run = pair_run(pairs, 10, valid_fraction=0)
    run = replace(run, material=replace(run.material, corpus=None))
    vocabulary = run.material.vocabulary
    assert {vocabulary[token] for token, _ in neighbours(run, vocabulary.id_of("a"))} == set("bcd")
    assert neighbours(run, vocabulary.id_of("A")) == []


def test_an_untrained_model_has_no_neighbours():
    assert neighbours(text_run(), 2) == []
