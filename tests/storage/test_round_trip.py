"""Every kind of data, in every container, with runs whose settings differ: nothing changes on reopening."""

import dataclasses
from dataclasses import replace

import numpy as np
import pytest

from lstmgui.storage.autosave import Autosave, orphans
from lstmgui.storage.bookmark import NO_BOOKMARK
from lstmgui.storage.comparison_file import load_comparison, save_comparison
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.training.run import Run
from lstmgui.training.sample import take_sample
from tests.kinds.labelled import glide_run, mood_run
from tests.support import assert_same_run, line_run, pair_run, series_run, text_run, trained

VARIANTS = {
    "text": (text_run, [{"valid_fraction": 0.3, "stateful": False}, {"cell": "gru", "T": 9, "dropout": 0.3}]),
    "lines": (line_run, [{"valid_fraction": 0.3, "seed": 4}, {"cell": "rnn", "layers": 2}]),
    "pairs": (pair_run, [{"valid_fraction": 0.3, "reverse": False}, {"attention": False, "peeky": True}]),
    "series": (series_run, [{"predict": "change", "T": 9}, {"predict": "level", "valid_fraction": 0.5}]),
    "labels": (mood_run, [{"valid_fraction": 0.3, "T": 3}, {"bidirectional": True, "pool": "mean"}]),
    "sounds": (glide_run, [{"valid_fraction": 0.5, "T": 5}, {"bidirectional": True, "seed": 4}]),
}


def through_models(runs, folder):
    for run in runs:
        save_model(folder / "model.lstm", run, include_text=True)
        yield load_model(folder / "model.lstm").run


def through_a_comparison(runs, folder):
    save_comparison(folder / "runs.lstms", runs, include_text=True)
    return [saved.run for saved in load_comparison(folder / "runs.lstms")]


def through_autosaves(runs, folder):
    for run in runs:
        autosave = Autosave()
        autosave.write(run, NO_BOOKMARK, None)
        autosave.leave()
        (orphan,) = orphans()
        yield orphan.load().run
        orphan.adopt().clear()


def plain(value):
    """Nested records as lists, which NumPy can compare with NaNs and all."""
    if dataclasses.is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value


def scores_and_samples(run):
    dataset = run.dataset
    whole = dataset.evaluation(run.model, dataset.all_batches())
    return plain([dataset.score(run.model), whole, take_sample(run)])


@pytest.mark.parametrize("container", [through_models, through_a_comparison, through_autosaves])
@pytest.mark.parametrize("kind", VARIANTS)
def test_every_score_and_sample_is_the_same_after_reopening(tmp_path, kind, container):
    make, changes = VARIANTS[kind]
    first = make(valid_fraction=0.2)
    others = [Run.start(replace(first.settings, **each), first.material) for each in changes]
    runs = [trained(run, 12) for run in (first, *others)]

    once = list(container(runs, tmp_path))
    twice = list(container(once, tmp_path))  # saving again must store no damage
    for run, reopened in zip(runs * 2, once + twice, strict=True):
        np.testing.assert_equal(scores_and_samples(reopened), scores_and_samples(run))
        assert_same_run(trained(reopened, 3), trained(run, 3))


@pytest.mark.parametrize("kind", VARIANTS)
def test_compared_runs_hold_their_data_once(tmp_path, kind):
    make, changes = VARIANTS[kind]
    first = make(valid_fraction=0.2)
    runs = [first, Run.start(replace(first.settings, **changes[1]), first.material)]
    one, other = through_a_comparison(runs, tmp_path)
    assert one.material.corpus is other.material.corpus
