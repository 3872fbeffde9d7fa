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
        self._shown: list[bool] = []
        self._stages = {}
        for stage, title in STAGES.items():
            made = self._stages[stage] = button(f"step.stage.{stage}", tr(title), partial(self._go, stage))
            colour = {"forward": theme.forward, "backward": theme.backward}.get(stage, theme.text)
            made.setCheckable(True)
            made.setFont(font(12))
            made.setProperty("quiet", True)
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
        stages = holding(row(*self._stages.values(), spacing=2))
        tip = tr("Every wire's numbers, the losses and guesses, the shapes and all of this step's equations.")
        self._details = check("step.details", tr("Details"), stepper.details, tip)
        self._details.setFont(font(12))
        self._details.clicked.connect(stepper.show_details)
        self._row_picker = holding(row(captions[0], self._row))
        # Each part, by the place and the title that a lesson knows it by.
        self._parts: dict[tuple[str, str], QWidget] = {
            ("step.stage", ""): stages,
            ("step.row", tr("Row")): self._row_picker,
            ("step.unit", tr("Unit")): holding(row(captions[1], self._unit)),
            ("step.details", tr("Details")): self._details,
        }
        _, *pickers = self._parts.values()
        self._rest = row(stages, (self._scrubber, 100), None, *pickers)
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

    def _show_parts(self, trace: Trace) -> None:
        """The strip does the scrubber's work for a beginner, so it comes with the details."""
        offered = self._offered
        wanted = {part: offered.shows(*names) for names, part in self._parts.items()}
        if trace.own:  # it has only one row
            wanted[self._row_picker] = False
        scrubbing = self.stepper.details and not offered.narrowed
        wanted[self._scrubber] = scrubbing or offered.is_needed("step.scrubber")
        if self._shown != list(wanted.values()):
            self._shown = list(wanted.values())
            for part, shown in wanted.items():
                part.setVisible(shown)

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
