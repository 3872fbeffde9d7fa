"""The box for the learner's own input, with what the model makes of it."""

from html import escape

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from lstmgui.i18n import tr
from lstmgui.limits import MAX_OWN_TOKENS
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import RichLabel, button, named, row, set_placeholder

HEIGHT = 25
BOX_MARGINS = 16
_LEAVING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class InputBox(QLineEdit):
    """Enter and Esc hand the arrow keys back to the stepper."""

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() in _LEAVING_KEYS):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.clearFocus()
        event.accept()  # or the window's own Esc would come first
        return True


class OutcomeLabel(RichLabel):
    """It asks for no room. Otherwise the box would change its width with every guess."""

    def __init__(self) -> None:
        super().__init__(15)
        self.setFont(font(15))

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class InputBar(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = tr(
            "Step follows as you type, up to {limit} tokens. This never trains the model. "
            "Press Enter to step with the arrow keys again.",
            limit=MAX_OWN_TOKENS,
        )
        self._box = named(InputBox(), "step.input", tr("Your own input"), tip)
        self._box.setFont(font(15))
        self._box.setStyleSheet("QLineEdit { padding-top: 0; padding-bottom: 0 }")  # Japanese type is tall
        self._box.setFixedHeight(px(HEIGHT))
        self._box.setMinimumWidth(px(120))
        self._box.textEdited.connect(self.stepper.type_input)
        self._outcome = named(OutcomeLabel(), "step.input.outcome", tr("What the model makes of it"))
        self._leave = button("step.input.leave", tr("Back to the batch"), self._return_to_batch, look="quiet")
        self._leave.setFont(font(12))
        self._leave.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = self._leave.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._leave.setSizePolicy(policy)
        self._row = row((self._box, 1), (self._outcome, 1), self._leave, spacing=10)
        self.setLayout(self._row)
        self.setFixedHeight(px(HEIGHT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_box(self._box.text())

    def _return_to_batch(self) -> None:
        self._box.clearFocus()
        self.stepper.type_input("")

    def refresh(self) -> None:
        typed = self.stepper.typed.replace("\n", visible("\n"))
        if self._box.text() != typed:
            with QSignalBlocker(self._box):  # not setText, so that Undo brings the learner's text back
                self._box.selectAll()
                self._box.insert(typed)
        self._fit_box(typed)
        invitation = tr(views_of(self.context.session.run).own_invitation)
        if self._box.placeholderText() != invitation:
            set_placeholder(self._box, invitation)
        self._leave.setVisible(bool(typed))
        said = self._said()
        if said is not None and said != self._outcome.property("said"):
            self._outcome.setProperty("said", said)
            self._outcome.setText(said)
            self._outcome.setToolTip(said)  # a long note may be cut off

    def _fit_box(self, typed: str) -> None:
        """A long text takes some of the guesses' room."""
        half = (self._box.width() + self._outcome.width()) / 2
        is_long = self._box.fontMetrics().horizontalAdvance(typed) + px(BOX_MARGINS) > half
        self._row.setStretch(0, 2 if is_long else 1)

    def _said(self) -> str | None:
        """None while the model is still working it out."""
        trace, theme = self.stepper.trace, colours()
        if trace and self.stepper.problem:
            return rich.coloured(escape(self.stepper.problem), theme.bad)
        if not (trace and trace.own):
            return ""
        views = views_of(trace.run)
        outcome = self.later("outcome", lambda report: views.own_outcome(trace, report), of_trace=True)
        if outcome is None:
            return None
        notes = [rich.coloured(escape(note), theme.what_if) for note in trace.notes]
        return " &nbsp; ".join([outcome, *notes])
