"""The settings. One that loses nothing applies at once; one that needs new weights waits to be applied."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QGridLayout, QWidget

from lstmgui.analysis.variants import has_effect
from lstmgui.data.registry import kind_learnt_by
from lstmgui.data.settings import NearMiss, Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.training.run import check_setup
from lstmgui.ui.cell_choice import WRITE, CellChoice
from lstmgui.ui.setting_fields import FIELDS, make_input, read_input, show_setting
from lstmgui.ui.sidebar.fold import Fold
from lstmgui.ui.sidebar.shapes import ShapesTable
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.theme import font, px
from lstmgui.ui.transport import confirm_branch
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import (
    Choice,
    button,
    card,
    column,
    label,
    named,
    problem_label,
    row,
)
from lstmgui.ui.widgets.dialogs import attempt
from lstmgui.ui.widgets.panel import Panel

MODEL = ("cell", "layers", "E", "H", "reverse", "peeky", "attention", "bidirectional", "pool", "predict")
BATCH = ("N", "T")
UPDATE = ("optimizer", "lr", "clip")
RARE = tuple(name for name in FIELDS if name not in MODEL + BATCH + UPDATE)
WIDE = {"cell": 150, "optimizer": 124}  # choices with long names
SETTLE_MILLISECONDS = 400  # after a click on an arrow, in case another follows


def _written(changes: dict[str, float]) -> str:
    return ", ".join(f"{name}={value}" if len(name) == 1 else str(value) for name, value in changes.items())


class SettingsForm(Panel):
    def __init__(self, context: Context, presets: QWidget) -> None:
        super().__init__(context.session.changed)
        self._context = context
        self._session = context.session
        self._shown: tuple[object, ...] = ()
        self._memory = context.shared(FormMemory)
        self._offered = context.shared(Offered)
        context.session.training_changed.connect(self._follow_training)
        self._inputs = {setting: make_input(setting) for setting in FIELDS}
        cells = self._inputs["cell"]
        assert isinstance(cells, CellChoice)
        self._cells = cells
        cells.leads_to_editor = True
        self._captions: dict[str, QWidget] = {}
        self._settle = QTimer(self, interval=SETTLE_MILLISECONDS, singleShot=True)
        self._settle.timeout.connect(self._commit)
        for widget in self._inputs.values():
            if isinstance(widget, QAbstractSpinBox):
                widget.valueChanged.connect(self._typed)
                widget.editingFinished.connect(self._finished_typing)
            else:
                picked = widget.activated if isinstance(widget, Choice) else widget.clicked
                picked.connect(self._picked)
        self._shapes = ShapesTable(context.preferences)
        self._problem = named(problem_label(), "setting.problem", tr("Why the settings are not applied"))
        self._apply = button("setting.apply", tr("Apply"), self._apply_waiting, look="primary")
        self._waiting = card(
            column(self._problem, row(self._apply, button("setting.undo", tr("Undo"), self._undo)), margin=7)
        )
        self._more = Fold("setting.more", tr("More"), context.preferences)
        self._more.toggled.connect(self._show_wanted_rows)
        self._offered.changed.connect(self._show_wanted_rows)
        reset = self._reset = button(
            "setting.reset", tr("Reset weights"), lambda: context.requested.emit("reset"), look="quiet"
        )
        reset.setFont(font(12))
        model = column(
            row(label(tr("Model"), bold=True), None, presets),
            self._grid(MODEL),
            self._shapes,
            spacing=4,
            margin=8,
        )
        training = column(
            label(tr("Training"), bold=True),
            self._grid(BATCH),
            row(self._more, None, reset, spacing=0),
            self._grid(UPDATE + RARE),
            spacing=4,
            margin=8,
        )
        self.setLayout(column(card(model), self._waiting, card(training)))

    def _grid(self, settings: tuple[str, ...]) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(px(3))
        for line, setting in enumerate(settings):
            widget = self._inputs[setting]
            title = tr(FIELDS[setting].title)
            if isinstance(widget, QCheckBox):
                grid.addWidget(widget, line, 0, 1, 2)
                continue
            is_dimension = len(setting) == 1
            if is_dimension:
                title = f"<b>{rich.dimension(setting)}</b>&nbsp; {title}"
            caption = self._captions[setting] = label(title, 12, rich=is_dimension)
            caption.setToolTip(widget.toolTip())
            if setting in WIDE:
                widget.setFixedWidth(px(WIDE[setting]))
                grid.addLayout(row(caption, None, widget, spacing=0), line, 0, 1, 2)
                continue
            widget.setFixedWidth(px(88))
            grid.addWidget(caption, line, 0)
            grid.addWidget(widget, line, 1, Qt.AlignmentFlag.AlignRight)
        return grid

    def _show_wanted_rows(self) -> None:
        if self._shown == self._to_show():
            self._show_rows(self._wanted())
        else:  # the inputs are another run's, so the next refresh must do it all
            self._shown = ()

    def _to_show(self) -> tuple[object, ...]:
        document = self._session.document
        return document.run.settings, document.run.material, document, bool(document.ahead)

    def _is_tucked_away(self, setting: str, usual: bool) -> bool:
        """Is it hidden until More is opened? A rare setting is, only while it has its usual value."""
        if self._offered.is_needed(f"setting.{setting}", tr(FIELDS[setting].title)):
            return False
        return setting in UPDATE or (usual and setting in (*RARE, "layers"))

    def _show_rows(self, settings: Settings) -> None:
        self._reset.setVisible(self._more.isChecked())
        defaults = self._session.run.material.defaults(Settings())
        for setting, widget in self._inputs.items():
            usual = getattr(settings, setting) == getattr(defaults, setting)
            folded = self._is_tucked_away(setting, usual) and not self._more.isChecked()
            for part in (widget, self._captions.get(setting, widget)):
                part.setHidden(
                    folded or not settings.has(setting) or self._session.run.material.decides(setting)
                )

    def refresh(self) -> None:
        # Training changes the run several times a second; what is being typed must survive that.
        if self._shown != (shown := self._to_show()):
            self._shown = shown
            waiting = self._memory.waiting_settings
            self._undo()
            if waiting and waiting[0] == shown:  # these are new widgets, and nothing else has changed
                self._fill(waiting[1])
                self._commit()

    def _follow_training(self) -> None:
        """The form must not show settings that training is not using."""
        if not self._session.training:
            return
        if not self.isVisible():
            self._shown = ()  # it is filled anew when next shown
            self._stop_waiting()
            self.invalidate()
        elif self._waiting.isVisible():
            self._undo()
            self._session.notice.emit(
                tr("Training goes on with the old settings: your change was not applied.")
            )

    def _undo(self) -> None:
        self._settle.stop()
        self._fill(self._session.run.settings)
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        self._session.waiting_settings = None
        self._memory.waiting_settings = None
        self._waiting.hide()

    def _fill(self, settings: Settings) -> None:
        for setting, widget in self._inputs.items():
            show_setting(widget, settings, setting, self._context.written_cells)
        self._show_rows(settings)
        self._preview(settings)

    def _wanted(self) -> Settings:
        values = {setting: read_input(widget) for setting, widget in self._inputs.items()}
        return replace(self._session.run.settings, **values)  # type: ignore[arg-type]

    def _typed(self) -> None:
        self._preview(self._wanted())
        box = self.sender()
        # An arrow settles by itself; a number that is being typed waits for Enter.
        if isinstance(box, QAbstractSpinBox) and box.lineEdit().isModified():
            self._settle.stop()
        else:
            self._settle.start()

    def _finished_typing(self) -> None:
        box = self.sender()
        if isinstance(box, QAbstractSpinBox) and box.hasFocus():
            box.clearFocus()  # Enter hands the arrow keys back to the stepper
        self._commit()

    def _picked(self) -> None:
        if self._cells.value() == WRITE:
            self._cells.show_value(self._session.run.settings.cell)
            self._context.show("cell")
            return
        wanted = self._wanted()
        settings = self._session.run.settings
        if self.sender() is self._inputs["optimizer"] and wanted.optimizer != settings.optimizer:
            self._fill(replace(wanted, lr=kind_learnt_by(wanted.network).rate_for(wanted.optimizer)))
        self._commit()

    def _commit(self) -> None:
        self._settle.stop()
        wanted = self._wanted()
        run = self._session.run
        self._preview(wanted)
        self._stop_waiting()
        if wanted == run.settings:
            return
        try:
            self._check(wanted)
        except NearMiss as error:
            self._wait(str(error), tr("Use {settings}", settings=_written(error.remedy)))
        except UserError as error:
            self._wait(str(error), "")
        else:
            keeps_weights = self._keeps_weights(wanted)
            if keeps_weights and not self._session.document.ahead:
                self._session.change_settings(wanted)
            elif keeps_weights:
                self._session.waiting_settings = wanted
                self._wait(tr("You have gone back. This change replaces the later iterations."), tr("Apply"))
            elif (
                self._session.document.latest.iteration
                or self._session.document.path
                or self._session.document.unsaved_training
                or self._session.training
            ):
                self._wait(
                    tr("This change needs new, untrained weights, in a model of their own."), tr("Apply")
                )
            else:
                self._session.start_anew(wanted, run.material)

    def _check(self, wanted: Settings) -> None:
        run = self._session.run
        check_setup(wanted, run.material, stepping=True)
        if not wanted.keeps_weights_of(run.settings):
            wanted.check_forget_bias()

    def _keeps_weights(self, wanted: Settings) -> bool:
        run = self._session.run
        return wanted.keeps_weights_of(run.settings) and not run.would_hold_out_trained(wanted, run.material)

    def _wait(self, reason: str, remedy: str) -> None:
        self._memory.waiting_settings = self._shown, self._wanted()
        self._problem.setText(reason)
        self._apply.setText(remedy)
        self._apply.setVisible(bool(remedy))
        self._waiting.show()

    def _apply_waiting(self) -> None:
        wanted = self._wanted()
        run = self._session.run
        try:
            self._check(wanted)
        except NearMiss as error:
            self._fill(replace(wanted, **error.remedy))  # type: ignore[arg-type]
            self._commit()
            return
        if self._keeps_weights(wanted):
            attempt(
                self, lambda: confirm_branch(self._context, lambda: self._session.change_settings(wanted))
            )
        else:
            attempt(self, lambda: self._session.start_anew(wanted, run.material))

    def _preview(self, settings: Settings) -> None:
        material = self._session.run.material
        self._shapes.show_for(settings, material)
        for setting, widget in self._inputs.items():
            widget.setEnabled(has_effect(setting, settings, material))
