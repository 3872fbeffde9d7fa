"""Labelled texts and recordings in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from lstmgui.kinds.labels.answers import confusion, marking
from lstmgui.training.run import Run
from lstmgui.training.stopping import stopping_point
from lstmgui.ui.widgets.rich import plain
from tests.kinds.examples import example_run
from tests.kinds.labelled import GLIDES, RECORDING, SENTENCES
from tests.support import assert_same_run, trained
from tests.ui.driver import every_screen
from tests.ui.inspection import SCREENS, TIGHTEST


def test_the_preview_asks_for_the_column_of_labels(app, tmp_path):
    path = tmp_path / "moods.csv"
    path.write_text("phrase,mood,odd\n" + "".join(f"{a},{b},x{len(a) % 2}\n" for a, b in SENTENCES))
    app.open_file(path)
    app.choose("preview.kind", "labels")
    assert "mood, odd" in app.find("preview.problem").text() and not app.find("preview.ok").isEnabled()
    app.choose("preview.label_column", "mood")
    assert [(bar.name, bar.written) for bar in app.find("preview.labels.bars").bars] == [
        ("glad", "40"),
        ("sad", "40"),
    ]
    app.click("preview.ok")
    assert app.session.run.material.codec.labels == ("glad", "sad")


@pytest.mark.slow
def test_recordings_open_train_until_enough_and_label_a_dropped_one(app, tmp_path):
    (tmp_path / "glides.zip").write_bytes(GLIDES)
    app.open_file(tmp_path / "glides.zip")
    app.click("preview.ok")
    start = app.session.run
    app.trigger("train")
    app.until(lambda: app.session.run.iteration and not app.session.training)
    assert_same_run(app.session.run, trained(start, stopping_point(start)))

    app.context.show("generate")
    app.settle()
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(RECORDING.path)])
    how = Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(app.page(), QDragEnterEvent(QPointF(9, 9).toPoint(), *how))
    QApplication.sendEvent(app.page(), QDropEvent(QPointF(9, 9), *how))
    app.settle()
    assert plain(app.find("generate.label").text()) == "→ up"
    app.click("generate.step")
    assert app.context.workspace == "step" and app.stepper.trace.batch.xs.shape == (1, 10, 24)


@pytest.mark.slow
def test_the_sidebar_has_a_classifiers_settings_again_after_a_lesson(app, tmp_path):
    (tmp_path / "glides.zip").write_bytes(GLIDES)
    app.open_file(tmp_path / "glides.zip")
    app.click("preview.ok")
    app.trigger("lessons")  # whose list takes the sidebar's place
    app.trigger("tour")
    app.trigger("lesson-next")
    app.click("lesson.close")
    assert app.find("setting.pool").isVisible() and not app.find("setting.E").isVisible()


def test_a_cell_of_the_confusion_matrix_opens_its_examples_and_they_open_in_generate(app, tmp_path):
    run = trained(example_run("labels", tmp_path), 3)
    app.open_run(run)
    app.context.show("train")
    app.settle()
    marked = marking(run)
    matrix = app.find("train.confusion.cells")
    assert np.array_equal(matrix.counts, confusion(marked.truths, marked.network.guesses, 2))
    assert app.find("train.accuracy.bars").numbers()[0] == ["LSTM", marked.network.accuracy]

    answer = int(matrix.counts[1].argmax())
    app.click(matrix, matrix.cell_area((1, answer)).center().toPoint())
    gallery = app.find("train.examples.tiles")
    texts = [tile.text for tile in gallery.tiles]
    assert len(texts) == matrix.counts[1, answer] and all((text, "sad") in SENTENCES for text in texts)

    app.click(gallery.viewport(), gallery.visualItemRect(gallery.item(0)).center())
    assert app.context.workspace == "generate" and app.find("generate.example").text() == texts[0]
    headline = plain(app.find("generate.label").text())
    assert headline.startswith(f"→ {matrix.labels[answer]}") and "a held-out example" in headline


def test_generate_follows_what_is_typed_without_the_data(app, tmp_path):
    run = trained(example_run("labels", tmp_path), 30)
    app.open_run(Run(run.settings, replace(run.material, corpus=None), run.state))
    app.context.show("generate")
    app.type("generate.example", "a grim <b>")
    kind = run.material.kind
    chances = kind.predict(run, kind.request(prompt="a grim <b>")).values["probabilities"]
    assert dict(app.find("generate.chances.bars").numbers()) == pytest.approx(chances, abs=1e-6)
    assert [row[3] for row in app.find("generate.reading.chart").numbers()[1:3]] == ["a", "grim"]
    assert "<unk>" in app.find("generate.label.notes").text()


@pytest.mark.slow
def test_compare_opens_each_runs_confusion_matrix(app, tmp_path):
    app.open_run(example_run("labels of sounds", tmp_path))
    app.context.show("compare")
    app.type("compare.count", 10, enter=False)
    app.click("compare.train")
    app.until(lambda: app.context.comparison.trained and not app.context.comparison.running)
    app.settle()
    small = app.find("compare.confusion")
    app.click(small, small.cell_area((1, 1)).center().toPoint())
    assert (
        np.array_equal(app.find("confusion.confusion.cells").counts, small.counts) and small.counts.sum() == 6
    )
    assert len(app.find("confusion.examples.tiles").tiles) == small.counts[1, 1]
    app.click("confusion.ok")


@pytest.mark.slow
def test_every_screen_survives_a_swap_between_text_sound_and_nothing_held_out(app, tmp_path):
    text = example_run("labels", tmp_path)
    sound = example_run("labels of sounds", tmp_path)
    whole = Run.start(replace(text.settings, valid_fraction=0), text.material)
    alone = Run(sound.settings, replace(sound.material, corpus=None), sound.state)
    documents = [app.open_run(run) for run in (text, sound, whole, alone)]
    for screen in every_screen(app):
        workspace = app.context.workspace
        for document in documents if screen in ("step plots", f"{workspace} ") else ():
            app.documents.show(document)
            app.context.show(workspace)
            app.settle()
            assert not app.page().grab().isNull() and app.session.run is document.run


@pytest.mark.slow
def test_the_task_opens_at_its_usual_size_with_a_tune_of_each_label(app):
    app.trigger("task")
    app.choose("task.kind", "tunes")
    assert len({tile.caption for tile in app.find("task.examples").tiles}) == 6
    app.click("task.ok")
    assert app.session.run.material.text.name == "tunes-0"


@pytest.mark.slow
@pytest.mark.parametrize(("language", "face"), TIGHTEST)
def test_its_pages_fit_the_smallest_screen(inspect, tmp_path, language, face):
    inspection = inspect(language, face)
    inspection.use_screen(SCREENS[0])
    app = inspection.app
    for name in ("labels", "labels of sounds"):
        app.open_run(trained(example_run(name, tmp_path), 20))
        for workspace in ("data", "step", "train", "generate", "neurons"):
            app.context.show(workspace)
            inspection.look(f"{name}-{workspace}")
        app.trigger("reading")
        inspection.look(f"{name}-preview")
        app.click("preview.cancel")
    inspection.conclude()
