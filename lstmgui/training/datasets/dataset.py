"""All that a run needs to know of its data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from lstmgui.nn.batch import Batch
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched
from lstmgui.training.evaluation import Evaluation, evaluate


class Dataset(ABC):
    """Material cut into batches as some settings say. It never changes, so any batch can be had again."""

    stride: int  # how far one iteration moves a run's position
    iterations_per_epoch: int
    targets_per_batch: int
    held_out_targets: int  # about how many; 0 where nothing is held out
    carries_state: bool  # a batch starts from the state that the last one ended in
    has_accuracy: bool  # the share of the scored targets that had the top score is worth showing

    @abstractmethod
    def check(self) -> None:
        """Raise UserError unless there is enough for a batch."""

    @abstractmethod
    def batch(self, position: int) -> Batch: ...

    @abstractmethod
    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]: ...

    @abstractmethod
    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        """For a time axis: one row of one of the batch's arrays, as people read it."""

    def score(self, model: Model, most_batches: int | None = None, report: Report = unwatched) -> Evaluation:
        """On the held-out part."""
        batches = self.held_out_batches(most_batches, report)
        return evaluate(model, batches, self.carries_state, self.has_accuracy)
