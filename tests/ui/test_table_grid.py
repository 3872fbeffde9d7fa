"""The preview's grid: what it paints, and what a click on it changes."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.ui.theme import colours
from tests.support import TEXT_FIXTURES
from tests.ui.test_series import click_item, plotted

pytestmark = pytest.mark.slow


def cell(app, row, column):
    return app.find("preview.cells").model().index(row, column)


def colour_of(app, row, column):
    background = cell(app, row, column).data(Qt.ItemDataRole.BackgroundRole)
    return background and QColor(background).name()


def change(app, row, column, title):
    view = app.find("preview.cells")
    view.scrollTo(cell(app, row, column))
    app.click(view.viewport(), view.visualRect(cell(app, row, column)).center())
    menu = app.find("preview.changes")
    (action,) = [each for each in menu.actions() if each.text() == title]
    app.click(menu, menu.actionGeometry(action).center())
    app.settle()


def test_clicks_change_a_series_and_the_plot_follows(app, tmp_path):
    rows = (TEXT_FIXTURES / "tables" / "year-month-no-heading.csv").read_text().splitlines()
    # Behind a station's number, the year and the month are not proposed as the time.
    (tmp_path / "station.csv").write_text("".join(f"7;{row}\n" for row in rows))
    app.open_file(tmp_path / "station.csv")
    change(app, 0, 3, "Forecast this column")
    change(app, 0, 1, "This column is the time")
    change(app, 0, 2, "This column is a further part of the time")
    change(app, 1, 3, "The data begins with this row")
    change(app, 40, 3, "The data ends with this row")
    change(app, 2, 3, "75.6 means “missing”")
    assert np.array_equal(plotted(app)[:3], [67.9, np.nan, 82.6], equal_nan=True)
    assert "2001-02&nbsp;–&nbsp;2004-05" in app.find("series.counts").text()
    theme = colours()
    painted = [colour_of(app, *place) for place in ((0, 3), (1, 2), (1, 3), (2, 3), (41, 3))]
    assert painted == [theme.faint, theme.good, theme.forward, theme.bad, theme.faint]
    app.click("preview.ok")
    assert app.session.run.material.text.reading.layout.date_columns == ("2", "3")


def test_a_suspicious_value_is_asked_about_and_the_answer_can_be_taken_back(app):
    app.open_file(TEXT_FIXTURES / "tables" / "sensor-minus-200.csv")
    assert colour_of(app, 0, 1) == colours().lit
    click_item(app, "series.answers", "Yes, it is missing")
    assert np.isnan(plotted(app)).sum() == 8
    change(app, 41, 1, "-200 is a real value")
    assert (plotted(app) == -200).sum() == 8


def test_where_time_runs_across_a_click_picks_the_row(app):
    app.open_file(TEXT_FIXTURES / "tables" / "years-across.csv")
    change(app, 4, 0, "Read only the rows of “Eastmark”")
    assert plotted(app)[:2].tolist() == [100081, 100737]


def test_the_columns_of_pairs_are_chosen_on_the_grid(app):
    app.open_file(TEXT_FIXTURES / "pairs" / "pairs-with-credit.txt")
    app.choose("preview.kind", "table")
    change(app, 0, 1, "The questions are in this column")
    app.click("preview.ok")
    codec, pairs = pair_codec(app.session.run.material), app.session.run.material.corpus
    assert (pairs.count, codec.text(pairs.question(0))) == (16, "the cook saw it")


def test_a_column_of_text_is_chosen_on_the_grid(app, tmp_path):
    (tmp_path / "notes.csv").write_text("first,second\n" + "the cat sat down,a dog ran off\n" * 40)
    app.open_file(tmp_path / "notes.csv")
    app.choose("preview.kind", "text")
    change(app, 1, 1, "Learn the text of this column")
    assert colour_of(app, 1, 1) == colours().forward
    app.click("preview.ok")
    assert app.session.run.material.text.reading.column == "second"
