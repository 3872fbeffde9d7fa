"""A step's sliders: those that set weights of the model on show, or one that replays its training."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from lstmgui.i18n import tr
from lstmgui.lessons.findings import Findings
from lstmgui.lessons.lesson import WeightSlider
from lstmgui.lessons.scene import Recipe
from lstmgui.lessons.shapes import MOST_SLIDERS
from lstmgui.ui.lessons.markup import html
from lstmgui.ui.lessons.parts import prose, spoken
from lstmgui.ui.lessons.stage import Stage
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column

NOTCHES = 120  # of a weight's slider
NOTCHES_PER_KEY = 5
NOTCHES_PER_CLICK = 20
HANDLE = 16


class SliderTrack(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the lesson, and must not change the model in passing


class CaptionedSlider(QWidget):
    def __init__(self, name: str, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._caption = prose(f"{name}.caption")
        self.track = SliderTrack(Qt.Orientation.Horizontal)
        self.track.setObjectName(name)
        self.track.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a drag, the arrow keys still step
        self.track.setFixedHeight(px(HANDLE + 2))
        self.setLayout(column(self._caption, self.track, spacing=2))

    def _show(self, caption: str, colour: str, ends: tuple[int, int], value: int) -> None:
        self._caption.setText(caption)
        self.track.setAccessibleName(spoken(caption))
        if self.track.styleSheet() != _look(colour):
            self.track.setStyleSheet(_look(colour))
        if not self.track.isSliderDown():  # the model may be a moment behind the pointer
            with QSignalBlocker(self.track):
                self.track.setRange(*ends)
                self.track.setValue(value)


class WeightSliderRow(CaptionedSlider):
    def __init__(self, name: str, stage: Stage) -> None:
        super().__init__(name, stage)
        self._slider: WeightSlider | None = None
        self.track.setSingleStep(NOTCHES_PER_KEY)
        self.track.setPageStep(NOTCHES_PER_CLICK)
        self.track.valueChanged.connect(self._set_weights)

    def refresh(self, slider: WeightSlider, findings: Findings) -> None:
        self._slider = slider
        theme = colours()
        colour = theme.forward if slider.colour is None else theme.gates[slider.colour]
        share = (self._stage.weight_of(slider) - slider.low) / (slider.high - slider.low)
        notch = round(NOTCHES * min(max(share, 0), 1))
        self._show(html(slider.words, findings), colour, (0, NOTCHES), notch)

    def _set_weights(self, notch: int) -> None:
        if slider := self._slider:
            weight = slider.low + (slider.high - slider.low) * notch / NOTCHES
            self._stage.set_weights(slider.edits(weight))


class ReplayRow(CaptionedSlider):
    def __init__(self, stage: Stage) -> None:
        super().__init__("lesson.replay", stage)
        self.track.valueChanged.connect(stage.replay_to)

    def refresh(self, recipe: Recipe) -> None:
        colour = colours().forward
        iteration = self._stage.facts.run.iteration
        count = f"<b>{rich.coloured(f'{iteration:,}', colour)}</b>"
        ends = recipe.final_iteration - recipe.trained, recipe.final_iteration
        self._show(tr("Iterations of training: {count}", count=count), colour, ends, iteration)


class Sliders(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._rows = [WeightSliderRow(f"lesson.slider.{k}", stage) for k in range(MOST_SLIDERS)]
        self._replay = ReplayRow(stage)
        self.setLayout(column(*self._rows, self._replay, spacing=6))

    @property
    def held(self) -> bool:
        return any(each.track.isSliderDown() for each in (*self._rows, self._replay))

    def refresh(self, findings: Findings) -> None:
        step = findings.step
        for place, each in enumerate(self._rows):
            if place < len(step.sliders):
                each.refresh(step.sliders[place], findings)
            each.setVisible(place < len(step.sliders))
        if step.replay:
            self._replay.refresh(step.scene.run)
        self._replay.setVisible(step.replay)


def _look(colour: str) -> str:
    """Large enough to be seen from the back of a room."""
    radius = px(HANDLE) // 2
    return (
        f"QSlider::groove:horizontal {{ height: 6px; border-radius: 3px }}"
        f"QSlider::sub-page:horizontal {{ background: {colour}; border-radius: 3px }}"
        f"QSlider::handle:horizontal {{ border: 3px solid {colour}; width: {2 * radius - 6}px;"
        f" margin: {3 - radius}px 0; border-radius: {radius}px }}"
        f"QSlider::handle:horizontal:focus {{ background: {colour} }}"
    )
