"""Trying the kinds under Read as costs nothing."""

import pytest

from tests.kinds.examples import example_run
from tests.kinds.labelled import SENTENCES
from tests.support import TEXT, trained

pytestmark = pytest.mark.slow


def test_a_column_to_forecast_is_not_taken_for_the_texts(app, tmp_path):
    path = tmp_path / "moods.tsv"
    path.write_text("".join(f"{text}\t{int(mood == 'glad')}\n" for text, mood in SENTENCES))
    app.open_file(path)
    app.choose("preview.kind", "series")
    app.choose("preview.kind", "labels")
    app.click("preview.ok")
    assert list(app.session.run.material.codec.labels) == ["0", "1"]


def test_a_look_at_another_kind_keeps_the_choices_and_the_model(app, tmp_path):
    path = tmp_path / "moods.csv"
    path.write_text("phrase,mood,odd\n" + "".join(f"{a},{b},x{len(a) % 2}\n" for a, b in SENTENCES))
    app.open_file(path)
    app.choose("preview.kind", "labels")
    app.choose("preview.label_column", "mood")
    app.click("preview.ok")
    run = app.session.run
    app.trigger("reading")
    app.choose("preview.kind", "text")
    app.choose("preview.kind", "labels")
    app.click("preview.ok")
    assert app.session.run is run and not app.dialog()


def test_auto_names_the_kind_that_a_kept_model_refuses_a_file_as(app, tmp_path):
    (tmp_path / "prose.txt").write_text(TEXT)
    app.open_run(trained(example_run("labels", tmp_path), 1))
    app.open_file(tmp_path / "prose.txt")
    assert app.find("preview.kind").currentText() == "Auto: Running text"
    app.choose("preview.model", "keep")
    assert "no labels" in app.find("preview.problem").text()
    assert app.find("preview.kind").currentText() == "Auto: Labelled examples"
