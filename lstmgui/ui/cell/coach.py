"""What is said under the backward lines: how they stand and, only when asked, a hint and then the answer."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lstmgui.equations import hints
from lstmgui.equations.cell_file import worded
from lstmgui.equations.review import Review
from lstmgui.i18n import tr, tr_count
from lstmgui.ui.cell.lines_edit import LinesEdit
from lstmgui.ui.theme import colours, font
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import button, column, label, named, row

ASKED_NOTHING, HINTED, ANSWERED = range(3)


class Coach(QWidget):
    def __init__(self, lines: LinesEdit) -> None:
        super().__init__()
        named(self, "cell.backward.coach", tr("How the lines stand"))
        self._lines = lines
        self._found: Review | None = None
        self._subject = ""
        self._number = 0
        self._asked = ASKED_NOTHING
        self._verdict = named(label(wrap=True, rich=True), "cell.backward.verdict", tr("How the lines stand"))
        self._hint = named(label(wrap=True), "cell.backward.advice", tr("Hint"))
        self._answer = named(label(wrap=True), "cell.backward.answer", tr("Answer"))
        self._answer.setFont(font(14, mono=True))
        self._answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._help = button("cell.backward.hint", tr("Hint"), self._help_more)
        self._help.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(row((self._verdict, 1), self._help), self._hint, self._answer, spacing=4))
        lines.cursorPositionChanged.connect(self._show)

    def show_review(self, found: Review) -> None:
        self._found = found
        self._show()

    def _help_more(self) -> None:
        if self._asked == ANSWERED:
            self._lines.write_line(self._answer.text(), self._number)
        else:
            self._asked += 1
            self._show()

    def _show(self) -> None:
        if not (found := self._found):
            return
        words, colour, subject, self._number = self._standing(found)
        if subject != self._subject:
            self._subject = subject
            self._asked = ASKED_NOTHING
        self._verdict.setText(rich.coloured(escape(words), colour))
        self._help.setVisible(bool(subject))
        self._help.setText((tr("Hint"), tr("Show the answer"), tr("Write it in"))[self._asked])
        self._help.setAccessibleName(self._help.text())
        self._hint.setVisible(self._asked >= HINTED)
        self._answer.setVisible(self._asked == ANSWERED)
        if self._asked:
            self._hint.setText(" ".join(map(worded, hints.hint(found, subject))))
            answer = hints.answer(found, subject)
            self._answer.setText(answer if self._asked == ANSWERED else "")

    def _standing(self, found: Review) -> tuple[str, str, str, int]:
        """The words and their colour; then the name that help would be about, and its line if it has one."""
        theme = colours()
        backward = found.backward
        if not (backward and found.true):
            return tr("These lines are judged once the forward pass has no mistake."), theme.muted, "", 0
        faulty = {n: note for n, note in self._lines.notes.items() if note.is_faulty}
        if faulty:
            number = self._lines.line_number if self._lines.line_number in faulty else min(faulty)
            name = next((line.name for line in backward.lines if line.number == number), "")
            words = tr("Line {number}: {words}", number=number, words=faulty[number].words)
            subject = name if name in found.true.expressions else ""
            return words, theme.bad, subject, number
        name = hints.next_to_write(found)
        if not backward.lines:
            words = tr(
                "Left empty, it is derived for you. To write it yourself, begin with {name}.", name=name
            )
            return words, theme.muted, name, 0
        if name:
            return tr("Right so far. Next: {name}.", name=name), theme.text, name, 0
        count = len(backward.lines)
        return (
            tr_count("{count} line, and it is right.", "All {count} lines are right.", count),
            theme.good,
            "",
            0,
        )
