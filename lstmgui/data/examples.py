"""Separate examples, one in each row of a batch: shuffled, padded, and each from a zero state."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lstmgui.data.dataset import Dataset, TooShort, shuffled
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.examples import Examples
from lstmgui.tokens.vocabulary import visible

PADDING = "·"  # as a label
SomeExamples = TypeVar("SomeExamples", bound=Examples)

# The window makes a dataset for every snapshot of a run, so the last split of each material is kept.
_splits: WeakKeyDictionary[Material, tuple[tuple[int, float], Array, Array]] = WeakKeyDictionary()


class ExampleDataset(Dataset, Generic[SomeExamples]):
    """A position counts batches. `training` indexes `examples`, and `held_out` `held_out_examples`."""

    stride = 1
    carries_state = False
    none_left: str  # this and the next are error messages, marked for translation
    too_few: str

    def __init__(
        self, settings: Settings, material: Material, examples: SomeExamples, second: SomeExamples
    ) -> None:
        self._settings = settings
        self.examples = examples
        self.held_out_examples = second
        key = (settings.seed, settings.valid_fraction)
        known = _splits.get(material)
        if known is None or known[0] != key:
            known = _splits[material] = key, *self._split(material)
        _, self.training, self.held_out = known
        self.iterations_per_epoch = len(self.training) // settings.N
        targets = round(self.mean_targets())
        self.targets_per_batch = settings.N * targets
        self.held_out_targets = len(self.held_out) * targets

    @abstractmethod
    def mean_targets(self) -> float: ...

    @abstractmethod
    def batch_of(self, examples: SomeExamples, chosen: Array) -> Batch: ...

    def _split(self, material: Material) -> tuple[Array, Array]:
        """Repeats stay together, so none that is held out is ever trained on."""
        examples = self.examples
        second = self.held_out_examples
        seed = self._settings.seed
        if material.held_out_text:
            if material.held_out is None:
                return np.arange(examples.count), np.arange(0)
            asked = {second.key(each).tobytes() for each in range(second.count)}
            free = [examples.key(each).tobytes() not in asked for each in range(examples.count)]
            return np.flatnonzero(free), shuffled(second.count, seed, 0)
        ranks = shuffled(examples.count, seed, 0)[examples.alike]
        wanted = int(examples.count * self._settings.valid_fraction + 1e-6)
        held = ranks < np.sort(ranks)[wanted]
        order = np.flatnonzero(held)
        return np.flatnonzero(~held), order[shuffled(len(order), seed, 0)]

    def check(self) -> None:
        count = len(self.training)
        N = self._settings.N
        if not count:
            raise UserError(tr(self.none_left))
        if count < N:
            raise TooShort(tr(self.too_few, N=N, count=count), count, self._settings.T)

    def chosen(self, position: int) -> Array:
        return self._drawn(self.training, position, self._settings)

    def batch(self, position: int) -> Batch:
        return self.batch_of(self.examples, self.chosen(position))

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        most_examples = None if most is None else most * self._settings.N
        return self._batches(self.held_out_examples, self.held_out[:most_examples], report)

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        return self._batches(self.examples, np.arange(self.examples.count), report)

    def _batches(self, examples: SomeExamples, chosen: Array, report: Report) -> Iterator[Batch]:
        for first in range(0, len(chosen), self._settings.N):
            report(first / len(chosen))
            yield self.batch_of(examples, chosen[first : first + self._settings.N])

    def _targets_from(self, firsts: Array) -> Array:
        """The training examples' ids, each from its place in `firsts` to its end."""
        edges = np.zeros(len(self.examples.ids) + 1, np.int8)
        edges[firsts[self.training]] = 1
        edges[self.examples.starts[self.training + 1]] -= 1
        return self.examples.ids[edges.cumsum(dtype=np.int8)[:-1] > 0]

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        real = batch["read" if array == "xs" and "read" in batch.more else "counted"][row]
        return [
            visible(self.examples.vocabulary[token]) if is_real else PADDING
            for token, is_real in zip(batch[array][row], real, strict=True)
        ]
