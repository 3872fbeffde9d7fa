"""The ways to measure a model, and the simple methods that it should beat."""

import math
from dataclasses import dataclass

import numpy as np

from lstmgui.i18n import mark
from lstmgui.nn.functions import Array


@dataclass(frozen=True)
class Metric:
    """A curve that Train can plot."""

    name: str
    title: str
    axis: str
    unit: str = ""  # for an axis that has room for one word
    column: str = "loss"  # of the run's history
    exponential: bool = False  # it is exp of that column

    def of(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(values) if self.exponential else values


CROSS_ENTROPY = Metric("loss", mark("Loss"), mark("loss (nats)"), mark("nats"))
PERPLEXITY = Metric("perplexity", mark("Perplexity"), mark("perplexity (log)"), exponential=True)
ACCURACY = Metric("accuracy", mark("Accuracy"), mark("accuracy"), column="accuracy")


@dataclass(frozen=True)
class Baseline:
    """The scores of a method that needs no network."""

    name: str
    title: str
    loss: float
    accuracy: float = math.nan


def uniform_loss(V: int) -> float:
    """The loss of guessing every token alike."""
    return math.log(V)


def unigram_loss(targets: Array) -> float:
    """The training loss of guessing by how common each token is, whatever came before."""
    counts = np.bincount(targets)
    shares = counts[counts > 0] / max(len(targets), 1)
    return float(-(shares * np.log(shares)).sum())


def perplexity_of(loss: float | None) -> float | None:
    if loss is None:
        return None
    try:
        return math.exp(loss)
    except OverflowError:
        return math.inf
