"""What a reader would call a fault of layout: text that collides, is cut off or is too small."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractScrollArea,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTabBar,
    QToolButton,
    QWidget,
)

from tests.ui.painted import painted_text

ELIDING = (QAbstractItemView, QTabBar, QToolButton)  # these hide what does not fit behind an ellipsis


def faults(window, smallest=0):
    texts = painted_text(window)
    found = [*_of_each_text(texts, smallest), *_collisions(texts), *_of_widgets(window)]
    return list(dict.fromkeys(found))


def _lineage(widget):
    while widget:
        yield widget
        widget = widget.parentWidget()


def _where(widget):
    names = (each.objectName() for each in _lineage(widget))
    return next((name for name in names if name and not name.startswith("qt_")), "window")


def _scrolls(widget):
    """Can its content be scrolled (across, down)? What leaves the view that way is not lost."""
    across, down = isinstance(widget, QLineEdit) and widget.hasFocus(), False
    for each in _lineage(widget):
        if isinstance(each, QAbstractScrollArea) and not isinstance(each, QHeaderView):
            across |= each.horizontalScrollBar().isVisible()
            down |= each.verticalScrollBar().isVisible()
    return across, down


def _of_each_text(texts, smallest):
    for text in texts:
        core, room = text.core, text.room
        across = core.left() < room.left() or core.right() > room.right()
        down = core.top() < room.top() or core.bottom() > room.bottom()
        if across or down:
            may_across, may_down = _scrolls(text.widget)
            if (across and not may_across) or (down and not may_down):
                yield f"{_where(text.widget)}: {text.text!r} is cut off"
        elif text.crossed:
            yield f"{_where(text.widget)}: a line runs through {text.text!r}"
        if text.text.endswith("…") and _is_elided(text):
            yield f"{_where(text.widget)}: {text.text!r} is shortened"
        if text.pixels < smallest - 0.01:
            yield f"{_where(text.widget)}: text of {text.pixels:.3g} pixels"


def _is_elided(text):
    owner = next((each for each in list(_lineage(text.widget))[:2] if isinstance(each, ELIDING)), None)
    return owner is not None and not (isinstance(owner, QToolButton) and owner.text().endswith("…"))


def _collisions(texts):
    seen = [(text, area) for text in texts if not (area := text.core & text.room).isEmpty()]
    left, top, right, bottom = np.array([area.getCoords() for _, area in seen]).reshape(-1, 4).T
    before = (left[:, None] < right) & (top[:, None] < bottom)
    for first, second in np.argwhere(np.triu(before & before.T, 1)):
        a, b = seen[first][0], seen[second][0]
        # Qt may kern neighbours on a line into each other, and paints selected text twice.
        is_set_by_qt = isinstance(a.widget, QLabel | QLineEdit) or isinstance(
            a.widget.parent(), QPlainTextEdit
        )
        if not (a.widget is b.widget and is_set_by_qt):
            yield f"{_where(a.widget)}: {a.text!r} collides with {b.text!r}"


def _laid_out(widget):
    """Not by way of itemAt: PySide keeps those wrappers after Qt frees them, and mistakes later objects."""
    children = widget.children()
    layouts = [
        each for top in children if isinstance(top, QLayout) for each in (top, *top.findChildren(QLayout))
    ]
    shown = (each for each in children if isinstance(each, QWidget) and each.isVisible())
    return [each for each in shown if any(layout.indexOf(each) >= 0 for layout in layouts)]


def _of_widgets(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        for a, b in combinations(_laid_out(widget), 2):
            if a.geometry().intersects(b.geometry()):
                yield f"{_where(a)}: lies over {_where(b)}"
        if isinstance(widget, QLabel) and _lacks_a_line(widget):
            yield f"{_where(widget)}: {widget.text()[-40:]!r} lacks a line"
        if widget.objectName() == "qt_toolbar_ext_button":
            yield f"{_where(widget)}: some buttons do not fit"
        if isinstance(widget, QScrollArea) and _too_narrow(widget):
            yield f"{_where(widget.widget())}: is wider than its place"


def _lacks_a_line(label):
    """Qt does not paint the lines that are wholly out of sight."""
    missing = label.heightForWidth(label.width()) - label.height()
    return label.wordWrap() and label.text() and missing > label.fontMetrics().height() / 2


def _too_narrow(area):
    return area.widget().width() > area.viewport().width() and not area.horizontalScrollBar().isVisible()


def scrolling(page):
    """For a page that should be seen whole."""
    view = page.parentWidget()
    seen = QRectF(view.rect()).contains(QRectF(page.mapTo(view, QPoint()), page.size()))
    sizes = (*page.size().toTuple(), *view.size().toTuple())
    return [] if seen else [f"{_where(page)}: needs {{}}×{{}} and has {{}}×{{}}".format(*sizes)]
