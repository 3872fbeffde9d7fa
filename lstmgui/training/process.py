"""The window's end of the training process. No call here waits for it."""

import multiprocessing
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from lstmgui.training.child import serve
from lstmgui.training.job import Job, Snapshot


def _announce_and_serve(commands: Connection, snapshots: Connection) -> None:
    snapshots.send(None)
    serve(commands, snapshots)


class TrainingProcess:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        their_commands, self._commands = context.Pipe(duplex=False)
        snapshots, their_snapshots = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_announce_and_serve, args=(their_commands, their_snapshots), daemon=True
        )
        self._process.start()
        their_commands.close()
        their_snapshots.close()
        self._newest: deque[Snapshot] = deque(maxlen=1)
        self._connected: Future[bool] = Future()
        self._sender = ThreadPoolExecutor(1)
        self._receiver = threading.Thread(target=self._receive, args=(snapshots,), daemon=True)
        self._receiver.start()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def alive(self) -> bool:
        """False once the process has ended and all that it sent has arrived."""
        return self._receiver.is_alive()

    def start(self, job: Job) -> None:
        self._sender.submit(self._send, job)

    def pause(self) -> None:
        """The job finishes its current iteration, sends a final snapshot and ends."""
        self._sender.submit(self._send, None)

    def poll(self) -> Snapshot | None:
        return self._newest.pop() if self._newest else None

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._sender.shutdown()
        self._receiver.join()
        self._commands.close()

    def _send(self, command: Job | None) -> None:
        if self._connected.result():
            self._commands.send(command)

    def _receive(self, snapshots: Connection) -> None:
        # On Windows this process holds the child's ends of the pipes until the child takes them over.
        # If it dies before that they never close, and a read or a long write would wait for ever.
        with snapshots, suppress(EOFError, OSError):
            connected = False
            try:
                connected = (
                    snapshots in wait([snapshots, self._process.sentinel]) and snapshots.recv() is None
                )
            finally:
                self._connected.set_result(connected)
            while connected:
                self._newest.append(snapshots.recv())
