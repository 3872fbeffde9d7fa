"""The list of lessons."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.lessons.loading import TOUR, builtin_lessons, load_heading
from lstmgui.ui.lessons.parts import WordyButton, plain_button
from lstmgui.ui.lessons.tutor import Tutor
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, row, scrolling


class Contents(QWidget):
    def __init__(self, tutor: Tutor, context: Context) -> None:
        super().__init__()
        self._tutor = tutor
        self._entries: dict[str, tuple[WordyButton, str]] = {}
        about = tr("About five minutes each. A lesson uses its own model and leaves yours as it is.")
        listed, chapter = column(label(about, 12, muted=True, wrap=True), spacing=3), None
        for key, path in builtin_lessons().items():
            lesson = load_heading(path)
            if lesson.chapter != chapter:
                chapter = lesson.chapter
                listed.addSpacing(4)
                listed.addWidget(label(chapter_note(chapter), 12, muted=True))
            entry = WordyButton(f"lessons.{key}", partial(tutor.open_builtin, key))
            entry.setToolTip(rich.tooltip(str(lesson.summary)))
            entry.setAccessibleDescription(str(lesson.summary))
            self._entries[key] = entry, escape(str(lesson.title))
            listed.addWidget(entry)
        listed.addStretch(1)
        glossary = plain_button(
            "lessons.glossary", tr("Glossary"), lambda: context.requested.emit("glossary")
        )
        own = plain_button("lessons.open", tr("Open a lesson file…"), tutor.choose_file)
        self.setLayout(column((scrolling(holding(listed)), 1), row(glossary, (own, 1))))

    def refresh(self) -> None:
        finished, tick = self._tutor.has_finished, rich.coloured("&nbsp;✓", colours().good)
        for key, (entry, title) in self._entries.items():
            entry.say("▸" if key == TOUR else lesson_number(key), title + tick * finished(key))


def lesson_number(key: str) -> str:
    return key.partition("-")[0].lstrip("0")


def chapter_note(chapter: int | None) -> str:
    return tr("Goes with chapter {number} of the book", number=chapter) if chapter else ""
