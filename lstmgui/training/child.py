"""The training process. It trains runs side by side and sends snapshots, and dies with its parent."""

import math
import os
import pickle
import queue
import signal
import threading
import time
from multiprocessing.connection import Connection

from threadpoolctl import threadpool_limits

from lstmgui.progress import Cancelled, Report
from lstmgui.training.job import Job, Snapshot
from lstmgui.training.loop import TrainingLoop
from lstmgui.training.run import Halted
from lstmgui.training.stopping import StoppingTrial

SNAPSHOT_SECONDS = 0.25
SNAPSHOT_SHARE = 0.03  # of the process's time, at most


def serve(commands: Connection, snapshots: Connection) -> None:
    """Commands are a Job, or None to pause."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window to handle
    # More threads fight the window for cores, and small products gain nothing from them.
    threadpool_limits(1)
    jobs: queue.Queue[tuple[Job, threading.Event]] = queue.Queue()
    outbox: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(commands, jobs), daemon=True).start()
    threading.Thread(target=_send, args=(snapshots, outbox), daemon=True).start()
    while True:
        _train(*jobs.get(), outbox)


def _listen(commands: Connection, jobs: "queue.Queue[tuple[Job, threading.Event]]") -> None:
    pause = threading.Event()
    try:
        while True:
            job = commands.recv()
            if job is None:
                pause.set()
            else:
                pause = threading.Event()
                jobs.put((job, pause))
            del job
    finally:
        os._exit(0)  # the pipe closed: the window is gone


def _send(snapshots: Connection, outbox: "queue.Queue[bytes]") -> None:
    try:
        while True:
            snapshots.send_bytes(outbox.get())
            outbox.task_done()
    finally:
        os._exit(0)


def _cancelling(pause: threading.Event) -> Report:
    def report(share: float) -> None:
        if pause.is_set():
            raise Cancelled

    return report


def _train(job: Job, pause: threading.Event, outbox: "queue.Queue[bytes]") -> None:
    from lstmgui.training.sample import take_sample  # not at the top, which the window imports at launch

    loops = [TrainingLoop(run, job.breakpoints, job.past_breakpoint) for run in job.runs]
    halts: list[Halted | None] = [None] * len(loops)
    began = time.monotonic()

    def post(final: bool) -> None:
        states = tuple(loop.run.state for loop in loops)
        samples = tuple(take_sample(loop.run) for loop in loops)
        snapshot = Snapshot(states, samples, tuple(halts), time.monotonic() - began, final)
        outbox.put(pickle.dumps(snapshot, pickle.HIGHEST_PROTOCOL))

    next_snapshot = began + SNAPSHOT_SECONDS
    left = math.inf if job.iterations is None else job.iterations
    trial = StoppingTrial(job.runs[0]) if job.until_enough else None
    while left > 0 and not pause.is_set() and None in halts:
        try:  # the trial keeps just ahead, so that the curves start at once
            is_last = trial is not None and trial.stops_at(loops[0].run.iteration + 1, _cancelling(pause))
        except Cancelled:
            break
        for index, loop in enumerate(loops):
            try:
                if halts[index] is None:
                    loop.advance()
                    if is_last:
                        raise Halted("enough", loop.run.iteration)
            except Halted as halt:
                halts[index] = halt.with_traceback(None)
        left -= 1
        now = time.monotonic()
        if now >= next_snapshot and left > 0 and not outbox.unfinished_tasks:
            cpu = time.thread_time()
            post(final=False)
            next_snapshot = now + max(SNAPSHOT_SECONDS, (time.thread_time() - cpu) / SNAPSHOT_SHARE)
    post(final=True)
