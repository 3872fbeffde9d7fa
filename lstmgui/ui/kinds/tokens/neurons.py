"""Neurons, for tokens: the coloured text, and what the picked token's prediction depended on."""

from PySide6.QtWidgets import QPlainTextEdit

from lstmgui.i18n import tr
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.tokens.sampling import unknown_note
from lstmgui.ui.kinds.tokens.text_panel import TextPanel
from lstmgui.ui.kinds.tokens.token_panels import DependencePanel, NeighboursPanel
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.reading_panel import ReadingPanel, keep_steady
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import column, named, problem_label, row, set_placeholder

MOST_UNKNOWN = 8


class TokenReadingPanel(ReadingPanel):
    def __init__(self, context: Context, probe: Probe) -> None:
        super().__init__(context, probe)
        self._probe = probe
        self._session = context.session
        self._editor = named(QPlainTextEdit(probe.typed), "neurons.typed", tr("My own text"))
        self._editor.setTabChangesFocus(True)
        self._editor.setFont(font(14))
        set_placeholder(
            self._editor, tr("Type or paste up to {limit} tokens.", limit=f"{MAX_PASSAGE_TOKENS:,}")
        )
        self._editor.setFixedHeight(px(56))
        self._editor.textChanged.connect(self._type)
        self._unknown = named(problem_label(), "neurons.unknown", tr("Tokens that the model does not know"))

        text = TextPanel(probe, context.stepper.changed)
        self._dependence = DependencePanel(probe, context.work)
        neighbours = NeighboursPanel(probe, context.work)
        keep_steady(text, self._dependence, neighbours)
        reading = column(self._editor, self._unknown, (text, 1), spacing=4)
        self.setLayout(column((reading, 3), (row((self._dependence, 3), (neighbours, 1)), 2)))

    def show_probe(self) -> None:
        probe = self._probe
        self._editor.setVisible(probe.source == "typed")
        if self._editor.toPlainText() != probe.typed:
            self._editor.setPlainText(probe.typed)
        model = (probe.activity or self._session.run).model
        self._dependence.setVisible(len(model.network.phases) == 1)  # an encoder predicts nothing
        unknown = probe.activity.passage.unknown if probe.activity else ()
        self._unknown.setVisible(bool(unknown))
        if unknown:
            self._unknown.setText(unknown_note(unknown, probe.vocabulary, MOST_UNKNOWN))

    def _type(self) -> None:
        self._probe.choose(typed=self._editor.toPlainText())
