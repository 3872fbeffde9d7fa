from dataclasses import replace

import pytest

from lstmgui.progress import Cancelled
from lstmgui.training import timeline as timeline_module
from lstmgui.training.timeline import MOST_CHECKPOINTS, Timeline
from tests.support import assert_same_run, text_run, trained

CHANGES = {9: {"lr": 0.1}, 20: {"N": 2}, 21: {"T": 3, "optimizer": "sgd"}, 40: {"N": 4, "optimizer": "adam"}}


def lived(iterations, changes=CHANGES):
    """Every run along one line, and its timeline."""
    runs = [text_run()]
    timeline = Timeline((runs[0],))
    for iteration in range(1, iterations + 1):
        run = trained(runs[-1], 1)
        if iteration in changes:
            run = run.with_settings(replace(run.settings, **changes[iteration]))
            timeline = timeline.with_change(run)
        runs.append(run)
        timeline = timeline.with_checkpoint(run)
    return runs, timeline


@pytest.mark.parametrize("room", [2, 5])
def test_a_rewind_is_bit_identical_across_changes_of_settings(monkeypatch, room):
    monkeypatch.setattr(timeline_module, "MOST_CHECKPOINTS", room)
    runs, timeline = lived(50)
    assert len(timeline.checkpoints) == room
    for iteration in reversed(range(51)):
        assert_same_run(timeline.run_at(iteration), runs[iteration])
    assert_same_run(timeline.run_at(45, near=runs[20]), runs[45])


def test_checkpoints_are_bounded_in_number_and_in_bytes(monkeypatch):
    runs, timeline = lived(150, {})
    assert (len(timeline.checkpoints), timeline.earliest, timeline.latest) == (MOST_CHECKPOINTS, 0, runs[-1])
    budget = 6 * runs[-1].state.nbytes
    monkeypatch.setattr(timeline_module, "BUDGET_BYTES", budget)
    assert sum(run.state.nbytes for run in timeline.with_checkpoint(runs[-1]).checkpoints) <= budget


def test_a_change_after_a_rewind_forgets_the_old_future():
    runs, timeline = lived(45)
    branch = runs[15].with_settings(replace(runs[15].settings, lr=0.003))
    timeline = timeline.with_change(branch)
    assert timeline.latest is branch and not timeline.changes_after(15)
    assert_same_run(timeline.run_at(30), trained(branch, 15))


def test_a_cancelled_rewind_leaves_the_checkpoint_as_it_was():
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    timeline = Timeline((text_run(),))
    with pytest.raises(Cancelled):
        timeline.run_at(10, report=cancel)
    assert_same_run(timeline.latest, text_run())
