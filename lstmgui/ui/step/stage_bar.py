"""Where in the iteration the cursor is, a scrubber to move it, and the row and unit to look at."""

from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSlider, QWidget

from lstmgui.i18n import tr
from lstmgui.stepping.program import STAGES
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Whole, button, check, holding, label, named, row

_STEPPING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Space)


class Picker(Whole):
    """A number that leaves the stepping keys to the stepper, so that picking a row does not stop them."""

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in _STEPPING_KEYS
        ):
            event.ignore()
            return True
        return super().event(event)


class StageBar(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theme, stepper = colours(), self.stepper
        self._offered = context.shared(Offered)
        self._offered.changed.connect(self.invalidate)
        self._stages = {}
        for stage, title in STAGES.items():
            made = button(f"step.stage.{stage}", tr(title), partial(self._go, stage), look="quiet")
            self._stages[stage] = made
            colour = {"forward": theme.forward, "backward": theme.backward}.get(stage, theme.text)
            made.setCheckable(True)
            made.setFont(font(12))
            made.setStyleSheet(
                f"QPushButton {{ color: {colour}; padding: 3px 7px }}"
                f"QPushButton:checked {{ color: {theme.card}; background: {colour}; border-color: {colour} }}"
            )
        self._scrubber = named(
            QSlider(Qt.Orientation.Horizontal), "step.scrubber", tr("Position in the iteration")
        )
        self._scrubber.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scrubber.valueChanged.connect(self._scrub)
        self._iteration = named(label(size=12, muted=True), "step.iteration", tr("Iteration"))
        self._row = Picker("step.row", tr("Row"), 0, 0, tr("Which of the batch's N rows to show."))
        self._unit = Picker(
            "step.unit", tr("Unit"), 0, 0, tr("Which of the H hidden units to put on the wires.")
        )
        self._row.valueChanged.connect(lambda value: stepper.pick(row=value))
        self._unit.valueChanged.connect(lambda value: stepper.pick(unit=value))
        captions = [
            label(rich.coloured(text, theme.dimensions[letter]), 12, rich=True)
            for text, letter in ((tr("row"), "N"), (tr("unit"), "H"))
        ]
        self._scrubber.setMinimumWidth(px(50))
        self._stage_buttons = holding(row(*self._stages.values(), spacing=2))
        tip = tr("Every wire's numbers, the losses and guesses, the shapes and all of this step's equations.")
        self._details = check("step.details", tr("Details"), stepper.details, tip)
        self._details.setFont(font(12))
        self._details.clicked.connect(stepper.show_details)
        self._row_picker = holding(row(captions[0], self._row))
        self._unit_picker = holding(row(captions[1], self._unit))
        pickers = self._row_picker, self._unit_picker, self._details
        self._rest = row(self._stage_buttons, (self._scrubber, 100), None, *pickers)
        self.setLayout(row(self._iteration, (self._rest, 1)))

    def minimumSizeHint(self) -> QSize:
        return self._rest.minimumSize()

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def _stops(self) -> list[int]:
        return self.stepper.schedule.stops["operation" if self.stepper.size == "operation" else "timestep"]

    def _go(self, stage: str) -> None:
        moments = self.stepper.schedule.moments
        self.stepper.seek(next(stop for stop in self._stops() if moments[stop].stage == stage))

    def _scrub(self, place: int) -> None:
        self.stepper.seek(self._stops()[place])

    def _is_offered(self, control: QWidget) -> bool:
        return self._offered.shows(control.objectName(), control.accessibleName())

    def _show_parts(self, trace: Trace) -> None:
        offered = self._offered
        self._stage_buttons.setVisible(offered.shows("step.stage"))
        self._row_picker.setVisible(self._is_offered(self._row) and not trace.own)  # an own input is one row
        self._unit_picker.setVisible(self._is_offered(self._unit))
        self._details.setVisible(self._is_offered(self._details))
        # The strip does the scrubber's work for a beginner, so the scrubber comes with the details.
        scrubbing = self.stepper.details and not offered.narrowed
        self._scrubber.setVisible(scrubbing or offered.is_needed("step.scrubber"))

    def draw(self, trace: Trace) -> None:
        self._show_parts(trace)
        cursor, stops = self.stepper.cursor, self._stops()
        for stage, made in self._stages.items():
            made.setChecked(stage == cursor.moment.stage)
            made.setVisible(trace.network.has_loss or stage not in ("clip", "update"))
        with QSignalBlocker(self._scrubber):
            self._scrubber.setMaximum(len(stops) - 1)
            self._scrubber.setValue(bisect_left(stops, cursor.index))
        self._iteration.setText(tr("Iteration {k}", k=f"{trace.run.iteration + 1:,}"))
        spare = self.width() - self._rest.minimumSize().width()
        fits = spare > self._iteration.sizeHint().width() + px(20)
        self._iteration.setVisible(
            fits and trace.network.has_loss and not (self._offered.narrowed or trace.own)
        )
        self._details.setChecked(self.stepper.details)
        self._row.show_value(self.stepper.row, trace.N - 1)
        self._unit.show_value(self.stepper.unit, trace.sizes["H"] - 1)
