"""The window as a lesson's stage: putting a scene on it, and reading back what is there."""

from dataclasses import replace

from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from lstmgui.i18n import mark
from lstmgui.lessons.facts import Facts
from lstmgui.lessons.lesson import Step
from lstmgui.lessons.run_cache import final_iteration, is_set_up_as
from lstmgui.lessons.scene import Scene
from lstmgui.training.run import Run
from lstmgui.training.sample import take_sample
from lstmgui.ui.compare.comparison import Comparison
from lstmgui.ui.generate.writer import Writer
from lstmgui.ui.state.context import Context

TITLE = mark("Lesson's model")
GENERATE = "generate.go"


class Stage:
    def __init__(self, context: Context) -> None:
        self._context, self._session, self._stepper = context, context.session, context.stepper
        self.comparison, self.writer = context.shared(Comparison), context.shared(Writer)

    @property
    def training(self) -> bool:
        return self._session.training or self.comparison.running

    @property
    def facts(self) -> Facts:
        passage = self.writer.passage
        drawn = tuple(each.token for each in passage.drawn) if passage else ()
        writing = self.writer.options
        return Facts(self._session.run, self.comparison.runs, self._stepper.changes, writing, drawn)

    def visible(self, name: str) -> QWidget | None:
        found = self._context.window.findChildren(QWidget, name) if name else []
        return next((widget for widget in found if widget.isVisible()), None)

    def put(self, scene: Scene, run: Run, compared: tuple[Run, ...]) -> None:
        """Training must have paused."""
        session, comparison = self._session, self.comparison
        if session.run is not run or not session.set_aside or session.document.ahead:
            session.borrow(run, TITLE, scratch=True)
        if compared and (compared != comparison.runs or comparison.running):
            comparison.set_up(compared[0].material, [each.settings for each in compared], compared)
            comparison.bench.samples = {
                k: take_sample(each) for k, each in enumerate(compared) if each.iteration
            }
            comparison.changed.emit()
        elif not compared:
            comparison.set_aside()
        self.show(scene)
        self.writer.set_options(**vars(scene.writing))
        self.writer.clear()
        if scene.view.workspace == "generate":
            self.writer.begin()
        self._reset_controls()

    def _reset_controls(self) -> None:
        """Data may have been left on a later batch, and the learning curve on another measure."""
        window = self._context.window
        if now := window.findChild(QAbstractButton, "data.current"):
            now.click()
        if measure := window.findChild(QComboBox, "train.measure"):
            measure.setCurrentIndex(0)
            measure.activated.emit(0)

    def show(self, scene: Scene) -> None:
        self._stepper.play(False)
        self._stepper.restore(scene.view)
        self._context.show(scene.view.workspace)
        self._stepper.what_if(scene.changes)

    def is_set_for(self, step: Step) -> bool:
        """Is this still the model that the step is about, however far it has been trained?"""
        run, scene, runs = self._session.run, step.scene, self.comparison.runs
        before, after = vars(scene.run.settings), vars(step.after.run.settings)
        asked = {name: getattr(run.settings, name) for name in before if before[name] != after[name]}
        main = replace(scene.run, settings=replace(scene.run.settings, **asked))
        if scene.view.workspace != "compare" or not scene.compared:
            return is_set_up_as(run, main) and self._stepper.changes in (scene.changes, step.after.changes)
        return len(runs) == len(scene.compared) and all(map(is_set_up_as, runs, scene.compared))

    def aim(self, step: Step | None) -> None:
        """Make the Train buttons stop where this step's task ends."""
        self._session.stop_at = None
        if not (step and step.task and step.task.trains):
            return
        comparison, left = self.comparison, self.left_to_train(step)
        if step.after.view.workspace != "compare":
            self._session.stop_at = final_iteration(step.after.run)
        elif left not in (0, comparison.count) and not comparison.running:
            comparison.count = left
            comparison.changed.emit()

    def left_to_train(self, step: Step) -> int:
        if step.after.view.workspace != "compare":
            return max(0, final_iteration(step.after.run) - self._session.run.iteration)
        stopped = self.comparison.bench.overflowed
        goals = enumerate(zip(step.after.compared, self.comparison.runs, strict=False))
        return max(
            [0, *(final_iteration(goal) - run.iteration for k, (goal, run) in goals if k not in stopped)]
        )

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
            and (after.run.settings == step.scene.run.settings or is_set_up_as(self._session.run, after.run))
            and not (task.trains and (self.training or self.left_to_train(step)))
        )

    def _has_stepped_to(self, step: Step) -> bool:
        """Or past it, since a step of another size may not stop there."""
        index = self._stepper.schedule.index
        start, goal = (index(scene.view.operation, scene.view.t) or 0 for scene in (step.scene, step.after))
        return (self._stepper.cursor.index - goal) * (1 if goal >= start else -1) >= 0

    def has_generated(self) -> bool:
        """By the button or by its key."""
        passage, options = self.writer.passage, self.writer.options
        return passage is not None and passage.options == options and len(passage.drawn) >= options.length
