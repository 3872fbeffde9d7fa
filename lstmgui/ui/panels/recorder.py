"""Recording a panel through a pass, as a GIF.

Only the window's thread may draw a widget, so a timer draws one frame at a time and a Worker encodes them.
The cursor goes to a frame and back within one turn of the event loop, so nothing sees it move.
"""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from queue import Empty, Queue

from PySide6.QtCore import QEvent, QObject, QSize, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_GIF_PIXELS
from lstmgui.progress import Report
from lstmgui.storage.atomic import write_atomically
from lstmgui.ui.panels.cards import find_panel, name_of
from lstmgui.ui.panels.pictures import picture_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.stepper import PLAY_MILLISECONDS
from lstmgui.ui.state.work import Worker

WIDTH = 1280
LAST_MILLISECONDS = 2500  # before it starts again
LONGEST_MILLISECONDS = 655_350  # that a GIF can show one frame for
Frame = tuple[tuple[int, int], bytes]  # its size, and four bytes for each pixel


class Recorder(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._stepper = context.stepper
        self._worker = Worker(context.work, self)
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._draw_next)
        self._worker.stopped.connect(self._timer.stop)
        context.closing.connect(self._timer.stop)

    def record(self, panel: QWidget, path: Path, stage: str) -> None:
        """A frame for each timestep or, at that step size, for each operation."""
        if path.suffix.lower() != ".gif":
            raise UserError(tr("A recording is saved as a GIF. End the name in .gif."))
        if self._worker.busy:
            raise UserError(tr("Another recording is being made. Wait for it, or cancel it."))
        schedule = self._stepper.schedule
        stops = schedule.stops["operation" if self._stepper.size == "operation" else "timestep"]
        moments = ((stop, schedule.moments[stop]) for stop in stops)
        self._stops = [stop for stop, moment in moments if moment.stage == stage and moment.t is not None]
        self._name = name_of(panel)
        self._scale = max(1.0, min(2.0, WIDTH / panel.width()))
        self._size: QSize = panel.size() * self._scale
        most = MAX_GIF_PIXELS // (self._size.width() * self._size.height())
        if len(self._stops) > most:
            raise UserError(
                tr(
                    "This pass has {count} steps, and a GIF of this size can hold {most}. "
                    "Step by timestep, lower T, or make the panel smaller.",
                    count=f"{len(self._stops):,}",
                    most=f"{most:,}",
                )
            )
        self._subject = self._on_show()
        self._frames: Queue[Frame] = Queue(2)
        job = partial(_write_gif, path, self._frames, len(self._stops))
        notify = partial(self._context.session.notice.emit, tr("Recorded {name}.", name=path.name))
        self._timer.start()
        self._worker.start(job, lambda _: notify(), tr("Recording {name}", name=path.name), patience=0)

    def _on_show(self) -> tuple[object, ...]:
        stepper = self._stepper
        trace = stepper.trace.serial if stepper.trace else None
        return trace, stepper.row, stepper.unit, stepper.weight, stepper.size, self._context.workspace

    def _draw_next(self) -> None:
        if self._frames.full():
            return
        if self._on_show() != self._subject:
            self._give_up(tr("The recording was stopped, because what it showed has changed."))
        elif image := self._draw_at(self._stops.pop(0)):
            image = image.scaled(self._size).convertToFormat(QImage.Format.Format_RGBX8888)
            self._frames.put(((image.width(), image.height()), bytes(image.constBits())))
        else:
            self._give_up(tr("Nothing was recorded, because that panel is not on show during this pass."))
        if not self._stops:
            self._timer.stop()

    def _draw_at(self, stop: int) -> QImage | None:
        home = self._stepper.cursor.index
        try:
            self._seek(stop)
            panel = find_panel(self._context.window, self._name)
            return picture_of(panel, self._scale) if panel else None
        finally:
            self._seek(home)

    def _seek(self, index: int) -> None:
        self._stepper.seek(index)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _give_up(self, why: str) -> None:
        self._worker.stop()
        self._context.session.notice.emit(why)


def _write_gif(path: Path, frames: Queue[Frame], count: int, report: Report) -> None:
    from PIL import Image

    def arriving() -> Iterator[Image.Image]:
        done = 0
        while done < count:
            report(done / count)
            try:
                size, pixels = frames.get(timeout=0.05)
            except Empty:
                continue
            done += 1
            image = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
            yield image.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)

    images = arriving()
    written = io.BytesIO()
    # Pillow joins identical frames into one, so the whole recording has to fit into one frame's time.
    each = min(PLAY_MILLISECONDS, (LONGEST_MILLISECONDS - LAST_MILLISECONDS) // count)
    durations = [each] * (count - 1) + [LAST_MILLISECONDS]
    next(images).save(written, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    report(1.0)
    write_atomically(path, written.getvalue())
