"""A question, and its answer as one types."""

import math
from functools import partial
from html import escape

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from lstmgui.data.settings import MAX_SEED
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.kinds.pairs.codec import PairCodec, pair_codec
from lstmgui.kinds.pairs.replies import Reply, reply
from lstmgui.limits import MAX_BEAM
from lstmgui.stepping.notation import percent
from lstmgui.tokens.sampling import unknown_note
from lstmgui.ui.kinds.pairs.answer_steps import Steps
from lstmgui.ui.kinds.pairs.attention_map import AttentionMap
from lstmgui.ui.kinds.pairs.beam_tree import BeamTree
from lstmgui.ui.kinds.tokens.option_boxes import sampling_boxes
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import colours, font, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import (
    Choice,
    Decimal,
    Whole,
    button,
    card,
    column,
    holding,
    label,
    named,
    problem_label,
    row,
    scrolling,
    set_placeholder,
)
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

DECODINGS = {
    "greedy": mark("Likeliest token"),
    "sampled": mark("Sampled"),
    "beam": mark("Beam search"),
    "forced": mark("Against teacher forcing"),
}
OPTIONS = {"sampled": ("temperature", "seed"), "beam": ("beam",), "forced": ("truth",)}
MOST_RIVALS = 2


class AnsweringPage(Panel):
    def __init__(self, context: Context) -> None:
        self._writer = context.shared(Writer)
        self._session = context.session
        super().__init__(self._writer.changed, context.session.changed)
        self._worker = Worker(context.work, self)
        self._example = 0
        self._asked: object = None
        self.reply: Reply | None = None

        self._edits = {
            "prompt": named(QLineEdit(), "generate.question", tr("Question")),
            "truth": named(QLineEdit(), "generate.truth", tr("Right answer")),
        }
        self._edits["prompt"].setFont(font(17))
        self._edits["truth"].setMinimumWidth(px(280))
        for name, edit in self._edits.items():
            set_placeholder(edit, edit.accessibleName())
            edit.textChanged.connect(partial(self._set, name))
        self._decoding = Choice("generate.decoding", tr("Decoding"), {k: tr(v) for k, v in DECODINGS.items()})
        self._decoding.activated.connect(lambda: self._set("decoding", self._decoding.value()))
        width = tr("How many candidates are kept at each step.")
        self._numbers: dict[str, Whole | Decimal] = {
            **sampling_boxes("generate.answer", ("temperature", "seed")),
            "beam": Whole("generate.beam", tr("Width"), 1, MAX_BEAM, width),
        }
        for name, box in self._numbers.items():
            box.valueChanged.connect(partial(self._set, name))
        self._options = {
            name: holding(row(label(each.accessibleName(), 12, muted=True), (each, 1)))
            for name, each in (*self._numbers.items(), ("truth", self._edits["truth"]))
        }
        tip = tr("Another of the held-out questions or, when sampling, the next seed.")
        self._another = button("generate.another_question", tr("Another"), self._take_another, tip)
        self._answer = named(label(size=22, wrap=True, rich=True), "generate.answer", tr("Answer"))
        self._notes = named(problem_label(), "generate.answer.notes", tr("Unknown tokens"))
        options = row(self._decoding, *self._options.values(), None, spacing=10)
        asking = column(row((self._edits["prompt"], 1), self._another), self._answer, self._notes, margin=8)

        self._map = AttentionMap("generate.attention")
        self._steps = Steps()
        self._tree = BeamTree()
        self._map.plot.y_axis.set_type_size(13)
        tip = tr("Each number is the probability of the whole answer up to that token.")
        self._beam = Figure("generate.tree", tr("Candidates"), scrolling(self._tree), tip=tip)
        self._beam.numbers = self._tree.numbers
        theme = colours()
        self._beam.set_legend(
            rich.key(tr("best"), theme.forward, "■"),
            rich.key(tr("kept"), theme.forward, "□"),
            rich.key(tr("dropped"), theme.faint, "□"),
        )
        self._figures: tuple[QWidget, ...] = self._map, self._steps, self._beam
        for figure in self._figures:
            figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            figure.setMinimumSize(px(260), px(180))
        figures = row(*zip(self._figures, (10, 10, 24), strict=True))
        self.setLayout(column(named(card(asking), "generate.asking", tr("Question")), options, (figures, 1)))

    def _set(self, name: str, value: object) -> None:
        if getattr(self._writer.options, name) != value:
            self._writer.set_options(**{name: value})

    def _take_another(self) -> None:
        options = self._writer.options
        if options.decoding == "sampled":
            self._writer.set_options(seed=(options.seed + 1) % (MAX_SEED + 1))
        else:
            if not options.prompt:
                self._example += 1
            self._writer.set_options(prompt="", truth="")

    def refresh(self) -> None:
        run = self._session.run
        options = self._writer.options
        example = self._example
        if not isinstance(run.material.codec, PairCodec):  # another page is taking over
            return
        for name, edit in self._edits.items():
            if edit.text() != getattr(options, name):
                edit.setText(getattr(options, name))
        for name, box in self._numbers.items():
            box.show_value(getattr(options, name))
        self._decoding.show_value(options.decoding)
        for name, option in self._options.items():
            option.setVisible(name in OPTIONS.get(options.decoding, ()))
        self._another.setEnabled(run.material.complete or options.decoding == "sampled")
        resting = self._session.training and self._worker.busy
        if self._asked != (asked := (run, options, example)) and not resting:
            self._asked = asked
            self._worker.start(partial(reply, run, options, example), self._show, failed=self._fail)

    def _fail(self, error: UserError) -> None:
        self.reply = None
        self._answer.clear()
        self._edits["prompt"].setPlaceholderText(tr("Question"))
        self._edits["truth"].setPlaceholderText("")
        self._say(str(error))
        for figure in (self._map, self._steps, self._beam):
            figure.set_message(tr("The answer appears here."))
        self._beam.hide()

    def _say(self, note: str) -> None:
        self._notes.setText(note)
        self._notes.setVisible(bool(note))

    def _show(self, found: Reply) -> None:
        self.reply = found
        answer = found.answer
        material = found.run.material
        text = pair_codec(material).text
        self._edits["prompt"].setPlaceholderText(text(answer.question) if found.example else tr("Question"))
        self._edits["truth"].setPlaceholderText(text(found.example.truth) if found.example else "")
        self._answer.setText(_headline(found))
        self._say(unknown_note(found.unknown, material.vocabulary) if found.unknown else "")
        self._map.setVisible(answer.attention is not None)
        if answer.attention is not None:
            self._map.set_message("")
            self._map.show_attention(answer.attention, answer.question, answer.tokens, material.vocabulary)
        if found.beam:
            self._steps.hide()
            self._beam.show()
            self._beam.set_message("")
            self._tree.show_beam(found.beam, material.vocabulary)
        else:
            self._beam.hide()
            self._steps.show()
            self._steps.show_reply(found, self._writer.options.decoding == "forced")
        if found.run is not self._session.run:
            self.invalidate()


def _headline(found: Reply) -> str:
    """The answer and, smaller, what there is to say about it."""
    theme = colours()
    text = pair_codec(found.run.material).text
    asides = []
    verdict = ""
    if found.truth:
        right = found.answer.tokens == found.truth
        verdict = rich.coloured("✓", theme.good) if right else rich.coloured("✗", theme.bad)
        asides += [] if right else [tr("should be: {answer}", answer=escape(text(found.truth)))]
    if found.example:
        asides.append(
            tr("a held-out question") if found.example.held_out else tr("a question that it trains on")
        )
    if found.beam:
        ranked = found.beam.answers[1 : 1 + MOST_RIVALS]
        asides += [
            f"{escape(text(each.tokens))} ({percent(math.exp(each.log_probability))})" for each in ranked
        ]
    small = f"<span style='font-size: {font_px(12)}px; color: {theme.muted}'>{' · '.join(asides)}</span>"
    answer = f"<b>{escape(text(found.answer.tokens))}</b>"
    return f"{rich.coloured('→', theme.muted)} {answer} {verdict} &nbsp;{small}"
