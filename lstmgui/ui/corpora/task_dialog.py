"""Choosing a generated task and its size."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker

from lstmgui.data.registry import kind_named
from lstmgui.data.tasks import all_tasks, task_source
from lstmgui.i18n import tr
from lstmgui.ui.corpora.task_preview import FirstLines, TaskPreview
from lstmgui.ui.kind_views import views_for
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import Choice, Whole, label, row
from lstmgui.ui.widgets.one_of import OneOf


class TaskDialog(Sheet):
    def __init__(self, context: Context, chosen: Callable[[str, int], object]) -> None:
        super().__init__(context, "task", tr("Generate a task"), tr("Open"))
        self._chosen = chosen
        titles = {name: tr(task.title) for name, task in all_tasks().items()}
        self._task = Choice("task.kind", tr("Task"), titles)
        self._size = Whole("task.size", tr("Size"), 1, 1)
        self._size_label = label()
        self._description = label(wrap=True)
        self._note = label(size=12, muted=True, wrap=True)
        self._previews: OneOf[TaskPreview] = OneOf()
        heading = row(self._task, None, self._size_label, self._size)
        self.fill(600, 340, heading, self._description, (self._previews, 1), self._note)
        self._task.activated.connect(self._show_task)
        self._size.valueChanged.connect(self._generate)
        self._show_task()

    def _show_task(self) -> None:
        task = all_tasks()[self._task.value()]
        views = views_for(kind_named(task.reading.kind))
        self._description.setText(tr(task.description))
        self._note.setText(tr(views.task_note))
        self._preview = self._previews.show_one(views.task_preview() or FirstLines)
        self._size_label.setText(tr(task.size_label))
        self._size.setAccessibleName(tr(task.size_label))
        with QSignalBlocker(self._size):
            self._size.setRange(task.sizes[0], task.sizes[-1])
        self._size.show_value(task.default_size)
        self._generate()

    def _generate(self) -> None:
        name = self._task.value()
        size = self._size.value()
        prepare = self._preview.prepare
        self.work(
            lambda report: prepare(task_source(name, size), report),
            self._preview.show_task,
            tr("Generating the task"),
        )

    def confirm(self) -> None:
        self._size.interpretText()
        self.accept()
        self._chosen(self._task.value(), self._size.value())
