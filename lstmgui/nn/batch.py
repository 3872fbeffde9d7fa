"""What one iteration reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from lstmgui.nn.functions import Array


@dataclass(frozen=True, eq=False)
class Batch:
    """Every array has the rows first and the timesteps second."""

    xs: Array  # (N,T) input ids, or (N,T,D) numbers
    ts: Array  # (N,T) targets; finite even where they do not count
    scored: Array | None = None  # (N,T) True where the target counts towards the loss; None means all count
    more: Mapping[str, Array] = field(default_factory=dict)  # other arrays that the network reads

    def __getitem__(self, name: str) -> Array:
        return self.more[name] if name in self.more else getattr(self, name)

    @property
    def rows(self) -> int:
        return len(self.xs)

    @property
    def counted(self) -> Array:
        return np.ones(self.ts.shape[:2], bool) if self.scored is None else self.scored

    @property
    def count(self) -> int:
        """What the sum of the losses is divided by."""
        return max(int(self.counted.sum()), 1)

    def with_arrays(self, arrays: Mapping[str, Array]) -> "Batch":
        """A batch that also has these arrays. They replace any of the same name."""
        more = {**self.more, **arrays}
        return Batch(more.pop("xs", self.xs), more.pop("ts", self.ts), self.scored, more)

    def take(self, rows: Array | slice) -> "Batch":
        scored = None if self.scored is None else self.scored[rows]
        return Batch(self.xs[rows], self.ts[rows], scored, {name: a[rows] for name, a in self.more.items()})
