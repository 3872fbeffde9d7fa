from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.i18n import tr
from lstmgui.lessons.writing import Shown, add_step
from lstmgui.ui.generate.writer import Writer
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class SceneAdder(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._worker = context, Worker(context.work, self)
        self._path = Path("lesson.toml")  # the last one added to

    def choose_file(self) -> None:
        title, filters = tr("Add this scene to a lesson…"), [tr("Lessons") + " (*.toml)"]
        dialogs.choose_file(self._context.window, title, filters, self._add, self._path, adding=True)

    def _add(self, path: Path) -> None:
        context, self._path = self._context, path
        view, writing = context.stepper.bookmark(context.workspace), context.shared(Writer).options
        shown = Shown(context.session.run, context.comparison.runs, view, context.stepper.changes, writing)

        def done(added: tuple[int, Path | None]) -> None:
            number, model = added
            said = tr(
                "Step {number} is in {name}. Open that in an editor to write its words.",
                number=number,
                name=path.name,
            )
            if model:
                said += " " + tr("Hand out {name} with it: it holds the model and its text.", name=model.name)
            context.session.notice.emit(said)

        self._worker.start(
            lambda report: add_step(path, shown, report), done, tr("Saving {name}", name=path.name)
        )


def open_dialog(context: Context) -> None:
    context.shared(SceneAdder).choose_file()
