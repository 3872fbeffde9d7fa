"""Questions with their answers, a pair in each row of a batch."""

from collections.abc import Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.text.pairs import Pairs
from lstmgui.text.vocabulary import visible
from lstmgui.training.datasets.dataset import Dataset, TooShort
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings

PADDING = "·"  # as a label

# The window makes a dataset for every snapshot of a run, so the last split of each material is kept.
_splits: WeakKeyDictionary[Material, tuple[tuple[int, float], Array, Array]] = WeakKeyDictionary()


class PairDataset(Dataset):
    """A position counts batches. `training` numbers pairs of `pairs`, and `held_out` of `held_out_pairs`."""

    stride, carries_state = 1, False

    def __init__(self, settings: Settings, material: Material) -> None:
        pairs, second = material.corpus, material.held_out or material.corpus
        assert isinstance(pairs, Pairs) and isinstance(second, Pairs)
        self._settings, self.pairs, self.held_out_pairs = settings, pairs, second
        key, known = (settings.seed, settings.valid_fraction), _splits.get(material)
        if known is None or known[0] != key:
            known = _splits[material] = key, *self._split(material)
        _, self.training, self.held_out = known
        self.iterations_per_epoch = len(self.training) // settings.N
        targets = round(float((pairs.starts[1:] - pairs.marks - 1).mean()))
        self.targets_per_batch, self.held_out_targets = settings.N * targets, len(self.held_out) * targets

    def _split(self, material: Material) -> tuple[Array, Array]:
        """Pairs with the same question stay together, so none that is held out is ever trained on."""
        pairs, second, seed = self.pairs, self.held_out_pairs, self._settings.seed
        if material.held_out_text:
            if material.held_out is None:
                return np.arange(pairs.count), np.arange(0)
            asked = {second.question(pair).tobytes() for pair in range(second.count)}
            free = [pairs.question(pair).tobytes() not in asked for pair in range(pairs.count)]
            return np.flatnonzero(free), _shuffled(second.count, seed, 0)
        ranks = _shuffled(pairs.count, seed, 0)[pairs.alike]
        wanted = int(pairs.count * self._settings.valid_fraction + 1e-6)
        held = ranks < np.sort(ranks)[wanted]
        order = np.flatnonzero(held)
        return np.flatnonzero(~held), order[_shuffled(len(order), seed, 0)]

    def check(self) -> None:
        count, N = len(self.training), self._settings.N
        if not count:
            raise UserError(tr("Every question is also held out, so none is left to train on."))
        if count < N:
            message = tr(
                "A batch of N = {N} needs {N} pairs to train on, and there are {count}. N={count} would fit.",
                N=N,
                count=count,
            )
            raise TooShort(message, count, self._settings.T, count)

    def chosen(self, position: int) -> Array:
        """The pairs of a batch. Each epoch has its own order, and leaves out those that fill no batch."""
        epoch, place = divmod(position, max(self.iterations_per_epoch, 1))
        order, N = _shuffled(len(self.training), self._settings.seed, epoch + 1), self._settings.N
        return self.training[order[place * N : (place + 1) * N]]

    def batch(self, position: int) -> Batch:
        return batch_of(self.pairs, self.chosen(position), self._settings.reverse)

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        chosen = self.held_out[: most and most * self._settings.N]
        return _batches(self.held_out_pairs, chosen, self._settings, report)

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        return _batches(self.pairs, np.arange(self.pairs.count), self._settings, report)

    def targets(self) -> Array:
        edges = np.zeros(len(self.pairs.ids) + 1, np.int8)
        edges[self.pairs.marks[self.training] + 1], edges[self.pairs.starts[self.training + 1]] = 1, -1
        return self.pairs.ids[edges.cumsum(dtype=np.int8)[:-1] > 0]

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        real = batch["read" if array == "xs" else "counted"][row]
        return [
            visible(self.pairs.vocabulary[token]) if is_real else PADDING
            for token, is_real in zip(batch[array][row], real, strict=True)
        ]

    def marks(self, batch: Batch, score: Score) -> tuple[int, int]:
        """Whole answers. Greedy decoding gets one right if and only if each target has the top score."""
        assert score.missed is not None
        wrong = score.missed | batch.more.get("unknown", False)
        return batch.rows - int(np.count_nonzero(wrong)), batch.rows


@lru_cache(maxsize=8)
def _shuffled(count: int, seed: int, turn: int) -> Array:
    # Two keys, so that these numbers are not those of any iteration's dropout.
    order = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(turn, 0))).permutation(count)
    order.flags.writeable = False
    return order


def _batches(pairs: Pairs, chosen: Array, settings: Settings, report: Report) -> Iterator[Batch]:
    for first in range(0, len(chosen), settings.N):
        report(first / len(chosen))
        yield batch_of(pairs, chosen[first : first + settings.N], settings.reverse)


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
