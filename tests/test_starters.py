"""The models that the app opens with must make a first impression that teaches."""

import re

import numpy as np
import pytest

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.analysis.units import best_tracker, read
from lstmgui.i18n import LANGUAGES
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.storage.starters import STARTERS, load_starter
from tests.support import trained


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.mark.slow
def test_training_improves_the_held_out_loss_for_thousands_of_iterations(language):
    run = load_starter(language).run
    assert (run.settings, run.iteration) == (STARTERS[language].settings, STARTERS[language].iterations)
    losses = [run.state.held_out.recent("loss", 5)]
    for _ in range(3):
        run = trained(run, 1000)
        losses.append(run.state.held_out.recent("loss", 5))
        assert overfitting_since(run) is None
    assert (np.diff(losses) < 0).all() and losses[-1] < losses[0] - 0.12


def test_gates_open_and_shut_and_the_opening_unit_counts_letters(language):
    starter = load_starter(language)
    activity = read(starter.run.model, LanguagePassages().from_corpus(starter.run))
    for gate in "fio":
        values = activity.layers["cell.0"][gate]
        assert values.std(axis=0).mean() > 0.2 and ((values < 0.1) | (values > 0.9)).mean() > 0.1
    tracker = best_tracker(activity, "cell.0", starter.bookmark.unit)
    assert tracker.feature == "word" and abs(tracker.r) > 0.65


def test_it_writes_words_of_its_text(language):
    run = load_starter(language).run
    known = set(re.findall(r"\w+", run.material.corpus.source.data.decode()))
    words = re.findall(r"\w+", "".join(LanguagePassages().generated(run).pieces))
    # A Japanese word here is a phrase with its particles, and so is met less often.
    assert np.mean([word in known for word in words]) > {"en": 0.55, "ja": 0.15}[language]
    assert 2.5 < np.mean([len(word) for word in words]) < 5.5
