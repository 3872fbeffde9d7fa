"""Files that a382704 wrote in format 2, and the numbers that it computed from them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from lstmgui.equations.cell_file import example, load_cell
from lstmgui.locations import user_folder
from lstmgui.stepping.trace import record
from lstmgui.storage.autosave import orphans
from lstmgui.storage.comparison_file import load_comparison
from lstmgui.storage.model_file import load_model
from tests.support import trained

RELEASED = Path(__file__).parent / "fixtures" / "released-2"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())
ROUNDING = 1e-9  # another processor's BLAS adds in another order


def assert_computes(run, expected):
    sums = {name: np.abs(gradient).sum() for name, gradient in record(run).gradients.items()}
    assert sums == pytest.approx(expected["gradient_sums"], rel=ROUNDING)
    assert run.dataset.score(run.model).loss == pytest.approx(expected["held_out_loss"], rel=ROUNDING)
    next_losses = trained(run, 5).state.history["loss"][-5:]
    assert next_losses.tolist() == pytest.approx(expected["next_losses"], rel=ROUNDING)


@pytest.mark.parametrize("name", ["text", "lines", "pairs", "series", "written-cell"])
def test_a_model_goes_on_as_it_did(name):
    assert_computes(load_model(RELEASED / f"{name}.lstm").run, *EXPECTED[f"{name}.lstm"])


def test_each_compared_forecaster_keeps_its_own_scales():
    compared = load_comparison(RELEASED / "forecasters.lstms")
    for saved, expected in zip(compared, EXPECTED["forecasters.lstms"], strict=True):
        assert_computes(saved.run, expected)


def test_an_autosave_is_recovered_with_its_notes():
    shutil.copytree(RELEASED / "autosave", user_folder("autosave"), dirs_exist_ok=True)
    (orphan,) = orphans()
    assert (orphan.notes.title, orphan.notes.cell) == ("Heat", example("coupled"))
    assert_computes(orphan.load().run, *EXPECTED["autosave"])


def test_a_cell_file_is_the_cell_that_was_saved():
    assert load_cell(RELEASED / "peephole.toml") == example("peephole")
