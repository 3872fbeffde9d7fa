"""Where the learner is in a lesson. It outlives the widgets, and only watches what they do to the window."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QAbstractButton

from lstmgui.equations.definition import Definition
from lstmgui.i18n import tr
from lstmgui.lessons.edits import will_do, with_own_cells
from lstmgui.lessons.facts import Facts
from lstmgui.lessons.findings import Findings, examine
from lstmgui.lessons.lesson import Lesson, Step
from lstmgui.lessons.loading import TOUR, builtin_lessons, load_lesson
from lstmgui.lessons.marking import Mark, mark_of
from lstmgui.lessons.places import in_sidebar, is_beside_cell, stays_in_view, view_of
from lstmgui.lessons.run_cache import RunCache
from lstmgui.lessons.scene import Scene
from lstmgui.lessons.uses import uses_of
from lstmgui.progress import Report
from lstmgui.storage.bookmark import Bookmark
from lstmgui.training.run import Run
from lstmgui.ui.lessons.offer import ANSWERED
from lstmgui.ui.lessons.stage import GENERATE, Stage
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.state.work import Worker
from lstmgui.ui.step.tools.link import link_to
from lstmgui.ui.theme import is_presenting
from lstmgui.ui.widgets import dialogs

NO_ANSWER = -1  # the question was passed over with a clicker


@dataclass(frozen=True)
class Attempt:
    """At a number that a task asks for."""

    typed: str = ""
    mark: Mark | None = None  # once it has been checked


class Tutor(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._session = context, context.session
        self.stage = Stage(context)
        self._offered = context.shared(Offered)
        self._offered.changed.connect(self._follow_offer)
        self._everything = False  # as it was last offered
        self.shown = self.sidebar = False
        self.lesson: Lesson | None = None
        self._as_read: Lesson | None = None  # without the learner's cells
        self._own_cells: dict[str | Definition, Definition] = {}
        self.key = ""  # of a built-in lesson
        self.path: Path | None = None
        self.index = 0
        self.answers: dict[int, int] = {}  # by step
        self._attempts: dict[int, Attempt] = {}  # likewise
        self.findings: Findings | None = None
        self._done: set[int] = set()  # the steps whose task is done
        self._run_cache = RunCache()
        self._coming: Scene | None = None  # while its runs are being made
        self._enlarged: str | None = None  # what this step last asked for; the learner may have undone it
        self._staged: Step | None = None  # the one whose scene was put on the stage
        self._to_press = self._pressed = False
        self._button: QAbstractButton | None = None
        self._examined: tuple[Facts, Step, bool] | None = None
        self._loading, self._making, self._measuring = (Worker(context.work, self) for _ in range(3))
        self._making.stopped.connect(self._give_up)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._review)
        self._session.halted.connect(self._notice_overflow)
        for signal in (
            self._session.changed,
            self._session.training_changed,
            context.stepper.changed,
            context.workspace_changed,
            context.documents.changed,
            self.stage.comparison.changed,
            self.stage.writer.changed,
        ):
            signal.connect(self.look_again)
        context.work.changed.connect(self._notice_idle)
        context.closing.connect(self._forget)

    @property
    def step(self) -> Step:
        assert self.lesson
        return self.lesson.steps[self.index]

    @property
    def preparing(self) -> bool:
        return self._coming is not None

    @property
    def busy(self) -> bool:
        workers = (self._loading, self._measuring)
        return (
            self.preparing or self._pressed or self._soon.isActive() or any(worker.busy for worker in workers)
        )

    @property
    def away(self) -> bool:
        """The user has gone back to their own run, and the lesson waits."""
        return self._session.document.owner != "lesson"

    @property
    def on_scene(self) -> bool:
        return self._staged is self.step and not self.away and self.stage.is_set_for(self.step)

    @property
    def asking(self) -> bool:
        return bool(self.step.choices) and self.index not in self.answers

    @property
    def waiting(self) -> bool:
        """For the task to be done."""
        return self.step.task is not None and self.index not in self._done

    @property
    def attempt(self) -> Attempt:
        return self._attempts.get(self.index, Attempt())

    @property
    def working(self) -> bool:
        """What the task's button does is not over, so its result must wait."""
        return self._pressed or (self._to_press and self._context.stepper.busy)

    @property
    def point(self) -> str:
        if not (self.lesson and self.on_scene):
            return ""
        step = self.step
        to_open = step.task is not None and bool(step.task.shows & {"workspace", "tool"})
        if not (self.waiting and (to_open or not self.asking)):
            return step.point
        link = link_to(step.after.view.tool)
        if step.task_point == "step.tools" and self.stage.visible(link):
            return link  # that tool has no tab of its own
        return step.task_point

    @property
    def has_wandered(self) -> bool:
        """To a workspace, tab, row or unit from which the step's subject cannot be seen."""
        here = self._context.stepper.bookmark(self._context.workspace)
        hidden = in_sidebar(self.point) and not self.sidebar
        return hidden or not any(
            view.workspace == here.workspace and (view.workspace != "step" or _same_look(view, here))
            for view in (self.step.scene.view, self.step.after.view)[not self.waiting :]
        )

    @property
    def finished(self) -> list[str]:
        return self._context.preferences.get("lessons_finished").split()

    def has_finished(self, key: str) -> bool:
        """By name, since a new lesson moves the numbers of those after it."""
        return key.partition("-")[2] in [each.partition("-")[2] for each in self.finished]

    def toggle(self) -> None:
        self.shown = not self.shown
        self.leave()

    def take_tour(self) -> None:
        self.open_builtin(TOUR)

    def choose_file(self) -> None:
        filters = [tr("Lessons") + " (*.toml)"]
        dialogs.choose_file(self._context.window, tr("Open a lesson file…"), filters, self.open)

    def open_builtin(self, key: str, index: int = 0) -> None:
        self.open(builtin_lessons()[key], index, key)

    def open(self, path: Path, index: int = 0, key: str = "") -> None:
        def begin(lesson: Lesson) -> None:
            self._context.preferences.set(ANSWERED, "yes")
            self._forget()
            self.shown, self.lesson, self.key = True, lesson, key
            self._as_read, self._own_cells = lesson, {}
            self.path = path
            self.go(index)

        self._loading.start(
            lambda report: load_lesson(path, report), begin, tr("Opening {name}", name=path.name)
        )

    def leave(self) -> None:
        """End the lesson, and go back to the user's own run."""
        self._loading.cancel()
        was_in_lesson = self.lesson is not None
        if was_in_lesson:
            self._context.shared(Enlargement).clear()
        self._forget()
        self.stage.clear()
        if was_in_lesson:
            self._fold_plots(is_presenting())
        self.changed.emit()

    def _forget(self) -> None:
        self._making.cancel()
        self._measuring.cancel()
        self.lesson = self.path = self._coming = self._examined = self.findings = None
        self.answers, self._done, self._run_cache = {}, set(), RunCache()
        self._attempts = {}
        self._staged, self.sidebar, self._pressed = None, False, False
        self._offered.follow(None)
        self._offered.offer_everything(False)
        self._context.stepper.set_predicting(False)
        self._context.stepper.keep_cell(False)

    def back(self) -> None:
        if self.lesson and self.index:
            self.go(self.index - 1)

    def next(self) -> None:
        if self.lesson and self.index + 1 < len(self.lesson.steps):
            self.go(self.index + 1)
        elif self.lesson:
            finished = dict.fromkeys([*self.finished, self.key])
            self._context.preferences.set("lessons_finished", " ".join(finished))
            self.leave()

    def advance(self) -> None:
        """For a clicker, which can neither answer nor do a task: first show how the step ends."""
        if self.preparing:
            return
        if not (self.on_scene and (self.asking or self.waiting)):
            self.next()
            return
        if self.asking:
            self.answer(NO_ANSWER)
        self.do_task()

    def redo(self) -> None:
        self._done.discard(self.index)
        self.answers.pop(self.index, None)
        self._attempts.pop(self.index, None)
        self.resume()

    def resume(self) -> None:
        self.go(self.index)

    def answer(self, choice: int) -> None:
        self.answers.setdefault(self.index, choice)
        self._review()

    def type_answer(self, typed: str) -> None:
        self._attempts[self.index] = Attempt(typed)
        self.changed.emit()

    def check_answer(self) -> None:
        """A right answer does the rest of the task, so that the model shows the same number."""
        assert self.findings
        mark = mark_of(self.attempt.typed, self.findings)
        self._attempts[self.index] = replace(self.attempt, mark=mark)
        if mark == "right":
            self.do_task()
        self.changed.emit()

    def show_point(self) -> None:
        """After a look at another workspace or tab."""
        view = (self.step.scene if self.waiting else self.step.after).view
        self._context.show(view.workspace)
        self._context.stepper.pick(view.row, view.unit, tool=view.tool)
        self._make_room()
        self.sidebar, self._enlarged = in_sidebar(self.point), None
        self._enlarge()
        self.changed.emit()

    def do_task(self) -> None:
        if not (self.lesson and self.on_scene and self.waiting) or self.stage.training:
            return
        step = self.step
        if step.task and step.task.trains and step.after.run.settings == self._session.run.settings:
            self.stage.writer.set_options(**vars(step.after.writing))
            self.stage.show(step.after)
            self.stage.train(step)
            self._to_press = True
        else:
            if step.task and step.task.edit:
                self.stage.write(step.after.edited)  # in place of a try that came to nothing
            self._done.add(self.index)
            self.resume()

    def go(self, index: int) -> None:
        """A step that was done before is shown as it ended."""
        self.index, self._staged, self._pressed = index, None, False
        scene = self._coming = self.step.scene if self.waiting else self.step.after
        run_cache, step = self._run_cache, self.step

        def make(report: Report) -> list[Run]:
            return [run_cache.make(recipe, report) for recipe in (scene.run, *scene.compared)]

        def made(runs: list[Run]) -> None:
            self.stage.put(step, scene, runs[0], tuple(runs[1:]))
            if step.replay:  # training has left its start in the cache
                self.stage.allow_replay(run_cache.make(replace(scene.run, trained=0)))
            self._coming, self._staged, self._to_press = None, step, not self.waiting
            self.sidebar, self._enlarged = in_sidebar(step.point) or in_sidebar(step.task_point), None
            self._make_room()
            self._review()

        self._making.start(make, made, tr("Setting the scene"))
        self.changed.emit()

    def _make_room(self) -> None:
        """The plots make way for the pictures, unless the step is about them."""
        self._fold_plots(not (self._offered.everything or uses_of(self.step).plots))

    def _fold_plots(self, folded: bool) -> None:
        stepper = self._context.stepper
        stepper.fold(folded and stepper.tool == "plots")

    def _follow_offer(self) -> None:
        if self._everything != self._offered.everything:
            self._everything = self._offered.everything
            if self.lesson:
                self._make_room()

    def _give_up(self) -> None:
        self._coming = None
        self.changed.emit()

    def _notice_overflow(self, cause: str) -> None:
        """Training can go no further, so that is as done as the task will get."""
        if (
            cause == "non-finite"
            and self.lesson
            and self.on_scene
            and self.step.task
            and self.step.task.trains
        ):
            self._done.add(self.index)
            self.look_again()

    def look_again(self) -> None:
        if self.lesson:
            self._soon.start()

    def _review(self) -> None:
        if not self.lesson:
            return
        if self._staged not in (None, self.step) and not self.away:  # another language has other scenes
            self.resume()
            return
        if not self.preparing:  # or the controls would all come back between two steps
            self._offered.follow(uses_of(self.step) if self.on_scene else None)
        if self.on_scene:
            self._follow_task()
            self._enlarge()
            self._measure()
        guessing = bool(self.step.choices) and (self.asking or self.waiting)
        self._context.stepper.set_predicting(guessing and self.on_scene)
        self._context.stepper.keep_cell(self.on_scene and is_beside_cell(self.point))
        self.stage.aim(self.step if self.on_scene and self.waiting else None)
        self.changed.emit()

    def _enlarge(self) -> None:
        """Not while the task needs a control that the panel would cover."""
        step, enlargement = self.step, self._context.shared(Enlargement)
        needed = self.point
        if self.waiting and step.task and step.task.trains:  # its curves are empty until the training starts
            needed = step.point if self.stage.training else step.task_point
        wanted = step.point if step.enlarge and stays_in_view(needed, step.point) else ""
        if wanted != self._enlarged:
            self._enlarged = wanted
            enlargement.only(wanted, view_of(wanted).get("workspace", ""))

    def _follow_task(self) -> None:
        task, stage = self.step.task, self.stage
        if not task or task.needs_answer or task.until:
            return
        if task.edit:
            self._adopt(task.edit)
        button = stage.visible(task.press)
        if isinstance(button, QAbstractButton):
            if button is not self._button:
                self._button = button
                button.clicked.connect(self._notice_press)
            if self._to_press and not (self._context.stepper.busy or stage.training):
                self._to_press = False
                button.click()
        if not task.press or (task.press == GENERATE and stage.has_generated()):
            self._finish_task()

    def _notice_press(self) -> None:
        task = self.step.task if self.lesson and self.on_scene else None
        if task and task.press == self.sender().objectName() != GENERATE:
            self._pressed = not self._context.work.idle
            self._finish_task()
            self.look_again()

    def _notice_idle(self) -> None:
        if self._pressed and self._context.work.idle:
            self._pressed = False
            self.look_again()

    def _finish_task(self) -> None:
        if self.waiting and self.stage.has_reached(self.step):
            self._done.add(self.index)
            after = self.step.after
            documents = (self._session.document, *self.stage.comparison.documents)
            for recipe, document in zip((after.run, *after.compared), documents, strict=False):
                if not document.saving.edited:
                    self._run_cache.keep(recipe, document.run)

    def _adopt(self, wanted: str | Definition) -> None:
        """The steps to come train and check the very lines that the learner wrote."""
        assert self._as_read
        written = self.stage.written
        if not (self._session.document.unsaved_cell and will_do(written, wanted)):
            return
        self._own_cells[wanted] = written if isinstance(wanted, str) else replace(written, title=wanted.title)
        self.lesson = with_own_cells(self._as_read, self._own_cells)
        self._staged = self.step
        self.stage.write(written)

    def _measure(self) -> None:
        if self.stage.training or self.stage.writer.streaming:
            return
        facts, step = self.stage.facts, self.step
        # Where the task changes nothing, a slow result is worked out while the learner reads.
        ahead = step.after == step.scene and self.findings is not None and self.findings.step is step
        done = ahead or bool(step.sliders) or not self.waiting
        if self._examined and self._examined[0] == facts:
            facts = self._examined[0]  # it has the costly results already
        if (facts, step, done) != self._examined:
            self._examined = facts, step, done
            self._measuring.start(lambda report: examine(step, facts, done, report), self._take)

    def _take(self, findings: Findings) -> None:
        self.findings = findings
        self._follow_sliders(findings)
        self.look_again()
        self.changed.emit()

    def _follow_sliders(self, findings: Findings) -> None:
        """Their task is done for as long as its formula holds, so that the learner can go on playing."""
        task = findings.step.task
        if not (task and task.until and findings.step is self.step and self.on_scene):
            return
        if findings.values[task.until]:
            self._done.add(self.index)
        else:
            self._done.discard(self.index)


def _same_look(one: Bookmark, other: Bookmark) -> bool:
    return (one.tool, one.row, one.unit) == (other.tool, other.row, other.unit)
