"""All that a run needs to know of its data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lstmgui.data.evaluation import Evaluation, evaluate, token_marks
from lstmgui.data.settings import NearMiss, Settings
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched


class TooShort(NearMiss):
    """The data cannot fill one batch; `N` and `T` are sizes that it can.

    Where shorter rows would let N stay as it is, `T_for_all_rows` is their length.
    """

    def __init__(self, message: str, N: int, T: int, T_for_all_rows: int = 0) -> None:
        super().__init__(message, N=N, T=T)
        self.N = N
        self.T = T
        self.T_for_all_rows = T_for_all_rows


class Dataset(ABC):
    """Material cut into batches as some settings say. It never changes, so any batch can be had again."""

    stride: int  # how far one iteration moves a run's position
    iterations_per_epoch: int
    targets_per_batch: int
    held_out_targets: int  # about how many; 0 where nothing is held out
    carries_state: bool  # a batch starts from the state that the last one ended in
    is_stream = False  # each row reads on through one long text

    @abstractmethod
    def check(self) -> None:
        """Raise UserError unless there is enough for a batch."""

    @abstractmethod
    def batch(self, position: int) -> Batch: ...

    @abstractmethod
    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]: ...

    @abstractmethod
    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        """The whole corpus in its own order, for scoring."""

    @abstractmethod
    def targets(self) -> Array:
        """All that it trains on, in any order."""

    @abstractmethod
    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        """For a time axis: one row of one of the batch's arrays, as people read it."""

    def notes(self) -> list[str]:
        """What the user should know of what the settings do to the data."""
        return []

    def place_in_stream(self, position: int, row: int, t: int) -> int:
        """Where in the text one input of a batch lies. Only for a dataset that `is_stream`."""
        raise NotImplementedError

    def _drawn(self, among: Array, position: int, settings: Settings) -> Array:
        """The examples of one batch. Each epoch shuffles them anew, and drops those left over at the end."""
        epoch, place = divmod(position, max(self.iterations_per_epoch, 1))
        order = shuffled(len(among), settings.seed, epoch + 1)
        N = settings.N
        return among[order[place * N : (place + 1) * N]]

    def marks(self, batch: Batch, score: Score) -> tuple[int, int]:
        """For the accuracy: how many were right, and out of how many. Out of 0, there is none."""
        return token_marks(batch, score)

    def score(self, model: Model, most_batches: int | None = None, report: Report = unwatched) -> Evaluation:
        """Score the model on the held-out part."""
        return self.evaluation(model, self.held_out_batches(most_batches, report))

    def evaluation(self, model: Model, batches: Iterator[Batch]) -> Evaluation:
        return evaluate(model, batches, self.carries_state, self.marks)


@lru_cache(maxsize=8)
def shuffled(count: int, seed: int, turn: int) -> Array:
    # Two keys, so that these random numbers differ from those of every iteration's dropout.
    order = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(turn, 0))).permutation(count)
    order.flags.writeable = False
    return order
