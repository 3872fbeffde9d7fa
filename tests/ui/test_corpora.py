"""Bringing texts in: the preview, and the settings that a new text starts with."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lstmgui.data.settings import Settings
from lstmgui.kinds.text.dataset import streams_of
from lstmgui.storage.model_file import save_model
from lstmgui.training.presets import PRESETS
from lstmgui.ui.widgets.rich import plain
from tests.support import TEXT, text_run


@pytest.fixture
def app(app):
    app.context.show("data")
    return app


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "heron.txt"
    path.write_text(TEXT)
    return path


def preview(app, path):
    app.trigger("open")
    app.choose_file(path)


def accept(app):
    QTest.keyClick(app.find("preview").focusWidget(), Qt.Key.Key_Return)
    app.settle()


def says(app, name):
    return plain(app.find(name).text())


def text_of(app):
    corpus = app.session.run.material.corpus
    return "".join(corpus.vocabulary[each] for each in corpus.ids)


@pytest.mark.parametrize(
    ("name", "removed", "gone"),
    [("alice_11-0.txt", "Project Gutenberg header", "Gutenberg"), ("bocchan.txt", "Aozora Bunko", "《")],
)
def test_real_files_just_work_and_the_cleaning_can_be_undone(app, data, name, removed, gone):
    preview(app, data / name)
    assert removed in app.find("preview.removed").text(0, 0)
    counts = says(app, "preview.counts")
    accept(app)
    assert counts.startswith(f"{len(app.session.run.material.corpus.ids):,} tokens")
    assert gone not in text_of(app) and app.session.run.settings == Settings()

    app.trigger("reading")
    app.click("preview.clean")
    app.click("preview.ok")
    assert gone in text_of(app)


def test_the_options_update_the_preview_and_reach_the_run(app, text):
    preview(app, text)
    app.choose("preview.tokenizer", "word")
    app.type("preview.max_tokens", 200, enter=False)
    app.type("preview.max_vocabulary", 12, enter=False)
    app.type("preview.share", 10, enter=False)
    counts, sizes = says(app, "preview.counts"), says(app, "preview.sizes")
    app.click("preview.ok")
    run = app.session.run
    for fact in ("200 tokens", "V = 12", "20 held out", f"{run.material.corpus.unknown_rate:.2%} unknown"):
        assert fact in counts
    assert (len(streams_of(run)[0]), len(run.material.vocabulary), run.material.tokenizer) == (
        180,
        12,
        "word",
    )
    assert "too short" in sizes and "N=8 and T=20" in sizes
    assert (run.settings.N, run.settings.T) == (8, 20)


def test_a_wrong_encoding_is_named_and_can_be_put_right(app, tmp_path):
    (tmp_path / "cat.txt").write_bytes(("猫が庭で眠っています。\n" * 60).encode("cp932"))
    preview(app, tmp_path / "cat.txt")
    app.choose("preview.encoding", "utf-8")
    assert "not valid utf-8 were dropped" in app.find("preview.notes").text()
    app.choose("preview.encoding", "CP932")
    app.click("preview.ok")
    assert text_of(app).startswith("猫が庭で")


def test_held_out_text_can_be_a_second_file(app, text, tmp_path):
    (tmp_path / "short.txt").write_text("The heron? Zzz.")
    preview(app, text)
    app.choose("preview.held_out", "file")
    app.choose_file(tmp_path / "short.txt")
    assert "held out (" in says(app, "preview.counts")
    app.click("preview.ok")
    run = app.session.run
    assert run.material.held_out_text.name == "short.txt" and len(streams_of(run)[0]) == len(TEXT)


def test_cancelling_or_only_looking_changes_nothing(app, text):
    before = app.session.run
    preview(app, text)
    app.click("preview.cancel")
    app.trigger("reading")
    accept(app)
    assert app.dialog() is None and app.session.run is before


def test_a_trained_model_can_keep_its_vocabulary_and_weights(app, tmp_path):
    before = app.session.run
    (tmp_path / "more.txt").write_text("the heron €\n" * 100)
    preview(app, tmp_path / "more.txt")
    app.choose("preview.model", "keep")
    assert "8.33% unknown" in says(app, "preview.counts") and not app.find("preview.tokenizer").isEnabled()
    app.click("preview.ok")
    run = app.session.run
    assert (run.material.text.name, run.material.vocabulary) == ("more.txt", before.material.vocabulary)
    assert (run.iteration, run.state.position, run.settings) == (before.iteration, 0, before.settings)
    np.testing.assert_array_equal(run.model.weights["cell.0.Wh"], before.model.weights["cell.0.Wh"])

    app.trigger("reading")
    accept(app)
    assert app.session.run is run


def test_typed_text_is_never_lost_on_the_way_and_can_be_edited(app):
    app.trigger("type-text")
    app.click("typing.ok")
    assert "no text" in says(app, "typing.problem")
    app.type("typing.text", "a <b> c", enter=False)
    app.click("typing.ok")
    app.click("preview.cancel")
    app.trigger("type-text")
    app.click("typing.ok")
    accept(app)
    assert text_of(app) == "a <b> c" and app.session.document.unsaved

    app.trigger("type-text")
    app.find("typing.text").appendPlainText("d")
    app.click("typing.ok")
    accept(app)
    assert text_of(app) == "a <b> c\nd"

    QApplication.clipboard().setText(TEXT)
    app.trigger("paste-text")
    accept(app)
    assert text_of(app) == TEXT and app.names() == ["typed.txt", "typed.txt (2)"]


def take_a_task(app):
    app.trigger("task")
    app.choose("task.kind", "counting")
    app.type("task.size", 4, enter=False)
    sample = app.find("task.sample").text()
    app.click("task.ok")
    run = app.session.run
    assert run.material.corpus.source.data.decode().startswith(sample)
    assert (run.material.text.name, run.settings.T, run.settings.stateful) == ("counting-4", 10, False)


def take_by_hand(app):
    app.trigger("preset.by-hand")
    assert app.session.run.settings == PRESETS["by-hand"].settings


def take_a_short_text(app):
    app.trigger("builtin.sentence")
    assert app.session.run.settings.N == 1 and "too short" in app.window.statusBar().currentMessage()


@pytest.mark.parametrize("take", [lambda app: None, take_a_task, take_by_hand, take_a_short_text])
def test_settings_that_a_text_imposed_stay_behind_even_in_a_saved_file(app, text, tmp_path, take):
    take(app)
    save_model(tmp_path / "run.lstm", app.session.run, False)
    for reopened in (False, True):
        if reopened:
            preview(app, tmp_path / "run.lstm")
        preview(app, text)
        assert "H = 96" in says(app, "preview.sizes")
        accept(app)
        assert app.session.run.settings == Settings()


def test_settings_that_the_user_chose_come_along(app, text):
    app.session.start_anew(replace(app.session.run.settings, cell="rnn", H=44, T=7), app.session.run.material)
    app.settle()
    take_a_task(app)
    preview(app, text)
    accept(app)
    assert app.session.run.settings == Settings(cell="rnn", H=44, T=7)

    preview(app, text)
    app.click("preview.defaults")
    app.click("preview.ok")
    assert app.session.run.settings == Settings()


def test_quick_start_keeps_an_ordinary_text_and_leaves_the_one_sentence(app):
    app.open_run(text_run())
    app.trigger("preset.quick-start")
    assert (text_of(app), app.session.run.settings) == (TEXT, Settings())
    app.trigger("preset.by-hand")
    app.trigger("preset.quick-start")
    assert (app.session.run.material.text.name, app.session.run.settings) == ("stories-en.txt", Settings())


def test_only_the_right_text_is_taken_for_a_model_without_one(app, text, tmp_path):
    save_model(tmp_path / "run.lstm", text_run(TEXT + "!"), False)
    preview(app, tmp_path / "run.lstm")
    app.trigger("find-text")
    app.choose_file(text)
    assert "contents differ" in app.answer("OK")
    assert app.session.run.material.corpus is None
