"""A step's sliders. Each sets weights of the model on show."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from lstmgui.lessons.findings import Findings
from lstmgui.lessons.lesson import WeightSlider
from lstmgui.lessons.shapes import MOST_SLIDERS
from lstmgui.ui.lessons.markup import html
from lstmgui.ui.lessons.parts import prose, spoken
from lstmgui.ui.lessons.stage import Stage
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.controls import column

NOTCHES = 120
NOTCHES_PER_KEY = 5
NOTCHES_PER_CLICK = 20
HANDLE = 16


class SliderTrack(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the lesson, and must not change a weight in passing


class SliderRow(QWidget):
    def __init__(self, name: str, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._slider: WeightSlider | None = None
        self._caption = prose(f"{name}.caption", size=13)
        self.track = SliderTrack(Qt.Orientation.Horizontal)
        self.track.setObjectName(name)
        self.track.setRange(0, NOTCHES)
        self.track.setSingleStep(NOTCHES_PER_KEY)
        self.track.setPageStep(NOTCHES_PER_CLICK)
        self.track.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a drag, a clicker still turns the page
        self.track.setFixedHeight(px(HANDLE + 2))
        self.track.valueChanged.connect(self._move)
        self.setLayout(column(self._caption, self.track, spacing=1))

    def show_slider(self, slider: WeightSlider, findings: Findings) -> None:
        if slider is not self._slider:
            self._slider = slider
            self.track.setStyleSheet(_look(slider))
        caption = html(slider.words, findings)
        self._caption.setText(caption)
        self.track.setAccessibleName(spoken(caption))
        share = (self._stage.weight_of(slider) - slider.low) / (slider.high - slider.low)
        with QSignalBlocker(self.track):
            self.track.setValue(round(NOTCHES * min(max(share, 0), 1)))

    def _move(self, notch: int) -> None:
        if slider := self._slider:
            weight = slider.low + (slider.high - slider.low) * notch / NOTCHES
            self._stage.set_weights(slider.edits(weight))


class Sliders(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._rows = [SliderRow(f"lesson.slider.{k}", stage) for k in range(MOST_SLIDERS)]
        self.setLayout(column(*self._rows, spacing=5))

    @property
    def held(self) -> bool:
        return any(each.track.isSliderDown() for each in self._rows)

    def refresh(self, findings: Findings) -> None:
        sliders = findings.step.sliders
        for place, each in enumerate(self._rows):
            if place < len(sliders):
                each.show_slider(sliders[place], findings)
            each.setVisible(place < len(sliders))


def _look(slider: WeightSlider) -> str:
    """In its gate's colour, and large enough to be seen from the back of a room."""
    theme = colours()
    colour = theme.forward if slider.colour is None else theme.gates[slider.colour]
    radius = px(HANDLE) // 2
    return (
        f"QSlider::groove:horizontal {{ height: 6px; border-radius: 3px }}"
        f"QSlider::sub-page:horizontal {{ background: {colour}; border-radius: 3px }}"
        f"QSlider::handle:horizontal {{ border: 3px solid {colour}; width: {2 * radius - 6}px;"
        f" margin: {3 - radius}px 0; border-radius: {radius}px }}"
        f"QSlider::handle:horizontal:focus {{ background: {colour} }}"
    )
