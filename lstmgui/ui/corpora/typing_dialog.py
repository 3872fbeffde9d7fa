from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.source import Source
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.unopened_text import Typed, UnopenedText
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import label, named


class TypingDialog(Sheet):
    def __init__(self, context: Context, on_show: Source | None, chosen: Callable[[Typed], object]) -> None:
        """It holds what was left in it or, failing that, the typed text `on_show`."""
        super().__init__(context, "typing", tr("Type or paste a text"), tr("Next…"))
        self._chosen = chosen
        self._unopened = context.shared(UnopenedText)
        self._open = Typed(on_show.data.decode(errors="replace"), on_show.sha256) if on_show else Typed()
        left = self._unopened.read()
        self._typed = left if left.text else self._open
        self._editor = named(QPlainTextEdit(tabChangesFocus=True), "typing.text", tr("Text"))
        self._editor.setFont(font(14))
        self._editor.setPlainText(self._typed.text)
        self._editor.textChanged.connect(self._edited)
        self.finished.connect(self._unopened.write_now)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.confirm)
        hint = tr(
            "A sentence is enough to step through. To learn a style, the model needs a few pages or more."
        )
        pairs = tr("For questions and answers, write a pair on each line, as in 12+7_19.")
        self.fill(680, 440, label(f"{hint}\n{pairs}", 12, muted=True, wrap=True), (self._editor, 1))
        self._editor.setFocus()

    def _edited(self) -> None:
        self.problem.clear()
        self._typed = self._typed._replace(text=self._editor.toPlainText())
        self._unopened.keep(Typed() if self._typed == self._open else self._typed)

    def confirm(self) -> None:
        try:
            self._chosen(self._typed)
        except UserError as error:
            self.fail(error)
        else:
            self.accept()
