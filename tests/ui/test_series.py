"""A table in the window, from the drop to the saved model."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from lstmgui.data.material import Material
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.training.run import Run
from lstmgui.training.stopping import stopping_point
from tests.readers.test_tables import workbook
from tests.support import TABLE, TEXT_FIXTURES, assert_same_run, series_run, trained
from tests.ui.driver import every_screen, is_drawn
from tests.ui.layout_faults import faults

SHOPS = "day,shop,<b>sales</b>,price\n" + "".join(
    f"01/{month:02}/2023,{shop},{month * month + more},{month % 5}\n"
    for month in range(1, 13)
    for shop, more in (("North", 0), ("South", 500))
)


def paste(app, text):
    QGuiApplication.clipboard().setText(text)
    app.press("Ctrl+V")
    app.settle()


def click_item(app, name, text):
    items = app.find(name)
    (item,) = items.findItems(text, Qt.MatchFlag.MatchExactly)
    box = items.visualItemRect(item)
    app.click(
        items.viewport(),
        box.center() if name == "series.answers" else box.topLeft() + QPoint(10, box.height() // 2),
    )


def plotted(app):
    return app.find("series.plot").body.data["series"][1]


@pytest.mark.slow(unless={"language": "en"})
@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_file_is_plotted_and_opens_with_one_key(launch, language):
    app = launch(language)
    app.open_file(TEXT_FIXTURES / "series-weather-office.csv")
    assert plotted(app)[:3].tolist() == [8.0, 9.2, 10.3]
    assert is_drawn(app.find("series.plot").body)
    assert "2023-04-30" in app.find("series.counts").text()
    assert faults(app.dialog()) == []
    QTest.keyClick(app.dialog(), Qt.Key.Key_Return)
    app.settle()
    assert (app.session.run.settings.network, app.session.run.dataset.split) == ("series", 96)


def test_it_asks_what_is_open_and_the_answers_can_be_changed(app):
    paste(app, SHOPS)
    assert "01/02/2023" in app.find("series.question").text()
    assert not app.find("preview.ok").isEnabled()
    click_item(app, "series.answers", "2023-02-01")
    click_item(app, "series.answers", "<b>sales</b>")
    assert "for each shop" in app.find("series.question").text()
    QTest.keyClick(app.find("series.answers"), Qt.Key.Key_Down)
    QTest.keyClick(app.find("series.answers"), Qt.Key.Key_End)
    QTest.keyClick(app.find("series.answers"), Qt.Key.Key_Return)
    app.settle()
    assert plotted(app)[:2].tolist() == [501, 504]
    assert app.find("series.plot").accessibleName() == "<b>sales</b>"
    app.choose("series.value", "North")
    click_item(app, "series.inputs", "price")
    app.click("preview.ok")
    series = app.session.run.material.corpus
    assert (series.values[1].tolist(), series.labels([1])) == ([4, 2], ["2023-02"])


def test_missing_values_are_shown_as_gaps(app):
    paste(app, TABLE)
    click_item(app, "series.answers", "heat")
    assert np.isnan(plotted(app)).sum() == 9
    assert "<b>9</b>&nbsp;missing" in app.find("series.counts").text()


def test_a_workbook_asks_for_its_sheet(app, tmp_path):
    sheets = {name: [["x"], *([k * k + more] for k in range(30))] for name, more in (("a", 0), ("b", 7))}
    (tmp_path / "book.xlsx").write_bytes(workbook(**sheets).data)
    app.open_file(tmp_path / "book.xlsx")
    click_item(app, "series.answers", "b")
    assert plotted(app)[0] == 7
    app.choose("series.sheet", "a")
    assert plotted(app)[0] == 0


def test_a_table_can_be_read_as_text_and_back(app):
    app.open_file(TEXT_FIXTURES / "posts.csv")
    app.choose("preview.kind", "series")
    assert len(plotted(app)) > 10
    app.choose("preview.kind", "text")
    assert app.dialog().objectName() == "preview"


@pytest.mark.slow
def test_a_look_at_the_reading_keeps_the_model_and_another_column_makes_a_new_one(app):
    document = app.open_run(series_run())
    app.train(4)
    app.trigger("reading")
    app.click("preview.ok")
    assert app.session.document is document
    app.trigger("reading")
    app.choose("series.column", "wind")
    app.click("preview.ok")
    assert (app.session.run.material.codec.column, app.session.run.iteration) == ("wind", 0)
    assert document in app.documents.all


def test_a_generated_series(app):
    app.trigger("task")
    app.choose("task.kind", "seasons")
    assert is_drawn(app.find("task.plot").body)
    app.click("task.ok")
    assert app.session.run.material.codec.predicts == "change"


@pytest.mark.slow
def test_saving_rewinding_and_exporting(app, tmp_path):
    start = series_run()
    app.open_run(start)
    app.train(12)
    app.save_as(tmp_path / "heat.lstm")
    assert_same_run(load_model(tmp_path / "heat.lstm").run, trained(start, 12))
    app.go_to(5)
    assert_same_run(app.session.run, trained(start, 5))
    app.trigger("export-forecasts")
    app.choose_file(tmp_path / "forecasts.csv")
    rows = list(csv.DictReader((tmp_path / "forecasts.csv").read_text().splitlines()))
    assert [row["part"] for row in rows] == ["training"] * 79 + ["held-out"] * 20 + ["future"] * 5
    assert rows[-1]["date"] == "2024-04-14"
    assert float(rows[79]["forecast"]) == pytest.approx(
        start.dataset.one_step(app.session.run.model).network[0]
    )


@pytest.mark.slow
def test_every_screen_shows_a_forecaster(app):
    app.open_run(series_run(iterations=12, reading={"inputs": ("wind",)}, layers=2, dropout=0.2))
    assert app.find("setting.predict").isVisible()
    assert not app.find("setting.E").isVisible()
    assert "9 missing" in app.find("corpus.facts").text()
    assert len(list(every_screen(app))) > 6
    app.context.show("step")
    for stop in range(0, app.context.stepper.schedule.last, 23):
        app.context.stepper.seek(stop)
        app.settle()
    app.window.grab()


@pytest.mark.slow
def test_train_stops_where_the_trial_says_and_goes_on_if_asked(app):
    run = series_run()
    app.open_run(run)
    app.trigger("train")
    app.until(lambda: not app.session.training)
    stop = stopping_point(run)
    assert app.session.run.iteration == stop
    assert app.context.workspace == "train"
    app.trigger("train")
    app.until(lambda: app.session.run.iteration > stop)


def test_rows_that_share_dates_can_be_one_series(app):
    paste(
        app,
        "day,shop,balance\n" + "".join(f"2024-01-{1 + k // 2:02},{'AB'[k % 2]},{k * k}\n" for k in range(56)),
    )
    assert not app.find("preview.ok").isEnabled()
    click_item(app, "series.answers", "All rows")
    assert plotted(app)[:4].tolist() == [0, 1, 4, 9] and app.find("preview.ok").isEnabled()
    app.choose("series.filter", "shop")
    assert plotted(app)[:2].tolist() == [0, 4]
    app.choose("series.filter", "all")
    assert len(plotted(app)) == 56


def test_a_table_that_has_grown_is_not_called_missing(app, tmp_path):
    (tmp_path / "heat.csv").write_text(TABLE)
    material = Material.read(open_source(tmp_path / "heat.csv"), SeriesReading(column="heat"))
    save_model(tmp_path / "heat.lstm", Run.start(series_run().settings, material), False)
    (tmp_path / "heat.csv").write_text(TABLE + "2024-04-10,15,3\n")
    app.open_file(tmp_path / "heat.lstm")
    assert "heat.csv has changed" in app.window.statusBar().currentMessage()


@pytest.mark.slow
def test_seconds_that_could_be_a_spreadsheets_days_are_asked_about(launch):
    app = launch()
    paste(app, "time\tx\n" + "".join(f"{30000 - 10 * k}\t{k * k}\n" for k in range(40)))
    assert "spreadsheet's dates" in app.find("series.question").text()
    click_item(app, "series.answers", "No, they count something else")
    app.settle()
    assert plotted(app).tolist() == [k * k for k in reversed(range(40))]
    assert app.find("series.dates").currentText() == "Plain numbers"
