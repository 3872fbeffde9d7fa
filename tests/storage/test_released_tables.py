"""Models that a382704 trained on tables which it guessed at, repaired or misread, and what it read."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import load_model, read_contents, read_description, save_model
from tests.support import TEXT_FIXTURES

MODELS = Path(__file__).parent / "fixtures" / "tables-2"
EXPECTED = json.loads((MODELS / "expected.json").read_text())
FOLDERS = [TEXT_FIXTURES, TEXT_FIXTURES / "tables", TEXT_FIXTURES / "pairs", MODELS]


def assert_as_it_was_read(saved, expected):
    assert saved.text_problem is None
    corpus = saved.run.material.corpus
    if "ids" in expected:
        assert corpus.ids.tolist() == expected["ids"]
        return
    assert np.array_equal(corpus.values, np.array(expected["values"], float), equal_nan=True)
    assert corpus.labels([0, corpus.rows - 1]) == expected["ends"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_finds_what_it_learnt_and_then_stores_the_layout(name, tmp_path):
    saved = load_model(MODELS / name, FOLDERS)
    assert_as_it_was_read(saved, EXPECTED[name])
    save_model(tmp_path / name, saved.run, False)
    reading = read_description(tmp_path / name)["text"]["reading"]
    assert reading.get("layout") or reading["pairs"] == "tab"
    assert not reading.get("lost_layout")
    assert_as_it_was_read(load_model(tmp_path / name, FOLDERS), EXPECTED[name])


def test_a_series_that_the_scales_do_not_confirm_is_refused():
    model = read_contents(MODELS / "swapped.lstm").run.material
    (scale,) = model.codec.scales
    other = replace(model, codec=replace(model.codec, scales=(replace(scale, mean=scale.mean + 0.001),)))
    with pytest.raises(UserError, match="No way of reading swapped"):
        Material.read(open_source(MODELS / "swapped.csv"), model.text.reading, other)
