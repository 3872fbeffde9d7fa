from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.lessons.places import PLACES, is_panel
from lstmgui.lessons.writing import Shown, add_step
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.panels.cards import find_panel
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.widgets import dialogs


class SceneAdder(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._worker = context, Worker(context.work, self)
        self._path = Path("lesson.toml")  # the last one added to

    def choose_file(self) -> None:
        self._context.session.run.material.kind.check_learns()  # a lesson's runs are made by training
        title, filters = tr("Add this scene to a lesson…"), [tr("Lessons") + " (*.toml)"]
        dialogs.choose_file(self._context.window, title, filters, self._add, self._path, adding=True)

    def _add(self, path: Path) -> None:
        self._path = path
        context = self._context
        shown = Shown(
            run=context.session.run,
            compared=context.comparison.runs,
            view=context.stepper.bookmark(context.workspace),
            changes=context.stepper.changes,
            writing=context.shared(Writer).options,
            neurons=context.shared(Probe).choices if context.workspace == "neurons" else None,
            enlarged=self.enlarged_place(),
        )

        def done(added: tuple[int, list[Path]]) -> None:
            number, models = added
            said = tr(
                "Step {number} is in {name}. Open that in an editor to write its words.",
                number=number,
                name=path.name,
            )
            for model in models:
                said += " " + tr("Hand out {name} with it: it holds the model and its text.", name=model.name)
            context.session.notice.emit(said)

        self._worker.start(
            lambda report: add_step(path, shown, report), done, tr("Saving {name}", name=path.name)
        )

    def enlarged_place(self) -> str:
        """The name by which a lesson knows the panel that fills the window, if one does."""
        window = self._context.window
        name = self._context.shared(Enlargement).name
        panel = find_panel(window, name)
        if panel is None:
            return ""
        for place in (name, *PLACES):
            if place in PLACES and is_panel(place) and find_panel(window, place) is panel:
                return place
        raise UserError(tr("A lesson cannot enlarge this panel. Go back to the workspace first."))


def open_dialog(context: Context) -> None:
    context.shared(SceneAdder).choose_file()
