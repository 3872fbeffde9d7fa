"""The prompt and what the model wrote, each token tinted by its probability."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.text.tokenizers import pieces
from lstmgui.text.vocabulary import visible
from lstmgui.ui.generate.writer import Passage, Writer
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import button, column, named
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

TINT = 0.45


class PassageView(Panel):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer.changed)
        self._writer, self._scale = writer, Scale.rising(colours().forward)
        self._shown: tuple[Passage | None, int] = (None, 0)
        self._text = named(
            QTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False), "generate.text", ""
        )
        self._text.setFont(font(17))
        self._text.setStyleSheet("QTextEdit { border: none }")
        self._text.document().setDocumentMargin(px(10))
        self._text.setPlaceholderText(tr("Press Generate (Ctrl+G), or go one token at a time."))
        copy = button(
            "generate.copy",
            tr("Copy"),
            lambda: QApplication.clipboard().setText(self._text.toPlainText()),
            look="quiet",
        )
        figure = Figure(
            "generate.passage", tr("Generated text"), self._text, ColourBar(self._scale, TINT), copy
        )
        figure.set_legend(tr("the model's probability for each token"))
        figure.numbers = self._numbers
        self.setLayout(column(figure))

    def _numbers(self) -> list[list[object]]:
        rows: list[list[object]] = [[tr("token"), tr("probability")]]
        if passage := self._writer.passage:
            vocabulary = passage.run.material.vocabulary
            rows += ([visible(vocabulary[drawn.token]), drawn.probability] for drawn in passage.drawn)
        return rows

    def refresh(self) -> None:
        passage, (shown, count) = self._writer.passage, self._shown
        if passage is not shown:
            self._text.clear()
            count = 0
        ids = [*passage.prompt, *(drawn.token for drawn in passage.drawn)] if passage else []
        self._shown = (passage, len(ids))
        if not passage or count == len(ids):
            return
        material, cursor = passage.run.material, QTextCursor(self._text.document())
        tokens = [material.vocabulary[token] for token in ids]
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for place, piece in enumerate(pieces(tokens, material.tokenizer)[count:], count):
            look = QTextCharFormat()
            if place < len(passage.prompt):
                look.setFont(font(17, bold=True))
                look.setForeground(QColor(colours().muted))
            else:
                chance = passage.drawn[place - len(passage.prompt)].probability
                look.setBackground(self._scale.colour(chance, TINT))
                look.setToolTip(rich.tooltip(f"{visible(tokens[place])}   p = {number(chance, 3)}"))
            word = piece.lstrip(" ") if material.tokenizer != "char" else piece
            cursor.insertText(
                piece.removesuffix(word), QTextCharFormat()
            )  # the space before a word is no token
            cursor.insertText(word, look)
        cursor.endEditBlock()
        self._text.verticalScrollBar().setValue(self._text.verticalScrollBar().maximum())
