"""Nothing overlaps or is cut off, on the screens and with the fonts that people have.

test_lessons.py looks at every step of the lessons in the same way.
"""

from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLabel, QWidget

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.ui import theme
from lstmgui.ui.state.context import WORKSPACES
from lstmgui.ui.state.document import Document
from lstmgui.ui.widgets.controls import holding, row
from tests.support import text_run
from tests.ui.inspection import FACES, NETBOOK, SCREENS, TIGHTEST
from tests.ui.layout_faults import faults

RANDOM = "".join(np.random.default_rng(0).choice(list('abcdefg "\n'), 400))
COMPARED = ({"cell": "rnn"}, {"layers": 2}, {"cell": "gru", "layers": 3}, {"cell": "gru"})


def crowd(app):
    """Fill every workspace: an overfitted stack whose rate has fallen, its text, and four compared runs."""
    app.open_run(crowded_run())
    app.click("setting.totals")
    app.click("setting.more")
    app.context.show("compare")
    runs = [text_run(RANDOM, 20, **each) for each in COMPARED]
    app.context.comparison.compare([Document.of(run, "compare") for run in runs])
    app.context.show("train")
    app.click("train.breakpoints")
    app.generate()


@cache
def crowded_run():
    run = text_run(RANDOM, 400, layers=2, tie=True, E=24, H=24, N=8, valid_fraction=0.25, lr_decay=1.01)
    assert overfitting_since(run) and run.state.decays
    return run


@pytest.mark.slow(unless={"language": "en", "face": "Noto Sans"})
@pytest.mark.parametrize("face", FACES)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_workspace_fits(inspect, language, face):
    inspection = inspect(language, face)
    app = inspection.app

    def look(state):
        for workspace in WORKSPACES:
            app.context.show(workspace)
            inspection.look(f"{workspace}-{state}")

    for screen in (*SCREENS, NETBOOK):
        inspection.use_screen(screen)
        look("first")
    if (language, face) in TIGHTEST:
        crowd(app)
        inspection.use_screen(SCREENS[0])
        look("crowded")
        inspection.present(SCREENS[0])
        look("crowded")
    else:
        inspection.present(SCREENS[-1])
        look("first")
    inspection.conclude()


class Diagram(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.setFont(theme.font(16, zoomed=False))
            painter.drawLine(QPointF(0, 55), QPointF(200, 55))
            for x, y, text in ((5, 20, "dh"), (12, 22, "dh_future"), (5, 60, "da_g"), (5, 100, "clear")):
                painter.drawText(QPointF(x, y), text)
            painter.drawText(QPointF(self.width() - 20, 100), "outside")
            painter.scale(0.5, 0.5)
            painter.drawText(QPointF(10, 260), "tiny")


def test_each_kind_of_fault_is_found(qtbot):
    diagram, label = Diagram(objectName="cell"), QLabel("A long caption", objectName="caption")
    label.setFont(theme.font(16, zoomed=False))
    label.setFixedWidth(40)
    diagram.setFixedSize(200, 150)
    window = holding(row(diagram, label))
    qtbot.addWidget(window)
    window.show()
    assert sorted(faults(window, smallest=14)) == [
        "caption: 'A long caption' is cut off",
        "cell: 'dh' collides with 'dh_future'",
        "cell: 'outside' is cut off",
        "cell: a line runs through 'da_g'",
        "cell: text of 8 pixels",
    ]
