"""One batch of a run, and where in the text it comes from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.text.batches import Stream
from lstmgui.training.datasets.examples import ExampleDataset
from lstmgui.training.datasets.lines import target_positions
from lstmgui.training.datasets.pairs import pair_positions
from lstmgui.training.run import Run


@dataclass(frozen=True, eq=False)
class BatchView:
    """Of a stream of text."""

    run: Run
    ahead: int  # batches beyond the one that the next iteration reads
    row: int

    @property
    def stream(self) -> Stream:
        return self.run.streams[0]

    @property
    def read(self) -> int:
        """How far the data has been read before this batch: in a stream, the tokens of each row."""
        return self.run.state.position + self.ahead * self.run.dataset.stride

    @cached_property
    def batch(self) -> Batch:
        return self.run.dataset.batch(self.read)

    @cached_property
    def offsets(self) -> Array:
        """Where each row's share of the text begins."""
        return self.stream.offsets(self.run.settings.N)

    @cached_property
    def inputs(self) -> Array:
        """(N,T) positions in the text."""
        return self.stream.positions(self.run.settings.N, self.run.settings.T, self.read)

    @property
    def targets(self) -> Array:
        return self.inputs + 1

    @property
    def padding(self) -> Array:
        return np.zeros(self.inputs.shape, bool)

    @property
    def input_padding(self) -> Array:
        return self.padding

    def ends(self, row: int) -> tuple[int, int]:
        """The first and the last position that a row reads."""
        return int(self.inputs[row, 0]), int(self.inputs[row, -1])

    @property
    def held_out_from(self) -> int:
        """The length of the text, unless its end is held out."""
        return len(self.stream)

    def is_held_out(self, position: int) -> bool:
        return position >= self.held_out_from


class LinesView(BatchView):
    """Of lines. The line end that a row starts from is the one before its line."""

    @property
    def dataset(self) -> ExampleDataset:
        assert isinstance(self.run.dataset, ExampleDataset)
        return self.run.dataset

    @cached_property
    def chosen(self) -> Array:
        return self.dataset.chosen(self.read)

    @cached_property
    def offsets(self) -> Array:
        return np.zeros(1, int)

    @cached_property
    def inputs(self) -> Array:
        return (self.targets - 1) % self.held_out_from

    @property
    def targets(self) -> Array:
        return target_positions(self.dataset.examples, self.chosen)[0]

    @property
    def padding(self) -> Array:
        return ~self.batch.counted

    @property
    def held_out_from(self) -> int:
        return len(self.dataset.examples.ids)

    @cached_property
    def _trained_on(self) -> Array:
        lines = np.zeros(self.dataset.examples.count, bool)
        lines[self.dataset.training] = True
        return lines

    def is_held_out(self, position: int) -> bool:
        return not self._trained_on[np.searchsorted(self.dataset.examples.starts, position, "right") - 1]


class PairsView(LinesView):
    """Of pairs. The inputs are the encoder's, and the targets the decoder's."""

    @cached_property
    def _positions(self) -> tuple[Array, Array]:
        return pair_positions(self.dataset.examples, self.chosen, self.run.settings.reverse)

    @cached_property
    def inputs(self) -> Array:
        return self._positions[0]

    @property
    def targets(self) -> Array:
        return self._positions[1]

    @property
    def input_padding(self) -> Array:
        return ~self.batch["read"]

    def ends(self, row: int) -> tuple[int, int]:
        return int(self.inputs[row].min()), int(self.targets[row, -1])


def batch_view(run: Run, ahead: int, row: int) -> BatchView:
    kind = PairsView if run.material.pairs else LinesView if run.material.lines else BatchView
    return kind(run, ahead, row)
