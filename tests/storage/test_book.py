import os
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.errors import UserError
from lstmgui.storage.book import import_book
from tests.nn.cases import assert_identical
from tests.support import pair_run, text_run


@pytest.fixture
def imported(tmp_path):
    def imported(content, protocol=3, corpus=None):
        data = content if isinstance(content, bytes) else pickle.dumps(content, protocol)
        (tmp_path / "params.pkl").write_bytes(data)
        return import_book(tmp_path / "params.pkl", corpus or text_run().material.corpus)

    return imported


def params(cell="lstm", dtype="f2"):
    return [W.astype(dtype) for W in text_run(cell=cell, iterations=2).model.weights.values()]


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize(("cell", "dtype"), [("lstm", "f2"), ("rnn", ">f4")])
def test_weights_arrive_unchanged_with_chapter_6s_settings(imported, cell, dtype, protocol):
    arrays = params(cell, dtype)
    arrays[1] = np.asfortranarray(arrays[1])
    run = imported(arrays, protocol)
    settings = run.settings
    assert (settings.cell, settings.E, settings.H, settings.N, settings.T) == (cell, 4, 6, 20, 35)
    assert (settings.optimizer, settings.lr, settings.clip) == ("sgd", 20, 0.25)
    for ours, theirs in zip(run.model.weights.values(), arrays, strict=True):
        np.testing.assert_array_equal(ours, theirs.astype(np.float32), strict=True)
    run.advance()


@pytest.mark.parametrize("tie", [True, False])
def test_the_better_model_arrives_with_its_two_layers(imported, tie):
    weights = text_run(layers=2, E=6, tie=tie, iterations=2).model.weights
    arrays = list(weights.values())
    run = imported([*arrays[:-1], arrays[0].T, arrays[-1]] if tie else arrays)
    assert (run.settings.layers, run.settings.tie, run.settings.dropout, run.settings.lr_decay) == (
        2,
        tie,
        0.5,
        4,
    )
    assert_identical(run.model.weights, weights)
    run.advance()


def test_a_pickle_that_calls_something_is_refused_unrun(imported, tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for content in ([Call()], [np.array([Call()])]):
        with pytest.raises(UserError, match="only a list of NumPy arrays"):
            imported(content)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: dict(enumerate(params())), "dict"),
        (lambda: [np.array([1, 2], object)], "dtype O"),
        (lambda: [np.array(["a"])], "dtype U"),
        (lambda: [*params(), *params()[1:4]], "shapes"),
        (lambda: params()[::-1], "shapes"),
        (lambda: [], "shapes"),
        (lambda: [W * np.nan for W in params()], "non-finite"),
        (lambda: pickle.dumps(params())[:-40], "truncated"),
        (lambda: b"<!DOCTYPE html>", "not a pickle"),
    ],
)
def test_other_files_are_refused_by_cause(imported, content, cause):
    with pytest.raises(UserError, match=cause):
        imported(content())


def test_the_wrong_text_is_refused_with_both_sizes(imported):
    with pytest.raises(UserError, match=rf"vocabulary of {len(params()[0])} tokens.* gives 3\."):
        imported(params(), corpus=text_run("abc" * 50).material.corpus)


def test_a_short_text_gets_a_batch_that_fits(imported):
    small = text_run("abc" * 20)
    run = imported(list(small.model.weights.values()), corpus=small.material.corpus)
    assert (run.settings.N, run.settings.T) == (1, 35)


@given(st.integers(0, 400), st.integers(0, 255))
def test_a_damaged_pickle_never_crashes(imported, place, byte):
    data = bytearray(pickle.dumps(params(), 3))
    data[place] = byte
    try:
        assert imported(bytes(data)).model.sizes == text_run().model.sizes
    except UserError as error:
        assert "params.pkl" in str(error)


def test_which_way_an_encoder_read_can_be_found_out(tmp_path):
    run = pair_run("ab_b\nba_a\naa_a\nbb_b\n", iterations=60, reverse=False, lr=0.05, N=4)
    (tmp_path / "book.pkl").write_bytes(pickle.dumps(list(run.model.weights.values())))
    assert not import_book(tmp_path / "book.pkl", run.material.corpus, reverse=None).settings.reverse
