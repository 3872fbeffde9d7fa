"""Generate, for a language model: a prompt, the options for sampling, and what it writes."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from lstmgui.i18n import tr
from lstmgui.ui.kinds.language.next_token import NextToken
from lstmgui.ui.kinds.language.passage_view import PassageView
from lstmgui.ui.kinds.tokens.option_boxes import sampling_boxes
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import WhenOffered
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import (
    button,
    card,
    column,
    label,
    named,
    problem_label,
    row,
    set_placeholder,
)
from lstmgui.ui.widgets.panel import Panel


def _captioned(context: Context, option: QWidget) -> QWidget:
    caption = label(option.accessibleName(), 11, muted=True)
    return WhenOffered(context, option, column(caption, option, spacing=1))


class WritingPage(Panel):
    def __init__(self, context: Context) -> None:
        writer = context.shared(Writer)
        super().__init__(writer.changed, context.session.changed)
        self._writer = writer
        self._session = context.session
        self._prompt = named(QPlainTextEdit(tabChangesFocus=True), "generate.prompt", tr("Prompt"))
        self._prompt.setFont(font(15))
        set_placeholder(self._prompt, tr("A prompt for the model to continue. It may be empty."))
        self._prompt.setFixedHeight(px(58))
        self._prompt.textChanged.connect(lambda: writer.set_options(prompt=self._prompt.toPlainText()))
        self._numbers = sampling_boxes("generate", ("length", "temperature", "top_k", "top_p", "seed"))
        options = row(spacing=8)
        for name, box in self._numbers.items():
            box.valueChanged.connect(partial(self._set, name))
            options.addWidget(_captioned(context, box))
        skip = tr(
            "Tokens that are never written, with spaces between them, such as <unk> N $. "
            "Use ↵ for a line end."
        )
        self._skip = named(QLineEdit(), "generate.skip", tr("Tokens to skip"), skip)
        self._skip.textEdited.connect(partial(self._set, "skip"))
        options.addWidget(_captioned(context, self._skip), 1)
        stop = tr("The text ends once this token is written, such as a full stop. Use ↵ for a line end.")
        self._stop = named(QLineEdit(), "generate.stop", tr("Stop at"), stop)
        self._stop.setFixedWidth(px(64))
        self._stop.textEdited.connect(partial(self._set, "stop"))
        options.addWidget(_captioned(context, self._stop))
        options.addStretch()
        self._go = button("generate.go", tr("Generate"), writer.toggle, look="primary")
        another = button(
            "generate.another", tr("Another"), writer.another, tr("Generate with the next seed.")
        )
        one = button(
            "generate.one",
            tr("One token"),
            writer.one_token,
            tr("Draw the next token from the chances on the right."),
        )
        again = button("generate.restart", tr("Start over"), writer.begin, tr("Go back to just the prompt."))
        self._notes = named(problem_label(), "generate.notes", tr("Unknown tokens"))
        top = row(
            (self._prompt, 1),
            column(
                row((self._go, 1), (another, 1), spacing=4), row((one, 1), (again, 1), spacing=4), spacing=4
            ),
        )
        controls = named(
            card(column(top, options, self._notes, margin=8)), "generate.controls", tr("Generate")
        )
        self.setLayout(column(controls, (row((PassageView(writer), 2), (NextToken(writer), 1)), 1)))

    def _set(self, name: str, value: object) -> None:
        self._writer.set_options(**{name: value})

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._writer.outdated and not (self._writer.passage and self._writer.passage.drawn):
            self._writer.begin()

    def refresh(self) -> None:
        if not self._session.run.material.kind.continues_text:  # another page is taking over
            return
        writer = self._writer
        options = self._writer.options
        if self._prompt.toPlainText() != options.prompt:
            with QSignalBlocker(self._prompt):
                self._prompt.setPlainText(options.prompt)
        for edit, typed in ((self._skip, options.skip), (self._stop, options.stop)):
            if edit.text() != typed:
                edit.setText(typed)
        self._prompt.setPlaceholderText(
            tr("How each line begins. It may be empty.")
            if self._session.run.material.tokens.line_end is not None
            else tr("A prompt for the model to continue. It may be empty.")
        )
        for name, box in self._numbers.items():
            box.show_value(getattr(options, name))
        self._go.setText(tr("Stop") if writer.streaming else tr("Generate"))
        self._notes.setText("\n".join(filter(None, [writer.problem, *writer.notes()])))
        self._notes.setVisible(bool(self._notes.text()))
