"""Questions with their answers, a pair in each row of a batch."""

import numpy as np

from lstmgui.i18n import mark
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array
from lstmgui.text.pairs import Pairs
from lstmgui.training.datasets.examples import ExampleDataset
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings


class PairDataset(ExampleDataset[Pairs]):
    none_left = mark("Every question is also held out, so none is left to train on.")
    too_few = mark(
        "A batch of N = {N} needs {N} pairs to train on, and there are {count}. N={count} would fit."
    )

    def __init__(self, settings: Settings, material: Material) -> None:
        pairs, second = material.corpus, material.held_out or material.corpus
        assert isinstance(pairs, Pairs) and isinstance(second, Pairs)
        self.pairs, self.held_out_pairs = pairs, second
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


def batch_of(pairs: Pairs, chosen: Array, reverse: bool) -> Batch:
    """As long as its longest question and answer. The padding after a row's tokens repeats its last."""
    starts, marks, ends = (part[chosen, None] for part in (pairs.starts, pairs.marks, pairs.starts[1:]))
    S, T = marks - starts, ends - marks - 1
    s, t = np.arange(S.max()), np.arange(T.max())
    along, written = np.minimum(s, S - 1), marks + np.minimum(t, T - 1)
    more = {"ys": pairs.ids[written], "read": s < S}
    if pairs.unknown_rate:
        more["unknown"] = pairs.unknown[chosen]
    xs = pairs.ids[marks - 1 - along if reverse else starts + along]
    return Batch(xs, pairs.ids[written + 1], t < T, more)
