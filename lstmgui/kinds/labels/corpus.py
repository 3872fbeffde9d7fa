"""Labelled examples as numbers: token ids, or a recording's frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.nn.functions import Array
from lstmgui.readers.corpus import Corpus
from lstmgui.tokens.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelled(Corpus):
    reading: LabelReading
    labels: tuple[str, ...]
    steps: Array  # one example after another: (L,) token ids, or (L,D) frames in decibels
    starts: Array  # where each example begins in `steps`, and where the last one ends
    targets: Array  # each example's label, as its place in `labels`
    vocabulary: Vocabulary | None = None  # recordings have none
    files: tuple[str, ...] = ()  # the name of each recording
    headings: tuple[str, ...] = ()  # of the table that it was read from

    @property
    def count(self) -> int:
        return len(self.targets)

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @cached_property
    def label_counts(self) -> Array:
        return np.bincount(self.targets, minlength=len(self.labels))

    def sequence(self, example: int) -> Array:
        return self.steps[self.starts[example] : self.starts[example + 1]]

    def sequences(self, examples: Array) -> list[Array]:
        return [self.sequence(example) for example in examples.tolist()]

    def only(self, examples: Array) -> "Labelled":
        return replace(
            self,
            steps=np.concatenate(self.sequences(examples)),
            starts=starts_of(self.lengths[examples].tolist()),
            targets=self.targets[examples],
            files=(),
        )

    @cached_property
    def keys(self) -> list[bytes]:
        """Examples with the same key are the same to a network, whatever their labels."""
        return [self.sequence(example).tobytes() for example in range(self.count)]

    @cached_property
    def alike(self) -> Array:
        """For each example, the first one with the same key."""
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(key, place) for place, key in enumerate(self.keys)])

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "keys"}  # a copy of `steps`


def starts_of(lengths: Sequence[int]) -> Array:
    return np.concatenate(([0], np.cumsum(lengths)))
