"""A recording as the data of a run, which shows one of its calls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from lstmgui.data.codec import Codec
from lstmgui.data.dataset import Dataset
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.watched.calls import Architecture, Call, damaged
from lstmgui.kinds.watched.replay import batch_for, our_weights, settings_for
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.reading import Reading
from lstmgui.tokens.vocabulary import visible
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class WatchedReading(Reading):
    kind = "watched"

    call: int = 0  # the one on show


@dataclass(frozen=True, eq=False, kw_only=True)
class WatchedPass(Corpus):
    reading: WatchedReading
    module: Architecture
    calls: tuple[Call, ...]

    def __post_init__(self) -> None:
        if not 0 <= self.reading.call < len(self.calls):
            message = tr(
                "There is no call {call}. Choose one from 0 to {last}.",
                call=self.reading.call,
                last=len(self.calls) - 1,
            )
            raise UserError(message)

    @property
    def call(self) -> Call:
        return self.calls[self.reading.call]

    def at_call(self, number: int) -> "WatchedPass":
        return replace(self, reading=replace(self.reading, call=number))


@dataclass(frozen=True)
class WatchedCodec(Codec):
    module: Architecture

    @property
    def sizes(self) -> dict[str, int]:
        return {"D": self.module.input_size}

    def entries(self, settings: Settings) -> dict[str, Any]:
        return {"watched": msgspec.to_builtins(self.module)}

    def exported(self, settings: Settings) -> dict[str, Any]:
        return {}


class CallDataset(Dataset):
    """The call is its one batch."""

    stride = 1
    iterations_per_epoch = 1
    held_out_targets = 0
    carries_state = False

    def __init__(self, settings: Settings, recording: WatchedPass) -> None:
        self._settings = settings
        self._recording = recording
        self.targets_per_batch = settings.N * settings.T

    def check(self) -> None:
        needed = settings_for(self._recording.module, self._recording.call)
        names = ("cell", "H", "layers", "bidirectional", "N", "T", "dtype")
        if any(getattr(needed, name) != getattr(self._settings, name) for name in names):
            raise damaged()

    def batch(self, position: int) -> Batch:
        return batch_for(self._settings.training_network, self._recording.call)

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        return iter(())

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        yield self.batch(0)

    def targets(self) -> Array:
        return self.batch(0).ts

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        """The user's own, or else the timesteps' numbers. The padding has none."""
        call = self._recording.call
        length = int(call.lengths[row])
        labels = map(visible, call.labels[row]) if call.labels else map(str, range(length))
        return [*labels, *[""] * (call.T - length)]


def recording_of(run: Run) -> WatchedPass:
    assert isinstance(run.material.corpus, WatchedPass)
    return run.material.corpus


def run_of(recording: WatchedPass) -> Run:
    """The module with the weights that it had at the call on show."""
    settings = settings_for(recording.module, recording.call)
    material = Material.of(recording)
    shapes = weight_shapes(settings.specification, material.sizes)
    zeros = {name: np.zeros(shape, settings.dtype) for name, shape in shapes.items()}
    model = Model(settings.specification, zeros | our_weights(settings, recording.call.weights))
    return Run.around(model, settings, material, np.random.default_rng(settings.seed))
