"""Training, scoring and asking a classifier."""

from dataclasses import replace

import numpy as np
import pytest

from lstmgui.analysis.units import read
from lstmgui.data.material import Material
from lstmgui.data.tasks import task_source
from lstmgui.errors import UserError
from lstmgui.kinds.labels import linear
from lstmgui.kinds.labels.answers import Answers, marking
from lstmgui.kinds.labels.explanation import explain
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.kinds.labels.verdict import standing, verdict
from lstmgui.lessons.loading import load_lesson
from lstmgui.nn.network import Ref
from lstmgui.progress import unwatched
from lstmgui.readers.source import open_source, typed_source
from lstmgui.stepping.trace import record
from lstmgui.training.run import Run
from lstmgui.training.stopping import StoppingTrial, stopping_point
from tests.kinds.examples import example_run
from tests.kinds.labelled import MOODS, RECORDING, mood_run
from tests.support import default_run, trained


def test_a_fifth_of_each_label_is_held_out_by_seed():
    datasets = [mood_run(seed=seed).dataset for seed in (0, 0, 1)]
    for dataset in datasets:
        assert np.bincount(dataset.examples.targets[dataset.held_out]).tolist() == [8, 8]
        assert sorted([*dataset.training, *dataset.held_out]) == list(range(80))
    assert set(datasets[0].held_out) == set(datasets[1].held_out) != set(datasets[2].held_out)


def test_a_text_with_two_labels_is_never_on_both_sides():
    dataset = mood_run(MOODS + MOODS.replace("glad", "calm")).dataset
    keys = dataset.examples.keys
    assert not {keys[each] for each in dataset.training} & {keys[each] for each in dataset.held_out}


def test_what_a_second_file_holds_out_is_not_trained_on():
    first_ten = "".join(MOODS.splitlines(keepends=True)[:10])
    dataset = default_run(mood_run().material.holding_out(typed_source(first_ten))).dataset
    assert (dataset.training.tolist(), len(dataset.held_out)) == (list(range(10, 80)), 10)


def test_long_examples_are_cut_and_counted():
    dataset = mood_run(T=4).dataset
    assert dataset.notes() == ["40 examples are longer than T = 4, so only their starts are read."]
    assert dataset.batch(0).xs.shape == (8, 4) and not mood_run().dataset.notes()


@pytest.mark.slow
def test_held_out_recordings_have_no_say_in_the_scales_or_the_stopping_point(tmp_path):
    run = example_run("labels of sounds", tmp_path)
    corpus = run.material.corpus
    is_held_out = np.repeat(np.isin(np.arange(corpus.count), run.dataset.held_out), corpus.lengths)
    steps = np.where(is_held_out[:, None], corpus.steps[:, ::-1], corpus.steps)
    other = Run.start(run.settings, Material.of(replace(corpus, steps=steps)))
    assert other.material.codec == run.material.codec
    assert stopping_point(other) == stopping_point(run)


@pytest.mark.slow
def test_a_trial_that_keeps_just_ahead_finds_the_same_point():
    run = mood_run()
    trial = StoppingTrial(run)
    assert next(k for k in range(1, 2001) if trial.stops_at(k)) == stopping_point(run)


def test_the_linear_model_is_at_its_minimum_however_its_counts_are_kept(monkeypatch):
    dataset = mood_run().dataset
    corpus = dataset.examples
    found = []
    for widest in (1000, 0):
        monkeypatch.setattr(linear, "_WIDEST_MATRIX", widest)
        features = linear.features_of(dataset.codec, corpus.sequences(np.arange(corpus.count)))
        found.append(linear.fitted_weights(features, corpus.targets, 2, unwatched))
    np.testing.assert_allclose(*found, atol=1e-8)
    dscores = np.exp(linear.log_probabilities(features, found[1])) - np.eye(2)[corpus.targets]
    assert np.abs(features.transposed_times(dscores) + linear.PENALTY * found[1][:-1]).max() < 0.02


