from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import label, named


class TypingDialog(Sheet):
    def __init__(self, context: Context, text: str, typed: Callable[[str, bool], object]) -> None:
        """`typed` gets the text and whether it was accepted, so that a slip of Esc loses nothing."""
        super().__init__(context, "typing", tr("Type or paste a text"), tr("Next…"))
        self._typed = typed
        self._editor = named(QPlainTextEdit(tabChangesFocus=True), "typing.text", tr("Text"))
        self._editor.setFont(font(14))
        self._editor.setPlainText(text)
        self._editor.textChanged.connect(self.problem.clear)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.confirm)
        hint = tr(
            "A sentence is enough to step through. To learn a style, the model needs a few pages or more."
        )
        pairs = tr("For questions and answers, write a pair on each line, as in 12+7_19.")
        self.fill(680, 440, label(f"{hint}\n{pairs}", 12, muted=True, wrap=True), (self._editor, 1))
        self._editor.setFocus()

    def confirm(self) -> None:
        try:
            self._typed(self._editor.toPlainText(), True)
        except UserError as error:
            self.fail(error)
        else:
            self.accept()

    def reject(self) -> None:
        self._typed(self._editor.toPlainText(), False)
        super().reject()
