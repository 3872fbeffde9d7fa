"""A panel leaves as a picture, a table or a GIF. resvg, which shares no code with Qt, draws the SVG."""

import csv
import io
from queue import Queue
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageFilter, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from lstmgui.progress import unwatched
from lstmgui.ui.panels import recorder
from lstmgui.ui.panels.cards import name_of
from lstmgui.ui.panels.numbers import table_of
from lstmgui.ui.panels.pictures import PNG_SCALE, picture_of, save_picture
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import Plot
from lstmgui.ui.widgets.table import Entry, TableView
from tests.ui.driver import every_screen

RED = "#ff0000"


def saved(panel, path, zoom=PNG_SCALE):
    save_picture(panel, path)
    if path.suffix == ".svg":
        drawn = resvg_py.svg_to_bytes(svg_path=str(path), zoom=zoom, sans_serif_family="DejaVu Sans")
        path = io.BytesIO(bytes(drawn))
    return Image.open(path).convert("RGB")


def blurred(image):
    return np.asarray(image.filter(ImageFilter.BoxBlur(8)), int)


def choose(app, name, text):
    menu = QMenu()
    app.window.panels.fill_menu(menu, app.find(name))
    next(each for each in menu.actions() if each.text().startswith(text)).trigger()


def rows_of(text):
    return list(csv.reader(io.StringIO(text), "excel-tab"))


@pytest.fixture
def figure(qtbot):
    made = Figure("a.plot", "Plot", Plot("x", "y"))
    qtbot.addWidget(made)
    made.resize(300, 200)
    made.show()
    return made


@pytest.mark.slow
def test_every_panels_svg_looks_like_the_panel(app, tmp_path):
    seen = set()
    for _ in every_screen(app):
        for panel in app.window.panels.panels():
            if name_of(panel) not in seen:
                seen.add(name_of(panel))
                png, svg = ImageQt.fromqimage(picture_of(panel, 1)), saved(panel, tmp_path / "a.svg", zoom=1)
                apart = np.abs(blurred(png) - blurred(svg)).max(axis=2)
                assert np.mean(apart > 25) < 0.01, name_of(panel)
                assert b"non-scaling-stroke" not in (tmp_path / "a.svg").read_bytes()


@pytest.mark.slow(unless={"name": "a.png"})
@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_line_keeps_its_width_and_stays_within_its_axes(figure, tmp_path, name):
    plot = figure.body
    plot.curve("line", [-9, 0.5, 0.5001, 9], [0.002, 0.002, 1e9, 1e9], RED, width=2)
    plot.set_range((0, 1), (0, 0.004))
    QApplication.processEvents()
    red = (np.asarray(saved(figure, tmp_path / name), int) @ [1, -1, 0]) > 128
    left, top = (plot.mapTo(figure, plot.position_of(0, 0.004)) * PNG_SCALE).toTuple()
    rows, columns = np.nonzero(red)
    assert abs(columns.min() - left) <= 2 * PNG_SCALE and abs(rows.min() - top) <= 2 * PNG_SCALE
    assert abs(red[:, left + 30].sum() - 2 * PNG_SCALE) <= 1