@pytest.mark.parametrize(
    ("wins", "losses", "expected"),
    [
        (60, 20, "better"),
        (30, 18, "perhaps better"),
        (33, 30, "same"),
        (18, 30, "perhaps worse"),
        (20, 60, "worse"),
    ],
)
def test_the_verdict_weighs_only_the_examples_on_which_two_methods_differ(wins, losses, expected):
    def answers(wrong):
        logs = np.log(np.where(np.isin(np.arange(600), wrong)[:, None], [0.2, 0.8], [0.8, 0.2]))
        return Answers.of(logs, np.zeros(600, int))

    assert standing(answers(range(losses)), answers(range(100, 100 + wins))) == expected


def test_tunes_keep_their_bytes():
    assert [task_source("tunes", size).sha256[:12] for size in (0, 8)] == ["c20804f9b0fc", "31071fa239ca"]


def test_tunes_need_order_which_the_linear_model_cannot_see():
    run = trained(default_run(Material.read(task_source("tunes", 0), LabelReading()), H=16), 80)
    marked = marking(run)
    assert marked.network.accuracy > 0.9 and marked.linear.accuracy < 0.45
    assert verdict(marked, "LSTM").endswith("It beats a linear model that cannot see order.")
    assert marked.network.loss == pytest.approx(run.dataset.score(run.model).loss, rel=1e-4)


@pytest.mark.parametrize("changes", [{}, {"bidirectional": True, "pool": "mean", "layers": 2}])
def test_an_explanation_is_the_models_own_answer_to_shorter_texts(changes):
    run = trained(mood_run(**changes), 20)

    def chances(text):
        kind = run.material.kind
        return np.array([*kind.predict(run, kind.request(prompt=text)).values["probabilities"].values()])

    found = explain(run, "a grim walk")
    np.testing.assert_allclose(found.so_far, [chances(text) for text in ("a", "a grim", "a grim walk")], 1e-4)
    odds = [
        np.log(p[found.answer] / p[1 - found.answer]) for p in (chances("a grim walk"), chances("a walk"))
    ]
    assert found.support[1] == pytest.approx(odds[0] - odds[1], abs=1e-4)
    assert found.truths == [1] and explain(run, "a grim grim walk").truths == []


def test_neurons_reads_each_example_as_step_does():
    run = mood_run(bidirectional=True)
    kind = run.material.kind
    activity = read(run.model, kind.passages().typed(run, "what a very dull song\na fine day"))
    trace = record(run, own=kind.own_input(text="a fine day"))
    for block in ("cell.0", "cell.0.reverse"):
        np.testing.assert_allclose(
            activity.layers[block]["h"][6:9], trace.series(Ref(block, "h"))[0], atol=1e-6
        )


def test_a_lesson_cannot_make_the_model_open_a_file(tmp_path):
    path = tmp_path / "lesson.toml"
    lesson = 'title = "A"\n[[step]]\ntitle = "B"\ntext = "C"\nrun.corpus = "tunes-0"\n'
    path.write_text(lesson + 'show.input = "do-mi-so_3"')
    assert load_lesson(path).steps[0].scene.view.input == "do-mi-so_3"
    for key in ("show.input", "generate.prompt"):
        path.write_text(f"{lesson}{key} = '{RECORDING.path}'")
        with pytest.raises(UserError, match="own recordings"):
            load_lesson(path)


def stopped_by_itself(path):
    run = default_run(Material.read(open_source(path), LabelReading()))
    return trained(run, stopping_point(run))


@pytest.mark.slow
def test_the_defaults_learn_the_spoken_digits(data):
    run = stopped_by_itself(data / "digits.zip")
    test = Material.read(open_source(data / "digits-test.zip"), LabelReading(), run.material)
    assert run.material.kind.evaluate(run, test, run.settings).values["accuracy"] >= 0.95


@pytest.mark.slow
def test_the_defaults_learn_the_surnames(data):
    marked = marking(stopped_by_itself(data / "surnames.zip"))
    assert marked.network.accuracy >= 0.77
    assert marked.linear.accuracy == pytest.approx(0.70, abs=0.02)
    assert marked.majority.accuracy == pytest.approx(0.519, abs=0.005)


@pytest.mark.slow
def test_on_reviews_no_win_over_the_linear_model_is_claimed(data):
    marked = marking(stopped_by_itself(data / "reviews.tsv"))
    assert marked.network.accuracy > 0.77 and marked.linear.accuracy > 0.8
    assert "better" not in standing(marked.network, marked.linear)
