"""The prompt and what the model wrote, each token tinted by its probability."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.tokens.tokenizers import pieces
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.writer import Writer, WrittenText
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import button, column, named, set_placeholder
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

TINT = 0.45
COPIED = "*"  # after a line that is in the training data


class PassageView(Panel):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer.changed)
        self._writer = writer
        self._scale = Scale.rising(colours().forward)
        self._shown: tuple[WrittenText | None, int] = (None, 0)
        self._written = ""  # without the marks on copied lines
        self._text = named(
            QTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False), "generate.text", ""
        )
        self._text.setFont(font(17))
        self._text.setStyleSheet("QTextEdit { border: none }")
        self._text.document().setDocumentMargin(px(10))
        set_placeholder(self._text, tr("Press Generate (Ctrl+G), or go one token at a time."))
        copy = button(
            "generate.copy",
            tr("Copy"),
            lambda: QApplication.clipboard().setText(self._written),
            look="quiet",
        )
        self._figure = Figure(
            "generate.passage", tr("Generated text"), self._text, ColourBar(self._scale, TINT), copy
        )
        self._figure.numbers = self._numbers
        self.setLayout(column(self._figure))

    def _numbers(self) -> list[list[object]]:
        rows: list[list[object]] = [[tr("token"), tr("probability")]]
        if passage := self._writer.passage:
            vocabulary = passage.run.material.vocabulary
            rows += ([visible(vocabulary[drawn.token]), drawn.probability] for drawn in passage.drawn)
        return rows

    def refresh(self) -> None:
        passage = self._writer.passage
        shown, count = self._shown
        self._show_legend(passage)
        if passage is not shown:
            self._text.clear()
            count = 0
            self._written = ""
        laid_out = passage.laid_out() if passage else []
        self._shown = (passage, len(laid_out))
        if not passage or count == len(laid_out):
            return
        material = passage.run.material
        cursor = QTextCursor(self._text.document())
        tokens = [material.vocabulary[token] for token, _ in laid_out]
        end = material.tokens.line_end
        ends = (place for place, (token, _) in enumerate(laid_out) if token == end)
        copies = {place for place, line in zip(ends, passage.lines, strict=False) if line.copied}
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for place, piece in enumerate(pieces(tokens, material.tokenizer)[count:], count):
            self._written += piece
            look = QTextCharFormat()
            if drawn := laid_out[place][1]:
                look.setBackground(self._scale.colour(drawn.probability, TINT))
                look.setToolTip(
                    rich.tooltip(f"{visible(tokens[place])}   p = {number(drawn.probability, 3)}")
                )
            else:
                look.setFont(font(17, bold=True))
                look.setForeground(QColor(colours().muted))
            if place in copies:
                cursor.insertText(f"  {COPIED} {tr('copied')}", _mark())
            word = piece.lstrip(" ") if material.tokenizer != "char" else piece
            # The space before a word is no token.
            cursor.insertText(piece.removesuffix(word), QTextCharFormat())
            cursor.insertText(word, look)
        cursor.endEditBlock()
        self._text.verticalScrollBar().setValue(self._text.verticalScrollBar().maximum())

    def _show_legend(self, passage: WrittenText | None) -> None:
        legend = tr("the model's probability for each token")
        if passage and passage.lines and passage.lines[0].copied is not None:
            copies = sum(bool(line.copied) for line in passage.lines)
            counted = tr(
                "{copies} of {count} copied from the training data", copies=copies, count=len(passage.lines)
            )
            legend = rich.key(counted, colours().backward, COPIED)
        self._figure.set_legend(legend)


def _mark() -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFont(font(13))
    look.setForeground(QColor(colours().backward))
    return look
