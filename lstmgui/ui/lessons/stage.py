"""The window as a lesson's stage: putting a scene on it, and reading back what is there."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from lstmgui.equations.definition import Definition
from lstmgui.i18n import mark, tr
from lstmgui.lessons.by_hand import edited
from lstmgui.lessons.edits import will_do
from lstmgui.lessons.facts import Facts
from lstmgui.lessons.lesson import Step, WeightSlider
from lstmgui.lessons.scene import Recipe, Scene
from lstmgui.stepping.what_if import EditWeight
from lstmgui.storage.cell_text import CellText
from lstmgui.training.run import Run
from lstmgui.training.timeline import Timeline
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.draft import MOST_EARLIER, Draft
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.step.tools.check import Check

TITLE = mark("Lesson's model")
GENERATE = "generate.go"


class Stage:
    def __init__(self, context: Context) -> None:
        self._context, self._session, self._stepper = context, context.session, context.stepper
        self.comparison, self.writer = context.comparison, context.shared(Writer)
        self._tries: tuple[CellText, ...] = ()  # the learner's own lines, which undo brings back

    @property
    def training(self) -> bool:
        return self._session.training or self.comparison.running

    @property
    def facts(self) -> Facts:
        passage = self.writer.passage
        drawn = tuple(each.token for each in passage.drawn) if passage else ()
        writing = self.writer.options
        stepper = self._stepper
        return Facts(self._session.run, self.comparison.runs, stepper.changes, writing, drawn, stepper.typed)

    def visible(self, name: str) -> QWidget | None:
        found = self._context.window.findChildren(QWidget, name) if name else []
        return next((widget for widget in found if widget.isVisible()), None)

    def put(self, step: Step, scene: Scene, run: Run, compared: tuple[Run, ...]) -> None:
        """A lesson's model that is still just as the scene wants it stays; any other is let go."""
        documents, comparison = self._context.documents, self.comparison
        used = self._lessons_documents()
        others = [each for each in used if not comparison.holds(each)]
        main = next((each for each in others if self._is_at(each, run)), Document.of(run, "lesson", TITLE))
        documents.show(main)
        self.write(scene.edited)
        fitting = len(compared) == len(comparison.documents) and all(
            map(self._is_at, comparison.documents, compared)
        )
        if not (compared and fitting):
            comparison.compare([Document.of(each, "lesson") for each in compared])
        _script(main, (step.scene.run, step.after.run))
        for document, *recipes in zip(
            comparison.documents, step.scene.compared, step.after.compared, strict=False
        ):
            _script(document, recipes)
        documents.release([each for each in others if each is not main])
        self._say_what_stays(used)
        self.show(scene)
        self.writer.set_options(**vars(scene.writing))
        self.writer.clear()
        if scene.view.workspace == "generate":
            self.writer.begin()
        self._reset_controls()

    def clear(self) -> None:
        """The lesson is over."""
        documents, used = self._context.documents, self._lessons_documents()
        if documents.current in used:
            documents.show_own()
        self.comparison.end_lesson()
        self._tries = ()
        documents.release(self._lessons_documents())
        self._say_what_stays(used)

    def _lessons_documents(self) -> list[Document]:
        return [each for each in self._context.documents.all if each.owner == "lesson"]

    def _is_at(self, document: Document, run: Run) -> bool:
        in_use = document.unsaved_cell or self._context.trainer.training_of(document)
        return document.run is run is document.latest and not in_use

    @property
    def written(self) -> Definition:
        return self._session.document.edited_cell.definition

    def write(self, cell: str | Definition | None) -> None:
        """Into the editor. Lines that a lesson gives or asks for are no work to be saved."""
        document = self._session.document
        old = document.draft
        if old and old.unsaved:
            self._tries += (old.text,)
        new = self._draft_of(cell) if cell else None
        if old and new and old.definition == new.definition:
            new = replace(old, kept=old.text)
        if new != old:
            document.draft = new
            self._context.documents.changed.emit()

    def weight_of(self, slider: WeightSlider) -> float:
        return float(self._session.run.model.weights[slider.weight][slider.places[0]])

    def set_weights(self, edits: Sequence[EditWeight]) -> None:
        """No replay leads to these weights, so the model's past begins with them."""
        document = self._session.document
        changes = self._stepper.changes
        run = edited(document.run, edits)
        document.branch(run, Timeline((run,)))
        self._session.announce([document])
        if changes:
            self._stepper.what_if(changes)

    def allow_replay(self, start: Run) -> None:
        """A run that was trained off stage comes without its past."""
        document = self._session.document
        if document.timeline.earliest > start.iteration:
            document.timeline = Timeline((start, document.run))

    def replay_to(self, iteration: int) -> None:
        self._session.go_to(iteration)

    def _draft_of(self, cell: str | Definition) -> Draft:
        draft = Draft.untouched(cell) if isinstance(cell, Definition) else Draft.of(cell)
        return replace(draft, earlier=self._tries[-MOST_EARLIER:])

    def _say_what_stays(self, used: list[Document]) -> None:
        name_of = self._context.documents.name_of
        if kept := [name_of(each) for each in used if each.owner == "user" and each.unsaved]:
            self._session.notice.emit(
                tr("What you made beyond the lesson is still open: {names}.", names="; ".join(kept))
            )

    def _reset_controls(self) -> None:
        """Data may have been left on a later batch, the curve on another measure, the nudge elsewhere."""
        window = self._context.window
        for now in window.findChildren(QAbstractButton, "data.current"):
            now.click()
        for check in window.findChildren(Check):
            check.reset()
        if measure := window.findChild(QComboBox, "train.measure"):
            measure.setCurrentIndex(0)
            measure.activated.emit(0)

    def show(self, scene: Scene) -> None:
        self._stepper.play(False)
        self._stepper.restore(scene.view)
        self._context.shared(Probe).set_scene(scene.neurons)
        self._context.show(scene.view.workspace)
        self._stepper.what_if(scene.changes)

    def is_set_for(self, step: Step) -> bool:
        """Is this still the model that the step is about, however far it has been trained?"""
        run, scene, runs = self._session.run, step.scene, self.comparison.runs
        iterations = {run.iteration, self._session.document.latest.iteration}
        if step.sliders and iterations != {scene.run.final_iteration}:
            return False  # a slider would throw that training away
        asked = {name: getattr(run.settings, name) for name in step.settings_to_change}
        main = replace(scene.run, settings=replace(scene.run.settings, **asked))
        if scene.view.workspace != "compare" or not scene.compared:
            return main.sets_up(run) and self._stepper.changes in (scene.changes, step.after.changes)
        return len(runs) == len(scene.compared) and all(map(Recipe.sets_up, scene.compared, runs))

    def aim(self, step: Step | None) -> None:
        """Make the Train buttons stop where this step's task ends."""
        self._session.document.stops.pause_at = None
        if not (step and step.task and step.task.trains):
            return
        comparison, left = self.comparison, self.left_to_train(step)
        if step.after.view.workspace != "compare":
            self._session.document.stops.pause_at = step.after.run.final_iteration
        elif left not in (0, comparison.run_set.count) and not comparison.running:
            comparison.run_set.count = left
            comparison.changed.emit()

    def left_to_train(self, step: Step) -> int:
        if step.after.view.workspace != "compare":
            return max(0, step.after.run.final_iteration - self._session.run.iteration)
        goals = zip(step.after.compared, self.comparison.documents, strict=False)
        left = [goal.final_iteration - each.latest.iteration for goal, each in goals if not each.overflowed]
        return max([0, *left])

    def train(self, step: Step) -> None:
        if left := self.left_to_train(step):
            (self.comparison if step.after.view.workspace == "compare" else self._session).train(left)

    def has_reached(self, step: Step) -> bool:
        """Is all of the task done, apart from any button to press?"""
        task, after = step.task, step.after
        assert task
        view, options = self._stepper.bookmark(self._context.workspace), self.writer.options
        if task.shows & {"operation", "t"} and not self._has_stepped_to(step):
            return False
        return (
            all(getattr(view, name) == getattr(after.view, name) for name in task.shows - {"operation", "t"})
            and all(getattr(options, name) == getattr(after.writing, name) for name in task.writes)
            and (after.run.settings == step.scene.run.settings or after.run.sets_up(self._session.run))
            and (task.edit is None or will_do(self.written, task.edit))
            and not (task.trains and (self.training or self.left_to_train(step)))
        )

    def _has_stepped_to(self, step: Step) -> bool:
        """Or past it, since a step of another size may not stop there."""
        start, goal = (scene.view.index_in(self._stepper.schedule) for scene in (step.scene, step.after))
        return (self._stepper.cursor.index - goal) * (1 if goal >= start else -1) >= 0

    def has_generated(self) -> bool:
        """By the button or by its key."""
        passage, options = self.writer.passage, self.writer.options
        return bool(
            passage
            and passage.options == options
            and (passage.stopped or len(passage.drawn) >= options.length)
        )


def _script(document: Document, recipes: Sequence[Recipe]) -> None:
    document.origin.scripted += tuple((recipe.settings, recipe.final_iteration) for recipe in recipes)
