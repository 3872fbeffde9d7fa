"""A text or a recording, its label, and how the model came to it."""

from functools import partial
from html import escape
from pathlib import Path

import numpy as np
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec, label_codec
from lstmgui.kinds.labels.explanation import Explanation, explain
from lstmgui.readers.archives import RECORDINGS, suffix_of
from lstmgui.stepping.notation import percent
from lstmgui.ui.kinds.labels.bars import NamedBar, NamedBars
from lstmgui.ui.kinds.labels.chart import SequenceChart
from lstmgui.ui.kinds.labels.lanes import CurveLane, LaneCurve, SupportLane, input_lane
from lstmgui.ui.kinds.labels.spectrogram import loudness_bar
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import colours, font, font_px, px
from lstmgui.ui.widgets import dialogs, rich
from lstmgui.ui.widgets.answers import answer_mark
from lstmgui.ui.widgets.controls import (
    button,
    card,
    column,
    label,
    named,
    problem_label,
    row,
    scrolling,
    set_placeholder,
)
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

MOST_CURVES = 4
MOST_BARS = 12
_NOTICEABLE = 0.1  # a label whose probability never reaches this gets no curve, unless it comes second


class LabellingPage(Panel):
    def __init__(self, context: Context) -> None:
        self._writer = context.shared(Writer)
        super().__init__(self._writer.changed, context.session.changed)
        self._context = context
        self._worker = Worker(context.work, self)
        self._example = 0
        self._asked: object = None
        self.explanation: Explanation | None = None
        self.setAcceptDrops(True)

        self._edit = named(QLineEdit(), "generate.example", tr("What to label"))
        self._edit.setFont(font(17))
        self._edit.setAcceptDrops(False)  # the page takes a dropped recording
        self._edit.textChanged.connect(self._type)
        self._choose = button("generate.recording", tr("Choose a recording…"), self._choose_recording)
        tip = tr("Another of the held-out examples.")
        self._another = button("generate.another_example", tr("Another"), self._take_another, tip)
        self._step = button("generate.step", tr("Step through it"), self._step_through, look="quiet")
        self._answer = named(label(size=22, wrap=True, rich=True), "generate.label", tr("Answer"))
        self._notes = named(problem_label(), "generate.label.notes", tr("Notes"))
        asking = column(
            row((self._edit, 1), self._choose, self._another),
            row((self._answer, 1), self._step),
            self._notes,
            margin=8,
        )

        self._chart = SequenceChart("generate.reading.chart", tr("As it reads"))
        self._loudness = loudness_bar()
        tip = tr(
            "The curves are the model's answer had the example ended there. "
            "A bar is how far the answer's log odds fall when that part is left out."
        )
        self._reading = Figure(
            "generate.steps", tr("As it reads"), scrolling(self._chart), self._loudness, tip=tip
        )
        self._bars = NamedBars("generate.chances.bars", tr("Probabilities"))
        self._chances = Figure("generate.chances", tr("Probabilities"), self._bars)
        for figure in (self._reading, self._chances):
            figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            figure.setMinimumSize(px(170), px(240))
        figures = row((self._reading, 3), (self._chances, 1))
        self.setLayout(column(named(card(asking), "generate.labelling", tr("What to label")), (figures, 1)))

    @property
    def _listens(self) -> bool:
        return isinstance(self._context.session.run.material.codec, SoundCodec)

    def _type(self, text: str) -> None:
        if self._writer.options.prompt != text:
            self._writer.set_options(prompt=text)

    def _take_another(self) -> None:
        if not self._writer.options.prompt:
            self._example += 1
        self._writer.set_options(prompt="")

    def _choose_recording(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in RECORDINGS)
        filters = [f"{tr('Recordings')} ({patterns})"]
        dialogs.choose_file(self, tr("Choose a recording"), filters, self._listen_to)

    def _listen_to(self, path: Path) -> None:
        self._asked = None  # the file may have been recorded again under the same name
        self._writer.set_options(prompt=str(path))

    def _dropped_recording(self, event: QDropEvent) -> Path | None:
        """Anything else is for the window to open."""
        files = [url.toLocalFile() for url in event.mimeData().urls()]
        is_one_recording = len(files) == 1 and suffix_of(files[0]) in RECORDINGS
        return Path(files[0]) if is_one_recording and self._listens else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._dropped_recording(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := self._dropped_recording(event):
            event.acceptProposedAction()
            self._listen_to(path)

    def _step_through(self) -> None:
        if self.explanation:
            self._context.stepper.type_input(self.explanation.typed)
            self._context.show("step")

    def refresh(self) -> None:
        session = self._context.session
        run = session.run
        prompt = self._writer.options.prompt
        if not isinstance(run.material.codec, LabelCodec):  # another page is taking over
            return
        if self._edit.text() != prompt:
            self._edit.setText(prompt)
        self._choose.setVisible(self._listens)
        self._loudness.setVisible(self._listens)
        self._another.setEnabled(run.material.corpus is not None)
        asked = run, prompt, self._example
        resting = session.training and self._worker.busy
        if self._asked != asked and not resting:
            self._asked = asked
            self._worker.start(partial(explain, *asked), self._show, failed=self._fail)

    def _invitation(self) -> str:
        return tr("Drop a recording here") if self._listens else tr("Type a text to label")

    def _fail(self, error: UserError) -> None:
        self.explanation = None
        self._answer.clear()
        self._step.hide()
        set_placeholder(self._edit, self._invitation())
        self._say([str(error)] if self._writer.options.prompt.strip() else [])
        for figure in (self._reading, self._chances):
            figure.set_message(tr("The answer appears here."))

    def _say(self, notes: list[str]) -> None:
        self._notes.setText(" ".join(notes))
        self._notes.setVisible(bool(notes))

    def _show(self, found: Explanation) -> None:
        self.explanation = found
        codec = label_codec(found.run.material)
        example = tr("{invitation}, such as: {example}", invitation=self._invitation(), example=found.typed)
        set_placeholder(self._edit, example)
        self._answer.setText(_headline(found, codec))
        self._step.show()
        self._say(found.sequence.notes)

        curves = _curves(found, codec)
        support = tr("What the answer “{label}” depended on", label=codec.labels[found.answer])
        lanes = [
            CurveLane(
                tr("Each label's probability so far"), curves, found.edges, {0: "0%", 0.5: "50%", 1: "100%"}
            ),
            input_lane(codec, found.sequence.steps),
            SupportLane(support, found.support, found.edges),
        ]
        self._chart.show_lanes(lanes, len(found.sequence.steps))
        self._bars.show_bars(_bars(found, codec, {curve.name: curve.colour for curve in curves}))
        theme = colours()
        self._reading.set_legend(
            rich.key(tr("for the answer"), theme.positive, "■"),
            rich.key(tr("against it"), theme.negative, "■"),
        )
        for figure in (self._reading, self._chances):
            figure.set_message("")
        if found.run is not self._context.session.run:
            self.invalidate()


def _curves(found: Explanation, codec: LabelCodec) -> list[LaneCurve]:
    """The answer, and the labels that came nearest to it on the way."""
    peaks = found.so_far.max(axis=0)
    rivals = [label for label in np.argsort(-peaks).tolist() if label != found.answer]
    shown = [found.answer, rivals[0], *(label for label in rivals[1:] if peaks[label] >= _NOTICEABLE)]
    return [
        LaneCurve(codec.labels[label], found.so_far[:, label], colour, bold=label == found.answer)
        for label, colour in zip(shown[:MOST_CURVES], colours().series, strict=False)
    ]


def _bars(found: Explanation, codec: LabelCodec, tints: dict[str, str]) -> list[NamedBar]:
    bars = []
    for place in np.argsort(-found.chances, kind="stable")[:MOST_BARS].tolist():
        name = codec.labels[place]
        chance = float(found.chances[place])
        colour = tints.get(name, colours().faint)
        bars.append(NamedBar(name, ((chance, colour),), percent(chance), bold=place == found.answer))
    return bars


def _headline(found: Explanation, codec: LabelCodec) -> str:
    """The answer and, if it is one of the model's own examples, whether that is right."""
    theme = colours()
    headline = f"{rich.coloured('→', theme.muted)} <b>{escape(codec.labels[found.answer])}</b>"
    if not found.truths:
        return headline
    is_right = found.answer in found.truths
    asides = [tr("a held-out example") if found.is_held_out else tr("an example that it trains on")]
    if not is_right:
        asides.insert(0, tr("should be: {answer}", answer=escape(codec.labels[found.truths[0]])))
    colour, sign = answer_mark(is_right)
    small = f"<span style='font-size: {font_px(12)}px; color: {theme.muted}'>{' · '.join(asides)}</span>"
    return f"{headline} {rich.coloured(sign, colour)} &nbsp;{small}"
