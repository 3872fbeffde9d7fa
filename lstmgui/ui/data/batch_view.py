"""One batch of a run, and where in the text it comes from."""

from dataclasses import dataclass
from functools import cached_property

from lstmgui.nn.functions import Array
from lstmgui.text.batches import Stream
from lstmgui.training.run import Run


@dataclass(frozen=True, eq=False)
class BatchView:
    run: Run
    ahead: int  # batches beyond the one that the next iteration reads
    row: int

    @property
    def stream(self) -> Stream:
        return self.run.streams[0]

    @property
    def read(self) -> int:
        """How many tokens each row has read before this batch."""
        return self.run.state.position + self.ahead * self.run.settings.T

    @cached_property
    def offsets(self) -> Array:
        return self.stream.offsets(self.run.settings.N)

    @cached_property
    def inputs(self) -> Array:
        """(N,T) positions in the text."""
        return self.stream.positions(self.run.settings.N, self.run.settings.T, self.read)

    @cached_property
    def batch(self) -> tuple[Array, Array, Array | None]:
        return self.stream.batch(self.run.settings.N, self.run.settings.T, self.read)
