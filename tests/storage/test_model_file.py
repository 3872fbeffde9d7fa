import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from lstmgui.data.builtin import builtin_source
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import task_source
from lstmgui.equations.cells import CELLS
from lstmgui.errors import UserError
from lstmgui.kinds.text.kind import TextReading
from lstmgui.progress import Cancelled
from lstmgui.readers.source import open_source, typed_source
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import is_model_file, load_model, save_model, with_found_text
from lstmgui.training.run import Run
from tests.support import SMALL, TEXT, assert_same_run, read_as_text, text_run, trained

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.lstm"


def run_on(source, held_out=None, reading=None, **settings):
    corpus = read_as_text(source, reading or TextReading(tokenizer="char"))
    second = held_out and read_as_text(held_out, corpus.reading, corpus.vocabulary)
    return trained(Run.start(Settings(**SMALL | settings), Material.of(corpus, second)), 3)


def text_file(path, text=TEXT, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return open_source(path)


def assert_goes_on_alike(loaded, run):
    np.testing.assert_array_equal(loaded.material.corpus.ids, run.material.corpus.ids)
    assert_same_run(trained(loaded, 12), trained(run, 12))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("stop", [0, 35])
def test_going_on_from_a_file_is_the_same_as_never_stopping(model, cell, optimizer, dtype, stop):
    start = text_run(cell=cell, optimizer=optimizer, dtype=dtype)
    save_model(model, trained(start, stop), include_text=True)
    loaded = load_model(model).run
    for _ in range(45 - stop):
        loaded.advance()
    assert_same_run(loaded, trained(start, 45))


def test_any_tool_reads_the_documented_names_and_finds_no_folder_or_text(tmp_path, model):
    run = run_on(text_file(tmp_path / "private" / "diary.txt"))
    save_model(model, run, include_text=False)
    with safe_open(model, "numpy") as file:
        assert list(file.metadata()) == ["lstmgui"]
        description = json.loads(file.metadata()["lstmgui"])
        for name in ("embedding.W", "cell.0.Wx", "cell.0.Wh", "cell.0.b", "affine.W", "affine.b"):
            np.testing.assert_array_equal(file.get_tensor(name), run.model.weights[name], strict=True)
    assert (description["format"], description["tokenizer"], description["position"]) == (3, "char", 15)
    assert description["vocabulary"] == list(dict.fromkeys(TEXT))
    assert description["text"]["name"] == "diary.txt"
    assert b"private" not in model.read_bytes() and b"heron" not in model.read_bytes()


def test_weights_that_lie_transposed_in_memory_keep_their_values(model):
    run = text_run()
    run.model.weights["affine.W"] = np.asfortranarray(run.model.weights["affine.W"])
    save_model(model, run, include_text=True)
    assert_same_run(load_model(model).run, run)


def test_the_bookmark_and_the_typed_text_come_back(model):
    bookmark = Bookmark("train", "dc_prev", 3, 2, 5, "affine.W", "operation", "inspector")
    save_model(model, text_run(), True, bookmark)
    saved = load_model(model)
    assert (saved.bookmark, saved.includes_text) == (bookmark, True)
    assert saved.run.material.corpus.source == typed_source(TEXT)


def test_included_texts_keep_their_bytes_and_their_reading(tmp_path, model):
    text = text_file(tmp_path / "far" / "猫.txt", "吾輩は猫である。名前はまだ無い。\r\n" * 30, "cp932")
    second = text_file(tmp_path / "far" / "second.txt", "名前は猫である。犬ではない。\n" * 9)
    run = run_on(text, reading=TextReading(tokenizer="char", max_tokens=200))
    held_out = read_as_text(second, TextReading(tokenizer="char"), run.material.vocabulary)
    run = run.with_material(Material.of(run.material.corpus, held_out))
    save_model(model, run, include_text=True)
    shutil.rmtree(tmp_path / "far")
    loaded = load_model(model).run
    assert (loaded.material.corpus.source.data, loaded.material.held_out.source.data) == (
        text.data,
        second.data,
    )
    assert_goes_on_alike(loaded, run)


@pytest.mark.parametrize("place", ["text.txt", "renamed.md", "far/text.txt", "far/renamed.txt"])
def test_the_text_is_found_by_hash_beside_the_model_or_in_recent_files(tmp_path, model, place):
    run = run_on(text_file(tmp_path / "far" / "text.txt"))
    save_model(model, run, include_text=False)
    text_file(tmp_path / "text.txt", TEXT.upper())  # the right name and size, and the wrong text
    (tmp_path / "far" / "text.txt").replace(tmp_path / place)
    saved = load_model(model, [tmp_path / "gone.txt", tmp_path / place] if "far" in place else [])
    assert not saved.includes_text
    assert saved.run.material.corpus.source.path == tmp_path / place
    assert_goes_on_alike(saved.run, run)


def test_a_zipped_text_is_found(tmp_path, model):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("work.txt", TEXT)
    run = run_on(open_source(tmp_path / "work.zip"))
    save_model(model, run, include_text=False)
    assert_goes_on_alike(load_model(model).run, run)


def test_the_apps_own_texts_need_no_file(model):
    for run in (run_on(builtin_source("stories-en")), run_on(task_source("recall", 5), T=3)):
        save_model(model, run, include_text=False)
        assert_goes_on_alike(load_model(model).run, run)
    assert np.isnan(run.state.history["loss"]).any(), "a batch with no answer in it has no loss"


def test_missing_texts_can_be_pointed_at_in_any_order(tmp_path, model):
    text, second = text_file(tmp_path / "far/a.txt"), text_file(tmp_path / "far/b.txt", TEXT[::-1])
    run = run_on(text, second)
    save_model(model, run, include_text=False)
    alone = load_model(model).run
    assert alone.material.corpus is None
    with pytest.raises(UserError, match=r"a\.txt: the contents differ"):
        with_found_text(alone, typed_source("Some other text."))
    half = with_found_text(alone, second)
    assert not half.material.complete
    assert_goes_on_alike(with_found_text(half, text), run)


def test_a_model_saved_without_its_text_at_hand_still_finds_it_later(tmp_path, model):
    text = text_file(tmp_path / "far/a.txt")
    run = run_on(text)
    save_model(model, run, include_text=False)
    save_model(model, load_model(model).run, include_text=True)
    assert_goes_on_alike(load_model(model, [text.path]).run, run)


def test_a_text_on_an_older_vocabulary_keeps_its_ids(model):
    old = text_run(iterations=3)
    corpus = read_as_text(
        typed_source("zebras hate the otter.\n" * 20), TextReading(tokenizer="char"), old.material.vocabulary
    )
    run = trained(old.with_material(Material.of(corpus)), 2)
    save_model(model, run, include_text=True)
    assert_goes_on_alike(load_model(model).run, run)


def test_a_capped_vocabulary_keeps_its_ids_when_a_rare_word_differs_only_in_its_quote(model):
    text = typed_source("we don’t go\n" * 20 + "we don't stay here\n")
    run = run_on(text, reading=TextReading(tokenizer="space", max_vocabulary=5))
    save_model(model, run, include_text=True)
    assert_goes_on_alike(load_model(model).run, run)


def test_a_text_that_cannot_be_read_neither_stops_the_model_nor_is_lost(model, monkeypatch):
    def refuse(*_):
        raise UserError("Japanese words need janome.")

    run = text_run(iterations=2)
    save_model(model, run, include_text=True)
    with monkeypatch.context() as patch:
        patch.setattr(Material, "read", refuse)
        saved = load_model(model)
        assert (saved.run.material.corpus, saved.text_problem) == (None, "Japanese words need janome.")
        save_model(model, saved.run, saved.includes_text)
    assert_goes_on_alike(load_model(model).run, run)


def test_loading_can_be_cancelled_while_the_text_is_read(model):
    def cancel(share):
        if share > 0:
            raise Cancelled

    save_model(model, text_run(), include_text=True)
    with pytest.raises(Cancelled):
        load_model(model, report=cancel)


def test_overflowed_weights_never_replace_a_good_file(model):
    run = text_run()
    save_model(model, run, include_text=True)
    broken = replace(run, state=run.state.copy())
    broken.model.weights["cell.0.b"][0] = np.inf
    with pytest.raises(UserError, match="overflowed"):
        save_model(model, broken, include_text=True)
    assert_same_run(load_model(model).run, run)


@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
def test_weights_and_vocabulary_from_another_tool_are_enough(model, cell):
    run = text_run(iterations=2, cell=cell)
    description = {"format": 1, "vocabulary": list(run.material.vocabulary)}
    save_file(run.model.weights, model, {"lstmgui": json.dumps(description)})
    loaded = load_model(model).run
    assert (loaded.settings.cell, loaded.material.tokenizer, loaded.model.sizes) == (
        cell,
        "char",
        run.model.sizes,
    )
    np.testing.assert_array_equal(loaded.model.weights["cell.0.Wh"], run.model.weights["cell.0.Wh"])


def test_models_are_told_from_texts_by_suffix_or_content(tmp_path):
    odd = tmp_path / os.fsdecode(b"caf\xe9")
    save_model(odd, text_run(), include_text=True)
    text_file(tmp_path / "json.txt", '12345678{"a": 1}')
    assert is_model_file(odd) and is_model_file(tmp_path / "absent.LSTM")
    assert not any(is_model_file(tmp_path / name) for name in ("json.txt", "absent.txt", "."))
    assert load_model(odd).run.material.complete


def test_the_format_1_file_opens_for_good():
    """Never write this file again: it stands for the files that users already have."""
    expected = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
    saved = load_model(FIXTURES / "format-1.lstm")
    run, stored = saved.run, load_file(FIXTURES / "format-1.lstm")
    assert (run.iteration, run.state.position, run.state.moments.steps) == (20, 100, 20)
    assert (saved.bookmark.t, saved.includes_text) == (2, True)
    assert list(run.material.vocabulary) == expected["vocabulary"]
    assert run.batch().xs.tolist() == expected["xs"]
    np.testing.assert_array_equal(run.state.carried["cell.0.c"], stored["state.0.c"])
    np.testing.assert_allclose(trained(run, 5).state.history["loss"][-5:], expected["next_losses"], rtol=1e-9)


def test_format_1_ignored_the_entries_that_format_2_added(tmp_path):
    with safe_open(FIXTURES / "format-1.lstm", "numpy") as file:
        description = json.loads(file.metadata()["lstmgui"])
    del description["checksum"]
    description["settings"] |= {"layers": "two", "dropout": 0.5}
    metadata = {"lstmgui": json.dumps(description | {"lr_share": 0.1})}
    save_file(load_file(FIXTURES / "format-1.lstm"), tmp_path / "m.lstm", metadata)
    assert_same_run(load_model(tmp_path / "m.lstm").run, load_model(FIXTURES / "format-1.lstm").run)


def test_the_format_2_file_opens_for_good():
    """Never write this file again either."""
    saved = load_model(FIXTURES / "format-2.lstm")
    run, expected = saved.run, json.loads((FIXTURES / "format-2.json").read_text(encoding="utf-8"))
    assert (run.settings.layers, run.settings.tie, run.lr, saved.bookmark.block) == (
        2,
        True,
        expected["lr"],
        "cell.1",
    )
    np.testing.assert_allclose(trained(run, 5).state.history["loss"][-5:], expected["next_losses"], rtol=1e-9)


def test_the_weights_alone_give_the_layers_and_the_tying(tmp_path):
    run = text_run(cell="gru", layers=3, E=6, tie=True)
    metadata = {"lstmgui": json.dumps({"format": 2, "vocabulary": list(run.material.vocabulary)})}
    save_file(run.model.weights, tmp_path / "m.lstm", metadata)
    assert load_model(tmp_path / "m.lstm").run.model.specification == run.model.specification
