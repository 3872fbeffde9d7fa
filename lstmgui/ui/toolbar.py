"""The toolbar: stepping, training, and where the run stands."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from lstmgui.data.metric import PERPLEXITY
from lstmgui.i18n import tr
from lstmgui.nn.functions import perplexity
from lstmgui.stepping.cursor import STEP_SIZES
from lstmgui.stepping.notation import number
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.controls import Choice, holding, label, named, row
from lstmgui.ui.widgets.icons import icon


class Toolbar(QToolBar):
    def __init__(self, context: Context, actions: dict[str, QAction], presenting: bool) -> None:
        super().__init__(movable=False)
        named(self, "toolbar", tr("Toolbar")).setIconSize(QSize(px(15), px(15)))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._context = context
        self._actions = actions
        self._buttons: dict[str, QToolButton] = {}
        self._offered = context.shared(Offered)
        self._slots: dict[str, QAction] = {}  # a toolbar hides a widget by its action
        sizes = {key: tr(title) for key, title in STEP_SIZES.items()}
        self._size = Choice(
            "toolbar.size", tr("Step size"), sizes, tr("How far one step goes (Ctrl+Up, Ctrl+Down).")
        )
        self._size.activated.connect(self._choose_size)
        self._status = named(label(muted=True), "toolbar.status", tr("Where the run stands"))
        self._status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        # It lies loose in its room: in a layout, each new text would lay the whole window out again.
        self._status_room = QWidget()
        self._status_room.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._status_room.installEventFilter(self)
        self._status.setParent(self._status_room)

        if presenting:
            self._add("stop-presenting")
        for name in ("back", "step", "play"):
            self._add(name).setIcon(icon(name, colours().text))
        self._buttons["step"].setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        size = row(label(tr("Step size"), muted=True), self._size)
        size.setContentsMargins(px(8), 0, px(12), 0)
        self._place("size", holding(size))
        self._add("train").setProperty("primary", True)
        self.addWidget(self._status_room)
        self._everything = self._make_button(
            "everything", tr("All controls"), tr("Show the controls that this step does not use, too.")
        )
        self._everything.setCheckable(True)
        self._everything.setStyleSheet(f"border-color: {colours().faint}")
        self._everything.clicked.connect(self._offered.offer_everything)
        self.addSeparator()
        self._add("lessons").setStyleSheet(f"color: {colours().forward}; border-color: {colours().forward}")

        comparing = (context.comparison.changed, context.workspace_changed)
        for signal in (context.session.changed, *comparing):
            signal.connect(self._show_state)
        context.stepper.changed.connect(self._show_step_size)
        for signal in (context.session.training_changed, context.stepper.playing_changed, *comparing):
            signal.connect(self._show_running)
        self._offered.changed.connect(self._show_running)
        context.session.replaced.connect(self._show_running)
        self._show_step_size()
        self._show_state()
        self._show_running()

    def _add(self, name: str) -> QToolButton:
        action = self._actions[name]
        made = self._make_button(name, action.iconText(), action.toolTip())
        made.clicked.connect(action.trigger)
        return made

    def _make_button(self, name: str, text: str, tip: str) -> QToolButton:
        made = self._buttons[name] = named(QToolButton(), f"toolbar.{name}", text, tip)
        made.setText(text)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setIconSize(self.iconSize())
        self._place(name, made)
        return made

    def _place(self, name: str, widget: QWidget) -> None:
        self._slots[name] = self.addWidget(widget)

    def _offer(self, name: str, shown: bool) -> None:
        self._slots[name].setVisible(shown)

    def _show_offered(self) -> None:
        offered = self._offered
        for name in ("back", "step"):
            self._offer(name, offered.shows(f"toolbar.{name}", self._actions[name].iconText()))
        self._offer("size", offered.shows("toolbar.size", tr("Step size")))
        self._offer("everything", offered.uses is not None)
        self._everything.setChecked(offered.everything)

    def _choose_size(self) -> None:
        self._context.stepper.pick(size=self._size.value())

    def _show_running(self) -> None:
        self._show_offered()
        comparison = self._context.comparing
        for name, running, colour in (
            ("play", self._context.stepper.playing, colours().text),
            ("train", comparison.running if comparison else self._context.session.training, colours().card),
        ):
            # Something that was started with a key still needs its Pause button.
            self._offer(name, running or self._offered.shows(f"toolbar.{name}", self._actions[name].text()))
            text = tr("Pause") if running else self._actions[name].text()
            if text != self._buttons[name].text() or self._buttons[name].icon().isNull():
                self._buttons[name].setText(text)
                self._buttons[name].setIcon(icon("pause" if running else name, colour))
        if not self._context.session.run.material.kind.learns:
            self._offer("train", False)

    def _show_step_size(self) -> None:
        self._size.show_value(self._context.stepper.size)

    def _show_state(self) -> None:
        comparison = self._context.comparing
        compared = comparison.runs if comparison else ()
        run = max(compared, key=lambda each: each.iteration) if compared else self._context.session.run
        if not run.material.kind.learns:
            self._status.clear()
            return
        parts = [tr("iterations done: {k}", k=f"{run.iteration:,}")]
        if not compared and (loss := run.recent("loss")) is not None:
            if PERPLEXITY not in run.material.metrics:
                parts.append(tr("training loss {value}", value=number(loss, 3)))
            else:
                parts.append(tr("training perplexity {value}", value=number(perplexity(loss), 3)))
        # Where there is little room, whole parts go rather than half of one.
        texts = ["  ·  ".join(shown) + " " for shown in (parts, parts[-1:], parts[:1])]
        room = self._status.width()
        width = self._status.fontMetrics().horizontalAdvance
        self._status.setText(next((text for text in texts if width(text) <= room), ""))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._status.resize(self._status_room.size())
            self._show_state()
        return False
