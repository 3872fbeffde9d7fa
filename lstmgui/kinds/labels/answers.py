"""What the network and the two baselines answer for many examples."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from lstmgui.data.material import Material
from lstmgui.kinds.labels import linear
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.dataset import LabelDataset, label_dataset
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array, log_softmax
from lstmgui.nn.interpreter import forward
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

QUICK_EXAMPLES = 1024

# The linear model's weights, by the seed, the held-out share and T.
_linear_weights: WeakKeyDictionary[Material, dict[tuple[int, float, int], Array]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Answers:
    """Of one method, for some examples."""

    guesses: Array  # the likeliest label of each
    chances: Array  # the probability that it gave that label
    right: Array
    squared_errors: Array  # of its probabilities: the Brier score
    loss: float

    @classmethod
    def of(cls, logs: Array, truths: Array) -> "Answers":
        """From the log probability of every label."""
        guesses = logs.argmax(axis=1)
        is_true = np.arange(logs.shape[1]) == truths[:, None]
        loss = -logs[is_true].mean()
        squared_errors = np.square(np.exp(logs) - is_true).sum(axis=1)
        return cls(guesses, np.exp(logs.max(axis=1)), guesses == truths, squared_errors, float(loss))

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())


@dataclass(frozen=True, eq=False)
class Marking:
    """The held-out examples, as the network and the baselines answer them."""

    examples: Array  # their places in the held-out corpus
    truths: Array
    network: Answers
    majority: Answers
    linear: Answers
    is_whole: bool  # these are all of them; a sample gives no verdict


@np.errstate(all="ignore")
def log_probabilities(model: Model, batch: Batch, report: Report = unwatched) -> Array:
    """(N,C) for each row of the batch, the log probability of every label."""
    for _, _, s in forward(model, batch, model.zero_state(batch.rows)):
        report(0)
        last = s
    return log_softmax(last.scores.astype(np.float64))


def network_answers(
    model: Model, dataset: LabelDataset, corpus: Labelled, chosen: Array, report: Report = unwatched
) -> Answers:
    logs = np.empty((len(chosen), len(corpus.labels)))
    for places, batch in dataset.in_groups(corpus, chosen, report):
        logs[places] = log_probabilities(model, batch)
    return Answers.of(logs, corpus.targets[chosen])


def confusion(truths: Array, guesses: Array, C: int) -> Array:
    """(C,C) counts, with a row for each true label."""
    return np.bincount(truths * C + guesses, minlength=C * C).reshape(C, C)


def marking(run: Run, report: Report = unwatched, quick: bool = False) -> Marking | None:
    """None if nothing is held out."""
    dataset = label_dataset(run)
    corpus = dataset.held_out_examples
    chosen = dataset.held_out[:QUICK_EXAMPLES] if quick else dataset.held_out
    if not len(chosen):
        return None
    truths = corpus.targets[chosen]
    weights = _fitted_linear(run, lambda share: report(share / 2))
    return Marking(
        chosen,
        truths,
        network=network_answers(run.model, dataset, corpus, chosen, lambda share: report((1 + share) / 2)),
        majority=Answers.of(np.tile(_log_shares(dataset), (len(chosen), 1)), truths),
        linear=Answers.of(linear.log_probabilities(_features(dataset, corpus, chosen), weights), truths),
        is_whole=len(chosen) == len(dataset.held_out),
    )


def _log_shares(dataset: LabelDataset) -> Array:
    """Of the labels in training. Each is counted once more, so that none is impossible."""
    counts = np.bincount(dataset.targets(), minlength=len(dataset.codec.labels)) + 1
    return np.log(counts / counts.sum())


def _features(dataset: LabelDataset, corpus: Labelled, chosen: Array) -> linear.Features:
    """Of as much of each example as the network reads."""
    T = dataset.settings.T
    return linear.features_of(dataset.codec, [sequence[:T] for sequence in corpus.sequences(chosen)])


def _fitted_linear(run: Run, report: Report) -> Array:
    known = _linear_weights.setdefault(run.material, {})
    key = run.settings.seed, run.settings.valid_fraction, run.settings.T
    if key not in known:
        dataset = label_dataset(run)
        features = _features(dataset, dataset.examples, dataset.training)
        known[key] = linear.fitted_weights(features, dataset.targets(), len(dataset.codec.labels), report)
    return known[key]
