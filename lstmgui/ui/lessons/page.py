"""One step of a lesson: its text, question, task and result, and the way on."""

from functools import partial
from html import escape

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QWidget

from lstmgui.i18n import key_names, tr
from lstmgui.lessons.findings import Findings
from lstmgui.lessons.lesson import Words
from lstmgui.lessons.marking import mark_of
from lstmgui.ui.lessons.answer_box import AnswerBox
from lstmgui.ui.lessons.contents import chapter_note
from lstmgui.ui.lessons.markup import html
from lstmgui.ui.lessons.parts import WordyButton, plain_button, prose, spoken
from lstmgui.ui.lessons.sliders import Sliders
from lstmgui.ui.lessons.tutor import NO_ANSWER, Attempt, Tutor
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row, scrolling

MOST_CHOICES = 5


class LessonPage(QWidget):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self._tutor, theme = tutor, colours()
        self._wanted: set[QWidget] = set()
        self._seen: tuple[object, ...] = ()
        self._chapter, self._count = label(size=11, muted=True), label(size=11, muted=True)
        self._bar = named(QProgressBar(textVisible=False), "lesson.progress", tr("Progress"))
        self._title = named(label(size=16, bold=True, wrap=True), "lesson.title", "")
        self._title.setMinimumWidth(1)
        self._text, self._question = prose("lesson.text"), prose("lesson.question")
        self._choices = [
            WordyButton(f"lesson.choice.{k}", partial(tutor.answer, k)) for k in range(MOST_CHOICES)
        ]
        for number, choice in enumerate(self._choices, 1):
            QShortcut(QKeySequence(f"Alt+{number}"), choice).activated.connect(choice.click)
            choice.setToolTip(key_names(f"Alt+{number}"))
        self._task, self._result = prose("lesson.task", theme.lit), prose("lesson.result", theme.forward)
        self._note, self._status = prose("lesson.note", theme.bad), prose("lesson.status", theme.faint)
        self._answer = AnswerBox(tutor)
        self._sliders = Sliders(tutor.stage)
        self._do = plain_button("lesson.do", tr("Do it for me"), tutor.do_task, "Ctrl+D")
        self._resume = plain_button(
            "lesson.resume", tr("Go on with the lesson"), tutor.resume, look="primary"
        )
        self._restore = plain_button("lesson.restore", tr("Set the scene again"), tutor.resume)
        self._show_me = plain_button("lesson.show", tr("Show me where"), tutor.show_point)
        self._parts = [
            *(self._text, self._question, *self._choices, self._sliders),
            *(self._task, self._answer, self._do, self._result),
            *(self._note, self._status, self._resume, self._restore, self._show_me),
        ]
        self.area = scrolling(holding(column(self._title, *self._parts, None, spacing=8)))
        self._back = plain_button("lesson.back", tr("Previous"), tutor.back, "Alt+←")
        redo = plain_button("lesson.redo", tr("Redo"), tutor.redo, tr("Take this step again."), "quiet")
        self._next = plain_button("lesson.next", tr("Next"), tutor.next, "Alt+→")
        self._next.setMinimumWidth(px(84))
        where = column(row(self._chapter, None, self._count), self._bar, spacing=3)
        self.setLayout(column(where, (self.area, 1), row(self._back, redo, None, self._next), spacing=8))

    def refresh(self) -> None:
        tutor = self._tutor
        assert tutor.lesson
        count, step = len(tutor.lesson.steps), tutor.step
        self._chapter.setText(chapter_note(tutor.lesson.chapter))
        self._count.setText(f"{tutor.index + 1} / {count}")
        self._bar.setMaximum(count)
        self._bar.setValue(tutor.index + 1)
        self._title.setText(str(step.title))
        self._wanted = set()
        self._note.setToolTip("")
        self._fill()
        for part in self._parts:
            self._offer(part, part in self._wanted)
            part.setVisible(part in self._wanted)
        self._offer(self._back, tutor.index > 0)
        self._back.setEnabled(tutor.index > 0)
        unfinished = tutor.asking or tutor.waiting
        if tutor.index + 1 == count:
            self._label_next(tr("Finish"))
        else:
            self._label_next(tr("Skip") if unfinished else tr("Next"))
        if self._next.property("primary") != (primary := not unfinished and tutor.on_scene):
            self._next.setProperty("primary", primary)
            self._next.style().polish(self._next)
        seen = (step, self._task in self._wanted, self._result in self._wanted, tutor.attempt.mark)
        if seen != self._seen:
            to_end = seen[:1] == self._seen[:1] and not tutor.asking
            QTimer.singleShot(30, self, partial(self._scroll, to_end))  # once the new text is laid out
            self._seen = seen
            to_step = step.task and step.task.shows & {"operation", "t"}
            if self._task in self._wanted and to_step and tutor.attempt == Attempt():
                self.setFocus()  # the arrow keys must step, wherever the learner last was

    def _offer(self, part: QWidget, offered: bool) -> None:
        """Qt would hand the focus, and with it the stepping keys, to whichever control comes next."""
        focused = self.window().focusWidget()
        if focused and part.isAncestorOf(focused) and not offered:
            self.setFocus()

    def _label_next(self, text: str) -> None:
        self._next.setText(text)
        self._next.setAccessibleName(text)

    def _scroll(self, to_end: bool) -> None:
        if self._sliders.held:  # it must not slip from under the pointer
            return
        bar = self.area.verticalScrollBar()
        bar.setValue(bar.maximum() if to_end else 0)

    def _say(self, part: QLabel, text: str, *buttons: QPushButton) -> None:
        if text != part.text():
            part.setText(text)
            part.setAccessibleName(spoken(text))
        self._wanted |= {part, *buttons}

    def _fill(self) -> None:
        tutor, findings = self._tutor, self._tutor.findings
        if tutor.preparing:
            self._say(self._status, tr("Setting the scene") + "…")
        elif tutor.away:
            self._say(self._status, tr("Your own run is on show. The lesson waits here."), self._resume)
        elif not tutor.on_scene:
            self._say(
                self._note, tr("The model on show is not the one that this step is about."), self._restore
            )
        elif tutor.stage.training and not (tutor.waiting and tutor.step.task and tutor.step.task.trains):
            self._say(self._status, tr("Training… The lesson goes on when it stops, or when you pause it."))
        elif findings is None or findings.step is not tutor.step:
            self._say(self._status, tr("Measuring…"))
        else:
            self._fill_step(findings)
            if tutor.point and not tutor.stage.training and tutor.has_wandered:
                self._wanted.add(self._show_me)

    def _holds(self, findings: Findings, *texts: Words | None) -> bool:
        failures = [source for words in texts if words for source in findings.failures(words)]
        if failures:
            said = tr("What this step says would not be true of the model now on show.")
            self._say(self._note, said, self._restore)
            # For the lesson's author.
            self._note.setToolTip(rich.tooltip(tr("This does not hold: {formula}", formula=failures[0])))
        return not failures

    def _fill_step(self, findings: Findings) -> None:
        tutor, step = self._tutor, findings.step
        if not self._holds(findings, *step.opening):
            return
        self._say(self._text, html(step.text, findings))
        revealed = findings.done and not (tutor.asking or tutor.waiting or tutor.working)
        if step.question:
            self._say(
                self._question, _headed(tr("Predict"), colours().what_if, html(step.question, findings))
            )
            self._fill_choices(findings, revealed)
        if tutor.asking:
            return
        if step.sliders or step.replay:
            self._sliders.refresh(findings)
            self._wanted.add(self._sliders)
        if tutor.stage.training:
            self._say(self._status, tr("Training…"))
        elif step.task and tutor.waiting:
            self._say(
                self._task,
                _headed(tr("Your turn"), colours().text, html(step.task.words, findings)),
                self._do,
            )
            if step.task.answer:
                self._answer.refresh()
                self._wanted.add(self._answer)
        elif not revealed:
            self._say(self._status, tr("Measuring…"))
        elif self._holds(findings, step.result):
            result = html(step.result, findings) if step.result else ""
            self._say(self._result, _headed(self._verdict(findings), colours().text, result))
            if not (step.result or step.task or step.question):
                self._wanted.remove(self._result)

    def _verdict(self, findings: Findings) -> str:
        if typed := self._tutor.attempt.typed.strip():
            if mark_of(typed, findings) == "right":
                return tr("{answer} is right.", answer=escape(typed))
            return tr("You had {answer}. Compare it with the model's.", answer=escape(typed))
        if not findings.step.choices:
            return "" if findings.step.result else tr("Done.")
        if not findings.right_choices:
            return tr("None of the answers fits this model.")
        if self._tutor.answers[self._tutor.index] == NO_ANSWER:
            return ""
        right = self._tutor.answers[self._tutor.index] in findings.right_choices
        return tr("You were right.") if right else tr("The model says otherwise.")

    def _fill_choices(self, findings: Findings, revealed: bool) -> None:
        theme, picked = colours(), self._tutor.answers.get(self._tutor.index)
        right = findings.right_choices if revealed else []
        for k, (choice, made) in enumerate(zip(findings.step.choices, self._choices, strict=False)):
            mark, tint = str(k + 1), theme.what_if
            if revealed:
                mark, tint = ("✓", theme.good) if k in right else ("✗", theme.bad)
            made.say(rich.coloured(mark, tint), html(choice.words, findings))
            look = f"QPushButton {{ border-color: {tint}; background: {blend(tint, 0.1).name()} }}"
            if made.styleSheet() != (look := "" if picked is None else look):
                made.setStyleSheet(look)
            if picked in (None, k) or k in right:
                self._wanted.add(made)


def _headed(heading: str, colour: str, body: str) -> str:
    return f"<p style='margin: 0'><b>{rich.coloured(heading, colour)}</b></p>{body}" if heading else body
