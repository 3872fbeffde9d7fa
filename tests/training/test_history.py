import pickle

import numpy as np
import pytest

from lstmgui.training.history import CAPACITY, KEPT_EXACT, History, thinned

VALUES = np.random.default_rng(0).random(60_000)


def filled(table, start, end, every=1):
    for index in range(start, end):
        table.append((index + 1) * every, (VALUES[index], np.nan))
        assert len(table) <= CAPACITY
    return table


@pytest.mark.parametrize("every", [1, 50])
def test_merged_rows_are_the_means_of_what_they_span(every):
    table = filled(History(("loss", "accuracy")), 0, len(VALUES), every)
    spans = table["span"].astype(int)
    ends = spans.cumsum()
    np.testing.assert_array_equal(table["iteration"], ends * every)
    np.testing.assert_allclose(table["loss"], np.add.reduceat(VALUES, ends - spans) / spans)
    np.testing.assert_array_equal(table["loss"][-KEPT_EXACT:], VALUES[-KEPT_EXACT:])
    assert np.isnan(table["accuracy"]).all()


@pytest.mark.parametrize("stop", [100, CAPACITY, CAPACITY + 1])
def test_a_table_that_was_copied_goes_on_alike(stop):
    table = filled(History(("loss", "accuracy")), 0, stop)
    copies = [table.copy(), pickle.loads(pickle.dumps(table))]
    filled(table, stop, 14_000)
    for copy in copies:
        np.testing.assert_array_equal(filled(copy, stop, 14_000).rows, table.rows)


def test_the_recent_mean_leaves_out_what_was_not_measured():
    table = filled(History(("loss", "accuracy")), 0, 30)
    assert table.recent("loss") == VALUES[10:30].mean()
    assert table.recent("accuracy") is None


def test_thinning_keeps_the_first_and_last_points_and_the_peak():
    x = np.arange(1.0, len(VALUES) + 1)
    ends, peaks = thinned(x, VALUES, 700, peaks=True)
    assert len(ends) <= 700 and (ends[-1], peaks.max()) == (x[-1], VALUES.max())
    assert thinned(x, VALUES, 600)[1][:2] == pytest.approx([VALUES[0], VALUES[1:100].mean()])
