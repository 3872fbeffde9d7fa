"""Labelled examples, one in each row of a batch."""

from collections.abc import Iterator

import numpy as np

from lstmgui.data.dataset import Dataset, TooShort, shuffled
from lstmgui.data.examples import PADDING
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.labels.codec import SoundCodec, batch_of, label_codec
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.split import is_also_in, is_held_out
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

SCORED_TOGETHER = 128  # examples


class LabelDataset(Dataset):
    """A position counts batches. `training` indexes `examples`, and `held_out` `held_out_examples`."""

    stride = 1
    carries_state = False

    def __init__(self, settings: Settings, material: Material) -> None:
        examples = material.corpus
        second = material.held_out or material.corpus
        assert isinstance(examples, Labelled) and isinstance(second, Labelled)
        self.settings = settings
        self.codec = label_codec(material)
        self.examples = examples
        self.held_out_examples = second

        if material.held_out:
            self.training = np.flatnonzero(~is_also_in(examples, second))
            held_out = np.arange(second.count)
        else:
            share = 0 if material.held_out_text else settings.valid_fraction
            held = is_held_out(examples, settings.seed, share)
            self.training = np.flatnonzero(~held)
            held_out = np.flatnonzero(held)
        self.held_out = held_out[shuffled(len(held_out), settings.seed, 0)]  # so that any start is a sample

        self.iterations_per_epoch = len(self.training) // settings.N
        # The work of a batch goes by the timesteps that it reads, though each row has one target.
        timesteps = round(float(np.minimum(examples.lengths, settings.T).mean()))
        self.targets_per_batch = settings.N * timesteps
        self.held_out_targets = len(self.held_out) * timesteps

    def check(self) -> None:
        count = len(self.training)
        N = self.settings.N
        if self.settings.embedding == isinstance(self.codec, SoundCodec):
            raise UserError(tr("These settings are for text, and these are recordings. Leave out --preset."))
        if not count:
            raise UserError(tr("Every example is also held out, so none is left to train on."))
        if count < N:
            message = tr(
                "A batch of N = {N} needs {N} examples to train on, and there are {count}. "
                "N={count} would fit.",
                N=N,
                count=count,
            )
            raise TooShort(message, count, self.settings.T)

    def notes(self) -> list[str]:
        T = self.settings.T
        corpora = {self.examples, self.held_out_examples}
        cut = sum(int((corpus.lengths > T).sum()) for corpus in corpora)
        if not cut:
            return []
        note = tr_count(
            "{count} example is longer than T = {T}, so only its start is read.",
            "{count} examples are longer than T = {T}, so only their starts are read.",
            cut,
            T=T,
        )
        return [note]

    def chosen(self, position: int) -> Array:
        return self._drawn(self.training, position, self.settings)

    def batch(self, position: int) -> Batch:
        return self.batch_of(self.examples, self.chosen(position))

    def batch_of(self, corpus: Labelled, chosen: Array) -> Batch:
        sequences = [sequence[: self.settings.T] for sequence in corpus.sequences(chosen)]
        return batch_of(self.codec, sequences, corpus.targets[chosen])

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        most_examples = None if most is None else most * SCORED_TOGETHER
        groups = self.in_groups(self.held_out_examples, self.held_out[:most_examples], report)
        return (batch for _, batch in groups)

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        return (batch for _, batch in self.in_groups(self.examples, np.arange(self.examples.count), report))

    def in_groups(self, corpus: Labelled, chosen: Array, report: Report) -> Iterator[tuple[Array, Batch]]:
        """Batches for scoring, each with its rows' places in `chosen`. Like lengths need little padding."""
        order = np.argsort(corpus.lengths[chosen], kind="stable")
        for first in range(0, len(order), SCORED_TOGETHER):
            report(first / len(order))
            places = order[first : first + SCORED_TOGETHER]
            yield places, self.batch_of(corpus, chosen[places])

    def targets(self) -> Array:
        return self.examples.targets[self.training]

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        if array == "ts":
            return [self.codec.labels[batch.ts[row, 0]]]
        names = zip(self.codec.input_names(batch.xs[row]), batch["read"][row], strict=True)
        return [name if is_read else PADDING for name, is_read in names]


def label_dataset(run: Run) -> LabelDataset:
    assert isinstance(run.dataset, LabelDataset)
    return run.dataset
