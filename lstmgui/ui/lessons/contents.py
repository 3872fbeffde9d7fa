"""The list of lessons, with one of the book's chapters open at a time."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from lstmgui.i18n import mark, tr
from lstmgui.lessons.loading import TOUR, builtin_lessons, load_heading
from lstmgui.ui.lessons.parts import WordyButton, plain_button
from lstmgui.ui.lessons.tutor import Tutor
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, row, scrolling

BEYOND = 0  # in place of a chapter's number
CHAPTERS = {
    5: mark("Chapter 5: RNNs"),
    6: mark("Chapter 6: gated RNNs"),
    7: mark("Chapter 7: generating"),
    8: mark("Chapter 8: attention"),
    BEYOND: mark("Beyond the book"),
}


class LessonList(QWidget):
    def __init__(self, tutor: Tutor, context: Context) -> None:
        super().__init__()
        self._tutor = tutor
        self._entries: dict[str, tuple[WordyButton, str]] = {}
        self._keys: dict[int, list[str]] = {}  # by chapter
        for key, path in builtin_lessons().items():
            lesson = load_heading(path)
            entry = WordyButton(f"lessons.{key}", partial(tutor.open_builtin, key))
            entry.setToolTip(rich.tooltip(str(lesson.summary)))
            entry.setAccessibleDescription(str(lesson.summary))
            self._entries[key] = entry, escape(str(lesson.title))
            if key != TOUR:
                self._keys.setdefault(lesson.chapter or BEYOND, []).append(key)
        about = tr("About five minutes each. A lesson uses its own model and leaves yours as it is.")
        listed = column(label(about, 12, muted=True, wrap=True), self._entries[TOUR][0], spacing=3)
        self._headings: dict[int, WordyButton] = {}
        for chapter, keys in self._keys.items():
            heading = WordyButton(f"lessons.chapter.{chapter}", partial(self._toggle, chapter))
            heading.setProperty("quiet", True)
            self._headings[chapter] = heading
            for each in (heading, *(self._entries[key][0] for key in keys)):
                listed.addWidget(each)
        listed.addStretch(1)
        glossary = plain_button(
            "lessons.glossary", tr("Glossary"), lambda: context.requested.emit("glossary")
        )
        own = plain_button("lessons.open", tr("Open a lesson file…"), tutor.choose_file)
        self.setLayout(column((scrolling(holding(listed)), 1), row(glossary, (own, 1))))
        self._open: int | None = None
        self._opened_for: object = None

    def _toggle(self, chapter: int) -> None:
        self._open = None if chapter == self._open else chapter
        self.refresh()

    def _next_chapter(self) -> int | None:
        """That of the next lesson to take: the first unfinished one, from the last that was opened."""
        chapters = {key: chapter for chapter, keys in self._keys.items() for key in keys}
        left = [key for key in chapters if not self._tutor.has_finished(key)]
        return next((chapters[key] for key in sorted(left, key=lambda key: key < self._tutor.key)), None)

    def refresh(self) -> None:
        finished, tick = self._tutor.has_finished, rich.coloured("&nbsp;✓", colours().good)
        if self._opened_for != (progress := (self._tutor.key, self._tutor.finished)):
            self._opened_for, self._open = progress, self._next_chapter()
        for key, (entry, title) in self._entries.items():
            entry.say("★" if key == TOUR else lesson_number(key), title + tick * finished(key))
        for chapter, keys in self._keys.items():
            title = f"<b>{tr(CHAPTERS[chapter])}</b>" + tick * all(map(finished, keys))
            self._headings[chapter].say("▾" if chapter == self._open else "▸", title)
            for key in keys:
                self._entries[key][0].setVisible(chapter == self._open)


def lesson_number(key: str) -> str:
    return key.partition("-")[0].lstrip("0")


def chapter_note(chapter: int | None) -> str:
    return tr("Goes with chapter {number} of the book", number=chapter) if chapter else ""
