"""Which call of the module is on show, and how closely its replay agrees with PyTorch."""

from html import escape

from PySide6.QtWidgets import QSizePolicy

from lstmgui.i18n import tr
from lstmgui.kinds.watched.agreement import TOLERANCES, largest_difference
from lstmgui.kinds.watched.calls import Architecture, Call
from lstmgui.kinds.watched.corpus import WatchedPass, run_of
from lstmgui.stepping.notation import number
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.input_bar import HEIGHT
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Choice, label, named, row


class CallChoice(Choice):
    """It is hidden where there is only one call."""

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, tr("Call"), {}, tr("The module was called several times. Choose one."))
        self._session = context.session
        self._calls: tuple[Call, ...] = ()
        self.activated.connect(self._choose)

    def show_recording(self, recording: WatchedPass) -> None:
        if recording.calls is not self._calls:
            self._calls = recording.calls
            self.set_options({k: _title(k, call) for k, call in enumerate(recording.calls)})
        self.show_value(recording.reading.call)
        self.setVisible(len(recording.calls) > 1)

    def _choose(self) -> None:
        recording = self._session.run.material.corpus
        if isinstance(recording, WatchedPass) and self.value() != recording.reading.call:
            self._session.show_instead(run_of(recording.at_call(self.value())))


def _title(k: int, call: Call) -> str:
    return tr("Call {k}: N={N}, T={T}", k=k, N=call.N, T=call.T)


def as_code(module: Architecture) -> str:
    """The module as its owner wrote it, such as nn.LSTM(8, 32, num_layers=2)."""
    arguments = [str(module.input_size), str(module.hidden_size)]
    unusual = {
        f"num_layers={module.num_layers}": module.num_layers > 1,
        "nonlinearity='relu'": module.mode == "RNN_RELU",
        "bias=False": not module.bias,
        "bidirectional=True": module.bidirectional,
    }
    arguments += [argument for argument, applies in unusual.items() if applies]
    return f"nn.{module.class_name}({', '.join(arguments)})"


def verdict(difference: float, call: Call) -> str:
    """As rich text."""
    theme = colours()
    if not difference <= TOLERANCES[call.dtype.name]:
        words = tr("Differs from PyTorch by {difference}", difference=number(difference, 2))
        return rich.coloured(escape(words), theme.bad)
    if call.arriving:
        words = tr("Agrees with PyTorch to {difference}", difference=number(difference, 2))
    else:
        words = tr(
            "Outputs agree with PyTorch to {difference}; no backward pass", difference=number(difference, 2)
        )
    return rich.coloured(escape(words), theme.good)


class CallBar(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._choice = CallChoice("step.call", context)
        self._module = named(label(size=13), "step.module", tr("The watched module"))
        self._module.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = tr("The largest relative difference of any output or gradient. Data lists them all.")
        self._verdict = named(label(size=13, rich=True), "step.agreement", tr("Agreement with PyTorch"), tip)
        self.setLayout(row(self._choice, (self._module, 1), self._verdict, spacing=10))
        self.setFixedHeight(px(HEIGHT))

    def refresh(self) -> None:
        recording = self.context.session.run.material.corpus
        if not isinstance(recording, WatchedPass):
            return
        self._choice.show_recording(recording)
        self._module.setText(as_code(recording.module))
        original = self.stepper.original  # PyTorch never ran a what-if
        difference = None
        if original and original.run.material.corpus is recording:
            difference = self.later("difference", lambda report: largest_difference(original), of_trace=True)
        self._verdict.setText("" if difference is None else verdict(difference, recording.call))
