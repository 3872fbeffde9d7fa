import numpy as np
import pytest

from lstmgui.analysis.dependence import REACH, dependence
from lstmgui.analysis.units import correlations, ranking, read, saturation
from lstmgui.equations.cells import CELLS
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Reader
from lstmgui.nn.interpreter import forward
from tests.support import text_run


def activity_of(cell, **settings):
    run = text_run(iterations=20, cell=cell, dtype="float64", **settings)
    return read(run.model, LanguagePassages().from_corpus(run))


@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
def test_the_activity_is_that_of_the_model_that_generates(cell):
    activity = activity_of(cell)
    reader, weights = Reader(activity.model), activity.model.weights
    for token in activity.passage.ids[:50]:
        reader.feed(token)
    scores = activity.layers["cell.0"]["h"][49] @ weights["affine.W"] + weights["affine.b"]
    np.testing.assert_allclose(scores, reader.prediction(), atol=1e-12)


@pytest.mark.slow(unless={"place": 9})
@pytest.mark.parametrize("cell", list(CELLS))
@pytest.mark.parametrize("place", [0, 9, REACH + 20])
def test_dependence_agrees_with_finite_differences(cell, place):
    activity = activity_of(cell, forget_bias=2.0)
    model, found = activity.model, dependence(activity, place)

    def log_p(at, nudge):
        def intervene(block, t, name, value):
            return value + nudge if (block, t, name) == ("embedding", at, "x") else value

        ids = activity.passage.ids[None, : place + 1]
        *_, (_, _, s) = forward(model, Batch(ids, ids), model.zero_state(1), intervene)
        return np.log(s.p[0, found.predicted])

    assert len(found.gradients) == min(place + 1, REACH)
    assert np.log(found.probability) == pytest.approx(log_p(0, 0), abs=1e-12)
    for back in {0, min(place, 3), min(place, 8)}:
        nudges = np.eye(model.sizes["E"]) * 1e-5
        slopes = [(log_p(place - back, nudge) - log_p(place - back, -nudge)) / 2e-5 for nudge in nudges]
        np.testing.assert_allclose(found.gradients[-1 - back], slopes, rtol=1e-5, atol=1e-9)


def test_ranking_puts_the_closest_tracker_first_and_leaves_out_a_dead_unit():
    random = np.random.default_rng(0)
    feature, values = random.integers(2, size=200).astype(float), random.standard_normal((200, 5))
    values[:, 1], values[:, 3] = 0.1, 7 - 3 * feature
    values[:, 4] += feature
    assert [unit for unit, _ in ranking(values, feature)][:2] == [3, 4]
    assert ranking(values, feature)[0][1] == pytest.approx(-1)
    assert len(ranking(values, feature)) == 4
    assert correlations(values, feature)[4] == pytest.approx(np.corrcoef(values[:, 4], feature)[0, 1])


def test_saturation_counts_each_end_of_the_gates_own_range():
    values = np.array([[0.05, -0.95], [0.5, 0.0], [0.95, 0.05], [0.99, 0.5]])
    assert [share[0] for share in saturation(values, CELLS["lstm"].gate("f"))] == [0.25, 0.5]
    assert [share[1] for share in saturation(values, CELLS["rnn"].gate("h"))] == [0.25, 0]
