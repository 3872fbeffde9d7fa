"""Questions with their answers, a pair in each row of a batch."""

import numpy as np

from lstmgui.data.examples import ExampleDataset
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark
from lstmgui.kinds.pairs.corpus import Pairs
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array


class PairDataset(ExampleDataset[Pairs]):
    none_left = mark("Every question is also held out, so none is left to train on.")
    too_few = mark(
        "A batch of N = {N} needs {N} pairs to train on, and there are {count}. N={count} would fit."
    )

    def __init__(self, settings: Settings, material: Material) -> None:
        pairs = material.corpus
        second = material.held_out or material.corpus
        assert isinstance(pairs, Pairs) and isinstance(second, Pairs)
        self.pairs = pairs
        self.held_out_pairs = second
        super().__init__(settings, material, pairs, second)

    def mean_targets(self) -> float:
        return float((self.pairs.starts[1:] - self.pairs.marks - 1).mean())

    def batch_of(self, examples: Pairs, chosen: Array) -> Batch:
        return batch_of(examples, chosen, self._settings.reverse)

    def targets(self) -> Array:
        return self._targets_from(self.pairs.marks + 1)

    def marks(self, batch: Batch, score: Score) -> tuple[int, int]:
        """Whole answers. Greedy decoding gets one right if and only if each target has the top score."""
        assert score.missed is not None
        wrong = score.missed | batch.more.get("unknown", False)
        return batch.rows - int(np.count_nonzero(wrong)), batch.rows


def pair_positions(pairs: Pairs, chosen: Array, reverse: bool) -> tuple[Array, Array]:
    """Where the encoder's inputs (N,S) and the targets (N,T) are. Padding repeats a row's last place."""
    starts, marks, ends = (part[chosen, None] for part in (pairs.starts, pairs.marks, pairs.starts[1:]))
    along = np.minimum(np.arange((marks - starts).max()), marks - starts - 1)
    targets = np.minimum(marks + 1 + np.arange((ends - marks).max() - 1), ends - 1)
    return marks - 1 - along if reverse else starts + along, targets


def batch_of(pairs: Pairs, chosen: Array, reverse: bool) -> Batch:
    """As long as its longest question and answer."""
    inputs, targets = pair_positions(pairs, chosen, reverse)
    read, scored = (np.diff(places, prepend=-1) != 0 for places in (inputs, targets))
    more = {"ys": pairs.ids[targets - 1], "read": read}
    if pairs.unknown_rate:
        more["unknown"] = pairs.unknown[chosen]
    return Batch(pairs.ids[inputs], pairs.ids[targets], scored, more)
