"""Builders for labels, inputs and layouts. `name` is the object name that lessons and tests point at."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from lstmgui.i18n import language
from lstmgui.ui.theme import JAPANESE_FACES, font, px
from lstmgui.ui.widgets.rich import legible, tooltip

INPUT_HEIGHT = 24
Widget = TypeVar("Widget", bound=QWidget)
# In a row or column: a widget or layout, one with its share of spare room, or None for a gap that stretches.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def named(widget: Widget, name: str, accessible: str, tip: str = "") -> Widget:
    widget.setObjectName(name)
    widget.setAccessibleName(accessible)
    if tip:
        widget.setToolTip(tooltip(tip))
        widget.setAccessibleDescription(tip)
    return widget


class RichLabel(QLabel):
    def __init__(self, size: float) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText)
        self._size = size

    def setText(self, html: str) -> None:
        is_rich = self.textFormat() == Qt.TextFormat.RichText
        super().setText(legible(html, self._size) if is_rich else html)


def label(
    text: str = "",
    size: float = 13,
    bold: bool = False,
    muted: bool = False,
    wrap: bool = False,
    rich: bool = False,
) -> QLabel:
    """Plain text unless `rich`, so that a token such as <b> stays text."""
    made = RichLabel(size) if rich else QLabel(textFormat=Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    made.setFont(font(size, bold))
    made.setProperty("muted", muted)
    return made


def set_placeholder(box: QLineEdit | QPlainTextEdit | QTextEdit, text: str) -> None:
    """Qt clips it to the height of the box's first face, so for Japanese that must be a Japanese one."""
    box.setPlaceholderText(text)
    if language() == "ja":
        face = box.font()
        face.setFamilies(sorted(face.families(), key=lambda family: family not in JAPANESE_FACES))
        box.setFont(face)


def problem_label() -> QLabel:
    made = label(size=12, wrap=True)
    made.setProperty("problem", True)
    return made


def button(
    name: str, text: str, clicked: Callable[[], object] | None, tip: str = "", look: str = ""
) -> QPushButton:
    """`look` is "primary", "quiet" or plain."""
    made = named(QPushButton(text), name, text, tip)
    if look:
        made.setProperty(look, True)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def check(name: str, text: str, checked: bool = False, tip: str = "") -> QCheckBox:
    made = named(QCheckBox(text), name, text, tip)
    made.setChecked(checked)
    return made


class _DeliberateWheel:
    """Scrolling past an input must not change it."""

    def wheelEvent(self: Any, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)  # type: ignore[misc]
        else:
            event.ignore()


class Choice(_DeliberateWheel, QComboBox):
    """A list of options by key. `activated` tells of the user's picks alone."""

    def __init__(self, name: str, accessible: str, options: Mapping[Any, str], tip: str = "") -> None:
        super().__init__()
        named(self, name, accessible, tip).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFixedHeight(px(INPUT_HEIGHT))
        self._options: dict[Any, str] = {}
        self.set_options(options)

    def set_options(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            chosen = self.value()
            self._options = dict(options)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))
            self.show_value(chosen)

    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, key: Any) -> None:
        if key in self._options:
            with QSignalBlocker(self):
                self.setCurrentIndex(list(self._options).index(key))


class Whole(_DeliberateWheel, QSpinBox):
    """`least_text` stands in for the least value, as in "all" or "off"."""

    def __init__(
        self, name: str, accessible: str, least: int, most: int, tip: str = "", least_text: str = ""
    ) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setSpecialValueText(least_text)
        named(self, name, accessible, tip).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(px(54))
        self.setFixedHeight(px(INPUT_HEIGHT))

    def show_value(self, value: int, most: int | None = None) -> None:
        """Without sending `valueChanged`."""
        with QSignalBlocker(self):
            if most is not None and most != self.maximum():
                self.setMaximum(most)
            if value != self.value():
                self.setValue(value)


class Decimal(_DeliberateWheel, QDoubleSpinBox):
    """Shows as many digits as the number has, and takes 1e-3 as well as 0.001."""

    def __init__(
        self,
        name: str,
        accessible: str,
        least: float,
        most: float,
        step: float,
        tip: str = "",
        least_text: str = "",
    ) -> None:
        super().__init__(decimals=20, minimum=least, maximum=most, singleStep=step)
        self.setSpecialValueText(least_text)
        named(self, name, accessible, tip).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLocale(QLocale.c())
        self.setMinimumWidth(px(66))
        self.setFixedHeight(px(INPUT_HEIGHT))

    def textFromValue(self, value: float) -> str:
        return f"{value:.8g}"

    def valueFromText(self, text: str) -> float:
        typed = _number(text)
        return self.value() if typed is None else typed

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        typed = _number(text)
        fits = text == self.specialValueText() != "" or (
            typed is not None and self.minimum() <= typed <= self.maximum()
        )
        return (QValidator.State.Acceptable if fits else QValidator.State.Intermediate), text, position

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


def _number(text: str) -> float | None:
    """Also as a Japanese keyboard or a decimal comma writes it."""
    try:
        return float(unicodedata.normalize("NFKC", text).replace("−", "-").replace(",", "."))
    except ValueError:
        return None


def _fill(layout: QBoxLayout, items: tuple[Item, ...], spacing: float, margin: float) -> None:
    layout.setSpacing(px(spacing))
    layout.setContentsMargins(*[px(margin)] * 4)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            layout.addStretch(1)
        elif isinstance(content, QLayout):
            layout.addLayout(content, stretch)
        else:
            layout.addWidget(content, stretch)


def row(*items: Item, spacing: float = 6, margin: float = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def column(*items: Item, spacing: float = 6, margin: float = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def card(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("card", True)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls only where the content cannot shrink to fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area
