"""A line in each row of a batch. It starts from a line end, and its own end is its last target."""

from collections.abc import Sequence

import numpy as np

from lstmgui.data.examples import ExampleDataset
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark
from lstmgui.kinds.lines.corpus import Lines
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array


class LineDataset(ExampleDataset[Lines]):
    none_left = mark("Every line is also held out, so none is left to train on.")
    too_few = mark(
        "A batch of N = {N} needs {N} lines to train on, and there are {count}. N={count} would fit."
    )

    def __init__(self, settings: Settings, material: Material) -> None:
        lines = material.corpus
        second = material.held_out or material.corpus
        assert isinstance(lines, Lines) and isinstance(second, Lines)
        super().__init__(settings, material, lines, second)

    def mean_targets(self) -> float:
        return len(self.examples.ids) / self.examples.count

    def batch_of(self, examples: Lines, chosen: Array) -> Batch:
        targets, scored = target_positions(examples, chosen)
        return Batch(examples.ids[np.where(scored, targets - 1, targets)], examples.ids[targets], scored)

    def targets(self) -> Array:
        return self._targets_from(self.examples.starts)

    def marks(self, batch: Batch, score: Score) -> tuple[int, int]:
        return 0, 0

    def trains_on(self, line: Sequence[int]) -> bool:
        """`line` has its end."""
        ids = self.examples.ids
        starts = self.examples.starts[self.training]
        for place, token in enumerate(line):  # a shorter line drops out at its end
            starts = starts[ids[starts + place] == token]
        return len(starts) > 0


def target_positions(lines: Lines, chosen: Array) -> tuple[Array, Array]:
    """(N,T) places in the text, and which of them count. After its end, a short line repeats that place."""
    starts = lines.starts[chosen, None]
    lengths = lines.starts[chosen + 1, None] - starts
    t = np.arange(lengths.max())
    return starts + np.minimum(t, lengths - 1), t < lengths
