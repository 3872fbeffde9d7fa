"""Hundreds of random actions. An exception in any slot fails the test; `launch` checks for leaks."""

import numpy as np
import pytest

from tests.kinds.labelled import glide_run
from tests.support import pair_run, series_run, text_run, trained
from tests.ui.walker import Walker


def sound_run(iterations):
    """Large enough that its training, which stops by itself, lasts for many moves."""
    return trained(glide_run(bidirectional=True, layers=2, H=96), iterations)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "first_run"), [(0, text_run), (1, pair_run), (2, series_run), (3, sound_run)]
)
def test_no_sequence_of_actions_raises_or_leaks(app, seed, first_run, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", lambda url: True)
    app.open_run(first_run(iterations=3))
    walker, while_training = Walker(app, seed, tmp_path), 0
    for move in range(300):
        if move % 60 == 0 and not (app.dialog() or app.session.training):
            app.window.trigger("train")
        while_training += app.session.training
        walker.move()
    app.session.pause()
    app.until(lambda: not app.session.training)
    assert while_training > 10
    assert all(np.isfinite(W).all() for W in app.session.run.model.weights.values())
