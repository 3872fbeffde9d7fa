"""Drives the window through the scenes that the docs show. Run it with scripts/pictures."""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run
from lstmgui.ui.app import open_window
from lstmgui.ui.state.starter import starter_document
from lstmgui.ui.state.writer import Writer
from tests.ui.driver import Driver
from tests.ui.test_cell_editor import BACKWARD, retype

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
FRAME_MILLISECONDS = 220
PAUSE_MILLISECONDS = 1800  # at the end of each pass


class Waiter:
    """What Driver needs of pytest-qt."""

    def waitUntil(self, condition: Callable[[], bool], timeout: int) -> None:
        end = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < end, "the window never got there"
            QApplication.processEvents()
            time.sleep(0.005)


def rest(app: Driver, seconds: float) -> None:
    """Let valves, rings and bars come to rest, and take away what is not part of the scene."""
    end = time.monotonic() + seconds
    app.until(lambda: time.monotonic() > end)
    app.window.statusBar().clearMessage()
    app.find("workspaces").parent().setFocus()
    app.settle()


def show_first_screen(app: Driver) -> None:
    """As at the first launch, without the models of earlier scenes."""
    for earlier in list(app.documents.all):
        if earlier.unsaved_model:
            app.documents.show(earlier)
            app.trigger("close")
            app.answer(tr("Discard"))
    app.documents.open(starter_document())
    app.context.show("step")
    app.settle()
    app.stepper.pick(size="timestep", tool="plots")


def step_frame(app: Driver) -> Image.Image:
    """Step from its box for a sentence down to its cell."""
    rest(app, 0.25)
    box, strip, cell = (app.find(name) for name in ("step.input", "step.network", "step.cell"))
    top_left = box.mapTo(app.window, QPoint())
    right = strip.mapTo(app.window, strip.rect().topRight()).x()
    bottom = cell.mapTo(app.window, cell.rect().bottomLeft()).y()
    area = QRect(top_left, QPoint(right, bottom)).adjusted(-4, -3, 4, 4)
    return ImageQt.fromqpixmap(app.window.grab(area)).convert("RGB")


def record_step(app: Driver, name: str) -> None:
    """A GIF of the opening sentence. It starts with the gradient's way back, and then reads it again."""
    stepper = app.stepper
    timesteps = range(stepper.trace.batch.xs.shape[1])
    frames, durations = [], []
    for last_operation, order in (("dc_prev", reversed(timesteps)), ("c", timesteps)):
        for t in order:
            stepper.seek_operation(last_operation, t)
            frames.append(step_frame(app))
            durations.append(FRAME_MILLISECONDS)
        durations[-1] = PAUSE_MILLISECONDS

    # The still picture, where a GIF is not played, should have the whole memory in it.
    frames.insert(0, frames.pop())
    durations.insert(0, durations.pop())
    save_gif(frames, durations, FOLDER / f"{name}.gif")


def save_gif(frames: list[Image.Image], durations: list[int], path: Path) -> None:
    """All frames share one palette, so that each needs to store only the pixels that change."""
    samples = frames[:: len(frames) // 8]
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        sheet.paste(sample, (0, height * place))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=others, duration=durations, loop=0, optimize=True)


def first_steps(app: Driver, ending: str, stored_at: int) -> Iterator[str]:
    """What docs/first-steps.md tells a newcomer to do. The unit writes at timestep `stored_at`."""
    show_first_screen(app)
    yield f"step{ending}"
    strip = app.find("step.network").body
    boxes = next(area for row, area in strip.bands().items() if row.opens)
    app.click(strip, (strip.column_area(stored_at) & boxes).center().toPoint())
    yield f"first-cell{ending}"
    app.click("step.stage.loss")
    while (app.stepper.cursor.moment.stage, app.stepper.t) != ("backward", 10):
        app.press("Right")
    yield f"first-gradient{ending}"
    app.stepper.inspect(Ref("cell.0", "f", 10, (0, app.stepper.unit)))
    yield f"first-number{ending}"
    show_first_screen(app)
    record_step(app, f"step{ending}")
    show_first_screen(app)
    app.train(1000)
    yield f"first-training{ending}"


def newcomer(app: Driver) -> Iterator[str]:
    app.trigger("language.ja")
    yield from first_steps(app, "-ja", stored_at=11)
    app.trigger("language.en")
    yield from first_steps(app, "", stored_at=10)


def debugger(app: Driver) -> Iterator[str]:
    stepper = app.stepper
    show_first_screen(app)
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
    app.trigger("language.en")


def workspaces(app: Driver) -> Iterator[str]:
    show_first_screen(app)
    app.context.show("data")
    yield "data"
    app.context.show("neurons")
    yield "neurons"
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


def open_task(app: Driver, kind: str) -> None:
    app.trigger("task")
    app.choose("task.kind", kind)
    app.click("task.ok")


def beyond_text(app: Driver) -> Iterator[str]:
    show_first_screen(app)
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
    show_first_screen(app)
    app.trigger("write-cell")
    retype(app, BACKWARD, 10, "da_g = dg * (1 - g)")  # not the slip that a lesson asks the reader to find
    app.click("cell.backward.hint")
    yield "own-cell"


GROUPS = {group.__name__: group for group in (newcomer, debugger, classroom, workspaces, beyond_text)}


def main() -> None:
    app = Driver(Waiter(), open_window(None, "en"))
    app.until(app.find("tour.decline").isVisible)
    app.click("tour.decline")
    for group in sys.argv[1:] or GROUPS:
        for name in GROUPS[group](app):
            rest(app, 1)
            app.window.grab().save(str(FOLDER / f"{name}.png"), quality=0)
    app.window.close_without_asking()


if __name__ == "__main__":
    main()
