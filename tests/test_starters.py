"""The models that the app opens with must make a first impression that teaches."""

import re

import numpy as np
import pytest

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.analysis.units import best_tracker, read
from lstmgui.i18n import LANGUAGES
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.lessons import sources
from lstmgui.storage.starters import STARTERS, load_starter
from lstmgui.training.sample import generator_of
from tests.support import trained


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.mark.slow
def test_training_improves_the_held_out_loss_for_thousands_of_iterations(language):
    run = load_starter(language).run
    assert run.settings == STARTERS[language].settings
    first_loss = run.recent("loss")
    losses = [run.held_out_now("loss")]
    for _ in range(3):
        run = trained(run, 1000)
        losses.append(run.held_out_now("loss"))
        assert overfitting_since(run) is None
    assert (np.diff(losses) < 0).all() and losses[-1] < losses[0] - 0.05
    assert run.recent("loss") < first_loss - 0.1


def test_gates_open_and_shut_and_the_opening_unit_tracks_quotations(language):
    starter = load_starter(language)
    activity = read(starter.run.model, LanguagePassages().from_corpus(starter.run))
    for gate in "fio":
        values = activity.layers["cell.0"][gate]
        assert values.std(axis=0).mean() > 0.2 and ((values < 0.1) | (values > 0.9)).mean() > 0.1
    tracker = best_tracker(activity, "cell.0", starter.bookmark.unit)
    assert tracker.unit == STARTERS[language].unit and tracker.feature == "quotes" and abs(tracker.r) > 0.5


def test_its_unit_stores_holds_and_releases_over_the_opening_sentence(language):
    starter, run = STARTERS[language], load_starter(language).run
    passage = LanguagePassages().typed(run, starter.sentence)
    assert 25 <= len(passage) == len(starter.sentence) <= 35
    signals = read(run.model, passage).layers["cell.0"]
    c, f = signals["c"][:, starter.unit], signals["f"][:, starter.unit]
    opens, closes = (mark.start() for mark in re.finditer('["「」]', starter.sentence))
    held = slice(opens + 2, closes)
    assert abs(c[opens - 1]) < 0.3
    assert (c[held] < -0.8).all() and (f[held] > 0.9).all()
    assert (c[closes + 1 :] > -0.3).all()


def test_the_next_guess_ends_a_sentence_that_it_has_never_read(language):
    starter, run = STARTERS[language], load_starter(language).run
    assert starter.sentence not in run.material.corpus.source.data.decode()
    ids = LanguagePassages().typed(run, starter.sentence).ids
    chances = generator_of(run, ids.tolist(), 0).probabilities
    assert run.material.codec.vocabulary[int(chances.argmax())] == {"en": "e", "ja": "た"}[language]
    assert chances.max() > 0.5


def test_nine_in_ten_of_its_longer_words_are_real(language):
    """In Japanese, a word is all the kana between two spaces: the particle must be right too."""
    run = load_starter(language).run
    known = set(re.findall(r"\w+", run.material.corpus.source.data.decode().lower()))
    words = []
    for seed in range(20):
        passage = LanguagePassages().generated(run, seed)  # at temperature 0.7
        words += re.findall(r"\w{4,}(?=\W)", "".join(passage.pieces).lower())
    assert len(set(words) & known) > 80
    assert np.mean([word in known for word in words]) >= 0.9


@pytest.mark.parametrize(("name", "text"), [("starter", "stories-en"), ("starter-ja", "stories-kana")])
def test_lessons_still_get_the_models_that_they_name(name, text):
    assert sources.starter(name).material.text.name == f"{text}.txt"
