"""The iterations of one training, with a progress bar, until they are done or a signal stops them."""

import math
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from lstmgui.api.streams import NoteStream
from lstmgui.api.train_saving import ModelWriter
from lstmgui.training.loop import TrainingLoop
from lstmgui.training.run import Breakpoints, Halted


@contextmanager
def stop_requests(signals: Sequence[int]) -> Iterator[list[int]]:
    """Signals are only noted, so that neither an update nor the save is ever cut in half."""
    received: list[int] = []
    if threading.current_thread() is not threading.main_thread():
        signals = ()  # no other thread receives any
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in signals}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def iterate(
    loop: TrainingLoop, iterations: int, writer: ModelWriter | None, stops: list[int], progress: bool
) -> bool:
    """False if the numbers overflowed. Either way, the loop's run is then fit to be saved."""
    first = loop.run.iteration
    try:
        with _progress_bar(iterations, progress) as bar:
            while loop.run.iteration < first + iterations and not stops:
                if writer and writer.due:
                    _check_last_update(loop)
                    writer.write_and_go_on(loop.run)
                loop.advance()
                if progress and (bar.n % 10 == 0 or bar.n == iterations - 1):
                    bar.set_postfix(loss=loop.run.recent("loss"), refresh=False)
                bar.update()
        if loop.run.iteration > first:
            _check_last_update(loop)
    except Halted:
        return False
    return True


class _Bar(tqdm):
    monitor_interval = 0  # or tqdm would leave a thread running in the caller's program


def _progress_bar(iterations: int, shown: bool) -> tqdm:
    if "ipykernel" in sys.modules:
        # A notebook paints stderr red, and has no width to measure. Text needs no widgets, and is saved.
        return _Bar(
            total=iterations, miniters=1, file=sys.stdout, mininterval=0.2, ncols=88, disable=not shown
        )
    interval = 0.1 if sys.stderr and sys.stderr.isatty() else 2.0  # a log file keeps every redraw
    return _Bar(
        total=iterations,
        miniters=1,
        file=NoteStream(),
        mininterval=interval,
        dynamic_ncols=True,
        disable=not shown,
    )


def _check_last_update(loop: TrainingLoop) -> None:
    """Only the next iteration can tell whether an update was sound, so try one that is never applied."""
    try:
        loop.run.step(Breakpoints(loss=-math.inf))
    except Halted as halt:
        if halt.cause == "non-finite":
            loop.advance()  # halts in the same way, and goes back to the last good weights
