"""Drives the window through the scenes that the docs show. Run it with scripts/pictures."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QApplication

from lstmgui.nn.network import Ref
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run
from lstmgui.ui.app import open_window
from lstmgui.ui.state.starter import starter_document
from lstmgui.ui.state.writer import Writer
from tests.ui.driver import Driver
from tests.ui.test_cell_editor import BACKWARD, retype

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"


class Waiter:
    """What Driver needs of pytest-qt."""

    def waitUntil(self, condition: Callable[[], bool], timeout: int) -> None:
        end = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < end, "the window never got there"
            QApplication.processEvents()
            time.sleep(0.005)


def debugger(app: Driver) -> Iterator[str]:
    stepper = app.stepper
    yield "step"
    app.click("step.input.leave")
    stepper.pick(size="operation")
    stepper.seek_operation("dh", 5)
    stepper.inspect(Ref("affine", "dh_out", 5, (stepper.row, stepper.unit)))
    yield "inspector"
    stepper.pick(size="timestep", tool="sums")
    stepper.seek_timestep(2)
    stepper.feature(Ref("cell.0", "dh"))
    yield "sums"
    stepper.pick(tool="flow")
    yield "flow"
    app.press("End")
    stepper.pick(tool="check")
    app.click("step.nudge.run")
    app.click("step.check.run")
    yield "check"
    stepper.seek_operation("dW_embed", 2)
    stepper.pick(tool="what_if")
    app.type("step.what_if.level", 0, enter=False)
    app.click("step.what_if.try")
    yield "what-if"
    stepper.what_if(())
    stepper.pick(tool="plots")


def classroom(app: Driver) -> Iterator[str]:
    tutor = app.window.tutor

    def lesson(key: str, index: int, do_it: bool = False) -> None:
        tutor.open_builtin(key, index)
        app.until(lambda: tutor.lesson and not tutor.busy)
        if do_it:
            tutor.answer(1)
            tutor.do_task()
            app.until(lambda: not (tutor.waiting or tutor.busy))

    lesson("10-gates", 6, do_it=True)
    yield "lesson"
    app.trigger("language.ja")
    app.trigger("theme.dark")
    lesson("10-gates", 3)
    yield "lesson-ja"
    tutor.leave()
    app.trigger("theme.light")
    if app.window.learning:
        app.trigger("lessons")
    app.documents.open(starter_document())
    app.context.show("step")
    yield "step-ja"
    app.trigger("language.en")


def workspaces(app: Driver) -> Iterator[str]:
    app.context.show("data")
    yield "data"
    material = app.session.run.material
    app.open_run(Run.start(PRESETS["quick-start"].settings, material))
    for iterations in (10, 40, 150, 400):
        app.train(iterations)
    yield "train"
    app.context.show("generate")
    app.type("generate.prompt", "One morning ", enter=False)
    app.trigger("generate")
    app.until(lambda: not app.context.shared(Writer).streaming)
    yield "generate"
    app.context.show("neurons")
    yield "neurons"


def open_task(app: Driver, kind: str) -> None:
    app.trigger("task")
    app.choose("task.kind", kind)
    app.click("task.ok")


def beyond_text(app: Driver) -> Iterator[str]:
    open_task(app, "dates")
    app.train(300)
    app.context.show("step")
    variety = [len(set(question)) for question in app.stepper.trace.batch.xs.tolist()]
    app.stepper.pick(size="operation", row=variety.index(max(variety)))  # a date that is written out
    app.stepper.seek_to(Ref("attention", "dhs", 6))
    app.trigger("sidebar")
    yield "attention"
    app.trigger("sidebar")
    app.stepper.pick(size="timestep")
    open_task(app, "seasons")
    app.trigger("train")
    app.until(lambda: app.session.run.iteration and not app.session.training)
    yield "forecast"
    open_task(app, "tunes")
    app.train(10)  # while it still makes mistakes
    yield "labels"
    app.documents.open(starter_document())
    app.trigger("write-cell")
    retype(app, BACKWARD, 10, "da_g = dg * (1 - g)")  # not the slip that a lesson asks the reader to find
    app.click("cell.backward.hint")
    yield "own-cell"


def main() -> None:
    app = Driver(Waiter(), open_window(None, "en"))
    app.until(app.find("tour.decline").isVisible)
    app.click("tour.decline")
    for scenes in (debugger, classroom, workspaces, beyond_text):
        for name in scenes(app):
            pause = time.monotonic() + 1  # for rings and bars to come to rest
            app.until(lambda: time.monotonic() > pause)  # noqa: B023
            app.window.statusBar().clearMessage()
            app.find("workspaces").parent().setFocus()
            app.settle()
            app.window.grab().save(str(FOLDER / f"{name}.png"), quality=0)
    app.window.close_without_asking()


if __name__ == "__main__":
    main()
