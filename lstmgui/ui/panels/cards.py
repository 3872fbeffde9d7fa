"""Finding panels. A panel is a `Figure` or a `card` in a workspace."""

from collections.abc import Iterator

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QTabBar,
    QWidget,
)

CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)


def ancestry(widget: QWidget | None) -> Iterator[QWidget]:
    """The widget, its parent, and so on, also out of an enlarged panel."""
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def panel_around(widget: QWidget | None) -> QWidget | None:
    return next((each for each in ancestry(widget) if each.property("card")), None)


def panels_in(widget: QWidget) -> list[QWidget]:
    """The visible panels inside a widget."""
    return [each for each in widget.findChildren(QFrame) if each.property("card") and each.isVisible()]


def find_panel(root: QWidget, name: str) -> QWidget | None:
    """The panel on show that has this object name, or that lies around or within the widget that has."""
    for widget in root.findChildren(QWidget, name) if name else ():
        around = panel_around(widget)
        for panel in [around] if around else panels_in(widget):
            if panel.isVisible():
                return panel
    return None


def name_of(panel: QWidget) -> str:
    """What `find_panel` finds it by, also once the widgets have been built anew."""
    names = (each.objectName() for each in (panel, *panel.findChildren(QWidget)))
    return next((name for name in names if "." in name), "")


def title_of(panel: QWidget) -> str:
    titles = (each.accessibleName() for each in (panel, *panel.findChildren(QWidget)))
    return next(filter(None, titles), "")
