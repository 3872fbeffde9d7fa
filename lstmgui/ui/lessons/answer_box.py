"""Where the learner types the number that a task asks for, and hears how near it is."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lstmgui.i18n import mark, tr
from lstmgui.lessons.marking import Mark
from lstmgui.ui.lessons.parts import plain_button, prose
from lstmgui.ui.lessons.tutor import Tutor
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import column, named, row, set_placeholder

LONGEST_ANSWER = 30
HINTS: dict[Mark, str] = {
    "rough": mark("Very close. Keep more digits, and try again."),
    "sign": mark("The size is right. Look at the signs again."),
    "point": mark("The digits are right. Look at the decimal point again."),
    "high": mark("Not yet: that is too high. Try again."),
    "low": mark("Not yet: that is too low. Try again."),
    "unreadable": mark("Type one number, such as −0.25."),
}


class AnswerBox(QWidget):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self._tutor = tutor
        self._line = named(QLineEdit(maxLength=LONGEST_ANSWER), "lesson.answer", tr("Your answer"))
        set_placeholder(self._line, tr("Your answer"))
        self._line.textEdited.connect(tutor.type_answer)
        self._line.returnPressed.connect(tutor.check_answer)
        check = plain_button("lesson.check", tr("Check it"), tutor.check_answer)
        self._hint = prose("lesson.hint", colours().what_if)
        self.setLayout(column(row((self._line, 1), check), self._hint))

    def refresh(self) -> None:
        attempt = self._tutor.attempt
        if self._line.text() != attempt.typed:
            self._line.setText(attempt.typed)
        hint = tr(HINTS[attempt.mark]) if attempt.mark in HINTS else ""
        self._hint.setText(hint)
        self._hint.setAccessibleName(hint)
        self._hint.setVisible(bool(hint))
