"""A learner's whole path, from a file on disk to a model that is opened again the next day."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lstmgui.locations import resource
from lstmgui.stepping.trace import record
from lstmgui.storage.exports import export_trace
from lstmgui.ui.widgets.plot import Plot
from tests.support import assert_same_run, trained
from tests.ui.driver import is_drawn


def test_load_set_step_train_generate_save_and_go_on(launch, tmp_path):
    text = resource("corpora/stories-en.txt").read_text(encoding="utf-8")[:6000]
    (tmp_path / "story.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    app = launch()

    app.press("Ctrl+O")
    app.choose_file(tmp_path / "story.txt")
    QTest.keyClick(app.find("preview").focusWidget(), Qt.Key.Key_Return)
    app.settle()
    for name, value in {"N": 4, "T": 6, "E": 8, "H": 24}.items():
        app.type(f"setting.{name}", value)
    start = app.session.run
    vocabulary = start.material.vocabulary
    assert start.model.weights["cell.0.Wh"].shape == (24, 96) and len(vocabulary) == len(set(text))
    assert "".join(vocabulary[each] for each in start.batch().xs[0]) == text[:6]

    app.press("Ctrl+2")
    loss, gradient, maps = (app.find(f"step.{name}").findChild(Plot) for name in ("loss", "gradient", "maps"))
    export_trace(tmp_path / "trace.npz", record(start))
    expected = dict(np.load(tmp_path / "trace.npz"))
    app.press("Right", 3)
    assert np.isfinite(loss.data["row"][1]).tolist() == [True] * 3 + [False] * 3
    app.press("Right", 10)
    for name in "fgio":
        np.testing.assert_array_equal(maps.maps[name], expected[name][0].T)
    for name in ("dh", "dc"):
        lengths = np.linalg.norm(expected[name][0], axis=1)
        np.testing.assert_allclose(gradient.data[name][1], lengths, rtol=1e-5)
    np.testing.assert_allclose(loss.data["beside"][1].mean(), expected["loss"], rtol=1e-5)
    assert all(is_drawn(plot) for plot in (loss, gradient, maps))
    app.press("End")
    app.press("Right")
    assert_same_run(app.session.run, trained(start, 1))

    app.train(199)
    curve = app.find("train.loss").findChild(Plot)
    losses = curve.data["training"][1]
    assert is_drawn(curve) and losses[-20:].mean() < curve.rules["unigram"] < losses[0]
    written = app.generate()
    assert len(written) >= 300 and set(written) <= set(text)

    app.press("Ctrl+S")
    app.choose_file(tmp_path / "story.lstm")
    assert not app.window.isWindowModified()
    app.press("Ctrl+Q")
    assert not app.window.isVisible()

    again = launch()
    again.press("Ctrl+O")
    again.choose_file(tmp_path / "story.lstm")
    assert again.context.workspace == "generate" and again.generate() == written
    again.train(10)
    assert_same_run(again.session.run, trained(start, 210))
