"""The side panel: the list of lessons, or the step that the learner is on."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent

from lstmgui.i18n import tr
from lstmgui.ui.lessons.contents import LessonList, lesson_number
from lstmgui.ui.lessons.highlight import Highlight
from lstmgui.ui.lessons.page import LessonPage
from lstmgui.ui.lessons.parts import plain_button
from lstmgui.ui.lessons.tutor import Tutor
from lstmgui.ui.panels.area import PanelArea
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import card, column, label, named, row
from lstmgui.ui.widgets.panel import Panel

WIDTH = 290


class LessonPanel(Panel):
    def __init__(self, tutor: Tutor, context: Context, panels: PanelArea) -> None:
        super().__init__(tutor.changed)
        self._tutor, self._panels = tutor, panels
        named(self, "lesson", tr("Lessons")).setFixedWidth(px(WIDTH))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click here takes the keys back from any input
        self._heading = label(size=13, bold=True, wrap=True)
        self._heading.setMinimumWidth(1)
        self._list = plain_button("lesson.list", "☰", tutor.leave, tr("All lessons"), "quiet")
        close = plain_button("lesson.close", "✕", tutor.toggle, tr("Close the lessons"), "quiet")
        for each in (self._list, close):
            each.setAccessibleName(each.accessibleDescription())
            each.setStyleSheet("padding: 1px 4px")
        self._contents, self._page = LessonList(tutor, context), LessonPage(tutor)
        top = row((self._heading, 1), self._list, close, spacing=2)
        self.setLayout(column(card(column(top, (self._contents, 1), (self._page, 1), spacing=3, margin=9))))
        self._highlight = Highlight(context.window)
        self.destroyed.connect(self._highlight.deleteLater)
        # Splitters, scrolling and resizing all move the highlight's target without telling anyone.
        self._follower = QTimer(self, interval=100)
        self._follower.timeout.connect(self._point)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follower.start()
        self._tutor.look_again()  # after a rebuild, its button is a new one

    def hideEvent(self, event: object) -> None:
        self._follower.stop()
        self._highlight.hide()

    def refresh(self) -> None:
        tutor, lesson = self._tutor, self._tutor.lesson
        shown, hidden = (self._page, self._contents) if lesson else (self._contents, self._page)
        if hidden.isAncestorOf(self.window().focusWidget() or self) or (self._list.hasFocus() and not lesson):
            self.setFocus()
        number = lesson_number(tutor.key)
        self._heading.setText(f"{number and number + '. '}{lesson.title}" if lesson else tr("Lessons"))
        self._list.setVisible(lesson is not None)
        hidden.hide()
        shown.refresh()
        shown.show()
        self._point()

    def _point(self) -> None:
        target, enlarged = self._tutor.stage.visible(self._tutor.point), self._panels.enlarged
        fills = target and enlarged and target.isAncestorOf(enlarged)
        self._highlight.surround(None if fills or self._panels.covers(target) else target)