def test_a_users_tokens_stay_text(figure, tmp_path):
    tokens = ["\x01", "<b>&", "=1+1", "\ufffe", '"', "a\tb"]
    figure.body.bars("bars", range(6), [1, -2, np.nan, 4, 5, 6], RED, title="size")
    figure.body.x_axis.set_names(tokens)
    figure.body.set_range((-1, 6), (-3, 7))
    figure.resize(600, 200)
    QApplication.processEvents()
    save_picture(figure, tmp_path / "a.svg")
    assert {"<b>&", "=1+1"} <= {each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert rows_of(table_of(figure))[:4] == [["x", "size"], ["\x01", "1.0"], ["<b>&", "-2.0"], ["'=1+1", ""]]
    assert [row[0] for row in rows_of(table_of(figure))[5:]] == tokens[4:]


def test_a_table_gives_numbers_that_a_spreadsheet_reads(qtbot):
    qtbot.addWidget(table := TableView("a.table", "Table"))
    table.show_rows(["a", "b"], [["−1.5e−4", "1,200"], [Entry("-1", left=True), "007"]])
    assert rows_of(table_of(table)) == [["a", "b"], ["-0.00015", "1200"], ["'-1", "007"]]


def test_the_menu_copies_and_saves(app, tmp_path):
    choose(app, "step.loss", "Copy as a table")
    heading, *rows = rows_of(QApplication.clipboard().text())
    assert heading[-1] == "all rows" and [row[0] for row in rows] == list(
        map(str, range(app.stepper.trace.T))
    )
    assert np.mean([float(row[-1]) for row in rows]) == pytest.approx(app.stepper.trace.loss)
    choose(app, "step.loss", "Copy as a picture")
    assert QApplication.clipboard().image().size() == app.find("step.loss").size() * PNG_SCALE
    QApplication.clipboard().clear()
    choose(app, "step.cell", "Save as SVG")
    app.choose_file(tmp_path / "cell")
    assert "<text" in (tmp_path / "cell.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_coloured_texts_give_the_numbers_behind_their_colours(app):
    app.generate()
    _, *rows = rows_of(table_of(app.find("generate.passage")))
    drawn = app.context.shared(Writer).passage.drawn
    assert [float(row[1]) for row in rows] == pytest.approx([each.probability for each in drawn])
    app.trigger("show.neurons")
    _, *rows = rows_of(table_of(app.find("neurons.text")))
    assert len(rows) == len(app.find("neurons.tokens").pieces) and len({float(row[1]) for row in rows}) > 10


def test_a_pass_is_recorded_and_the_window_stays_as_it_was(app, tmp_path):
    app.double_click(app.find("step.gradient"), QPoint(3, 12))
    before = app.stepper.bookmark("step"), app.session.run, app.window.panels.grab().toImage()
    choose(app, "step.gradient", "Record the backward pass")
    app.choose_file(tmp_path / "pass")
    assert (app.stepper.bookmark("step"), app.session.run, app.window.panels.grab().toImage()) == before
    with Image.open(tmp_path / "pass.gif") as gif:
        inked = []
        for frame in range(gif.n_frames):
            gif.seek(frame)
            inked.append(int(((np.asarray(gif.convert("RGB"), int) @ [1, -1, 0]) > 100).sum()))
    assert len(inked) == app.stepper.trace.T and (np.diff(inked) > 0).all(), "the curve grows in each frame"


@pytest.mark.slow
def test_a_long_pass_in_which_nothing_moves_is_recorded(tmp_path):
    frames = Queue()
    for _ in range(940):
        frames.put(((1, 1), bytes([255, 0, 0, 255])))
    recorder._write_gif(tmp_path / "still.gif", frames, 940, unwatched)
    with Image.open(tmp_path / "still.gif") as gif:
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 0, 0) and gif.info["duration"] > 600_000


def test_a_recording_can_be_cancelled_or_refused_and_leaves_no_file(app, tmp_path, monkeypatch):
    record, work = app.context.shared(recorder.Recorder).record, app.context.work
    for stop in (lambda: app.click("status.cancel"), lambda: app.stepper.pick(row=0)):
        record(app.find("step.loss"), tmp_path / "a.gif", "forward")
        app.until(lambda: work.shown.share > 0 and app.find("status.cancel").isVisible())
        stop()
        app.settle()
    assert "stopped" in app.window.statusBar().currentMessage()
    monkeypatch.setattr(recorder, "MAX_GIF_PIXELS", 10**5)
    choose(app, "step.loss", "Record the forward pass")
    app.choose_file(tmp_path / "a.gif")
    assert "lower T" in app.answer("OK") and not list(tmp_path.iterdir())
