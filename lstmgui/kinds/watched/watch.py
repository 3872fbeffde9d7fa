"""`lstmgui.watch`: the debugger on a module of anyone's PyTorch model."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.watched.agreement import largest_difference
from lstmgui.kinds.watched.calls import Call, as_bytes
from lstmgui.kinds.watched.corpus import WatchedPass, WatchedReading, run_of
from lstmgui.kinds.watched.labels import as_rows, fitted, misfit
from lstmgui.nn.functions import Array
from lstmgui.readers.source import Source
from lstmgui.stepping.trace import Trace, record
from lstmgui.storage.exports import trace_arrays
from lstmgui.storage.file_types import type_of_file
from lstmgui.storage.model_file import save_model
from lstmgui.storage.stamp import changed_since, stamp_of
from lstmgui.training.memory import check_memory

if TYPE_CHECKING:
    from lstmgui.kinds.watched.recorder import CallRecorder


class Watched:
    """What `lstmgui.watch` records. Read it after the `with` block. Calls are counted from 0."""

    def __init__(self, recorder: "CallRecorder", labels: Iterable[Any] | None) -> None:
        self._recorder = recorder
        self._started = False
        self._running = False
        self._labels = None if labels is None else as_rows(labels)
        self._labels_by_call: dict[int, list[list[str]]] = {}
        self._stamps: dict[Path, str | None] = {}  # of the files that it has written

    def __enter__(self) -> Self:
        if self._started:
            raise UserError(tr("This pass is already recorded. Call lstmgui.watch again for another."))
        self._recorder.start()
        self._started = True
        self._running = True
        return self

    def __exit__(self, *error: object) -> None:
        self._recorder.stop()
        self._running = False

    def __repr__(self) -> str:
        module = self._recorder.architecture
        return f"<lstmgui.Watched: nn.{module.class_name}, H={module.hidden_size}, calls={self.calls}>"

    @property
    def calls(self) -> int:
        """How often the module was called."""
        return len(self._recorder.calls)

    @cached_property
    def difference(self) -> float:
        """The largest relative difference of the replay from PyTorch's outputs and gradients, in any call.

        Each tensor's largest difference is divided by its largest number.
        """
        return float(np.max([largest_difference(self._replay(call)) for call in range(len(self._recorded))]))

    def trace(self, call: int = 0) -> dict[str, Array]:
        """One call's gates, states and gradients, by names such as `cell.0.f`, `cell.0.reverse.dh` and
        `grad.cell.0.Wh`.

        A sequence is (N, T, H) whatever `batch_first` is, and zero at the padding. A call that no backward
        pass reached has no gradients.
        """
        arrays = trace_arrays(self._replay(self._number(call)))
        return {name: np.array(array) for name, array in arrays.items()}

    def label(self, labels: Iterable[Any], call: int | None = None) -> None:
        """Name the timesteps of one call, or of every call that they fit. See `lstmgui.watch`."""
        rows = as_rows(labels)
        numbers = range(len(self._recorded)) if call is None else [self._number(call)]
        self._labels_by_call |= self._fitting(rows, numbers)
        if call is None:
            self._labels = None  # these replace those that `watch` was given

    def save(self, path: str | os.PathLike[str], *, force: bool = False, call: int = 0) -> None:
        """Write all the calls as a model file, which opens at `call` and needs no PyTorch.

        Without `force`, it replaces only a file that this recording wrote.
        """
        if not isinstance(path, str | os.PathLike):
            raise UserError(tr("Give the name of a file, such as pass.lstm."))
        file = Path(path).expanduser().resolve()
        is_own = file in self._stamps and not changed_since(file, self._stamps[file])
        if type_of_file(file) and not (force or is_own):
            raise UserError(
                tr("{name} already exists. Choose another name, or give force=True.", name=file.name)
            )
        number = self._number(call)
        calls = self._labelled()
        recording = self._recording(calls, number, as_bytes(self._recorder.architecture, calls))
        save_model(file, run_of(recording), include_text=True)
        self._stamps[file] = stamp_of(file)

    @cached_property
    def _recorded(self) -> tuple[Call, ...]:
        if self._running or not self._started:
            message = tr(
                "Run the model inside `with lstmgui.watch(module) as watched:`, and read the pass after it."
            )
            raise UserError(message)
        if not self.calls:
            raise UserError(
                tr("The module was not called while it was watched. Run the model inside the `with` block.")
            )
        return self._recorder.finished_calls()

    def _number(self, call: int) -> int:
        numbers = range(len(self._recorded))
        try:
            return numbers[call]  # −1 is the last, as in a list
        except (IndexError, TypeError):
            message = tr("There is no call {call}. Choose one from 0 to {last}.", call=call, last=numbers[-1])
            raise UserError(message) from None

    def _fitting(self, rows: list[list[str]], numbers: Iterable[int]) -> dict[int, list[list[str]]]:
        tried = {number: fitted(rows, self._recorded[number]) for number in numbers}
        fitting = {number: labels for number, labels in tried.items() if labels}
        if not fitting:
            raise misfit(self._recorded[next(iter(tried))])
        return fitting

    def _labelled(self) -> tuple[Call, ...]:
        calls = self._recorded
        labels = self._fitting(self._labels, range(len(calls))) if self._labels else {}
        labels |= self._labels_by_call
        return tuple(replace(call, labels=labels.get(number, ())) for number, call in enumerate(calls))

    def _recording(self, calls: tuple[Call, ...], number: int, data: bytes = b"") -> WatchedPass:
        """Only a file needs the `data`."""
        module = self._recorder.architecture
        source = Source(f"watched {module.class_name}", data, "file")
        return WatchedPass(source=source, reading=WatchedReading(call=number), module=module, calls=calls)

    def _replay(self, number: int) -> Trace:
        run = run_of(self._recording(self._recorded, number))
        check_memory(run.settings, run.material, stepping=True)
        return record(run)


def watch(module: Any, labels: Iterable[Any] | None = None) -> Watched:
    """Record what a `torch.nn.LSTM`, `GRU` or `RNN` does inside a `with` block, forward and backward.

        with lstmgui.watch(model.lstm) as watched:
            loss_of(model(batch)).backward()
        lstmgui.show(watched)

    `labels` name the timesteps in the window: a list with one for each, or such a list for each row.
    The model's outputs and gradients stay as they are, and no hook is left after the block.
    Raises UserError for what cannot be replayed.
    """
    try:
        from lstmgui.kinds.watched.recorder import CallRecorder
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise UserError(tr("watch needs PyTorch. Install it with: pip install torch")) from None
    return Watched(CallRecorder(module), labels)
